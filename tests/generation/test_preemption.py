"""Replies that outgrow the pool together take turns, and are the same as with room."""

import threading

import pytest

import ovkv
from ovkv.errors import WouldWait
from ovkv.generation.sequence import Listener, Sequence
from tests.families.checks import language_model
from tests.families.exports import exported
from tests.generation.speculation_cases import draft_boldly, outcome, run_case
from tests.support.compiling import compile_private
from tests.support.passes import PATIENCE_S, in_threads, record_passes
from tests.support.states import digests

OPTIONS = {"temperature": 1.0, "seed": 3, "max_new_tokens": 40, "ignore_eos": True, "logprobs": 1}


@pytest.fixture(params=["computed again", "from disk"])
def tier(request, tmp_path):
    return {"STATE_DIR": tmp_path / "state"} if request.param == "from disk" else {}


def family(name, folder, **config):
    model = language_model(name, folder)
    if config:
        model.compiled = compile_private(exported(name), EXECUTION_MODE_HINT="ACCURACY", **config)
    return ovkv.LLM(model)


@pytest.mark.parametrize(
    ("name", "budget"),
    [
        ("5/llama", {"KV_CACHE_TOKENS": 128}),
        ("5/phi3-longrope", {"KV_CACHE_TOKENS": 208}),  # It is paused on both sides of its switch.
        ("4/lfm2", {"KV_CACHE_TOKENS": 128}),
        pytest.param("4/zamba2", {"KV_CACHE_TOKENS": 128}, marks=pytest.mark.sweep),
        ("4/mamba", {"KV_CACHE_BYTES": 20_000}),
    ],
)
def test_only_a_reply_that_could_never_fit_fails(name, budget, tier, tmp_path):
    prompts, tight = (
        [letter * 9 + "x" * 11 * index for index, letter in enumerate("abcde")],
        family(name, tmp_path, **budget, **tier),
    )
    expected = list(map(outcome, family(name, tmp_path).generate_many(prompts, **OPTIONS)))
    for scope in None, "a":
        assert list(map(outcome, tight.generate_many(prompts, cache_scope=scope, **OPTIONS))) == expected
    if "KV_CACHE_TOKENS" in budget:
        with pytest.raises(ovkv.CacheFullError, match="Prompt 1") as failure:
            tight.generate_many([prompts[0], "y" * (budget["KV_CACHE_TOKENS"] - 10), *prompts[1:]], **OPTIONS)
        assert [outcome(reply) for reply in failure.value.replies if reply] == expected
    assert tight.compiled.memory_stats().requests == 0


@pytest.mark.parametrize("window", [None, (24, 4)])
def test_idle_chats_give_way_and_nobody_can_tell(window, tier, llm, folder):
    tight = ovkv.LLM(folder, config={"KV_CACHE_TOKENS": 176 if window is None else 16, **tier})

    def converse(seed, llm=tight):
        chat = llm.chat()
        if window:
            chat.request.set_window(*window)
        return chat, [outcome(chat.send(f"q{seed}", **OPTIONS | {"max_new_tokens": 25})) for _ in range(3)]

    for seed, (chat, replies) in enumerate(in_threads(converse, range(6))):
        expected_chat, expected = converse(seed, llm)
        assert replies == expected
        assert digests(chat.request) == digests(expected_chat.request)
    tight.compiled.audit()


def test_a_reply_that_waits_for_the_disk_holds_up_no_other_and_can_be_cancelled(folder, tmp_path):
    llm = ovkv.LLM(folder, config={"STATE_DIR": tmp_path})
    with llm.compiled._engine.disk.loading:
        waiting = llm.stream("p" * 40, cache_scope="a")
        assert len(llm.generate("q", **OPTIONS).token_ids) == 40
        assert not waiting.token_ids
        waiting.cancel()
    waiting.close()
    assert not waiting.token_ids and llm.compiled.memory_stats().requests == 0


def open_slowly(request, meanwhile):
    """Its next step is opened in the background, as one that needs the disk is, after a call of `meanwhile`."""

    def slowly(*arguments):
        if request._compiled._scheduler.is_this_thread:
            raise WouldWait
        del request._open_step
        meanwhile()
        return request._open_step(*arguments)

    request._open_step = slowly


