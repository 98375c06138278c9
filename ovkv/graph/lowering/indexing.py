"""Operations that take or give indices."""

from ovkv.graph import dims, ir, ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, Shape, dense_strides, volume, with_axis
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import F32, I32, I64, Node
from ovkv.graph.lowering.operation import Operation, lowers

_CHECKED_INPUTS = frozenset({ir.INPUT_IDS, ir.POSITION_IDS, ir.BEAM_IDX, ir.TOKEN_TYPE_IDS})
_COUNTING_INPUTS = {ir.ATTENTION_MASK, ir.CACHE_POSITION}  # positions may come from these, or from sizes alone
_FOLDS = {
    "none": Fold.REPLACE,
    "sub": Fold.SUM,
    "prod": Fold.PRODUCT,
    "sum": Fold.SUM,
    "min": Fold.MIN,
    "max": Fold.MAX,
}


def _checked(build: Builder, indices: Node, length: Dim) -> Node:
    """For an operation that gives an index past either end no meaning, if the caller chooses the indices."""
    is_given = indices.sources and not (indices.on_device or build.may_be_discarded)
    return build.check_indices(indices, length, -length) if is_given else indices


def _is_table_so_far(node: Node) -> bool:
    """Whether it is the first rows of a constant, up to a length that grows with the past."""
    if node.op != ops.Slice((0,) * node.rank, (1,) * node.rank) or not node.inputs[0].constant:
        return False
    return dims.PAST in dims.parts_of(node.shape[:1]) and node.shape[1:] == node.inputs[0].shape[1:]


@lowers("Gather")
def _gather(build: Builder, op: Operation, data: Node, indices: Node, _: Node) -> Node:
    (axis,) = op.axes(2, data.rank)
    batch_dims = op.attributes.get("batch_dims", 0)
    if axis == 0 and indices.sources == {ir.POSITION_IDS} and _is_table_so_far(data):
        (data,) = data.inputs  # OpenVINO, too, reads the whole table
    # OpenVINO wraps a wrong token, position or beam around, or reads zeros. That is never what the caller meant.
    is_chosen = indices.sources & _CHECKED_INPUTS and (data.constant or isinstance(data.op, ops.Read))
    is_embedding = data.constant and (data.rank, axis, data.dtype) == (2, 0, F32)
    is_counted = is_embedding and indices.sources <= _COUNTING_INPUTS
    if (is_chosen or is_counted) and not indices.on_device and not indices.constant:
        narrowed = indices.op.applies(Fn.CONVERT) and indices.inputs[0].dtype.kind == "i"
        indices = build.check_indices(indices.inputs[0] if narrowed else indices, data.shape[axis])
    elif is_embedding:
        indices = _checked(build, indices, data.shape[axis])
    return build.gather(data, indices, axis, batch_dims + indices.rank * (batch_dims < 0))


def _flat_index(build: Builder, coordinates: list[Node], shape: Shape) -> Node:
    """Negative coordinates count from the end."""
    total = build.constant(0, I64)
    for index, length, stride in zip(coordinates, shape, dense_strides(shape), strict=True):
        index = build.convert(index, I64)
        total += (index < 0).select(index + build.size(length), index) * build.size(stride)
    return total


def _flat_elements(build: Builder, indices: Node, shape: Shape, axis: int) -> Node:
    """Indices along one axis, as indices into the flattened tensor."""
    coordinates = [indices if other == axis else build.coordinates(indices.shape, other) for other in range(len(shape))]
    return _flat_index(build, coordinates, shape)


def _unstack(build: Builder, indices: Node, lengths: Shape) -> list[Node]:
    build.require(dims.is_static(indices.shape[-1:]), "indices whose last axis is dynamic")
    columns = [build.entry(indices, indices.rank - 1, column) for column in range(dims.static(indices.shape[-1]))]
    return [_checked(build, column, length) for column, length in zip(columns, lengths, strict=False)]


def gather_elements(build: Builder, data: Node, indices: Node, axis: int) -> Node:
    if axis == data.rank - 1 and data.shape[:-1] == indices.shape[:-1]:
        return build.gather(data, indices, axis, axis)
    return build.gather(build.reshape(data, [volume(data.shape)]), _flat_elements(build, indices, data.shape, axis), 0)


