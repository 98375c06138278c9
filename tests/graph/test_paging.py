"""Which caches become paged variables, and which plans are packable, on a one-layer decoder built by hand."""

import functools

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest
from openvino.utils.node_factory import NodeFactory

import ovkv
from ovkv.graph.analysis.packable import packing_obstacle
from tests.graph.trials import ints, ops_of, optimized
from tests.support.compiling import compile_private
from tests.support.graphs import parameter, random_array, result, variable
from tests.support.passes import PassGate
from tests.support.reference import assert_close, compile_reference

HEADS, SIZE = 4, 12


def named_input(name, shape, dtype):
    node = ops.parameter(shape, dtype)
    node.output(0).set_names({name})
    return node


def cut(x, start, stop, stride=1):
    return ops.slice(x, ints(start), ints(stop), ints(stride), ints(-1))


def halves(x, cos, sin):
    half = x.get_output_partial_shape(0)[3].get_length() // 2
    turned = ops.concat([ops.negative(cut(x, half, 2 * half)), cut(x, 0, half)], -1)
    cos, sin = (ops.concat([cut(table, 0, half)] * 2, -1) for table in (cos, sin))
    return ops.add(ops.multiply(x, cos), ops.multiply(turned, sin))


def pairs(x, cos, sin):
    even, odd = cut(x, 0, SIZE, 2), cut(x, 1, SIZE, 2)
    parts = [
        ops.subtract(ops.multiply(even, cos), ops.multiply(odd, sin)),
        ops.add(ops.multiply(odd, cos), ops.multiply(even, sin)),
    ]
    return ops.reshape(ops.concat([ops.unsqueeze(part, ints(-1)) for part in parts], -1), ints(0, 0, 0, SIZE), True)


def grouped(cache):
    batch = ops.gather(ops.shape_of(cache), ints(0), np.int64(0))
    shape = ops.concat([batch, ints(HEADS, -1, SIZE)], 0)
    return ops.reshape(ops.tile(ops.unsqueeze(cache, ints(2)), ints(1, 1, 2, 1, 1)), shape, False)


def written_out(q, k, v, mask):
    return ops.matmul(
        ops.softmax(ops.add(ops.multiply(ops.matmul(q, k, False, True), np.float32(0.3)), mask), -1), v, False, False
    )


def capped(q, k, v, mask, after_mask=False):
    scores = ops.matmul(q, k, False, True)
    scores = ops.multiply(
        ops.tanh(ops.divide(ops.add(scores, mask) if after_mask else scores, np.float32(7))), np.float32(2)
    )
    return ops.matmul(ops.softmax(ops.add(scores, mask), -1), v, False, False)


def twice(q, k, v, mask):
    return ops.scaled_dot_product_attention(ops.scaled_dot_product_attention(q, k, v, mask), k, v, mask)


def with_sink(offset):
    def attend(q, k, v, mask):
        sink = ops.constant(np.float32([0, 1, -1, 0.5]).reshape(1, HEADS, 1, 1))
        operands = [q, k, v, ops.add(mask, np.float32(offset)), ops.constant(np.float32(0.3)), sink]
        return NodeFactory("opset13").create(
            "ScaledDotProductAttention", [x.output(0) for x in operands], {"causal": False}
        )

    return attend


def summed_into_the_first_row(x):
    zeros = ops.convert(ops.multiply(x, np.float32(0)), "i64")
    return ops.scatter_elements_update(x, zeros, x, np.int64(0), reduction="sum")


def heads_first(x, function):
    """As stacked experts are computed: [heads, batch * tokens, size], with a matrix for each head."""
    stacked = ops.transpose(ops.reshape(x, ints(-1, HEADS, SIZE), False), ints(1, 0, 2))
    product = function(ops.matmul(stacked, ops.constant(0.2 * random_array((HEADS, SIZE, SIZE))), False, False))
    return ops.reshape(ops.transpose(product, ints(1, 0, 2)), ops.shape_of(x), False)


