"""The Responses API and its store."""

import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from ovkv.errors import DeviceError
from ovkv.server.http import bodies
from ovkv.server.http.tenants import Tenants
from tests.server.gate import answer, wait_for_calls
from tests.server.model import NAME
from tests.server.server import ask, wait_until
from tests.support.tools import CITY, TOOLS, hermes

FLAT_TOOLS = [{"type": "function", **tool["function"]} for tool in TOOLS]
EVENT = TypeAdapter(ResponseStreamEvent)
LOGPROBS = {"include": ["message.output_text.logprobs"], "top_logprobs": 2}


def respond(server, items, key="key-a", **fields):
    fields = {"max_output_tokens": 40, "temperature": 0} | fields
    raw = server.client(key).responses.with_raw_response.create(model=NAME, input=items, **fields)
    return Response.model_validate_json(raw.text, strict=True)


def events_of(server, **fields):
    frames = [each.split("\n") for each in server.fetch("/v1/responses", fields | {"stream": True})[1].split("\n\n")]
    events = [EVENT.validate_json(data.removeprefix("data: "), strict=True) for _, data in frames[:-1]]
    assert [name for name, _ in frames[:-1]] == [f"event: {event.type}" for event in events]
    assert [event.sequence_number for event in events] == list(range(len(events)))
    return events


def test_branches_share_their_history_and_survive_its_eviction(start, gated_model):
    server = start()
    root = respond(server, "a" * 200, instructions="Be brief.")
    assert (root.status, root.incomplete_details.reason) == ("incomplete", "max_output_tokens")
    opening = [{"role": "system", "content": "Be brief."}, *ask("a" * 200)]
    for question in "left", "right":
        fields = {"previous_response_id": root.id, "instructions": "Be brief.", **LOGPROBS}
        branch = respond(server, question, **fields)
        assert branch.usage.input_tokens_details.cached_tokens == root.usage.total_tokens - 1
        history = [*opening, {"role": "assistant", "content": root.output_text}, *ask(question)]
        chat = server.chat(history, temperature=0, max_tokens=40, extra_body={"cache_salt": question})
        assert branch.output_text == chat.choices[0].message.content
    server.wait_until_idle()
    server.engine.forget_all()
    gated_model.compiled.release_memory()
    again = respond(server, question, **fields)
    assert (again.usage.input_tokens_details.cached_tokens, again.output[0].content) == (0, branch.output[0].content)
    assert len(again.output[0].content[0].logprobs) == 40
    without = respond(server, question, previous_response_id=root.id)
    assert again.usage.input_tokens - without.usage.input_tokens == len("Ssystem\nBe brief.E")


def test_histories_count_among_the_bodies_that_a_key_has_in_progress(start, gate, monkeypatch):
    server = start(max_body_bytes=1000)
    root = respond(server, "a" * 850, max_output_tokens=1)
    branch = {"input": "#", "previous_response_id": root.id, "max_output_tokens": 1}
    monkeypatch.setattr(bodies, "MAX_BODIES_HELD", 1)
    monkeypatch.setattr(bodies, "SMALL_BODY_BYTES", 500)
    gate.allow(0)
    first = server.send("/v1/responses", branch)
    wait_for_calls(server, 1, 0)
    assert server.fetch("/v1/responses", branch)[0] == 429
    assert server.fetch("/tokenize", {"prompt": "a"})[0] == 200
    gate.allow()
    assert answer(first)[0] == 200
    wait_until(lambda: server.fetch("/v1/responses", branch)[0] == 200)


def test_response_belongs_to_its_key(start, keys):
    server = start(Tenants.read(keys))
    response, own, other = respond(server, "#"), server.client().responses, server.client("key-b").responses
    assert own.retrieve(response.id).to_dict() == response.to_dict()
    for attempt in other.retrieve, other.delete, lambda x: respond(server, "#", "key-b", previous_response_id=x):
        with pytest.raises(openai.NotFoundError):
            attempt(response.id)
    child = respond(server, "#", previous_response_id=response.id)
    own.delete(response.id)
    for gone in response, respond(server, "#", store=False):
        with pytest.raises(openai.NotFoundError):
            own.retrieve(gone.id)
    assert respond(server, "#", previous_response_id=child.id).usage.input_tokens > child.usage.total_tokens


