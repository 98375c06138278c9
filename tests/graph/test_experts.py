"""Routed experts in the forms that exporters write, and what only looks like them."""

from functools import partial

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest
from openvino.opset17 import grouped_matmul

from ovkv.graph.analysis.outliers import Outliers
from ovkv.graph.ops import Experts
from tests.graph.test_rewrites import compressed
from tests.graph.trials import (
    Trial,
    assert_matches_openvino,
    assert_same,
    compile_on_device,
    ints,
    on_openvino,
    ops_of,
    optimized,
)

EXPERTS, SLOTS, WIDTH, INNER = 6, 2, 32, 16
ZERO, ONE = np.int64(0), np.int64(1)


def floats(t, *shape):
    return t.weights(*shape, scale=0.2)


def filled(value, shape):
    return ops.broadcast(value, shape)


def length(x):
    return ops.gather(ops.shape_of(x), ints(0), ZERO)


def router(t, tokens=None):
    """The tokens, their choices, and the choices' weights."""
    x = t.real(tokens or t.size(5, 9), WIDTH, low=-1, high=1)
    top = ops.topk(ops.softmax(ops.matmul(x, t.weights(EXPERTS, WIDTH), False, True), 1), SLOTS, 1, "max", "value")
    return x, ops.convert(top.output(1), "i64"), top.output(0)


def scattered(x, choices, values, rest):
    table = filled(rest, ops.concat([length(x), ints(EXPERTS)], 0))
    return ops.scatter_elements_update(table, choices, values, ONE)


def gated(t, x, matrix, leading=(), by_output=True):
    def product(x, *shape):
        return ops.matmul(x, matrix(t, *leading, *shape[:: 1 if by_output else -1]), False, by_output)

    return product(ops.multiply(ops.swish(product(x, INNER, WIDTH)), product(x, INNER, WIDTH)), WIDTH, INNER)


def for_every_expert(x):
    return ops.reshape(ops.tile(x, ints(EXPERTS, 1)), ints(EXPERTS, -1, WIDTH), False)


def by_expert(table):
    return ops.unsqueeze(ops.transpose(table, ints(1, 0)), ints(2))


def weighted(t, matrix=floats, layer=gated, route=router, rest=0.0, **options):
    """Every expert takes every token, and most results count 0 times."""
    x, choices, weights = route(t)
    results = layer(t, for_every_expert(x), matrix, [EXPERTS], **options)
    yield ops.reduce_sum(ops.multiply(results, by_expert(scattered(x, choices, weights, np.float32(rest)))), ints(0))


def scaled_before(t, matrix=floats, layer=gated):
    x, choices, weights = router(t)
    scales = ops.sigmoid(scattered(x, choices, weights, np.float32(-np.inf)))
    yield ops.reduce_sum(layer(t, ops.multiply(for_every_expert(x), by_expert(scales)), matrix, [EXPERTS]), ints(0))


def added_at(total, tokens, rows):
    indices = ops.broadcast(ops.unsqueeze(tokens, ints(1)), ops.shape_of(rows))
    return ops.scatter_elements_update(total, indices, rows, ZERO, "sum")


def listed(t, matrix=floats, layers=None, has_room=None, route=router):
    """Each expert lists its tokens."""
    x, choices, weights = route(t)
    total = x
    for expert, layer in enumerate(layers or [gated] * EXPERTS):
        is_own = ops.equal(choices, np.int64(expert))
        if has_room:
            is_own = ops.logical_and(is_own, has_room(ops.cum_sum(ops.convert(is_own, "i64"), ZERO), x))
        places = ops.non_zero(is_own)
        tokens = ops.gather(places, ZERO, ZERO)
        own = ops.unsqueeze(ops.gather_nd(weights, ops.transpose(places, ints(1, 0))), ints(1))
        total = added_at(total, tokens, ops.multiply(layer(t, ops.gather(x, tokens, ZERO), matrix), own))
    yield total


def argsort(x):
    flat = ops.reshape(x, ints(-1), False)
    return ops.convert(
        ops.topk(flat, ops.squeeze(length(flat), ints(0)), 0, "min", "value", stable=True).output(1), "i64"
    )


def in_order(x, choices, weights):
    """The pairs' tokens and weights in the order of their experts, and where each expert's end."""
    order = argsort(choices)
    counts = ops.reduce_sum(scattered(x, choices, filled(ONE, ops.shape_of(choices)), ZERO), ints(0))
    weights = ops.gather(ops.reshape(weights, ints(-1, 1), False), order, ZERO)
    return ops.divide(order, np.int64(SLOTS)), weights, ops.cum_sum(counts, ZERO)