def test_a_reply_goes_on_when_the_one_that_it_waits_for_ends_without_a_step(folder, monkeypatch):
    llm, is_stuck = ovkv.LLM(folder, config={"KV_CACHE_TOKENS": 64}), threading.Event()
    (chat := llm.chat()).send("q", **OPTIONS | {"max_new_tokens": 20})
    pause_for = llm._loop._pause_for
    monkeypatch.setattr(llm._loop, "_pause_for", lambda needy: pause_for(needy) or is_stuck.set())

    def fail():
        assert is_stuck.wait(PATIENCE_S)
        raise ovkv.DeviceError("injected failure")

    open_slowly(chat.request, fail)
    with llm.compiled._engine.device_lock():
        older, newer = llm.stream([1] * 30, **OPTIONS), chat.stream("q", max_new_tokens=1)
    assert older._sequence.ended.wait(PATIENCE_S) and len(older.result().token_ids) == 40
    with pytest.raises(ovkv.DeviceError, match="injected"):
        newer.result()


def test_a_shortage_is_no_error_if_the_others_have_ended_since(llm):
    def find_no_room():
        other.result()
        raise ovkv.CacheFullError("found while the other ran")

    open_slowly((chat := llm.chat()).request, find_no_room)
    with llm.compiled._engine.device_lock():
        other = llm.stream("p", **OPTIONS)
        stream = chat.stream("q", **OPTIONS)
    assert outcome(stream.result()) == outcome(llm.chat().send("q", **OPTIONS))


def test_a_request_is_busy_for_its_whole_reply_and_not_only_in_its_steps(llm):
    """Or a getter could wait for a pass with the lock that the loop needs for the next."""
    listener, request = Listener(), llm._model.new_request()
    listener.is_ready = lambda: False
    sequence = Sequence(
        llm._model, llm._model.read_prompt("a"), llm._model.read_options({}), request, listener=listener
    )
    llm._loop.add([sequence])
    with pytest.raises(ovkv.StateError, match="busy"):
        digests(request)
    llm._loop.cancel([sequence], wait=True)
    assert digests(request) == digests(llm._model.new_request())


def test_no_prompt_is_read_that_would_be_paused_at_once(folder, monkeypatch):
    tight = ovkv.LLM(folder, config={"KV_CACHE_TOKENS": 80})
    passes = record_passes(tight.compiled, monkeypatch)
    tight.generate_many([[1] * 47, [2] * 47], speculate=False, **OPTIONS)  # The two prompts just fill the pool.
    assert sum(map(sum, passes)) == 2 * (47 + 39)


def test_a_hybrid_speculates_to_the_same_replies_and_state(tmp_path, monkeypatch):
    draft_boldly(monkeypatch.setattr, 0)
    llm, replies = family("4/lfm2", tmp_path), []
    for seed in range(10):
        plain, drafted, new = run_case(llm, seed, 95, constrained=False)
        assert drafted == plain, seed
        replies += new
    assert 0 < sum(x.usage.accepted_tokens for x in replies) < sum(x.usage.drafted_tokens for x in replies)


def test_a_hybrid_drafts_for_another(tmp_path, monkeypatch):
    draft_boldly(monkeypatch.setattr, 0)
    llm = ovkv.LLM(language_model("4/qwen3_next", tmp_path), draft=language_model("4/lfm2", tmp_path))
    plain, drafted = (llm.generate("abc", speculate=on, **OPTIONS) for on in (False, True))
    assert outcome(drafted) == outcome(plain) and drafted.usage.drafted_tokens


def test_undo_keeps_a_hybrids_earlier_turns(tmp_path):
    llm = family("4/lfm2", tmp_path)
    chat, other = llm.chat(), llm.chat()
    for each in chat, other:
        each.send("first", **OPTIONS)
    chat.send("a slip", **OPTIONS)
    chat.undo()
    assert chat.request.state_length >= other.request.state_length
    replies = [each.send("second", **OPTIONS) for each in (chat, other)]
    assert outcome(replies[0]) == outcome(replies[1]) and replies[0].usage.cached_tokens >= 48
