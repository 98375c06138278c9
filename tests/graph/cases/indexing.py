"""Operations that take or give indices."""

from itertools import product

import numpy as np
import openvino.opset15 as ops

from tests.graph.cases.registry import case
from tests.graph.trials import ints


@case
def gathers(t):
    a, b, c = t.sizes(3, least=3)
    for data in (t.real(a, b, c), t.whole(a, b, c, dtype=np.int8)):
        for axis in (0, 1, -1):
            yield ops.gather(data, t.whole(*t.sizes(t.choice(0, 1, 2)), low=-3, high=2), np.int64(axis))
        yield ops.gather(data, t.whole(a, 2, 2, low=-3, high=2, dtype=np.int64), np.int64(2), batch_dims=1)
        yield ops.gather(data, t.whole(a, b, 2, low=0, high=2), np.int64(2), batch_dims=-1)
    x = t.real(a, b, c)
    yield from (ops.gather(x, t.whole(40, low=-12, high=12), np.int64(1)), ops.gather(t.real(3, 1100), ints(2, 0), 0))
    yield ops.gather_elements(x, t.whole(a, b, 5, low=0, high=2), -1)
    yield ops.gather_elements(x, t.whole(4, b, c, low=0, high=2), 0)
    yield from (ops.gather_nd(x, t.whole(t.size(), 2, depth, low=0, high=2)) for depth in (1, 2, 3))
    yield ops.gather_nd(x, t.whole(a, 4, 1, low=0, high=2), batch_dims=1)


@case
def scatters(t):
    a, b = t.sizes(2, least=2)
    x, whole = t.real(a, 5, b), t.whole(a, 5, b)
    distinct, repeating = t.distinct(a, 3, b, axis=1, below=5), t.whole(a, 8, b, low=-5, high=4)
    yield ops.scatter_elements_update(x, distinct, t.real(a, 3, b), np.int64(1))
    yield ops.scatter_elements_update(t.real(3, 5), t.distinct(2, 3, axis=1, below=5), t.real(2, 3), np.int64(-1))
    for reduction in ("sum", "prod", "min", "max"):
        yield ops.scatter_elements_update(x, repeating, t.real(a, 8, b), np.int64(1), reduction)
    yield ops.scatter_elements_update(whole, repeating, t.whole(a, 8, b), np.int64(1), "sum")
    yield ops.scatter_update(x, t.distinct(3, axis=0, below=5), t.real(a, 3, b), np.int64(1))
    yield ops.scatter_nd_update(x, ops.constant(np.array([[1, 4], [0, -2]])), t.real(2, b))
    for reduction in ("sum", "sub", "max"):
        yield ops.scatter_nd_update(x, t.whole(6, 3, low=0, high=1), t.real(6), reduction)
    every_row = ops.unsqueeze(ops.range(np.int64(0), np.int64(4), np.int64(1), "i64"), np.int64(1))
    yield from (ops.scatter_nd_update(t.real(rows, b), every_row, t.real(4, b)) for rows in (4, 5))


@case
def rankings(t):
    for axis, mode, sort in product([0, -1], ["max", "min"], ["value", "index"]):
        yield ops.topk(t.real(*t.sizes(3, least=3)), np.int64(t.choice(1, 3)), axis, mode, sort, t.choice("i32", "i64"))
    yield ops.topk(t.whole(t.size(), 20, low=0, high=4), np.int64(7), 1, "max", "value", stable=True)
    indices = t.whole(*t.sizes(2), low=0, high=5)
    yield from (ops.one_hot(indices, np.int64(4), np.float32(2), np.float32(-1), axis) for axis in (0, 1, -1))
    classes = ops.add(ops.gather(ops.shape_of(indices), np.int64(1), np.int64(0)), np.int64(1))
    largest = ops.convert(ops.reduce_max(indices, ints(0, 1)), "i64")
    yield ops.one_hot(indices, ops.select(ops.greater(classes, np.int64(0)), classes, largest), 1, 0, -1)


@case
def routing_by_non_zero(t):
    rows = t.size(3)
    x, total = t.real(rows, 4), t.real(rows, 4)
    for _ in range(2):
        _, chosen = ops.split(ops.non_zero(t.flags(2, rows)), np.int64(0), 2).outputs()
        updates = ops.tanh(ops.gather(x, ops.reshape(chosen, ints(-1), False), np.int64(0)))
        targets = ops.broadcast(ops.reshape(chosen, ints(-1, 1), False), ops.shape_of(updates))
        total = ops.scatter_elements_update(total, targets, updates, np.int64(0), "sum")
    yield total


@case
def diagonals(t):
    shape = ops.shape_of(t.real(*t.sizes(2)))
    rows, columns = ops.split(shape, np.int64(0), 2).outputs()
    yield from (ops.eye(rows, columns, ints(shift), "f32") for shift in (0, 2, -1))
    yield ops.eye(ints(3), columns, t.whole(1, low=-2, high=2), "i32", ops.concat([rows, ints(2)], 0))


@case
def reversed_sequences(t):
    rows = t.size()
    lengths = t.whole(rows, low=1, high=4)
    yield ops.reverse_sequence(t.real(rows, 2, t.size(4)), lengths, 0, -1)
    yield ops.reverse_sequence(t.real(t.size(4), rows, 3), lengths, 1, 0)


@case
def embedding_bags(t):
    def number(value):
        return ops.constant(np.int32(value))

    table, bags, count = t.real(9, 2, 3), t.size(), t.size(6, 9)
    packed, indices, weights = t.whole(bags, 4, low=0, high=8), t.whole(count, low=0, high=8), t.real(count)
    yield ops.embedding_bag_packed_sum(table, packed, t.real(bags, 4))
    yield from (ops.embedding_bag_packed(table, packed, reduction=reduction) for reduction in ("sum", "mean"))
    offsets = t.given(np.int32([0, 2, 2, 5]))
    yield ops.embedding_bag_offsets_sum(table, indices, offsets, number(3), weights)
    yield from (ops.embedding_bag_offsets(table, indices, offsets, reduction=name) for name in ("sum", "mean"))
    yield ops.embedding_bag_offsets(table, indices, offsets, number(-1), weights)
    yield ops.embedding_bag_offsets(table, indices, offsets, number(1), reduction="mean")
    indices, segments = t.whole(5, low=0, high=8), t.given(np.int32([0, 0, 2, 2, 3]))
    yield ops.embedding_segments_sum(table, indices, segments, number(5))
    yield ops.embedding_segments_sum(table, indices, segments, number(5), number(7), t.real(5))
