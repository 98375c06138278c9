"""Moves flattenings out of the way, where they would keep work from being fused or packed."""

from itertools import accumulate

from ovkv.graph import ops
from ovkv.graph.dims import Shape, volume, with_axis
from ovkv.graph.ir import Node
from ovkv.graph.rewrites.engine import Rewriter

_MOST_SLICED_FUNCTIONS = 16  # in a chain


def _leading_axes(node: Node) -> Shape | None:
    """The axes that a reshape made into the rows of a matrix."""
    if not isinstance(node.op, ops.Reshape) or not node.on_device or node.rank != 2:
        return None
    shape = node.inputs[0].shape
    return next((shape[:end] for end in range(2, len(shape)) if volume(shape[:end]) == node.shape[0]), None)


def unflatten_gather(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """gather(reshape(transpose(x), [n, -1]), indices)  ->  reshape(transpose(gather(x, indices))), as for x[:, [0]]"""
    match node:
        case Node(ops.Gather(axis=0), [Node(ops.Reshape(), [Node(ops.Transpose(order)) as moved]) as flat, indices]):
            if node.on_device and indices.constant and indices.rank == 1 and moved.shape[0] == flat.shape[0]:
                gathered = rewrite.build.gather(moved.inputs[0], indices, order[0])
                return rewrite.build.reshape(rewrite.build.transpose(gathered, order), node.shape)
    return None


def sink_flattening(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """f(reshape(x, [rows, width]))  ->  reshape(f(x)), for a linear, a norm or an elementwise function"""
    if not isinstance(node.op, ops.Linear | ops.Norm | ops.Map) or node.rank != 2:
        return None
    varying = [source for source in node.inputs if not (source.constant and source.shape[:-1] in ((), (1,)))]
    choices = set(map(_leading_axes, varying))
    leading = choices.pop() if len(choices) == 1 else None
    if leading is None:
        return None
    build = rewrite.build
    inputs = [build.reshape(x, (*leading, x.shape[1])) if x in varying else x for x in node.inputs]
    result = build.node(node.op, inputs, node.dtype, (*leading, node.shape[1]))
    return build.reshape(result, node.shape)


def undo_concat(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """slice(concat(x, y))  ->  x or y, as where a loop's results were flattened into one"""
    match node:
        case Node(ops.Slice(starts, strides), [Node(ops.Concat(axis), parts)]) if set(strides) == {1}:
            for part, start in zip(parts, accumulate((x.shape[axis] for x in parts), initial=0), strict=False):
                if (part.shape, starts) == (node.shape, with_axis((0,) * node.rank, axis, start)):
                    return part
    return None


def slice_operands(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """slice(f(x, y))  ->  f(slice(x), slice(y)), as where a convolution is computed for one place too many"""
    if not isinstance(op := node.op, ops.Slice):
        return None
    build, shape = rewrite.build, node.inputs[0].shape

    def is_private(value: Node) -> bool:
        fits = all(
            dim in (1, whole) for x in value.inputs for dim, whole in zip(x.shape[::-1], shape[::-1], strict=False)
        )
        return (
            isinstance(value.op, ops.Map)
            and value.on_device
            and value.shape == shape
            and fits
            and rewrite.used_once(value)
        )

    def sliced(value: Node, depth: int) -> Node:
        if depth < _MOST_SLICED_FUNCTIONS and is_private(value):
            return build.node(value.op, [sliced(x, depth + 1) for x in value.inputs], value.dtype, node.shape)
        ranges = list(zip(op.starts, node.shape, op.strides, strict=True))[node.rank - value.rank :]
        return build.slice(value, {axis: each for axis, each in enumerate(ranges) if value.shape[axis] != 1})

    return sliced(node.inputs[0], 0) if is_private(node.inputs[0]) else None