def decoder(
    rotate=halves, repeat=grouped, attend=ops.scaled_dot_product_attention, finish=lambda x: x, shows_keys=False
):
    """Takes inputs_embeds in place of ids."""
    x, beams = parameter("inputs_embeds", [-1, -1, 16]), named_input("beam_idx", [-1], np.int32)
    positions = named_input("position_ids", [-1, -1], np.int64)
    angles = ops.multiply(
        ops.convert(ops.unsqueeze(positions, ints(1, 3)), "f32"), 0.5 ** np.arange(SIZE // 2, dtype=np.float32)
    )
    batch = ops.gather(ops.shape_of(x), ints(0), np.int64(0))

    def project(heads, seed):
        rows = ops.matmul(x, ops.constant(0.25 * random_array((heads * SIZE, 16), seed)), False, True)
        return ops.transpose(ops.reshape(rows, ints(0, 0, heads, SIZE), True), ints(0, 2, 1, 3))

    query, key = (rotate(project(heads, heads), ops.cos(angles), ops.sin(angles)) for heads in (HEADS, 2))
    caches, sinks = [], []
    for name, new in (("key", key), ("value", project(2, 0))):
        state = variable(name, [-1, 2, -1, SIZE])
        empty = ops.broadcast(np.float32(0), ops.concat([batch, ints(2, 0, SIZE)], 0))
        caches.append(ops.concat([ops.gather(ops.read_value(empty, state), beams, np.int64(0)), new], 2))
        sinks.append(ops.assign(caches[-1], state))
    length, count = (ops.gather(ops.shape_of(node), np.int64(2), np.int64(0)) for node in (caches[0], query))
    keys, queries = (
        ops.range(first, length, np.int64(1), "i64") for first in (np.int64(0), ops.subtract(length, count))
    )
    mask = ops.select(ops.less_equal(keys, ops.unsqueeze(queries, ints(0, 1, 3))), np.float32(0), np.float32(-np.inf))
    attended = ops.transpose(attend(query, *map(repeat, caches), mask), ints(0, 2, 1, 3))
    outputs = [result("logits", finish(ops.reshape(attended, ints(0, 0, HEADS * SIZE), True)))]
    return ov.Model(outputs + [result("keys", ops.relu(caches[0]))] * shows_keys, sinks, [x, positions, beams])


FAST = ["linear", "append", "paged_attention", "gather"]
# name: (the decoder's arguments, "fused", "packable", "paged" or "dense")
DECODERS = {
    "halves": ({}, "fused"),
    "pairs": ({"rotate": pairs}, "fused"),
    "partial": (
        {"rotate": lambda x, *tables: ops.concat([halves(cut(x, 0, 8), *tables), cut(x, 8, SIZE)], -1)},
        "fused",
    ),
    "no rotation": ({"rotate": lambda x, *tables: x}, "fused"),
    "scaled by position": (
        {"rotate": lambda x, cos, sin: ops.multiply(halves(x, cos, sin), cut(cos, 2, 3))},
        "fused",
    ),
    "written out": ({"attend": written_out}, "fused"),
    "soft cap": ({"attend": capped}, "fused"),
    "soft cap, cache read twice": ({"attend": capped, "shows_keys": True}, "dense"),
    "soft cap after a mask": ({"attend": functools.partial(capped, after_mask=True)}, "dense"),
    "sink logits": ({"attend": with_sink(0)}, "fused"),
    "sink logits beside a raised mask": ({"attend": with_sink(2)}, "fused"),
    "rotated twice": ({"rotate": lambda x, *tables: halves(halves(x, *tables), *tables)}, "packable"),
    "bent after rotation": ({"rotate": lambda x, *tables: ops.tanh(halves(x, *tables))}, "packable"),
    "sum along channels": ({"finish": lambda x: ops.cum_sum(x, np.int64(2))}, "packable"),
    "two layers on one cache": ({"attend": twice}, "packable"),
    "heads first": ({"finish": lambda x: heads_first(x, ops.tanh)}, "packable"),
    "heads first, summed along tokens": ({"finish": lambda x: heads_first(x, lambda y: ops.cum_sum(y, 1))}, "paged"),
    "sum along tokens": ({"finish": lambda x: ops.cum_sum(x, np.int64(1))}, "paged"),
    "softmax along the batch": ({"finish": lambda x: ops.softmax(x, 0)}, "paged"),
    "scatter along the batch": ({"finish": summed_into_the_first_row}, "paged"),
    "tokens reversed": ({"finish": lambda x: ops.slice(x, ints(-1), ints(-(2**40)), ints(-1), ints(1))}, "paged"),
    "heads in turn": ({"repeat": lambda cache: ops.tile(cache, ints(1, 2, 1, 1))}, "dense"),
    "cache read twice": ({"shows_keys": True}, "dense"),
}


@pytest.mark.parametrize("name", DECODERS)
def test_decoders(name):
    arguments, expected = DECODERS[name]
    graph = optimized(decoder(**arguments))
    assert [state.paged for state in graph.variables] == [expected != "dense"] * 2
    assert (packing_obstacle(graph) is None) == (expected in ("fused", "packable"))
    assert (ops_of(graph) == FAST) == (expected == "fused")

    ours = compile_private(lambda: decoder(**arguments), EXECUTION_MODE_HINT="ACCURACY").create_infer_request()
    reference = compile_reference(lambda: decoder(**arguments)).create_infer_request()
    past = 0
    for count, beams in [(15, [0, 1]), (1, [1, 1]), (3, [1, 0])]:
        positions = np.tile(np.arange(past, past + count), (2, 1))
        feed = {
            "inputs_embeds": random_array((2, count, 16), past),
            "position_ids": positions,
            "beam_idx": np.int32(beams),
        }
        assert_close(ours.infer(feed)["logits"], reference.infer(feed)["logits"], 1e-4)
        past += count


def with_bias(bias):
    """`bias` is a function of the distance from each query back to each key."""

    def attend(q, k, v, mask):
        length, count = (ops.gather(ops.shape_of(node), np.int64(2), np.int64(0)) for node in (k, q))
        keys, queries = (
            ops.range(first, length, np.int64(1), "f32") for first in (np.int64(0), ops.subtract(length, count))
        )
        return ops.scaled_dot_product_attention(
            q, k, v, bias(ops.subtract(ops.unsqueeze(queries, ints(0, 1, 3)), keys))
        )

    return attend


def test_steps_under_a_mask_that_sees_ahead_share_a_pass_but_stay_whole(monkeypatch):
    waves = np.arange(HEADS, dtype=np.float32).reshape(1, HEADS, 1, 1)
    model = functools.partial(decoder, attend=with_bias(lambda distance: ops.sin(ops.multiply(distance, waves))))
    compiled = compile_private(model, EXECUTION_MODE_HINT="ACCURACY")
    assert compiled._engine.plan.packed_biases

    def feed(batch, past, count):
        positions = np.tile(np.arange(past, past + count), (batch, 1))
        embeds = random_array((batch, count, 16), past + count)
        return {"inputs_embeds": embeds, "position_ids": positions, "beam_idx": np.arange(batch, dtype=np.int32)}

    conversations = [
        [feed(1, 0, 300), feed(1, 300, 1)],
        [feed(2, 0, 5), feed(2, 5, 7)],
        [feed(1, 0, 1), feed(1, 1, 30)],
    ]
    alone = []
    for steps in conversations:
        request, reference = compiled.create_infer_request(), compile_reference(model).create_infer_request()
        alone.append([request.infer(step)["logits"] for step in steps])
        for ours, step in zip(alone[-1], steps, strict=True):
            assert_close(ours, reference.infer(step)["logits"], 1e-4)

    requests, gate = [compiled.create_infer_request() for _ in conversations], PassGate(compiled, monkeypatch)
    for turn in range(2):
        with gate:
            compiled.create_infer_request().start_async(feed(1, 0, 1))
            gate.wait_for_pass()
            for request, steps in zip(requests, conversations, strict=True):
                request.start_async(steps[turn])
        for request, expected in zip(requests, alone, strict=True):
            request.wait()
            np.testing.assert_array_equal(request.results["logits"], expected[turn])
    assert gate.sizes == [1, 1, 2, 1, 3]


def bare_attention(queries="free", masking="none"):
    """Attention over a cache, with no beam_idx. The queries are an input of their own length, or its last row."""
    inputs = [parameter(name, [-1, 2, -1, SIZE]) for name in "qkv"]
    query = inputs[0] if queries == "free" else ops.gather(inputs[0], ints(-1), np.int64(2))
    batch = ops.gather(ops.shape_of(inputs[1]), ints(0), np.int64(0))
    empty = ops.broadcast(np.float32(0), ops.concat([batch, ints(2, 0, SIZE)], 0))
    states = [variable(name, [-1, 2, -1, SIZE]) for name in ("key", "value")]
    caches = [ops.concat([ops.read_value(empty, state), new], 2) for state, new in zip(states, inputs[1:], strict=True)]
    bias = [parameter("bias", [1, 1, -1, -1])] * (masking == "bias")
    attended = ops.scaled_dot_product_attention(query, *caches, *bias, causal=masking == "causal")
    return ov.Model([result("y", attended)], [*map(ops.assign, caches, states)], inputs + bias)


@pytest.mark.parametrize("masking", ["none", "causal", "bias"])
@pytest.mark.parametrize("queries", ["free", "last"])
def test_fewer_queries_than_new_keys_are_the_last_ones(queries, masking):
    compiled = compile_private(lambda: bare_attention(queries, masking), EXECUTION_MODE_HINT="ACCURACY")
    request, past = compiled.create_infer_request(), 0
    assert all(state.paged for state in request.query_state())
    keys, values = (random_array((2, 2, 40, SIZE), seed) for seed in (1, 2))
    for count, end in [(3, 18), (1, 23), (4, 27), (1, 28)]:
        query = random_array((2, 2, count, SIZE), end)
        feed = {"q": query, "k": keys[:, :, past:end], "v": values[:, :, past:end]}
        query = query if queries == "free" else query[:, :, -1:]
        scores = query @ keys[:, :, :end].swapaxes(2, 3) / SIZE**0.5
        if masking == "bias":
            feed["bias"] = random_array((1, 1, *scores.shape[2:]))
            scores += feed["bias"]
        weights = np.tril(np.exp(scores), end - query.shape[2]) if masking == "causal" else np.exp(scores)
        assert_close(request.infer(feed)["y"], weights / weights.sum(-1, keepdims=True) @ values[:, :, :end], 1e-5)
        past = end


def test_what_a_bare_attention_cannot_take_is_refused_in_its_own_terms():
    request = compile_private(bare_attention).create_infer_request()
    request.infer([random_array((1, 2, 3, SIZE))] * 3)
    with pytest.raises(ovkv.InputError, match="4 queries are more than the 3 new keys"):
        request.infer([random_array((1, 2, count, SIZE)) for count in (4, 3, 3)])
    with pytest.raises(ovkv.InputError, match="reset_state") as caught:
        request.infer([random_array((2, 2, 3, SIZE))] * 3)
    assert "beam_idx" not in str(caught.value)
