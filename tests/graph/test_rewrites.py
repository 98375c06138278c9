"""Each rewrite with a match and a near miss. Either way the result must be OpenVINO's."""

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest

from ovkv.graph.analysis.fusion import group_nodes
from ovkv.graph.ops import Experts
from tests.graph.trials import assert_matches_openvino, ints, ops_of

WIDTH = 32


def rows(t):
    return t.real(t.size(), t.size(), WIDTH)


def linear(t, x, outputs=WIDTH):
    return ops.matmul(x, t.weights(outputs, WIDTH, scale=0.2), False, True)


def rms_norm(x, axis=-1, exponent=2):
    mean = ops.reduce_mean(ops.power(ops.abs(x) if exponent != 2 else x, np.float32(exponent)), ints(axis), True)
    return ops.multiply(x, ops.power(ops.add(mean, np.float32(1e-5)), np.float32(-0.5)))


def layer_norm(x):
    return ops.mvn(x, ints(-1), True, 1e-5, "inside_sqrt")


def flattened(t, x, width=WIDTH):
    flat = ops.matmul(ops.reshape(x, ints(-1, width), False), t.weights(width, width, scale=0.2), False, False)
    return ops.add(ops.reshape(flat, ops.shape_of(x), False), x)


def summed_product(t, first, second, axis):
    batch = t.size()
    return [ops.reduce_sum(ops.multiply(t.real(batch, *first), t.real(batch, *second)), ints(axis), False)]


def both(node, function):
    return [node, function(node)]


