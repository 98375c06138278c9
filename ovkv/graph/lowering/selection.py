"""NonZero, whose result's length depends on data, without waiting for the device.

It lists every element instead, along an axis with a size of its own, and the builder remembers which of them are
not zero. That is exact as long as each entry is computed on its own and ends in a scatter, which skips the others.
Routing tokens to experts has that form.
"""

from ovkv.errors import UnsupportedModelError
from ovkv.graph import dims
from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, Expr, volume
from ovkv.graph.ir import BOOL, Graph, Node
from ovkv.graph.lowering.operation import Operation, lowers
from ovkv.graph.views import dense_strides


@lowers("NonZero")
def _non_zero(op: Operation) -> Node:
    build, data = op.build, op.inputs[0]
    shape = data.shape or (1,)
    # Adding 0 * n tells this size from every other one of the same value.
    entries = dims.symbol(f"({volume(shape)} + 0 * {len(build.selections)})")
    build.selections[entries] = build.reshape(build.convert(data, BOOL), [entries])
    numbers = build.reshape(build.range(0, entries), (1, entries))
    strides, lengths = (build.sizes(values, (len(shape), 1)) for values in (dense_strides(shape), shape))
    return build.convert(build.map("mod", build.map("divide", numbers, strides), lengths), op.dtype)


def refuse_escaping_selections(graph: Graph, build: Builder) -> None:
    if not build.selections:
        return
    roots = set(graph.roots)
    for node in graph.nodes:
        for entries in _selections_around(node, build):
            if not _keeps_entries_apart(node, entries) or (node in roots and _axis_of(entries, node) is not None):
                raise UnsupportedModelError(
                    f"NonZero runs only where its entries end in a scatter, as in routing to experts; here their "
                    f"number or order matters (node {node.origin!r})"
                )


def _selections_around(node: Node, build: Builder) -> set[Dim]:
    sizes = [*node.shape, *(dim for source in node.inputs for dim in source.shape), *node.attributes.get("values", ())]
    texts = {str(dim) for dim in sizes if isinstance(dim, Expr)}
    return {entries for entries in build.selections if any(str(entries) in text for text in texts)}


def _axis_of(entries: Dim, node: Node) -> int | None:
    return node.shape.index(entries) if entries in node.shape else None


def _keeps_entries_apart(node: Node, entries: Dim) -> bool:
    axis = _axis_of(entries, node)
    sources = [_axis_of(entries, source) for source in node.inputs]
    if node.op == "scatter" and axis is None:
        return sources == [None, node["axis"], node["axis"]]
    if axis is None or sum(str(entries) in str(dim) for dim in node.shape) > 1:
        return False
    if node.op == "reshape":
        return sources[0] is None or volume(node.inputs[0].shape[: sources[0]]) == volume(node.shape[:axis])
    if node.op == "gather":
        return sources[0] != node["axis"]
    if node.op == "matmul":
        return sources[1] is None and axis != node.rank - 1
    if node.op == "slice":
        return node["steps"][axis] == 1
    return node.op in ("range", "map", "broadcast", "transpose", "reduce", "concat")
