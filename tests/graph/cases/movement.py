"""Operations that give shapes or move elements."""

from itertools import product

import numpy as np
import openvino.opset15 as ops

from tests.graph.cases.registry import case
from tests.graph.trials import Size, ints

END = np.iinfo(np.int64).max


@case
def reshapes(t):
    x = t.real(t.size(), 6, 1, t.size())
    yield from (ops.reshape(x, ints(*shape), True) for shape in ([-1], [0, -1], [0, 2, 3, -1], [-1, 3]))
    yield from (ops.unsqueeze(x, ints(0, -1)), ops.unsqueeze(x, np.int64(2)), ops.squeeze(x, ints(-2)))
    yield from (
        ops.squeeze(t.real(1, 3, 1)),
        ops.reshape(t.real(), ints(1, 1), False),
        ops.reshape(t.real(1), ints(), False),
    )
    for _ in range(5):
        moved = ops.transpose(x, ints(*t.random.permutation(4)))
        yield from (moved, ops.reshape(moved, ints(0, -1), True), ops.transpose(moved, ints(*t.random.permutation(4))))
    yield ops.transpose(x, ints())
    yield ops.relu(ops.reshape(ops.transpose(x, ints(3, 0, 2, 1)), ints(0, 0, 3, 2), True))


@case
def shape_arithmetic(t):
    x = t.real(t.size(2), t.size(2), 4)
    shape = ops.shape_of(x)
    rows, columns = (ops.gather(shape, ints(axis), np.int64(0)) for axis in (0, 1))
    yield from (shape, ops.shape_of(x, "i32"), ops.shape_of(shape), ops.reduce_prod(shape, ints(0), False))
    yield ops.reshape(x, ops.concat([columns, ops.multiply(rows, ints(2)), ints(-1)], 0), False)
    yield ops.divide(x, ops.sqrt(ops.convert(columns, "f32")))
    # OpenVINO 2026.4 drops an Abs of sizes, so it is a reference only where that does nothing.
    distance = ops.abs(ops.subtract(ops.add(rows, ints(20)), columns))
    for size in (ops.divide(rows, ints(2)), ops.mod(rows, columns), distance):
        yield ops.broadcast(np.float32(1), ops.add(size, ints(1)))
    yield ops.broadcast(np.float32(1), ops.select(ops.less(rows, columns), rows, ops.add(columns, ints(9))))
    yield ops.broadcast(np.float32(1), ops.scatter_update(shape, ints(1), ints(3), np.int64(0)))
    half = ops.ceiling(ops.divide(ops.convert(rows, "f32"), np.float32(2)))
    yield ops.broadcast(np.float32(1), ops.convert(half, "i64"))
    yield ops.broadcast(np.float32(1), ops.convert(ops.multiply(ops.convert(rows, "f32"), np.float32(1.5)), "i64"))
    for area in (rows, ops.multiply(rows, rows)):
        side = ops.power(ops.convert(area, "f32"), np.float32(0.5))
        yield ops.broadcast(np.float32(1), ops.convert(side, "i64"))
        yield ops.broadcast(np.float32(1), ops.convert(ops.clamp(side, 2.5, 4.5), "i64"))
    count = ops.squeeze(columns)
    yield from (ops.range(np.int64(1), count, np.int64(2), "i64"), ops.range(count, np.int64(-3), np.int64(-2), "f32"))
    yield ops.range(np.float32(0.5), np.float32(2.1), np.float32(0.25), "f32")


@case
def repeats(t):
    x, like = t.real(t.size(), 1, 3), t.real(2, 1, t.size(), 1)
    yield from (ops.broadcast(t.real(3, 1), ints(2, 3, 5)), ops.broadcast(t.real(Size(1), 2), ints(4, 2)))
    yield ops.broadcast(x, ops.shape_of(like), broadcast_spec="BIDIRECTIONAL")
    yield ops.broadcast(t.real(3, 5), ints(3, 2, 5, 2), ints(0, 2), "EXPLICIT")
    yield from (ops.tile(x, ints(*counts)) for counts in ([2], [1, 3, 2], [2, 2, 1, 1]))
    yield ops.tile(t.whole(2, t.size(), 2, 2, 2), ints(2, 2, 1, 1, 3))