@lowers("GatherElements")
def _gather_elements(build: Builder, op: Operation, data: Node, indices: Node) -> Node:
    axis = op.axis(data)
    if indices.sources == {ir.POSITION_IDS} and not (indices.on_device or data.on_device):  # a table of positions
        indices = build.check_indices(indices, data.shape[axis])
    return gather_elements(build, data, _checked(build, indices, data.shape[axis]), axis)


@lowers("GatherND")
def _gather_nd(build: Builder, op: Operation, data: Node, indices: Node) -> Node:
    batch_dims = op.attributes["batch_dims"]
    coordinates = _unstack(build, indices, data.shape[batch_dims:])
    end = batch_dims + len(coordinates)
    indexed = data.shape[batch_dims:end]
    table = build.reshape(data, (*data.shape[:batch_dims], volume(indexed), *data.shape[end:]))
    result = build.gather(table, _flat_index(build, coordinates, indexed), batch_dims, batch_dims)
    if op.version < 8 and batch_dims:
        return build.reshape(result, (volume(result.shape[:batch_dims]), *result.shape[batch_dims:]))
    return result


def _fold(op: Operation, updates: Node) -> tuple[Fold, Node]:
    reduction = op.attributes.get("reduction", "none")
    if reduction not in _FOLDS or not (reduction == "none" or op.attributes.get("use_init_val", True)):
        raise op.build.refuse(f"{op.kind} with the reduction {reduction!r}, or one without use_init_val")
    return _FOLDS[reduction], updates.map(Fn.NEGATIVE) if reduction == "sub" else updates


def _scatter_slices(build: Builder, fold: Fold, data: Node, places: Node, updates: Node, axes: range) -> Node:
    """`places` index `axes` of the data taken as one."""
    outer, inner = volume(data.shape[: axes.start]), volume(data.shape[axes.stop :])
    shape = (outer, volume(places.shape), inner)
    indices = build.broadcast(build.reshape(places, (1, shape[1], 1)), shape)
    table = build.reshape(data, (outer, volume(data.shape[axes.start : axes.stop]), inner))
    return build.reshape(build.scatter(fold, table, indices, build.reshape(updates, shape), 1), data.shape)


def _counts_up_to(indices: Node, length: Dim) -> bool:
    indices = indices.behind(ops.Reshape, Fn.CONVERT)
    return indices.op == ops.Range(0, 1) and indices.shape == (length,)


def _replace_block(build: Builder, data: Node, block: Node, starts: Shape, updates: Node) -> Node:
    """`block` is a slice of the numbers of the data's elements. What lies around it is joined on, axis by axis."""
    whole, result = build.reshape(data, block.inputs[0].shape), build.reshape(updates, block.shape)
    ranges = {axis: (start, block.shape[axis], 1) for axis, start in enumerate(starts)}
    for axis in reversed(range(block.rank)):
        start, count, _ = ranges.pop(axis)
        before, after = (
            [build.slice(whole, ranges | {axis: (first, size, 1)})] if size != 0 else []
            for first, size in [(0, start), (start + count, whole.shape[axis] - start - count)]
        )
        result = build.concat([*before, result, *after], axis)
    return build.reshape(result, data.shape)


@lowers("ScatterNDUpdate")
def _scatter_nd_update(build: Builder, op: Operation, data: Node, indices: Node, updates: Node) -> Node:
    fold, updates = _fold(op, updates)
    if fold is Fold.REPLACE and indices.shape[-1] == 1 and _counts_up_to(indices, data.shape[0]):
        return build.reshape(updates, data.shape)  # how exporters assign to a whole tensor
    is_flat = fold is Fold.REPLACE and data.rank == indices.shape[-1] == 1
    match block := indices.behind(ops.Reshape, Fn.CONVERT):
        case Node(ops.Slice(starts, strides), [numbers]) if is_flat and set(strides) == {1}:
            if _counts_up_to(numbers, data.shape[0]):
                return _replace_block(build, data, block, starts, updates)  # and how they assign to a slice
    coordinates = _unstack(build, indices, data.shape)
    places = _flat_index(build, coordinates, data.shape[: len(coordinates)])
    return _scatter_slices(build, fold, data, places, updates, range(len(coordinates)))