def sliced(t, matrix=floats):
    x, choices, weights = router(t)
    tokens, weights, ends = in_order(x, choices, weights)
    rows, bounds = ops.gather(x, tokens, ZERO), [ints(0), *(ops.gather(ends, ints(at), ZERO) for at in range(EXPERTS))]
    shares = [gated(t, ops.slice(rows, *bounds[at : at + 2], ints(1), ints(0)), matrix) for at in range(EXPERTS)]
    yield added_at(x, tokens, ops.multiply(ops.concat(shares, 0), weights))


def grouped(t, matrix=floats, shift=0):
    x, choices, weights = router(t)
    tokens, weights, ends = in_order(x, choices, weights)
    ends = ops.convert(ops.minimum(ops.add(ends, np.int64(shift)), length(tokens)), "i32")
    both = grouped_matmul(ops.gather(x, tokens, ZERO), matrix(t, EXPERTS, 2 * INNER, WIDTH), ends)
    up, gate = ops.split(both, ONE, 2).outputs()
    results = grouped_matmul(ops.multiply(up, ops.swish(gate)), matrix(t, EXPERTS, WIDTH, INNER), ends)
    yield added_at(x, tokens, ops.multiply(results, weights))


def put_back(t, matrix=floats):
    """Sorted for the products, and then in the tokens' order again."""
    x, choices, weights = router(t)
    tokens, _, ends = in_order(x, choices, weights)
    product = partial(grouped_matmul, offsets=ops.convert(ends, "i32"))
    gate, up = (product(ops.gather(x, tokens, ZERO), matrix(t, EXPERTS, INNER, WIDTH)) for _ in range(2))
    results = product(ops.multiply(ops.swish(gate), up), matrix(t, EXPERTS, WIDTH, INNER))
    results = ops.reshape(ops.gather(results, argsort(argsort(choices)), ZERO), ints(-1, SLOTS, WIDTH), False)
    yield ops.reduce_sum(ops.multiply(results, ops.unsqueeze(weights, ints(2))), ints(1))


FORMS = [weighted, scaled_before, listed, sliced, grouped, put_back]


