"""Axes whose length depends on data, without waiting for the device: NonZero's result, and slices with such bounds.

Such an axis keeps every element instead, under a size of its own, and the builder remembers which of them count. That
is exact as long as each entry is computed on its own and ends in a scatter, which skips the others. Routing tokens to
experts has that form, whether each expert lists its tokens or takes its span of the sorted ones.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from ovkv.errors import UnsupportedModelError
from ovkv.graph import dims, ops
from ovkv.graph.analysis.routes import Routes
from ovkv.graph.builder import Builder, Span
from ovkv.graph.dims import Dim, dense_strides, volume, with_axis
from ovkv.graph.functions import Fn
from ovkv.graph.host import scalar
from ovkv.graph.ir import BOOL, I64, Graph, Node
from ovkv.graph.lowering.operation import Operation, lowers


def _new_selection(build: Builder, listed: Node) -> Dim:
    """The size of an axis with an entry for each element of `listed`, of which only the true ones count."""
    # Adding 0 * n tells this size from every other one of the same value.
    entries = dims.formula("({} + 0 * {})", _count_alone, volume(listed.shape), len(build.selections))
    build.selections[entries] = build.reshape(listed, [entries])
    return entries


@lowers("NonZero")
def _non_zero(build: Builder, op: Operation, data: Node) -> Node:
    shape = data.shape or (1,)
    entries = _new_selection(build, build.convert(data, BOOL))
    numbers = build.reshape(build.range(0, entries), (1, entries))
    strides, lengths = (build.sizes(values, (len(shape), 1)) for values in (dense_strides(shape), shape))
    return build.convert((numbers / strides).map(Fn.MOD, lengths), op.dtype)


def refuse_escaping_selections(graph: Graph, build: Builder) -> None:
    def escapes(entries: Dim, node: Node) -> bool:
        is_exact = node in build.selection_ends or _keeps_entries_apart(node, entries) or _fills(build, node, entries)
        return not is_exact or (entries in node.shape and node in graph.roots)

    for node in graph.nodes if build.selections else ():
        values = node.op.values if isinstance(node.op, ops.Sizes) else ()
        around = dims.parts_of([values, node.shape, *(source.shape for source in node.inputs)])
        _refuse(build, [part for part in around if part in build.selections and escapes(part, node)], node.origin)


def refuse_counting(build: Builder, sizes: Iterable[Dim], kept: Iterable[Dim] = ()) -> None:
    """For an operation that takes these sizes at their word, except those that it keeps."""
    _refuse(build, build.selections.keys() & (dims.parts_of(sizes) - dims.parts_of(kept)), build.origin)


def _refuse(build: Builder, escaping: Collection[Dim], origin: str) -> None:
    if escaping:
        first = next(entries for entries in build.selections if entries in escaping)
        what = "A slice whose bounds depend on data" if first in build.spans else "NonZero"
        raise UnsupportedModelError(
            f"{what} runs only where its entries end in a scatter, as in routing to experts; here their "
            f"number or order matters (node {origin!r})"
        )


def _fills(build: Builder, node: Node, entries: Dim) -> bool:
    """Whether the model itself needs joined spans to be their whole axis, by pairing them with something that long."""
    span = build.spans.get(entries)
    if not (span and span.is_prefix and span.is_joined and isinstance(node.op, ops.Map)) or entries in node.shape:
        return False
    pairs = (pair for source in node.inputs for pair in zip(source.shape[::-1], node.shape[::-1], strict=False))
    return all(paired == span.length for dim, paired in pairs if dim == entries)


def _keeps_entries_apart(node: Node, entries: Dim) -> bool:
    axis, *sources = (x.shape.index(entries) if entries in x.shape else None for x in (node, *node.inputs))
    if isinstance(node.op, ops.Scatter) and axis is None:
        return sources == [None, node.op.axis, node.op.axis]
    if axis is None or sum(entries in dims.parts_of([dim]) for dim in node.shape) > 1:
        return False
    if isinstance(node.op, ops.Reshape):
        return sources[0] is None or volume(node.inputs[0].shape[: sources[0]]) == volume(node.shape[:axis])
    if isinstance(node.op, ops.Gather):
        return sources[0] != node.op.axis
    if isinstance(node.op, ops.MatMul):
        return sources[1] is None and axis != node.rank - 1
    if isinstance(node.op, ops.Slice):
        return node.op.strides[axis] == 1
    return isinstance(node.op, ops.Range | ops.Map | ops.Broadcast | ops.Transpose | ops.Reduce | ops.Concat)


def slice_span(build: Builder, data: Node, axis: int, start: Node, stop: Node) -> Node:
    """data[start:stop] along one axis."""
    outer = build.spans.get(data.shape[axis])
    build.require(outer is None or outer.is_prefix, "a slice of a slice, both with bounds that depend on data")
    length = outer.length if outer else data.shape[axis]
    end = outer.stop if outer else build.size(length)

    def place(bound: Node) -> Node:
        bound = build.convert(build.reshape(bound, ()), I64)
        return (bound < 0).select(bound + end, bound).map(Fn.RELU).map(Fn.MINIMUM, end)

    return _select(build, data, axis, Span(length, place(start), place(stop), is_prefix=scalar(start) == 0))


def join_spans(build: Builder, parts: Sequence[Node], axis: int) -> Node:
    """Concat of such slices, each of which starts where the last stopped. Their bounds are taken to ascend."""
    spans = [build.spans[part.shape[axis]] for part in parts if part.shape[axis] in build.spans]
    if len(spans) < len(parts) or any((a.length, a.stop) != (b.length, b.start) for a, b in pairwise(spans)):
        raise build.refuse("Concat of parts whose sizes depend on data, and which are not adjacent slices")
    result, *others = [_renamed(build, part, axis, spans[0].length) for part in parts]
    numbers = build.coordinates(result.shape, axis)
    for whole, span in zip(others, spans[1:], strict=True):
        result = (numbers < span.start).select(result, whole)
    routes = Routes.behind(spans[-1].stop) if spans[0].is_prefix else None
    if routes and routes.always(spans[-1].stop, spans[0].length):
        return result  # the experts' shares add up to the whole axis
    return _select(build, result, axis, spans[0]._replace(stop=spans[-1].stop, is_joined=True))


def _select(build: Builder, data: Node, axis: int, span: Span) -> Node:
    numbers = build.range(0, span.length)
    entries = _new_selection(build, (numbers >= span.start) & (numbers < span.stop))
    build.spans[entries] = span
    return _renamed(build, data, axis, entries)


def _renamed(build: Builder, data: Node, axis: int, size: Dim) -> Node:
    """The same elements. This is the one way for an axis to leave a selection, other than a scatter."""
    result = build.reshape(data, with_axis(data.shape, axis, size))
    build.selection_ends.add(result)
    return result


def _count_alone(count: int, number: int) -> int:
    return count
