"""Models that keep dense variables beside their pages. Both come out of one budget."""

import numpy as np
import openai
import openvino as ov
import openvino.opset13 as ops
import pytest

import ovkv
from ovkv.server.engine.sizing import StateCost
from ovkv.server.limits import Limits
from ovkv.state.budget import Budget
from tests.families.checks import language_model
from tests.families.exports import exported
from tests.server.gate import answer
from tests.server.routes.test_responses import respond
from tests.server.server import wait_until
from tests.support.compiling import compile_private
from tests.support.graphs import node_named, read_llama, variable

NAME = "4/qwen3_next"
BUDGET_BYTES = 300_000


def llama_with_growing_variable():
    """Keeps every token's embedding."""
    model = read_llama("llama-f32")
    embeddings = node_named(model, "aten::embedding/Gather")
    width = embeddings.get_output_partial_shape(0)[2].get_length()
    seen = variable("seen", [1, -1, width])
    updated = ops.concat([ops.read_value(ops.constant(np.zeros((1, 0, width), np.float32)), seen), embeddings], 1)
    return ov.Model(model.get_results(), [*model.get_sinks(), ops.assign(updated, seen)], model.get_parameters())


@pytest.fixture(scope="module", params=[exported(NAME), llama_with_growing_variable], ids=["recurrent", "growing"])
def gated_model(request, tmp_path_factory):
    model = language_model(NAME, tmp_path_factory.mktemp("hybrid"))
    model.compiled = compile_private(request.param, EXECUTION_MODE_HINT="ACCURACY", KV_CACHE_BYTES=BUDGET_BYTES)
    return model


@pytest.mark.parametrize("n", [1, 6])
def test_longest_reply_that_is_admitted_really_fits(start, n):
    server = start()
    longest = server.chat("hello", n=n).usage.completion_tokens // n
    assert 1 < longest < Limits.default_max_tokens
    with pytest.raises(openai.BadRequestError, match="tokens of cache"):
        server.chat("hello", n=n, max_tokens=longest + 1)


def test_calls_wait_for_room_for_their_dense_variables(start, gate, gated_model):
    """There is a page for each of these calls, and no more."""
    calls = gated_model.compiled.memory_stats().pages_total - 1
    server = start(max_running=calls)
    gate.allow(0)
    connections = [server.send("/v1/completions", {"prompt": [1], "max_tokens": 16}) for _ in range(calls)]
    wait_until(lambda: sum(server.metric(f"ovkv_calls_{kind}") for kind in ("running", "waiting", "total")) == calls)
    waiting = server.metric("ovkv_calls_waiting")
    gate.allow()
    assert [answer(connection)[0] for connection in connections] == [200] * calls
    assert waiting


@pytest.mark.parametrize("gated_model", [exported("4/mamba")], ids=["mamba"], indirect=True)
def test_a_model_without_pages_is_served_as_far_as_its_bytes_go(start, gated_model):
    server, options = start(max_running=32), {"max_tokens": 3, "temperature": 0}
    with pytest.raises(openai.BadRequestError, match="bytes of state"):
        server.complete([[1]] * 32, **options)
    expected = ovkv.LLM(gated_model).generate([1, 2], max_new_tokens=3, temperature=0).text
    connections = [server.send("/v1/completions", {"prompt": [[1, 2]] * 2, **options}) for _ in range(12)]
    assert [choice["text"] for each in connections for choice in answer(each)[1]["choices"]] == [expected] * 24
    root = respond(server, "hi", max_output_tokens=2)
    assert respond(server, "on", max_output_tokens=2, previous_response_id=root.id).output_text
    assert server.fetch("/health")[0] == 200


def test_beside_a_budget_in_tokens_dense_variables_count_by_their_share_of_the_bytes():
    cost = StateCost(Budget(pages=100, page_bytes=64, nbytes=10_000), fixed_bytes=250, bytes_per_token=0)
    assert cost.in_pages(pages=2, values=6, tokens=9) == 15  # They are 15% of the bytes
    assert cost.in_pages(pages=40, values=6, tokens=9) == 40


def test_reply_scores_the_same_as_a_prompt(start, gated_model):
    server, options = start(), {"temperature": 0, "logprobs": 0}
    reply = ovkv.LLM(gated_model).generate([1, 2, 3], max_new_tokens=9, ignore_eos=True, **options)
    (choice,) = server.complete([1, 2, 3, *reply.token_ids], echo=True, max_tokens=0, **options).choices
    assert choice.logprobs.token_logprobs[3:] == [each.logprob for each in reply.logprobs]
