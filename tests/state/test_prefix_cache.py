"""Requests of one cache_scope reuse each other's full pages; no others do."""

import io

import numpy as np
import pytest

import ovkv
from tests.support.compiling import PRECISIONS, compile_private, compile_shared
from tests.support.feeds import full_feed, request_after, solo_logits, step, step_in_chunks, tokens
from tests.support.graphs import llama_with_dense_variable
from tests.support.passes import PassGate, device_failure, in_threads
from tests.support.states import assert_all_free, assert_same_bits, digests, pages_held, poison_free_pages, state_values

PROMPT = tokens(100)


def scoped(compiled, scope="team"):
    return compiled.create_infer_request(logits="last", cache_scope=scope)


def hit_tokens(compiled):
    return compiled.memory_stats().prefix_hit_tokens


def ask(compiled, ids, scope="team", oracle=None):
    """How many tokens a new request found in the cache. Its answer must be that of a request that found none."""
    before = hit_tokens(compiled)
    with scoped(compiled, scope) as request:
        assert_same_bits(step(request, ids), solo_logits(oracle or compile_shared(), ids)[:, -1:])
    return hit_tokens(compiled) - before


@pytest.fixture
def compiled():
    return compile_private()


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_repeated_prompt_reuses_its_full_pages(precision):
    compiled, oracle = compile_private("llama-int8", precision), compile_shared("llama-int8", precision)
    assert [ask(compiled, PROMPT, oracle=oracle) for _ in range(3)] == [0, 96, 96]


@pytest.mark.parametrize("length", [300, 2100])
def test_prefill_and_decode_over_a_cached_prefix(compiled, length):
    prefix, sequel = tokens(length), tokens(45, seed=1)
    ask(compiled, prefix)
    request, plain = scoped(compiled), compile_shared().create_infer_request(logits="last")
    for ids in ([*prefix, *sequel[:40]], sequel[40:41], sequel[41:]):
        assert_same_bits(step(request, ids), step(plain, ids))
    assert hit_tokens(compiled) == length // 16 * 16
    assert (request.state_length, digests(request)) == (plain.state_length, digests(plain))


def test_cached_tokens_are_not_computed_again(compiled, monkeypatch):
    ask(compiled, tokens(2000))
    gate = PassGate(compiled, monkeypatch)
    ask(compiled, tokens(2001))
    assert len(gate.sizes) == 1


def test_at_least_one_token_is_left_to_compute(compiled):
    ask(compiled, PROMPT)
    assert 80 <= ask(compiled, PROMPT[:96]) < 96


@pytest.mark.parametrize(("differing", "hits"), [(0, 0), (15, 0), (16, 16), (50, 48), (99, 96)])
def test_a_hit_ends_before_the_first_page_that_differs(compiled, differing, hits):
    ask(compiled, PROMPT)
    assert ask(compiled, np.where(np.arange(100) == differing, 255, PROMPT)) == hits


def test_the_same_page_of_tokens_at_another_place_is_no_hit(compiled):
    ask(compiled, PROMPT)
    assert ask(compiled, PROMPT[16:]) == 0
    assert ask(compiled, [*PROMPT[:16], *PROMPT[32:]]) == 16


def test_generated_tokens_are_cached_too(compiled):
    with scoped(compiled) as request:
        step_in_chunks(request, PROMPT, [30, *[1] * 70])
    assert ask(compiled, PROMPT) == 96


def test_open_requests_share_the_pages(compiled):
    requests = [scoped(compiled) for _ in range(3)]
    for request in requests:
        step(request, PROMPT)
    assert (pages_held(compiled), compiled.memory_stats().pages_shared) == (6 + 3, 6)


@pytest.mark.parametrize(("first", "second"), [("team", "rival"), ("team", None), (None, "team"), (None, None)])
def test_nothing_is_shared_outside_a_scope(compiled, first, second):
    holder = scoped(compiled, first)
    step(holder, PROMPT)
    assert ask(compiled, PROMPT, second) == 0
    other = scoped(compiled, second)
    step(other, PROMPT)
    assert pages_held(compiled) == 14


