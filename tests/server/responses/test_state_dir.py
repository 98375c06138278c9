"""A server with a state folder: restarts, erasing, and a full disk."""

import openai
import pytest

from ovkv.generation.language_model import LanguageModel
from ovkv.server.http.tenants import Tenants
from tests.families.checks import language_model
from tests.families.exports import exported
from tests.server.model import NAME
from tests.server.routes.test_responses import LOGPROBS, events_of, respond
from tests.server.server import serving
from tests.support.compiling import compile_private

HYBRID = "4/qwen3_next"
LETTERS = {"logit_bias": dict.fromkeys(range(10, 36), 50)}  # which come back from the hybrid's text as they were


@pytest.fixture(scope="module")
def gated_model(request, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    if request.param == "plain":
        return LanguageModel(model, config={"STATE_DIR": folder})
    hybrid = language_model(HYBRID, tmp_path_factory.mktemp("hybrid"))
    hybrid.compiled = compile_private(exported(HYBRID), EXECUTION_MODE_HINT="ACCURACY", STATE_DIR=folder)
    return hybrid


def cached(response):
    return response.usage.input_tokens_details.cached_tokens


def test_responses_and_their_prefixes_outlive_a_kill(model, keys, tmp_path):
    arguments, salted = ["--api-keys", keys, "--state-dir", tmp_path], {"extra_body": {"cache_salt": "pepper"}}
    with serving(model, *arguments) as server:
        root = respond(server, "a" * 200, **salted)
        expected = respond(server, "on", previous_response_id=root.id, store=False, **LOGPROBS)
        streamed = events_of(server, input="confidential", max_output_tokens=20)[-1].response
    with serving(model, *arguments) as server:
        responses = server.client().responses
        assert [responses.retrieve(x.id).to_dict() for x in (root, streamed)] == [root.to_dict(), streamed.to_dict()]
        again = respond(server, "on", previous_response_id=root.id, **LOGPROBS)
        assert again.output[0].content == expected.output[0].content
        assert cached(again) >= root.usage.total_tokens
        assert cached(respond(server, "?", previous_response_id=streamed.id)) >= streamed.usage.total_tokens - 16
        assert server.metric("ovkv_disk_bytes")
        with pytest.raises(openai.NotFoundError):
            server.client("key-b").responses.retrieve(root.id)
        responses.delete(again.id)
        assert server.fetch(f"/v1/responses/{again.id}")[0] == 404
        assert len(server.log.splitlines()) == 1, server.log
    content = b"".join(each.read_bytes() for each in tmp_path.glob("*.sqlite"))
    assert [text in content for text in (b"confidential", b"key-a", b"pepper")] == [True, False, False]


@pytest.mark.parametrize("gated_model", ["plain"], indirect=True)
def test_full_disk_is_an_error_only_for_calls_that_store(start, monkeypatch):
    server = start()
    kept, database = respond(server, "#"), server.responses._database
    with monkeypatch.context() as patch:
        patch.setattr(database, "_settings", f"{database._settings}; PRAGMA max_page_count = 1")
        with pytest.raises(openai.InternalServerError, match="disk may be full"):
            server.client().responses.create(model=NAME, input="#")
        *_, error, failed = events_of(server, input="#")
        assert (error.code, failed.response.status) == ("store_unavailable", "failed")
        assert server.client().responses.retrieve(kept.id).id == kept.id
        assert respond(server, "#", previous_response_id=kept.id, store=False).output_text
    assert respond(server, "#").store


@pytest.mark.parametrize("gated_model", ["plain", "hybrid"], indirect=True)
def test_second_server_sees_all_that_a_key_has_not_erased(start, gated_model, keys):
    def create(server, key, salt, **fields):
        return respond(server, "a" * 60, key, max_output_tokens=2, extra_body={"cache_salt": salt}, **fields)

    first, second = start(Tenants.read(keys)), start(Tenants.read(keys))
    owners = [("key-a", "x"), ("key-a", "y"), ("key-a", None), ("key-b", "x")]
    made = [create(first, *owner) for owner in owners]
    for fields in {}, {"all": True, "cache_salt": "x"}, {"cache_salt": None}:
        with pytest.raises(openai.BadRequestError, match="either a cache_salt"):
            first.erase(**fields)
    with pytest.raises(openai.AuthenticationError):
        first.erase("key-c", all=True)

    assert first.erase(cache_salt="x") == {"object": "erasure", "erased": True, "responses": 1}
    assert first.metric("ovkv_responses_held") == 3
    assert [cached(create(second, *owner, store=False)) > 0 for owner in owners] == [False, True, True, True]
    assert first.erase(all=True)["responses"] == 2
    assert [cached(create(second, *owner, store=False)) > 0 for owner in owners] == [False, False, False, True]
    assert [second.fetch(f"/v1/responses/{each.id}")[0] for each in made[:3]] == [404] * 3

    follow_up = {"previous_response_id": made[3].id, "store": False, **LOGPROBS}
    expected = create(first, "key-b", None, **follow_up).output[0].content
    assert create(second, "key-b", "fresh", **follow_up).output[0].content == expected


@pytest.mark.parametrize("gated_model", ["hybrid"], indirect=True)
def test_hybrid_goes_on_from_a_checkpoint_on_disk(start, gated_model):
    server = start()
    root = respond(server, "b" * 60, extra_body=LETTERS)
    server.wait_until_idle()
    server.engine.forget_all()
    gated_model.compiled.release_memory()
    fields = {"previous_response_id": root.id, "max_output_tokens": 3, **LOGPROBS}
    branch, afresh = (respond(server, "?", extra_body={"cache_salt": salt}, **fields) for salt in (None, "other"))
    assert (branch.output[0].content, cached(afresh)) == (afresh.output[0].content, 0)
    assert cached(branch) >= root.usage.input_tokens // 16 * 16
