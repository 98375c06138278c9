"""The general kernels against numpy in float64, on sizes that leave every vector and block ragged."""

import numpy as np
import pyopencl as cl
import pytest

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import F16, F32, I32, U8, Graph, Port
from ovkv.kernels.general.scan import Scan
from ovkv.kernels.primitive import enqueue
from ovkv.plan.plan import Plan

pytestmark = pytest.mark.oclgrind


class Bench(Builder):
    """Builds a graph over arrays, and runs it without the API."""

    def __init__(self, family):
        super().__init__()
        self._family, self._device = family, family.device
        self._arrays = {}
        self._random = np.random.default_rng(0)

    def given(self, array):
        name = str(len(self._arrays))
        self._arrays[name] = array
        return self.node(ops.Input(name), (), array.dtype, array.shape)

    def normal(self, *shape):
        array = self._random.standard_normal(shape, np.float32)
        return self.given(array), array.astype(np.float64)

    def check(self, node, expected):
        plan = Plan(Graph((), (Port("y", node.dtype, node),), ()), self._family, {}, 0)
        program, queue = plan.program({}), self._device.queue
        assert program.commands
        for feed, values in zip(plan.feeds, plan.host.run({}, self._arrays), strict=True):
            cl.enqueue_copy(queue, program.frame.buffers[feed], np.ascontiguousarray(values))
        for _, command in program.commands:
            enqueue(self._device, command, None)
        actual = np.empty(node.shape, node.dtype)
        cl.enqueue_copy(queue, actual, program.frame.buffers[node])
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)  # a few roundings of f32
        return plan


@pytest.fixture
def bench(family):
    return Bench(family)


def test_fused_functions_over_strided_operands(bench):
    (x, xs), (y, ys) = bench.normal(131, 3), bench.normal(3, 1)
    chosen = bench.map(Fn.SELECT, bench.map(Fn.LESS, y, 0), bench.map(Fn.EXP, bench.transpose(x, (1, 0))), y)
    bench.check(bench.map(Fn.MULTIPLY, chosen, 2), 2 * np.where(ys < 0, np.exp(xs.T), ys))