# name: (what the device computes afterwards, the outputs as a function of the trial and its input)
PATTERNS = {
    "rms norm": ("norm", lambda t, x: [ops.multiply(t.weights(WIDTH), rms_norm(x))]),
    "layer norm": ("norm", lambda t, x: [ops.add(ops.multiply(layer_norm(x), t.weights(WIDTH)), t.weights(1, WIDTH))]),
    "norm of another axis": ("map reduce map map map map", lambda t, x: [rms_norm(x, axis=1)]),
    "norm of another power": ("map map reduce map map map map", lambda t, x: [rms_norm(x, exponent=3)]),
    "gain after the bias": (
        "norm map",
        lambda t, x: [ops.multiply(ops.add(layer_norm(x), t.weights(WIDTH)), t.weights(WIDTH))],
    ),
    "bias and activation": ("linear", lambda t, x: [ops.gelu(ops.add(linear(t, x), t.weights(WIDTH)), "erf")]),
    "bias by row": ("linear map", lambda t, x: [ops.add(linear(t, t.real(3, WIDTH)), t.weights(3, 1))]),
    "bias after the activation": ("linear map", lambda t, x: [ops.add(ops.relu(linear(t, x)), t.weights(WIDTH))]),
    "activation of an output": ("linear map", lambda t, x: both(linear(t, x), ops.relu)),
    "gate": ("linear", lambda t, x: [ops.multiply(linear(t, x), ops.swish(linear(t, x)))]),
    "gate of two inputs": (
        "linear linear map",
        lambda t, x: [ops.multiply(linear(t, x), ops.swish(linear(t, t.real(1, WIDTH))))],
    ),
    "siblings": ("linear slice slice", lambda t, x: [linear(t, x, 5), ops.add(linear(t, x, 9), t.weights(9))]),
    "cousins": ("linear map linear", lambda t, x: [linear(t, x), linear(t, ops.tanh(x))]),
    "norm and residual": ("linear", lambda t, x: [ops.add(x, linear(t, rms_norm(x)))]),
    "norm that is an output": ("norm linear", lambda t, x: both(rms_norm(x), lambda norm: linear(t, norm))),
    "residual that broadcasts": ("linear map", lambda t, x: [ops.add(linear(t, x), t.real(WIDTH))]),
    "flattened rows": ("linear", lambda t, x: [flattened(t, x)]),
    "rows cut in half": ("linear map", lambda t, x: [flattened(t, x, WIDTH // 2)]),
    "sum of an outer product": ("matmul", lambda t, x: summed_product(t, (3, 4, 1), (1, 4, 5), 2)),
    "sum along one factor": ("reduce map", lambda t, x: summed_product(t, (3, 4, 1), (1, 4, 5), 1)),
    "sum of a scaled tensor": ("map reduce", lambda t, x: summed_product(t, (3, 4, 5), (1, 4, 5), 2)),
}


@pytest.mark.parametrize("name", PATTERNS)
def test_norms_and_linears(name):
    expected, outputs = PATTERNS[name]
    assert ops_of(assert_matches_openvino(lambda t: outputs(t, rows(t)))) == expected.split()


def compressed(t, kind, shape, scale_shape, zero_points):
    low, high = {"u8": (0, 256), "i8": (-128, 128), "u4": (0, 16), "i4": (-8, 8)}[kind]
    codes = ov.op.Constant(
        getattr(ov.Type, kind), ov.Shape(shape), t.random.integers(low, high, shape).ravel().tolist()
    )
    values = ops.convert(codes, "f32")
    if zero_points is not None:
        values = ops.subtract(values, (t.random.integers(low, high, scale_shape) + zero_points).astype(np.float32))
    return ops.multiply(values, (t.random.uniform(0.1, 0.3, scale_shape) / high).astype(np.float32))


@pytest.mark.parametrize(
    ("kind", "shape", "scale_shape", "zero_points", "transposed", "stored"),
    [
        ("u8", (10, WIDTH), (10, 1), 0, False, ("u8", WIDTH)),
        ("i8", (10, WIDTH), (), None, False, ("i8", WIDTH)),
        ("u8", (WIDTH, 10), (1, 10), 0, True, ("u8", WIDTH)),
        ("u4", (10, 2, 16), (10, 2, 1), 0, False, ("u4", 16)),
        ("i4", (4, 8, 10), (4, 1, 10), None, True, ("i4", 8)),
        ("u8", (10, 8, 4), (10, 1, 1), 0, False, ("u8", WIDTH)),
        ("u8", (10, WIDTH), (1, WIDTH), 0, False, ("f32", WIDTH)),
        ("u8", (10, WIDTH), (10, 1), 0.5, False, ("f32", WIDTH)),
    ],
)
def test_weights_stay_compressed_where_the_kernels_can_read_them(
    kind, shape, scale_shape, zero_points, transposed, stored
):
    def case(t):
        matrix = compressed(t, kind, shape, scale_shape, zero_points)
        if len(shape) > 2:
            matrix = ops.reshape(matrix, ints(-1, 10) if transposed else ints(10, -1), False)
        yield ops.matmul(rows(t), matrix, False, not transposed)

    (weight,) = assert_matches_openvino(case).outputs[0].node.op.weights
    assert (weight.kind, weight.group_size) == stored


@pytest.mark.parametrize("kind", ["f16", "bf16"])
def test_half_weights_stay_half(kind):
    def case(t):
        values = (t.random.integers(-30, 30, 10 * WIDTH) / 64).tolist()
        matrix = ov.op.Constant(getattr(ov.Type, kind), ov.Shape([WIDTH, 10]), values)
        yield ops.matmul(rows(t), ops.convert(matrix, "f32"), False, False)

    assert assert_matches_openvino(case).outputs[0].node.op.weights[0].kind == kind


def test_stacked_matrices_stay_compressed():
    def case(t):
        def product(x):
            matrices = ops.reshape(
                compressed(t, "u4", (3, WIDTH, 2, 16), (3, WIDTH, 2, 1), 0), ints(3, WIDTH, -1), False
            )
            return ops.matmul(x, matrices, False, True)

        x = ops.reshape(ops.tile(t.real(t.size(), WIDTH), ints(3, 1)), ints(3, -1, WIDTH), False)
        yield product(ops.multiply(ops.swish(product(x)), product(x)))

    graph = assert_matches_openvino(case)
    assert [weight.kind for op in graph.nodes_of(Experts).values() for (weight,) in op.weights] == ["u4"] * 9


def hidden(t, scores, value):
    return ops.select(ops.constant(np.tril(np.ones((5, 40), bool), 30)), scores, np.float32(value))


SCORES = {
    "scaled and masked": (True, lambda t, x: ops.add(ops.divide(x, np.float32(4)), t.real(1, 1, 5, 40))),
    "masked and scaled": (True, lambda t, x: ops.multiply(np.float32(0.3), ops.add(t.real(3, 1, 40), x))),
    "hidden by a choice": (True, lambda t, x: ops.add(hidden(t, x, -1e30), t.real(40))),
    "replaced by a choice": (False, lambda t, x: hidden(t, x, -1)),
    "capped": (False, lambda t, x: ops.tanh(x)),
    "scaled by head": (False, lambda t, x: ops.multiply(x, t.weights(3, 1, 1))),
}


@pytest.mark.parametrize(("name", "axis"), [*((name, -1) for name in SCORES), ("scaled and masked", -2)])
def test_attention_that_is_written_out(name, axis):
    matches, adjust = SCORES[name]

    def case(t):
        batch = t.size()
        q, k, v = (t.real(batch, 3, count, 12, low=-1, high=1) for count in (5, 40, 40))
        yield ops.matmul(ops.softmax(adjust(t, ops.matmul(q, k, False, True)), axis), v, False, False)

    assert ("dense_attention" in ops_of(assert_matches_openvino(case))) == (matches and axis == -1)


def launches(case):
    graph = assert_matches_openvino(case)
    return len(group_nodes(graph, graph.roots, lambda broadcast: False))


def test_a_chain_of_functions_over_views_is_one_launch():
    def case(t):
        first, second = ops.split(ops.transpose(rows(t), ints(1, 0, 2)), np.int64(2), 2).outputs()
        gate = ops.sigmoid(first)
        yield ops.add(ops.multiply(gate, gate), ops.multiply(second, np.float32(3)))

    assert launches(case) == 1


def test_a_chain_repeats_no_work():
    assert launches(lambda t: [ops.add(rows(t), ops.exp(t.real(WIDTH)))]) == 2
    assert launches(lambda t: both(ops.exp(rows(t)), ops.negative)) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [0.0123, 600])
def test_compressed_filters_round_and_overflow_as_in_openvino(scale):
    def case(t):
        codes = ops.convert(t.random.integers(0, 256, (4, 3, 1), np.uint8), "f16")
        filters = ops.convert(ops.multiply(codes, np.full((4, 1, 1), scale, np.float16)), "f32")
        filters.get_rt_info()["decompression_0"] = ""
        yield ops.convolution(t.real(1, 3, 8, low=1), filters, [1], [0], [0], [1])

    assert_matches_openvino(case)
