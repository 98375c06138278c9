"""One case for each kind of operation. Each yields several nodes, with different attributes and shapes."""

from itertools import product

import numpy as np
import openvino.opset1 as ops1
import openvino.opset15 as ops
import openvino.opset16 as ops16
import openvino.opset17 as ops17
from openvino.utils.node_factory import NodeFactory

from tests.graph.trials import Size, ints

CASES, DEVICE_ONLY = [], set()
END = np.iinfo(np.int64).max


def case(function):
    CASES.append(function)
    return function


def device_case(function):
    """Products are never computed on the host."""
    DEVICE_ONLY.add(function)
    return case(function)


def broadcast_pairs(t):
    a, b, c = t.sizes(3, least=2)
    return [((a, b, c), (a, b, c)), ((a, 1, c), (b, 1)), ((), (a, 150)), ((Size(1), b), (a, Size(1)))]


@case
def unary(t):
    x, positive = t.real(t.size(), 137), t.real(*t.sizes(3), low=0.01)
    for name in ("negative", "abs", "sign", "relu", "floor", "ceiling", "exp", "sin", "cos", "tanh", "erf", "atan"):
        yield getattr(ops, name)(x)
    yield from (ops.sqrt(positive), ops.log(positive), ops16.identity(x))
    yield ops17.erfinv(t.real(t.size(), 137, low=-0.99, high=0.99))
    halves = ops.multiply(ops.convert(t.whole(t.size(), 9), "f32"), np.float32(0.5))
    yield from (ops.round(halves, mode) for mode in ("half_to_even", "half_away_from_zero"))
    whole = t.whole(*t.sizes(2))
    yield from (ops.negative(whole), ops.abs(whole), ops.sign(whole), ops.relu(whole), ops.clamp(whole, -2.5, 3.5))


@case
def activations(t):
    x = t.real(t.size(), 3, t.size(), low=-8, high=8)
    for name in ("sigmoid", "softplus", "swish", "hswish", "hsigmoid", "mish", "softsign"):
        yield getattr(ops, name)(x)
    yield from (ops.gelu(x, "erf"), ops.gelu(x, "tanh"), ops.swish(x, np.float32(1.7)), ops.clamp(x, -1, 2.5))
    yield from (ops.elu(x, 0.6), ops.selu(x, t.weights(1), t.weights(1)))
    yield from (ops.prelu(x, t.weights(3)), ops.prelu(x, t.weights(1)), ops.prelu(x, t.weights(1, 3, 1)))


@case
def special_values(t):
    x = t.given(np.array([0, 1.5, np.nan, np.inf, -np.inf, -3e38]))
    yield from (ops.is_nan(x), ops.is_finite(x), ops17.erfinv(t.given(np.array([0, 1, -1, 1e-4, 1.5]))))
    for negative, positive in product([False, True], repeat=2):
        yield ops.is_inf(x, {"detect_negative": negative, "detect_positive": positive})


@case
def real_arithmetic(t):
    for left, right in broadcast_pairs(t):
        a, b = t.real(*left), t.real(*right, low=0.5)
        for name in ("add", "subtract", "multiply", "divide", "maximum", "minimum", "squared_difference"):
            yield getattr(ops, name)(a, b)
        yield from (ops.mod(a, b), ops.floor_mod(a, b), ops.power(b, a))
    yield from (ops.power(b, np.float32(exponent)) for exponent in (2, 3, 0.5, -0.5, -1))


@case
def whole_arithmetic(t):
    for (left, right), dtype in zip(broadcast_pairs(t), (np.int32, np.int64, np.int32, np.int64), strict=True):
        a, b = t.whole(*left, dtype=dtype), t.whole(*right, low=1, dtype=dtype)
        for name in ("add", "subtract", "multiply", "maximum", "minimum", "mod", "floor_mod"):
            yield getattr(ops, name)(a, b)
        yield ops.divide(t.whole(*left, low=0, dtype=dtype), b)  # below 0, the CPU plugin's rounding varies by version
        yield from (ops.bitwise_and(a, b), ops.bitwise_or(a, b), ops.bitwise_xor(a, b), ops.bitwise_not(a))
    yield ops.power(a, np.int64(3))


@case
def logic(t):
    for left, right in broadcast_pairs(t):
        a, b = t.whole(*left, low=-2, high=2), t.whole(*right, low=-2, high=2)
        for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
            yield from (getattr(ops, name)(a, b), getattr(ops, name)(ops.convert(a, "f32"), ops.convert(b, "f32")))
        p, q = t.flags(*left), t.flags(*right)
        yield from (ops.logical_and(p, q), ops.logical_or(p, q), ops.logical_xor(p, q), ops.logical_not(p))
        yield from (ops.bitwise_and(p, q), ops.select(p, a, b), ops.select(q, t.real(*left), t.real(*right)))