def in_groups(t, *shape, kind="u4", zero_points=0):
    *leading, inputs = shape
    values = compressed(t, kind, (*leading, inputs // 16, 16), (*leading, inputs // 16, 1), zero_points)
    return ops.reshape(values, ints(*shape), False)


def products(graph):
    return list(graph.nodes_of(Experts).values())


def kinds(graph):
    return {weight.kind for op in products(graph) for expert in op.weights for weight in expert}


def assert_is_routed(graph):
    assert [op.gated for op in products(graph)] == [True, False]
    assert ops_of(graph).count("linear") == ops_of(graph).count("top_indices") == 1  # the router's


@pytest.mark.parametrize("slots", [1, SLOTS])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_becomes_two_compressed_products(form, slots, monkeypatch):
    monkeypatch.setitem(globals(), "SLOTS", slots)
    graph = assert_matches_openvino(partial(form, matrix=in_groups))
    assert_is_routed(graph)
    assert kinds(graph) == {"u4"}


@pytest.mark.parametrize("tokens", [1, 40])
@pytest.mark.parametrize("form", FORMS)
def test_a_fixed_number_of_tokens(form, tokens, monkeypatch):
    monkeypatch.setattr(Trial, "size", lambda *_: tokens)
    assert_is_routed(assert_matches_openvino(form))


def halves(t, *shape, kind):
    values = (t.random.integers(-30, 30, np.prod(shape)) / 128).tolist()
    return ops.convert(ov.op.Constant(getattr(ov.Type, kind), ov.Shape(shape), values), "f32")


def in_groups_of_rows(t, experts, inputs, outputs):
    values = compressed(t, "u4", (experts, inputs // 16, 16, outputs), (experts, inputs // 16, 1, outputs), 0)
    return ops.reshape(values, ints(experts, inputs, outputs), False)


def second_half(t, experts, outputs, inputs):
    return ops.split(in_groups(t, experts, 2 * outputs, inputs), ONE, 2).output(1)


STORED = {
    "f16": ("f16", partial(halves, kind="f16"), True),
    "bf16 by input": ("bf16", partial(halves, kind="bf16"), False),
    "by row": ("u8", lambda t, *shape: compressed(t, "u8", shape, (*shape[:2], 1), 0), True),
    "by column": ("i8", lambda t, *shape: compressed(t, "i8", shape, (shape[0], 1, shape[2]), None), False),
    "shared scales": ("u8", lambda t, *shape: compressed(t, "u8", shape, (1, 1, shape[2]), 0), False),
    "without zero points": ("i4", partial(in_groups, kind="i4", zero_points=None), True),
    "in groups of rows": ("u4", in_groups_of_rows, False),
    "a part of a constant": ("u4", second_half, True),
    "every other row": (
        "f32",
        lambda t, e, n, k: ops.slice(in_groups(t, e, 2 * n, k), ints(0), ints(2 * n), ints(2), ints(1)),
        True,
    ),
}


@pytest.mark.parametrize("name", STORED)
def test_weights_stay_as_they_are_stored(name):
    """Their values are compared with those of the same weights, folded into f32 by OpenVINO."""
    kind, matrix, by_output = STORED[name]
    built = []
    trial = Trial(
        partial(weighted, matrix=lambda *given: built.append(matrix(*given)) or built[-1], by_output=by_output)
    )
    graph = optimized(model := trial.model())
    assert_is_routed(graph)
    assert kinds(graph) == {kind}
    both, down = (np.array([[x.decoded() for x in expert] for expert in op.weights]) for op in products(graph))
    for ours, theirs in zip([both[:, 0], both[:, 1], down[:, 0]], on_openvino(ov.Model(built, []), []), strict=True):
        np.testing.assert_allclose(ours, theirs if by_output else theirs.swapaxes(1, 2), 1e-6)
    if kind != "f32":
        stored = [node.data for node in model.get_ops() if node.get_type_name() == "Constant"]
        for weight in (x for op in products(graph) for expert in op.weights for x in expert):
            assert weight.data.nbytes <= 1024 or any(np.shares_memory(weight.data, data) for data in stored)


def test_experts_may_differ_in_their_bits():
    def matrix(t, *shape):
        return t.choice(in_groups, floats)(t, *shape)

    assert kinds(assert_matches_openvino(partial(listed, matrix=matrix))) == {"u4", "f32"}


@pytest.mark.parametrize("factor", [1, 100])
def test_one_experts_large_channel_keeps_the_next_product_from_8_bits(factor):
    def matrix(t, *shape):
        scales = np.full((*shape[:2], 1), 0.01, np.float32)
        scales[3, 5] *= factor
        return ops.multiply(ops.convert(t.random.integers(-99, 99, shape, np.int8), "f32"), scales)

    graph = optimized(Trial(partial(weighted, matrix=matrix)).model())
    assert Outliers(graph).precise_products() == set(list(graph.nodes_of(Experts))[1:] * (factor > 1))


def biased(t, x, matrix, leading, gate=ops.swish, stride=1):
    """One product for both halves, which lie one after the other or, with a stride of 2, alternate."""
    both = ops.add(ops.matmul(x, matrix(t, *leading, 2 * INNER, WIDTH), False, True), floats(t, *leading, 1, 2 * INNER))
    first, second = (
        ops.slice(both, ints(start), ints(start + stride * INNER), ints(stride), ints(2))
        for start in (0, INNER if stride == 1 else 1)
    )
    results = ops.matmul(ops.multiply(gate(first), second), matrix(t, *leading, WIDTH, INNER), False, True)
    return ops.add(results, floats(t, *leading, 1, WIDTH))


@pytest.mark.parametrize(
    ("options", "is_fused"),
    [
        ({}, True),
        ({"stride": 2}, False),
        ({"gate": lambda x: ops.swish(ops.clamp(x, -0.2, 0.2))}, False),
        ({"gate": lambda x: ops.mvn(x, ints(2), True, 1e-5, "inside_sqrt")}, False),
    ],
)
def test_biases_join_the_product_and_so_does_a_plain_gate(options, is_fused):
    first, second = products(assert_matches_openvino(partial(weighted, layer=biased, **options)))
    assert (first.gated, first.bias is None, second.bias is None) == (is_fused, False, False)


def test_an_expert_that_is_chosen_twice_counts_as_the_graph_says():
    def twice(t):
        x, _, weights = router(t, t.size(30, 30))
        picks = (ops.topk(ops.matmul(x, t.weights(WIDTH, EXPERTS), False, False), 1, 1, "max", "value") for _ in "ab")
        return x, ops.convert(ops.concat([pick.output(1) for pick in picks], 1), "i64"), weights

    for form in (weighted, listed):
        assert len(products(assert_matches_openvino(partial(form, route=twice)))) == 2


def mixing(t, x, *given):
    return gated(t, ops.cum_sum(x, ONE), *given)


def without_a_gate(t, x, matrix):
    return ops.matmul(x, matrix(t, WIDTH, WIDTH), False, True)


NEAR_MISSES = {
    "the unchosen count a little": partial(weighted, rest=0.01),
    "the unchosen add their biases": partial(scaled_before, layer=biased),
    "tokens meet inside an expert": partial(weighted, layer=mixing),
    "one expert is of another kind": partial(listed, layers=[gated] * (EXPERTS - 1) + [without_a_gate]),
    "one expert is missing": partial(listed, layers=[gated] * (EXPERTS - 1)),
    "an expert takes only two tokens": partial(listed, has_room=lambda taken, _: ops.less(taken, ints(3))),
    "an expert takes only 500 tokens": partial(listed, has_room=lambda taken, _: ops.less(taken, ints(501))),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_what_only_looks_like_routing_computes_every_expert(name):
    assert all(node.shape[1] == EXPERTS for node in assert_matches_openvino(NEAR_MISSES[name]).nodes_of(Experts))


def by_size(t, x, *given, combine):
    return combine(gated(t, x, *given), ops.gather(ops.shape_of(x), ints(1), ZERO))


def by_rank(t):
    x, choices, _ = router(t, 1)
    return x, choices, np.float32([[0.7, 0.2, 0.1]])


def as_float(x):
    return ops.convert(x, "f32")


BEYOND_THE_DRAWS = {
    "a capacity as a fraction": partial(
        listed, has_room=lambda taken, _: ops.less(ops.multiply(as_float(taken), np.float32(0.01)), np.float32(1))
    ),
    "a capacity in small factors": partial(listed, has_room=lambda taken, _: ops.less(taken / ints(3), ints(3))),
    "a capacity that grows": partial(
        listed, has_room=lambda taken, x: ops.less_equal(taken, length(x) / ints(2) + ints(3))
    ),
    "a mean over the tokens": partial(weighted, layer=partial(by_size, combine=lambda y, n: y / as_float(n))),
    "another sign for one token": partial(
        weighted, layer=partial(by_size, combine=lambda y, n: ops.select(ops.greater(n, ints(1)), y, ops.negative(y)))
    ),
    "weights by rank, for one token": partial(listed, route=by_rank),
}


@pytest.mark.parametrize("name", BEYOND_THE_DRAWS)
def test_what_a_few_made_up_tokens_would_hide_is_left_as_written(name, monkeypatch):
    monkeypatch.setitem(globals(), "EXPERTS", 3)
    monkeypatch.setitem(globals(), "SLOTS", 3 if "rank" in name else 2)
    graph = optimized(Trial(BEYOND_THE_DRAWS[name]).model())
    assert not any(op.gated for op in products(graph))


def test_groups_that_are_not_the_choices_are_still_read_one_by_one():
    graph = assert_matches_openvino(partial(grouped, shift=1))
    assert [op.gated for op in products(graph)] == [False, False]
    assert ops_of(graph).count("top_indices") == 2


@pytest.mark.parametrize("kernels", ["cpu", "gpu"])
def test_an_expert_that_nobody_chose_is_not_read(kernels, monkeypatch):
    def never_the_ends(t):
        x = t.real(t.size(1, 70), WIDTH, low=-1, high=1)
        scores = ops.add(ops.matmul(x, floats(t, WIDTH, EXPERTS), False, False), np.float32([-99, 0, 0, 0, 0, -99]))
        top = ops.topk(scores, SLOTS, 1, "max", "value")
        return x, top.output(1), top.output(0)

    def poisoned(t, *shape):
        return ops.constant(floats(t, *shape).data * np.float32([np.nan, 1, 1, 1, 1, np.nan])[:, None, None])

    monkeypatch.setenv("OVKV_KERNELS", kernels)
    clean = partial(weighted, route=never_the_ends)
    compiled = compile_on_device(Trial(partial(clean, matrix=poisoned)))
    for trial in (Trial(clean, seed=seed) for seed in range(3)):
        assert_same(compiled(trial.feed).to_tuple(), on_openvino(trial.model(), trial.feed))
