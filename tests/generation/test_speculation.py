"""Speculation gives the same tokens, scores and state. `make soak` runs more cases."""

import os

import numpy as np
import pytest

import ovkv
from ovkv.generation.speculation.costs import PassCosts
from ovkv.generation.speculation.lookup import Lookup
from tests.families.checks import language_model, tokens
from tests.generation.speculation_cases import draft_boldly, outcome, run_case, write_near_model
from tests.support.folders import write_sentencepiece
from tests.support.passes import device_failure

CASES = int(os.environ.get("OVKV_SPECULATION_CASES", 40))
REPEATING = {"logit_bias": {70: 30}, "max_new_tokens": 60}


@pytest.fixture(scope="module")
def with_draft(llm, tmp_path_factory):
    return ovkv.LLM(llm._model, draft=write_near_model(tmp_path_factory.mktemp("draft")))


@pytest.fixture
def bold(monkeypatch):
    draft_boldly(monkeypatch.setattr, 0)


@pytest.mark.parametrize("drafter", ["llm", "with_draft"])
def test_no_reply_and_no_state_changes(request, bold, drafter):
    model, drafted, accepted = request.getfixturevalue(drafter), 0, 0
    before, first = model.compiled.memory_stats().requests, CASES // 2 * (drafter == "llm")
    for seed in range(first, first + CASES // 2):
        plain, speculated, replies = run_case(model, seed, 256)
        assert speculated == plain, seed
        drafted += sum(reply.usage.drafted_tokens for reply in replies)
        accepted += sum(reply.usage.accepted_tokens for reply in replies)
        model.compiled.audit()
    assert CASES < accepted < drafted - CASES
    assert model.compiled.memory_stats().requests <= before


def test_a_draft_that_is_the_model_is_always_right_even_when_sampling(llm, bold, monkeypatch):
    monkeypatch.setattr(Lookup, "guess", lambda *_: [])
    twice, before = ovkv.LLM(llm._model, draft=llm._model), llm.compiled.memory_stats().requests
    usage = twice.generate("a" * 300, temperature=1.2, seed=3, logit_bias={257: -np.inf}, max_new_tokens=40).usage
    assert usage.accepted_tokens == usage.drafted_tokens > 0
    assert llm.compiled.memory_stats().requests <= before


def test_a_failing_draft_model_costs_only_time(llm, with_draft, bold):
    with device_failure(with_draft._loop._drafter._draft_model._draft.compiled, after_passes=2):
        reply = with_draft.generate("hello", max_new_tokens=20)
    assert outcome(reply) == outcome(llm.generate("hello", max_new_tokens=20, speculate=False))


def test_closing_a_chat_frees_its_drafts_state(with_draft, bold):
    with with_draft.chat() as chat:
        chat.send("hello", max_new_tokens=20, ignore_eos=True)
        shadow = with_draft._loop._drafter._draft_model._shadows[chat.request]
    with pytest.raises(ovkv.StateError, match="closed"):
        shadow.request.infer()


def test_a_draft_with_another_vocabulary_is_refused(llm, tmp_path):
    write_sentencepiece(tmp_path).joinpath("openvino_model.xml").touch()
    with pytest.raises(ovkv.InputError, match="another vocabulary"):
        ovkv.LLM(llm._model, draft=tmp_path)


def test_forced_tokens_go_in_as_drafts(llm, bold):
    reply = ovkv.LLM(llm._model).generate("hello", regex="[ab]{4}the quick brown fox[xy]")
    assert reply.text[4:-1] == "the quick brown fox"
    assert reply.usage.accepted_tokens >= 10


def test_drafts_give_way_when_pages_run_short(folder, llm, bold):
    tight = ovkv.LLM(folder, config={"KV_CACHE_TOKENS": 80})
    replies = tight.generate_many(["a", "bb", "ccc"], **REPEATING)
    assert [reply.token_ids for reply in replies] == [[70] * 60] * 3
    tight.compiled.audit()


@pytest.mark.parametrize(
    ("name", "speculates"),
    [("4/mamba", False), ("4/qwen3_next", True), ("5/phi3-longrope", True), ("5/mixtral", True), ("5/bloom", True)],
)
def test_only_models_that_can_take_tokens_back_speculate(name, speculates, bold, tmp_path):
    model, options = (
        ovkv.LLM(language_model(name, tmp_path)),
        {"logit_bias": {7: 30}, "logprobs": 1, "max_new_tokens": 24},
    )
    plain, drafted = (model.generate(tokens(48), speculate=on, **options) for on in (False, True))
    assert outcome(drafted) == outcome(plain)
    assert bool(drafted.usage.drafted_tokens) == speculates


def test_lookup_follows_a_text_through_an_edit():
    text = [1, 2, 3, 4, 5, 6, 7, 8, 9, 4, 5, 10, 11, 4, 12]
    lookup, said = Lookup([*text, 99]), [*text, 99]

    def guess_after(*more):
        said.extend(more)
        return [guess.token_id for guess in lookup.guess(said, 2)]

    assert guess_after(50) == []
    assert guess_after(1, 2, 3, 4, 5) == [6, 7]
    assert guess_after(6, 7, 8, 60, 4, 5) == [10, 11]  # not what followed them earlier in the text


@pytest.mark.parametrize(("row_cost", "drafts"), [(0.01, True), (1.0, False)])
def test_drafts_follow_the_cost_of_a_row(llm, monkeypatch, row_cost, drafts):
    monkeypatch.setattr(PassCosts, "curve", lambda _, first, last: [1 + row_cost * n for n in range(first - 1, last)])
    llm = ovkv.LLM(llm._model)  # which has learned nothing yet
    assert (llm.generate("a", **REPEATING).usage.drafted_tokens > 40) == drafts
    assert not any(
        reply.usage.drafted_tokens for reply in llm.generate_many(["a"] * 48, **REPEATING | {"max_new_tokens": 8})
    )


def test_costs_ignore_a_slow_pass_and_fill_in_sizes_not_tried():
    costs = PassCosts()
    for rows, seconds in (1, 9.0), (1, 1.0), (3, 2.0), (3, 7.0), (2, 50.0):
        costs.record(rows, seconds)
    assert costs.curve(1, 5) == pytest.approx([1, 1.5, 2, 2.5, 3], rel=0.01)