@case
def conversions(t):
    x = t.real(*t.sizes(2), low=0, high=100)
    for kind in ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"):
        yield from (ops.convert(x, kind), ops.convert(ops.convert(x, kind), "f32"))
    yield from (ops.convert(t.real(t.size(), 9), "i32"), ops.convert(t.whole(t.size(), low=0, high=1), "boolean"))
    yield from (ops.convert(t.flags(t.size()), "f32"), ops.convert_like(t.whole(t.size()), x))


@case
def long_chain(t):
    """More operands and more functions than one launch takes, with a value that is used twice."""
    shape = t.sizes(2)
    total = first = ops.tanh(t.real(*shape))
    for index in range(14):
        total = ops.add(ops.multiply(total, np.float32(0.1 * index)), t.real(*shape[index % 2 :]))
    yield ops.subtract(total, first)


@case
def reductions(t):
    real, whole, flags = (
        t.real(*t.sizes(4, most=4), low=-1.2, high=1.2),
        t.whole(*t.sizes(4)),
        t.flags(*t.sizes(4, 1, 2)),
    )
    for axes in ([0], [-1], [1, 2], [3, 0], [0, 1, 2, 3]):
        for name in ("sum", "mean", "prod", "max", "min", "l1", "l2"):
            yield getattr(ops, f"reduce_{name}")(real, ints(*axes), t.choice(True, False))
        yield from (getattr(ops, f"reduce_{name}")(whole, ints(*axes), False) for name in ("sum", "max", "min"))
        yield from (ops.reduce_logical_and(flags, ints(*axes), True), ops.reduce_logical_or(flags, ints(*axes), False))


@case
def running_sums(t):
    for data, exclusive, reverse in product([t.real(*t.sizes(3)), t.whole(*t.sizes(3))], [False, True], [False, True]):
        yield ops.cum_sum(data, np.int64(t.choice(0, 1, -1)), exclusive, reverse)


@case
def normalizations(t):
    x = t.real(t.size(), 6, t.size(2), 10)
    for axis in (0, 1, -1):
        yield from (ops.softmax(x, axis), ops.log_softmax(x, axis))
    for axes, variance, mode in product([[-1], [2, 3], [1]], [False, True], ["inside_sqrt", "outside_sqrt"]):
        yield ops.mvn(x, ints(*axes), variance, 0.01, mode)
    yield from (ops.normalize_l2(x, ints(1), 0.5, "add"), ops.normalize_l2(x, ints(1, 2, 3), 1e-6, "max"))
    yield ops.group_normalization(x, t.weights(6), t.weights(6), 3, 1e-3)
    yield ops.batch_norm_inference(x, t.weights(6), t.weights(6), t.weights(6), ops.abs(t.weights(6)), 0.1)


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
def pooling(t):
    x = t.real(t.size(1, 2), 3, *t.sizes(2, least=6, most=11))
    for rounding, pads in product(["floor", "ceil"], [([0, 0], [0, 0]), ([1, 0], [1, 1])]):
        yield ops.max_pool(x, [2, 2], [1, 1], *pads, [3, 2], rounding).output(0)
        yield from (ops.avg_pool(x, [2, 1], *pads, [3, 2], exclude, rounding) for exclude in (False, True))
    yield ops16.avg_pool(x, [1, 2], [0, 0], [0, 0], [2, 2], True, dilations=[2, 1])
    yield ops.max_pool(x, [2, 3], [1, 1], [1, 1], [1, 1], [2, 3], "ceil_torch").output(0)
    yield ops.max_pool(x, [1, 2], [2, 1], [0, 0], [0, 0], [2, 2], "floor", "same_lower").output(0)
    yield ops1.max_pool(t.real(1, 2, t.size(4)), [2], [0], [0], [3], "floor", "same_upper")


@device_case
def products(t):
    a, b, rows, depth, columns = t.sizes(5)
    for flip_a, flip_b in product([False, True], repeat=2):
        left, right = [rows, depth][:: -1 if flip_a else 1], [depth, columns][:: -1 if flip_b else 1]
        yield ops.matmul(t.real(a, 1, *left), t.real(b, *right), flip_a, flip_b)
    vector = t.real(depth)
    yield from (ops.matmul(vector, vector, False, False), ops.matmul(vector, t.real(a, depth, 300), True, False))
    yield ops.matmul(t.real(rows, depth), vector, False, True)
    yield ops.matmul(t.real(rows, 1), t.real(1, columns), False, False)
    yield ops.matmul(t.whole(rows, depth), t.whole(depth, columns), False, False)


