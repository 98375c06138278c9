"""Finds out whether a loop's body falls into independent columns, so that one launch can take each through all turns.

The body's axes are sorted into those that its operations walk together. Sums may run along one of them, the depth;
a column is one choice of an index on each of the others.
"""

from itertools import pairwise
from typing import NamedTuple

from ovkv.graph import ops
from ovkv.graph.dims import Dim, Expr
from ovkv.graph.functions import Fold
from ovkv.graph.ir import F32, Node

MOST_INPUTS = 9
_MOST_DEPTH = 512  # a column lies in a work-item's own memory
_MOST_NODES = 100

_Place = tuple[Node, int]


class Columns(NamedTuple):
    axes: dict[Node, dict[int, int]]  # for each value, which of `sizes` its own axes walk, unless they have length 1
    sizes: list[Dim]  # of the columns' axes, in the order of the first result's; then the depth

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1


def find_columns(loop: ops.Loop) -> Columns | None:
    body, walked = loop.body, dict[_Place, _Place]()

    def first(place: _Place) -> _Place:
        return first(walked[place]) if place in walked else place

    nodes = [node for node in body.nodes if not node.constant]
    scalars = all(x.is_scalar for node in nodes for x in node.inputs if x.constant)
    if len(nodes) > _MOST_NODES or len(body.inputs) > MOST_INPUTS or not scalars or not body.outputs:
        return None
    pairs, summed = list[tuple[_Place, _Place]](), list[_Place]()
    for node in nodes:
        if node.dtype != F32 or not node.on_device or (found := _walked_together(node)) is None:
            return None
        pairs += found
        summed += _summed(node)
    for port, carried in zip(body.outputs[: loop.carried], body.inputs[loop.sliced :], strict=False):
        if port.node.shape != carried.node.shape:
            return None
        pairs += zip(_places(port.node), _places(carried.node), strict=True)
    for a, b in [*pairs, *pairwise(summed)]:
        if a[0].shape[a[1]] != b[0].shape[b[1]]:
            return None
        if first(a) != first(b):
            walked[first(a)] = first(b)
    deep = first(summed[0]) if summed else None
    order = [first(place) for place in _places(body.outputs[0].node) if first(place) != deep]
    depth = deep[0].shape[deep[1]] if deep else 1
    numbers = {place: number for number, place in enumerate([*order, deep])}
    axes = {node: {axis: numbers.get(first((node, axis)), -1) for _, axis in _places(node)} for node in nodes}
    if isinstance(depth, Expr) or not 0 < depth <= _MOST_DEPTH or not order:
        return None
    if any(-1 in own.values() or len(set(own.values())) < len(own) for own in axes.values()):
        return None
    if any(port.node not in axes or set(range(len(order))) - set(axes[port.node].values()) for port in body.outputs):
        return None  # several columns would write one element
    return Columns(axes, [*(node.shape[axis] for node, axis in order), depth])


def _places(node: Node) -> list[_Place]:
    return [(node, axis) for axis, dim in enumerate(node.shape) if dim != 1]


def _aligned(source: Node, node: Node, skipped: int | None = None) -> list[tuple[_Place, _Place]]:
    shift = node.rank - source.rank
    return [((source, axis), (node, axis + shift)) for _, axis in _places(source) if axis != skipped]


def _summed(node: Node) -> list[_Place]:
    if isinstance(node.op, ops.MatMul):
        return [(node.inputs[0], node.inputs[0].rank - 1), (node.inputs[1], node.inputs[1].rank - 2)]
    return [(node.inputs[0], node.op.axes[0])] if isinstance(node.op, ops.Reduce) else []


def _walked_together(node: Node) -> list[tuple[_Place, _Place]] | None:
    """None for an operation that a column cannot do by itself."""
    if any(source.dtype != F32 for source in node.inputs):
        return None
    match op := node.op:
        case ops.LoopInput():
            return []
        case ops.Map(function) if function.value.vector:
            return [pair for source in node.inputs for pair in _aligned(source, node)]
        case ops.Broadcast():
            return _aligned(node.inputs[0], node)
        case ops.Transpose():
            return [((node.inputs[0], op.order[axis]), (node, axis)) for _, axis in _places(node)]
        case ops.Reshape() if len(_places(node)) == len(_places(node.inputs[0])):
            return list(zip(_places(node.inputs[0]), _places(node), strict=True))
        case ops.Reduce(Fold.SUM, [axis]) if node.inputs[0].shape[axis] != 1:
            return _aligned(node.inputs[0], node, axis)
        case ops.MatMul() if node.inputs[0].shape[-1] != 1:
            return [pair for source, axis in _summed(node) for pair in _aligned(source, node, axis)]
    return None