def test_a_scope_needs_last_logits(compiled):
    with pytest.raises(ovkv.InputError, match="last"):
        compiled.create_infer_request(cache_scope="team")


def test_a_fork_inherits_the_scope(compiled):
    parent = scoped(compiled)
    step(parent, PROMPT[:20])
    step(parent.fork(), PROMPT[20:])
    assert ask(compiled, PROMPT) == 96


def test_a_reset_request_looks_up_again(compiled):
    request = scoped(compiled)
    expected = step(request, PROMPT)
    request.reset_state()
    assert_same_bits(step(request, PROMPT), expected)
    assert hit_tokens(compiled) == 96


def test_inputs_spelled_out_as_they_would_be_derived_count_as_derived(compiled):
    for _ in range(2):
        scoped(compiled).infer(full_feed(PROMPT))
    assert hit_tokens(compiled) == 96


def test_rewriting_the_past_does_not_touch_the_cache(compiled):
    rewritten = [*PROMPT[:40], *tokens(60, seed=1)]
    with scoped(compiled) as request:
        step(request, PROMPT)
        request.trim(60)
        step(request, rewritten[40:])
    assert [ask(compiled, PROMPT), ask(compiled, rewritten)] == [96, 96]


def test_the_cache_keeps_its_own_copy_of_the_tokens(compiled):
    ids = PROMPT[None].copy()
    request = scoped(compiled)
    request.infer({"input_ids": ids[:, :10]}, share_inputs=True)
    ids[:, :10] = 0
    step(request, PROMPT[10:])
    assert [ask(compiled, ids[0]), ask(compiled, PROMPT)] == [0, 96]


def set_by_hand(request):
    step(request, PROMPT[:10])
    for state in request.query_state():
        state.state = ovkv.Tensor(-state.state.data)
    return step(request, PROMPT[10:])


def loaded(request):
    file = io.BytesIO()
    request_after(compile_shared(), PROMPT[:40]).save_state(file)
    request.load_state(io.BytesIO(file.getvalue()))
    return step(request, PROMPT[40:])


def under_a_window(request):
    request.set_window(8)
    return step(request, PROMPT)


def under_a_mask(request):
    return step(request, PROMPT, attention_mask=(np.arange(100) != 3)[None].astype(np.int64))


def at_other_positions(request):
    return step(request, PROMPT, position_ids=2 * np.arange(100)[None])


def after_other_positions(request):
    step(request, PROMPT[:5], position_ids=np.array([[0, 1, 9, 3, 4]]))
    return step(request, PROMPT[5:])


each_unusual_run = pytest.mark.parametrize(
    "run", [set_by_hand, loaded, under_a_window, under_a_mask, at_other_positions, after_other_positions]
)


@each_unusual_run
def test_unusual_state_never_enters(compiled, run):
    run(scoped(compiled))
    assert ask(compiled, PROMPT) == 0


@each_unusual_run
def test_an_unusual_run_is_not_misled_by_a_warm_cache(compiled, run):
    ask(compiled, PROMPT)
    assert_same_bits(run(scoped(compiled)), run(scoped(compile_shared(), None)))
    assert ask(compiled, PROMPT) == 96


def test_setting_a_state_that_came_from_the_cache_does_not_touch_the_cache(compiled):
    ask(compiled, PROMPT)
    request = scoped(compiled)
    step(request, PROMPT)
    for state in request.query_state():
        state.state = ovkv.Tensor(np.zeros_like(state.state.data))
    assert not any(value.any() for value in state_values(request).values())
    assert ask(compiled, PROMPT) == 96


def test_a_failed_step_neither_enters_nor_keeps_its_hit(compiled):
    ask(compiled, PROMPT[:40])
    request = scoped(compiled)
    with device_failure(compiled), pytest.raises(ovkv.DeviceError):
        step(request, PROMPT)
    assert (request.state_length, pages_held(compiled)) == (0, 0)
    assert ask(compiled, PROMPT) == 32


