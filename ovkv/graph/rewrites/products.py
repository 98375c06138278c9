"""Avoids large tensors of which only a sum, or a few rows, are wanted."""

from ovkv.graph import ops
from ovkv.graph.dims import PAST, Dim, is_static, parts_of, volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import F32, I64, Node, ordered
from ovkv.graph.lowering.einsum import einsum
from ovkv.graph.rewrites.engine import Rewriter


def contract_products(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """sum(a * b), where each broadcasts along an axis of the other  ->  matmul(a, b), as in Mamba-2's chunked scan"""
    match node:
        case Node(ops.Reduce(Fold.SUM, axes), [Node(ops.Map(Fn.MULTIPLY), factors) as product]):
            if node.dtype != F32 or not rewrite.used_once(product) or not all(x.on_device for x in factors):
                return None
            shapes = [(1,) * (node.rank - x.rank) + x.shape for x in factors]
            if {pair.index(1) for pair in zip(*shapes, strict=True) if pair.count(1) == 1} == {0, 1}:
                labels = list(map(str, range(node.rank)))
                kept = [label for axis, label in enumerate(labels) if axis not in axes]
                total = einsum(rewrite.build, factors, [labels[node.rank - x.rank :] for x in factors], kept)
                return rewrite.build.reshape(total, node.shape)
    return None


def compute_picked_rows(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """gather(f(range(past + tokens)), positions)  ->  f(positions), for a table of RoPE that each step makes anew"""
    if node.op != ops.Gather(0, 0) or node.on_device:
        return None
    build, (table, indices) = rewrite.build, node.inputs
    length = table.shape[0]
    parts = [part for part in ordered([table], lambda part: part.constant) if not part.constant]
    if table.rank != 2 or PAST not in parts_of([length]) or not all(_keeps_rows(part, length) for part in parts):
        return None
    given = build.reshape(build.convert(indices, I64), [volume(indices.shape)])
    numbers = (given < 0).select(given + build.size(length), given)
    picked: dict[Node, Node] = {}
    for part in parts:
        inputs = [picked.get(source, source) for source in part.inputs]
        picked[part] = build.node(part.op, inputs, part.dtype, (*given.shape, *part.shape[1:])) if inputs else numbers
    inside = (numbers >= 0) & (numbers < build.size(length))
    return build.reshape(build.with_trailing_axes(inside, 1).select(picked[table], 0), node.shape)


def _keeps_rows(node: Node, length: Dim) -> bool:
    """Whether each of its rows follows from that row's number alone."""
    if node.shape[:1] != (length,) or not is_static(node.shape[1:]):
        return False
    if isinstance(node.op, ops.Map):
        return all(x.rank == node.rank or x.constant for x in node.inputs)
    return node.op == ops.Range(0, 1) or isinstance(node.op, ops.Reshape | ops.Concat)