def test_whole_numbers_wrap_inside_fused_functions(bench):
    values = np.arange(-100, 100, 9, dtype=np.int8)
    doubled = bench.map(Fn.MULTIPLY, bench.given(values), 2)
    bench.check(bench.map(Fn.FLOOR_DIVIDE, bench.convert(doubled, I32), -7), (values * 2).astype(int) // -7)


def test_concat(bench):
    (x, xs), (y, ys) = bench.normal(3, 9), bench.normal(3, 2)
    bench.check(bench.concat([x, y, x], 1), np.concatenate([xs, ys, xs], 1))


def test_short_rows_are_copied_in_runs(bench):
    (x, xs), (y, ys) = bench.normal(2, 128, 3), bench.normal(2, 128, 1)
    bench.check(bench.concat([x, y], 2), np.concatenate([xs, ys], 2))


def test_along_an_axis(bench):
    x, xs = bench.normal(2, 7, 3)
    bench.check(bench.reduce(Fold.MEAN, x, [1]), xs.mean(1, keepdims=True))
    bench.check(bench.node(ops.CumSum(axis=1), [x], F32, x.shape), xs.cumsum(1))
    bench.check(bench.node(ops.TopIndices(Fold.MAX, 1), [x], I32, (2, 3, 3)), (-xs).argsort(1)[:, :3])


def test_indices_out_of_range_touch_nothing(bench):
    (x, xs), (y, ys), indices = bench.normal(5), bench.normal(5), bench.given(np.int32([4, -1, 5, -6, 0]))
    bench.check(bench.gather(x, indices, 0), [xs[4], xs[4], 0, 0, xs[0]])
    bench.check(bench.scatter(Fold.SUM, x, indices, y, 0), xs + np.array([ys[4], 0, 0, 0, ys[0] + ys[1]]))


def test_matmul(bench):
    (a, a_values), (b, b_values) = bench.normal(2, 1, 3, 5), bench.normal(2, 5, 9)
    bench.check(bench.matmul(a, b), a_values @ b_values)


@pytest.mark.parametrize(("queries", "keys", "reach"), [(3, 37, None), (3, 37, 34), (9, 70, 62)])
def test_dense_attention(bench, queries, keys, reach):
    shapes = [(1, 2, queries, 35), (1, 2, keys, 35), (1, 2, keys, 67), (1, 1, queries, keys)]
    nodes, (q, k, v, bias) = zip(*[bench.normal(*shape) for shape in shapes], strict=True)
    seen = np.arange(keys) < np.arange(queries)[:, None] + (reach or keys)
    weights = np.exp(0.3 * q @ k.swapaxes(2, 3) + bias) * seen
    node = bench.node(ops.DenseAttention(0.3, reach), nodes, F32, (1, queries, 2, 67))
    bench.check(node, (weights / weights.sum(-1, keepdims=True) @ v).swapaxes(1, 2))


def test_halving_rounds_to_nearest_and_clamps(bench):
    values = np.float32([*np.linspace(-3, 3, 31), 1e5, -np.inf, np.nan, 2049, 2051, 1e-7])
    for array in (values, values[::-1].copy()):  # the odd ones in a whole vector, and in the ragged end
        halved = bench.node(ops.Halve(), [bench.given(array)], F16, array.shape)
        bench.check(halved, array.clip(-65504, 65504).astype(F16))


@pytest.mark.parametrize("halved", [(1,), (2,), (1, 2)])
def test_dense_attention_over_f16(bench, halved):
    nodes, arrays = map(list, zip(*[bench.normal(1, 2, rows, 13) for rows in (3, 37, 37)], strict=True))
    for index in halved:
        nodes[index] = bench.node(ops.Halve(), [nodes[index]], F16, nodes[index].shape)
        arrays[index] = arrays[index].astype(F16).astype(np.float64)
    q, k, v = arrays
    weights = np.exp(0.3 * q @ k.swapaxes(2, 3))
    node = bench.node(ops.DenseAttention(scale=0.3, reach=None), nodes, F32, (1, 3, 2, 13))
    bench.check(node, (weights / weights.sum(-1, keepdims=True) @ v).swapaxes(1, 2))


def test_recurrent(bench):
    (x, xs), (initial, states), (weights, matrix) = bench.normal(2, 3, 51), bench.normal(2, 1, 17), bench.normal(51, 17)
    lengths, expected = np.int32([3, 1]), np.zeros((2, 4, 17))
    for row, (hidden,) in enumerate(states):
        for step in range(lengths[row]):
            update, reset = (1 / (1 + np.exp(-xs[row, step, :34] - matrix[:34] @ hidden))).reshape(2, 17)
            hidden = (1 - update) * np.tanh(xs[row, step, 34:] + matrix[34:] @ (reset * hidden)) + update * hidden
            expected[row, [step, 3]] = hidden
    inputs = [x, initial, bench.given(lengths), weights, bench.constant(np.zeros(17), F32)]
    layer = ops.Recurrent(ops.Cell.GRU, (Fn.SIGMOID, Fn.TANH), np.inf, False)
    bench.check(bench.node(layer, inputs, F32, (2, 4, 17)), expected)


def test_a_loop_of_columns_in_one_launch(bench):
    """A gated delta rule, whose second sum is a product. It carries a second value that has no depth."""
    shapes = [(2, 1, 1), (2, 5, 1), (2, 1, 11), (2, 5, 11), (2, 1, 11), (2, 1, 5)]
    outer, arrays = zip(*[bench.normal(*(3,) * (at < 3), *shape) for at, shape in enumerate(shapes)], strict=True)
    gate, key, value, state, earlier, query = inner = [bench.node(ops.LoopInput(), (), F32, x) for x in shapes]
    faded = state * gate.map(Fn.SIGMOID)
    updated = faded + key * (value - bench.reduce(Fold.SUM, faded * key, [1])) * 0.5
    results = updated, value, bench.matmul(query, updated) + earlier
    body = Graph(*[tuple(Port("", F32, node) for node in nodes) for nodes in (inner, results)], ())
    op = ops.Loop(body, turns=3, sliced=3, carried=2, stacked=1)
    loop = bench.node(op, outer, U8, op.offsets[-1:])
    (state, earlier, query), expected = arrays[3:], []
    for gate, key, value in zip(*arrays[:3], strict=True):
        faded = state / (1 + np.exp(-gate))
        state = faded + key * (value - (faded * key).sum(1, keepdims=True)) * 0.5
        expected.append(query @ state + earlier)
        earlier = value
    parts = [
        bench.node(ops.LoopResult(offset), [loop], F32, x) for offset, x in zip(op.offsets, op.shapes, strict=False)
    ]
    joined = bench.concat([bench.reshape(part, [np.prod(part.shape)]) for part in parts], 0)
    plan = bench.check(joined, np.concatenate([np.ravel(x) for x in (state, earlier, expected)]))
    assert isinstance(plan.primitives[loop], Scan)