def test_a_batch_does_not_look_up(compiled):
    ask(compiled, PROMPT)
    rows = np.stack([PROMPT, PROMPT[::-1]])
    assert_same_bits(step(scoped(compiled), rows), solo_logits(compile_shared(), rows)[:, -1:])
    assert hit_tokens(compiled) == 0


def test_a_scope_has_no_effect_on_a_model_with_a_dense_variable():
    compiled = compile_private(llama_with_dense_variable)
    assert [ask(compiled, PROMPT, oracle=compiled) for _ in range(2)] == [0, 0]


def test_the_least_recently_used_leaves_go_first():
    compiled = compile_private(KV_CACHE_TOKENS=11 * 16)
    old, recent = tokens(65, seed=1), tokens(65, seed=2)
    for ids in (recent, old, recent):
        ask(compiled, ids)
    # Of 12 pages, 8 are cached and this takes 6.
    ask(compiled, tokens(96, seed=3), scope=None)
    assert [ask(compiled, recent), ask(compiled, old)] == [64, 32]


def test_cached_pages_never_make_a_step_fail():
    compiled = compile_private(KV_CACHE_TOKENS=256)
    assert [ask(compiled, tokens(256, seed)) for seed in range(3)] == [0, 0, 0]


def test_release_memory_empties_the_cache_and_spares_open_requests(compiled):
    ask(compiled, tokens(100, seed=1))
    request = scoped(compiled)
    step(request, PROMPT[:90])
    compiled.release_memory()
    poison_free_pages(compiled)
    assert ask(compiled, tokens(100, seed=1)) == 0
    assert_same_bits(step(request, PROMPT[90:]), solo_logits(compile_shared(), PROMPT)[:, -1:])
    request.close()
    assert_all_free(compiled)


def test_threads_that_fill_the_cache_with_one_prompt_at_once(compiled):
    for logits in in_threads(lambda _: step(scoped(compiled), PROMPT), range(8)):
        assert_same_bits(logits, solo_logits(compile_shared(), PROMPT)[:, -1:])
    assert ask(compiled, PROMPT) == 96


def test_in_a_full_cache_a_trimmed_request_takes_its_last_page_back_from_the_cache():
    compiled, ids = compile_private(KV_CACHE_TOKENS=64), tokens(80)
    with scoped(compiled) as request:
        step(request, ids)
        request.trim(3)
        assert compiled.memory_stats().pages_free == 0
        assert_same_bits(step(request, [1, 2]), solo_logits(compile_shared(), [*ids[:77], 1, 2])[:, -1:])
    assert ask(compiled, ids) == 64


def test_the_cache_keeps_the_newest_prefixes_up_to_its_cap():
    page_bytes = sum(state.nbytes for state in request_after(compile_shared(), tokens(16)).query_state())
    compiled = compile_private(PREFIX_CACHE_BYTES=10 * page_bytes)
    assert compiled.memory_stats().bytes_cached_limit == 10 * page_bytes
    for seed in range(6):
        request_after(compiled, tokens(65, seed), logits="last", cache_scope="a").close()
        stats = compiled.memory_stats()
        assert (stats.bytes_used, stats.bytes_cached) == (0, min(4 * (seed + 1), 10) * page_bytes)
    askers = [request_after(compiled, tokens(65, seed), logits="last", cache_scope="a") for seed in (5, 4, 3, 2)]
    assert [65 - asker.query_positions().size for asker in askers] == [64, 64, 32, 0]


def test_the_default_cap_is_modest_unless_a_budget_is_set():
    assert 127 << 20 < compile_private().memory_stats().bytes_cached_limit <= 128 << 20
    assert compile_private(KV_CACHE_BYTES=1 << 30).memory_stats().bytes_cached_limit > 1 << 29
