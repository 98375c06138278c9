"""A branch forks the state of a stored response, and gets the bits that it would get without it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ovkv.errors import CacheFullError
from ovkv.server.engine import held_responses
from tests.families.checks import language_model
from tests.families.exports import exported
from tests.server.server import ask
from tests.support.compiling import compile_private

HYBRID = "4/qwen3_next"
QUESTIONS = ["left", "right", "up" * 20, "down"]


@pytest.fixture(scope="module", params=["plain", "hybrid"])
def gated_model(request, tmp_path_factory):
    model = language_model(HYBRID, tmp_path_factory.mktemp("held"))
    source, budget = exported(HYBRID), {"KV_CACHE_BYTES": 600_000}
    if request.param == "plain":
        source, budget = "llama-f32", {"KV_CACHE_TOKENS": 512}
    model.compiled = compile_private(source, EXECUTION_MODE_HINT="ACCURACY", **budget)
    return model


def respond(server, text, previous=None, **fields):
    """Its tokens are letters, which come back from the text as they were."""
    fields = {"input": text, "previous_response_id": previous and previous["id"], "max_output_tokens": 4} | fields
    fields |= {"seed": 1, "logit_bias": dict.fromkeys(range(10, 36), 50), "include": ["message.output_text.logprobs"]}
    status, body = server.fetch("/v1/responses", fields)
    assert status == 200, body
    return json.loads(body)


def bits(response):
    (part,) = response["output"][0]["content"]
    assert part["logprobs"]
    return part


def cached(response):
    return response["usage"]["input_tokens_details"]["cached_tokens"]


def afresh(server, root, question):
    """Another salt sees neither the response's state nor its pages in the cache."""
    response = respond(server, question, root, cache_salt=question, store=False)
    assert not cached(response)
    return bits(response)


def test_branches_compute_no_history_again(start, gated_model):
    server = start()
    root = respond(server, "a" * 30)
    for question in QUESTIONS[:2]:
        branch = respond(server, question, root)
        assert cached(branch) == root["usage"]["total_tokens"] - 1
        assert bits(branch) == afresh(server, root, question)
    leaf = respond(server, "on", branch, store=False)
    assert (cached(leaf), bits(leaf)) == (branch["usage"]["total_tokens"] - 1, afresh(server, branch, "on"))

    for _ in range(2):  # The second time, the prefix cache has more of it than the response has.
        other = respond(server, "?", root, instructions="Be brief.", store=False)
    assert cached(other) == (other["usage"]["input_tokens"] - 1) // 16 * 16


def test_branch_whose_history_reads_otherwise_forks_the_common_start(start, gated_model, monkeypatch):
    server = start()
    root = respond(server, "a" * 30)
    encode = gated_model.tokenizer.encode_chat

    def without_a_token_of_the_reply(*arguments, **options):
        token_ids = encode(*arguments, **options)
        token_ids[root["usage"]["input_tokens"] + 1] = 50
        return token_ids

    monkeypatch.setattr(gated_model.tokenizer, "encode_chat", without_a_token_of_the_reply)
    branch, is_plain = respond(server, "?", root), not gated_model.compiled.memory_stats().bytes_checkpoints
    assert cached(branch) == root["usage"]["input_tokens"] + is_plain  # A hybrid has a checkpoint at the prompt's end.
    assert bits(branch) == afresh(server, root, "?")


def test_chat_turns_and_a_shared_system_prompt_are_cached(start):
    def chat(messages, salt="same"):
        reply = server.chat(messages, temperature=0, max_tokens=20, logprobs=True, extra_body={"cache_salt": salt})
        return reply.choices[0], reply.usage

    server, system = start(), [{"role": "system", "content": "Be brief. " * 7}]
    first, before = chat([*system, *ask("one")])
    second_turn = [*system, *ask("one"), first.message, *ask("two")]
    for messages, least in (second_turn, before.total_tokens - 16), ([*system, *ask("something else")], 64):
        choice, usage = chat(messages)
        assert usage.prompt_tokens_details.cached_tokens >= least
        assert choice == chat(messages, salt=str(least))[0]


def test_state_that_the_runtime_took_is_forgotten(start, gated_model):
    server = start()
    root = respond(server, "a" * 30)
    expected = afresh(server, root, "?")
    with gated_model.new_request() as greedy, pytest.raises(CacheFullError):
        while True:
            greedy.infer({"input_ids": [[1] * 16]})
    assert (server.metric("ovkv_responses_held"), server.metric("ovkv_pages_held")) == (0, 0)
    assert bits(respond(server, "?", root)) == expected


def test_held_states_make_way_for_calls(start, gated_model):
    server = start(default_max_tokens=4000)
    root = respond(server, "a" * 30)
    expected = [afresh(server, root, question) for question in QUESTIONS]
    with ThreadPoolExecutor(12) as pool:  # more than the budget can run at once
        assert list(pool.map(lambda question: bits(respond(server, question, root)), QUESTIONS * 3)) == expected * 3
    assert server.metric("ovkv_responses_held")
    respond(server, "b", max_output_tokens=None, stop=list("abcdefghijklmnop"), store=False)  # is promised all
    assert not server.metric("ovkv_responses_held")
    assert bits(respond(server, QUESTIONS[0], root)) == expected[0]


def test_states_go_by_age_and_on_delete(start, gated_model, monkeypatch):
    monkeypatch.setattr(held_responses, "MAX_HELD_RESPONSES", 2)
    server = start()
    used, unused = respond(server, "a"), respond(server, "b")
    branch = respond(server, "?", used)
    assert [cached(respond(server, "!", each, store=False)) > 0 for each in (used, unused)] == [True, False]
    for response in used, branch:
        server.client().responses.delete(response["id"])
    memory = gated_model.compiled.memory_stats()
    assert (memory.requests, memory.bytes_used, server.metric("ovkv_pages_held")) == (0, 0, 0)