def test_full_store_drops_the_least_used_of_the_key_that_has_most(start, keys):
    server = start(Tenants.read(keys), max_stored_bytes=15_000)
    others, used, unused = (respond(server, "#", key, max_output_tokens=1) for key in ("key-b", "key-a", "key-a"))
    for _ in range(6):
        respond(server, "#", previous_response_id=used.id, max_output_tokens=1)
    assert server.client("key-b").responses.retrieve(others.id).id == others.id
    assert server.fetch(f"/v1/responses/{unused.id}")[0] == 404
    assert respond(server, "#", metadata={"a": "a" * 15_000}, max_output_tokens=1).store is False


def test_stream_of_a_thought_text_and_calls_then_their_results(start, say):
    say(f"<think>Hm</think>\n\nSo.\n{hermes('weather', {'city': 'Oslo'})}\n{hermes('clock', {})}")
    server = start()
    events = events_of(server, input="?", tools=FLAT_TOOLS)
    response = events[-1].response
    assert (events[0].type, events[-1].type) == ("response.created", "response.completed")
    assert [event.item for event in events if event.type == "response.output_item.done"] == response.output
    texts = ["Hm", "So.", '{"city": "Oslo"}', "{}"]
    for item, text in zip(response.output, texts, strict=True):
        assert (item.arguments if item.type == "function_call" else item.content[0].text) == text
        assert "".join(x.delta for x in events if x.type.endswith(".delta") and x.item_id == item.id) == text
    with server.client().responses.stream(model=NAME, input="?", tools=FLAT_TOOLS) as stream:
        sent_back = stream.get_final_response().output

    say("Fine")
    results = [{"type": "function_call_output", "call_id": x.call_id, "output": "ok"} for x in response.output[2:]]
    stored = respond(server, results, previous_response_id=response.id, tools=FLAT_TOOLS)
    assert stored.usage.input_tokens_details.cached_tokens >= response.usage.total_tokens - 32
    results = [each | {"call_id": call.call_id} for each, call in zip(results, sent_back[2:], strict=True)]
    stateless = respond(server, [*ask("?"), *sent_back, *results], tools=FLAT_TOOLS)
    assert (stateless.output_text, stateless.usage.input_tokens) == ("Fine", stored.usage.input_tokens)


def test_schema_and_named_tool(start, say):
    say("{")
    server, schema = start(), CITY | {"additionalProperties": False}
    reply = respond(server, "?", text={"format": {"type": "json_schema", "name": "city", "schema": schema}})
    assert json.loads(reply.output_text)["city"] in CITY["properties"]["city"]["enum"]
    say("<tool_call>")
    (call,) = respond(server, "?", tools=FLAT_TOOLS, tool_choice={"type": "function", "name": "clock"}).output
    assert (call.name, call.arguments, call.status) == ("clock", "{}", "completed")


def test_fields_that_may_not_be_null_are_left_out(start):
    created, *_, ended = events_of(start(), input="?", max_output_tokens=1, user="u")
    optional = {"usage", "user", "safety_identifier", "prompt_cache_key"}
    assert [each.response.model_fields_set & optional for each in (created, ended)] == [{"user"}, {"user", "usage"}]


def test_failed_stream_says_so_and_is_not_stored(start, gate):
    server = start()
    gate.error = DeviceError("lost")
    *_, error, failed = events_of(server, input="?")
    assert (error.code, failed.response.status) == ("engine_error", "failed")
    assert server.fetch(f"/v1/responses/{failed.response.id}")[0] == 404


def test_what_is_not_built_is_refused_by_name(start):
    server = start()
    for fields, param in [
        ({"input": []}, "input"),
        ({"input": ["a"]}, "input[0]"),
        ({"input": "a" * 5000}, "input"),
        ({"input": [{"type": "item_reference", "id": "a"}]}, "input[0].type"),
        ({"input": [{"type": "function_call_output", "call_id": "a", "output": ""}]}, "input[0].call_id"),
        ({"input": ask([{"type": "input_file", "file_id": "a"}])}, "input[0].content"),
        ({"tools": [{"type": "web_search"}]}, "tools"),
        ({"text": {"format": {"type": "json_schema", "schema": {"not": {}}}}}, "text.format"),
        ({"reasoning": {"effort": "high"}}, "reasoning.effort"),
        ({"background": True}, "background"),
        ({"truncation": "auto"}, "truncation"),
        ({"conversation": "a"}, "conversation"),
    ]:
        status, text = server.fetch("/v1/responses", {"input": "?"} | fields)
        assert (status, json.loads(text)["error"]["param"]) == (400, param)