@device_case
def products_with_weights(t):
    x = t.real(3, t.size(), 10)
    yield from (ops.matmul(x, t.weights(10, 7), False, False), ops.matmul(x, t.weights(70, 10), False, True))
    yield from (ops.matmul(x, t.weights(3, 10, 7), False, False), ops.matmul(x, t.weights(3, 5, 10), False, True))
    yield from (ops.matmul(x, t.weights(10), False, False), ops.matmul(t.weights(4, 10), x, False, True))
    yield from (
        ops.matmul(x, t.weights(1, 10, 7), False, False),
        ops.matmul(t.real(10), t.weights(10, 3), False, False),
    )
    yield ops.matmul(t.weights(2, 3), t.weights(3, 4), False, False)


@device_case
def convolutions(t):
    for spatial, pad in product([1, 2], ["explicit", "same_upper", "same_lower", "valid"]):
        x = t.real(t.size(1, 2), 6, *t.sizes(spatial, least=7, most=12))
        for filters in ([5, 6], [2, 4, 3], [6, 1, 1]):
            kernel, steps, dilations, before, after = (
                [t.choice(*options) for _ in range(spatial)] for options in ([1, 2, 3], [1, 2], [1, 2], [0, 2], [0, 1])
            )
            convolve = ops.convolution if len(filters) == 2 else ops.group_convolution
            yield convolve(x, t.weights(*filters, *kernel), steps, before, after, dilations, pad)
    yield ops.convolution(t.real(1, 2, 4, 4, 4), t.real(3, 2, 2, 2, 2), [1, 1, 2], [0, 1, 0], [0, 0, 1], [1, 1, 1])


@device_case
def attention(t):
    batch, queries, keys = t.size(1, 3), t.size(15, 40), t.size(60, 1100)
    q, k, v = t.real(batch, 3, queries, 12), t.real(batch, 3, keys, 12), t.real(batch, 3, keys, 12)
    attend = ops.scaled_dot_product_attention
    yield from (attend(q, k, v), attend(q, q, ops.negative(q), causal=True))
    yield attend(q, k, v, t.real(batch, 1, queries, keys), ops.constant(np.float32(0.1)))
    yield attend(q, k, v, t.flags(batch, 3, queries, keys))
    yield attend(q, k, v, t.real(1, 1, 1, keys), t.real(low=0.1, high=0.3))
    yield attend(t.real(batch, queries, 12), t.real(batch, 5, 12), t.real(batch, 5, 12))
    yield attend(q, t.real(batch, 1, 9, 12), t.real(batch, 1, 9, 12))
    for sink in (t.real(1, 3, 1, 1), t.real(batch, 3, queries, 1)):
        inputs = [q, k, v, t.real(batch, 1, queries, keys), ops.constant(np.float32(0.1)), sink]
        yield NodeFactory("opset13").create("ScaledDotProductAttention", inputs, {"causal": False})
    size = t.size()
    yield attend(t.real(2, 2, 4, size), t.real(2, 2, 4, size), t.real(2, 2, 4, size), causal=True)


@device_case
def recurrent_cells(t):
    batch = t.size()
    x, hidden, memory = t.real(batch, 5), t.real(batch, 19), t.real(batch, 19)

    def parameters(gates, biases=None):
        return t.weights(gates * 19, 5), t.weights(gates * 19, 19), t.weights((biases or gates) * 19)

    yield ops.lstm_cell(x, hidden, memory, *parameters(4), 19)
    yield ops.lstm_cell(x, hidden, memory, *parameters(4), 19, ["tanh", "sigmoid", "relu"], clip=0.7)
    yield from (ops.gru_cell(x, hidden, *parameters(3), 19), ops.gru_cell(x, hidden, *parameters(3), 19, clip=0.5))
    yield ops.gru_cell(x, hidden, *parameters(3, 4), 19, linear_before_reset=True)
    yield from (ops.rnn_cell(x, hidden, *parameters(1), 19, [name], [], []) for name in ("tanh", "relu"))


@device_case
def recurrent_sequences(t):
    x = t.real(3, 6, 5)
    for direction, lengths in [("forward", [6, 6, 6]), ("reverse", [6, 2, 5]), ("bidirectional", [1, 6, 3])]:
        count, lengths = 1 + (direction == "bidirectional"), t.given(np.array(lengths, np.int32))
        hidden, memory = t.real(3, count, 19), t.real(3, count, 19)

        def parameters(gates, biases, count=count):
            return (
                t.weights(count, gates * 19, 5),
                t.weights(count, gates * 19, 19, scale=0.2),
                t.weights(count, biases * 19),
            )

        yield ops.lstm_sequence(x, hidden, memory, lengths, *parameters(4, 4), 19, direction)
        yield ops.gru_sequence(x, hidden, lengths, *parameters(3, 3), 19, direction)
        yield ops.gru_sequence(x, hidden, lengths, *parameters(3, 4), 19, direction, linear_before_reset=True)
        yield ops.rnn_sequence(x, hidden, lengths, *parameters(1, 1), 19, direction)