@case
def joins_and_splits(t):
    a, b = t.sizes(2)
    x = t.real(a, 6, b)
    yield ops.concat([x, t.real(a, t.size(), b), ops.negative(x), x, t.real(a, Size(0), b)], -2)
    yield from (ops.concat([t.whole(a, 2), t.whole(b, 2)], 0), ops.concat([t.flags(a, 2), t.flags(a, 3)], 1))
    yield from (ops.split(x, np.int64(1), 3), ops.variadic_split(x, np.int64(-2), ints(1, -1, 2)))
    yield ops.variadic_split(t.real(t.size(3), 2), np.int64(0), ints(-1, 2))
    yield from (ops.roll(x, ints(2, -1), ints(1, 2)), ops.roll(x, ints(9, 2), ints(0, 0)))


@case
def slices(t):
    x = t.real(*t.sizes(3, least=2))
    bounds = [0, 1, 2, 5, -1, -2, -6, 40, -40, END, -END]
    for _ in range(40):
        axes = t.random.permutation(3)[: t.choice(1, 2)] - t.choice(0, 3)
        start, stop, step = ([t.choice(*options) for _ in axes] for options in (bounds, bounds, [1, 1, 2, -1, -3]))
        yield ops.slice(x, ints(*start), ints(*stop), ints(*step), ints(*axes))
    yield ops.slice(x, ints(0, 1), ops.gather(ops.shape_of(x), ints(2, 0), np.int64(0)), ints(1, 1))


@case
def strided_slices(t):
    x = t.real(*t.sizes(4, least=3, most=5))

    def sliced(start, stop, step, **masks):
        flags = [masks.get(name, [0] * len(start)) for name in ("begin", "end", "new_axis", "shrink_axis", "ellipsis")]
        return ops.strided_slice(x, ints(*start), ints(*stop), ints(*step), *flags)

    yield sliced([1, -2], [3, END], [1, 1])
    yield sliced([2, 2, 2], [0, 0, 0], [-1, -2, 2], begin=[1, 0, 1], end=[0, 1, 1])
    yield sliced([0, -1, 1], [0, 0, 3], [1, 1, 1], end=[1, 0, 0], shrink_axis=[0, 1, 0])
    yield sliced([0, 1, 0], [0, 2, 0], [1, 1, 1], new_axis=[1, 0, 1])
    yield sliced([1, 0, 0, 1], [3, 0, 0, 3], [1, 1, 1, 1], ellipsis=[0, 1, 0, 0], new_axis=[0, 0, 1, 0])


@case
def padding(t):
    x = t.real(*t.sizes(3, least=4))
    for mode, (before, after) in product(
        ["constant", "edge", "reflect", "symmetric"], [([0, 2, 3], [1, 0, 3]), ([-1, 2, 0], [2, -2, -1])]
    ):
        yield ops.pad(x, ints(*before), ints(*after), mode, np.float32(7) if mode == "constant" else None)
    yield ops.pad(t.whole(t.size(), 2), ints(1, 0), ints(0, 2), "constant")


@case
def blocks(t):
    for mode, spatial in product(["blocks_first", "depth_first"], [1, 2, 3]):
        yield ops.depth_to_space(t.real(t.size(), 24, *t.sizes(spatial, most=3)), mode, 2)
        yield ops.space_to_depth(t.real(t.size(), 2, *[Size(3 * size) for size in t.sizes(spatial, most=2)]), mode, 3)
    x = t.real(t.size(), 6, t.size(), 4)
    yield from (ops.shuffle_channels(x, 1, 3), ops.shuffle_channels(x, -1, 2))