@lowers("ScatterUpdate")
def _scatter_update(build: Builder, op: Operation, data: Node, indices: Node, updates: Node, _: Node) -> Node:
    (axis,) = op.axes(3, data.rank)
    indices = _checked(build, indices, data.shape[axis])
    return _scatter_slices(build, Fold.REPLACE, data, indices, updates, range(axis, axis + 1))


@lowers("ScatterElementsUpdate")
def _scatter_elements_update(build: Builder, op: Operation, data: Node, indices: Node, updates: Node, _: Node) -> Node:
    (axis,) = op.axes(3, data.rank)
    fold, updates = _fold(op, updates)
    if indices.shape[axis] not in build.selections:
        indices = _checked(build, indices, data.shape[axis])
    if indices.shape[axis] in build.selections:
        # The entries that NonZero would not have listed go to an index that is skipped.
        listed = build.reshape(build.selections[indices.shape[axis]], build.coordinates(indices.shape, axis).shape)
        indices = listed.select(build.convert(indices, I64), build.size(data.shape[axis]))
    elif with_axis(data.shape, axis) != with_axis(indices.shape, axis):
        elements = _flat_elements(build, indices, data.shape, axis)
        return _scatter_slices(build, fold, data, elements, updates, range(data.rank))
    return build.scatter(fold, data, indices, updates, axis)


@lowers("OneHot")
def _one_hot(build: Builder, op: Operation, indices: Node, _: Node, on: Node, off: Node) -> Node:
    axis, (depth,) = op.attributes["axis"] % (indices.rank + 1), op.dims(1)
    shape = (*indices.shape[:axis], depth, *indices.shape[axis:])
    indices = build.reshape(build.convert(indices, I64), with_axis(shape, axis, 1))
    if op.attributes.get("negative_indices_mode") == "normalize":
        indices = _flat_index(build, [indices], (depth,))
    return indices.map(Fn.EQUAL, build.coordinates(shape, axis)).select(on, off)


@lowers("Eye")
def _eye(build: Builder, op: Operation, *inputs: Node) -> Node:
    batch, shape = op.dims(3) if len(inputs) > 3 else [], (*op.dims(0), *op.dims(1))
    diagonals = build.coordinates(shape, 1) - build.coordinates(shape, 0)
    ones = diagonals.map(Fn.EQUAL, build.convert(build.reshape(inputs[2], ()), I64))
    return build.broadcast(build.convert(ones, op.dtype), (*batch, *shape))


@lowers("ReverseSequence")
def _reverse_sequence(build: Builder, op: Operation, data: Node, lengths: Node) -> Node:
    batch_axis, axis = op.axis(data, "batch_axis"), op.axis(data, "seq_axis")
    batch = build.same(data.shape[batch_axis], lengths.shape[0])
    numbers, lengths = build.range(0, data.shape[axis]), build.reshape(build.convert(lengths, I64), (batch, 1))
    lengths = _checked(build, lengths, data.shape[axis] + 1)
    places = (numbers < lengths).select(lengths - 1 - numbers, numbers)
    result = build.gather(build.move_axis(data, batch_axis, 0), places, axis + (axis < batch_axis), batch_dims=1)
    return build.move_axis(result, 0, batch_axis)


@lowers("TopK")
def _top_k(build: Builder, op: Operation, data: Node, _: Node) -> list[Node]:
    axis, (count,) = op.axis(data), op.dims(1)
    shape = with_axis(data.shape, axis, dims.minimum(count, data.shape[axis]))
    indices = build.node(ops.TopIndices(Fold(op.attributes["mode"]), axis), [data], I32, shape)
    if op.attributes["sort"] == "index":
        indices = gather_elements(build, indices, build.like(indices, [indices], ops.TopIndices(Fold.MIN, axis)), axis)
    is_wide = op.attributes.get("index_element_type") == "i64"
    return [gather_elements(build, data, indices, axis), build.convert(indices, I64) if is_wide else indices]
