"""Hybrid and recurrent models go back to any length, and share prefixes, with the bits of a request that never left."""

import io

import numpy as np
import pytest

import ovkv
from ovkv.runtime import past
from ovkv.state import checkpoints
from tests.families.exports import VOCABULARY, exported
from tests.support import feeds, graphs
from tests.support.compiling import compile_private, compile_shared
from tests.support.feeds import left_pad, request_after, step, step_in_chunks
from tests.support.passes import device_failure, record_passes
from tests.support.states import assert_all_free, assert_same_bits, digests, unchanged

HYBRID = exported("4/lfm2")


def tokens(count, seed=0):
    return feeds.tokens(count, seed) % VOCABULARY


@pytest.mark.parametrize(
    "model",
    [HYBRID, exported("4/qwen3_next"), exported("4/mamba"), graphs.llama_with_dense_variable],
    ids=["lfm2", "qwen3_next", "mamba", "one that mixes a step's tokens"],
)
def test_a_fork_or_a_trim_has_the_bits_of_a_request_whose_steps_ended_there(model):
    compiled, ids, sizes = compile_shared(model), tokens(50), [21, *[1] * 15, 9, *[1] * 5]
    request = compiled.create_infer_request()
    step_in_chunks(request, ids, sizes)
    for length in 49, 40, 33, 32, 21, 9, 1:
        ends = [*(end for end in np.cumsum(sizes) if end < length), length]
        with compiled.create_infer_request() as expected, request.fork(length) as fork:
            step_in_chunks(expected, ids[:length], np.diff([0, *ends]))
            request.trim(request.state_length - length)
            assert fork.state_length == request.state_length == length
            assert digests(request) == digests(expected)
            assert_same_bits(step(fork, [7]), step(expected, [7]))


@pytest.mark.parametrize("given", ["attention_mask", "position_ids"])
def test_padding_and_given_positions_are_fed_again_as_they_were(given):
    ids, values = left_pad([tokens(20), tokens(13, seed=1)])
    if given == "position_ids":
        ids, values = ids[:1], np.arange(0, 60, 3)[None]
    compiled = compile_shared(HYBRID if given == "attention_mask" else graphs.llama_with_dense_variable)
    request, expected = compiled.create_infer_request(), compiled.create_infer_request()
    step(request, ids, **{given: values})
    step(request, ids[:, :2])
    request.trim(7)
    step(expected, ids[:, :15], **{given: values[:, :15]})
    assert_same_bits(step(request, ids[:, -1:]), step(expected, ids[:, -1:]))


def test_going_back_costs_about_as_many_tokens_as_it_forgets_and_memory_stays_bounded(monkeypatch):
    compiled = compile_private(HYBRID)
    request, passes = request_after(compiled, tokens(100)), record_passes(compiled, monkeypatch)
    slot = sum(state.nbytes for state in request.query_state() if not state.paged)
    for token in tokens(400, seed=1):
        step(request, [token])
        assert compiled.memory_stats().bytes_checkpoints <= checkpoints.MOST_CHECKPOINTS * slot
    assert compiled.memory_stats().bytes_checkpoints == checkpoints.MOST_CHECKPOINTS * slot
    for forgotten, most in (3, 15), (40, 48), (150, 160), (400, 0):  # The last ends with the prompt.
        passes.clear()
        digests(request.fork(500 - forgotten))
        assert sum(map(sum, passes)) <= most
    request.close()
    assert_all_free(compiled)


def test_checkpoints_give_way_to_requests_and_to_their_cap():
    roomy = compile_shared(exported("4/mamba"))
    slot = sum(state.nbytes for state in request_after(roomy, [1, 2]).query_state())
    for config, most in ({"KV_CACHE_BYTES": 4 * slot}, 2), ({"PREFIX_CACHE_BYTES": slot}, 1):
        compiled = compile_private(exported("4/mamba"), **config)
        first = request_after(compiled, tokens(5))
        step_in_chunks(first, tokens(62), 1)
        assert compiled.memory_stats().bytes_checkpoints == most * slot
        second = request_after(compiled, tokens(5))
        step_in_chunks(second, tokens(20), 1)
        first.trim(42)
        assert digests(first) == digests(second)


def test_a_trim_needs_no_room_and_a_failed_replay_changes_nothing():
    compiled = compile_private(HYBRID, KV_CACHE_TOKENS=64)
    request = request_after(compiled, tokens(80))
    request.trim(10)
    with request_after(compiled, tokens(40, seed=1)), pytest.raises(ovkv.CacheFullError):
        step(request, [1])
    with device_failure(compiled), pytest.raises(ovkv.DeviceError):
        digests(request)
    assert request.state_length == 70
    assert_same_bits(step(request, [1]), step(request_after(compile_shared(HYBRID), tokens(70)), [1]))


@pytest.mark.parametrize("change", ["load", "set", "beams"])
def test_state_from_elsewhere_is_the_earliest_that_can_be_returned_to(change):
    compiled, file = compile_shared(HYBRID), io.BytesIO()
    request = request_after(compiled, [tokens(20), tokens(20, seed=1)])
    if change == "load":
        request_after(compiled, [tokens(20, seed=2), tokens(20, seed=3)]).save_state(file)
        request.load_state(io.BytesIO(file.getvalue()))
    elif change == "set":
        dense = request.query_state()[-1]
        dense.state = ovkv.Tensor(dense.state.data * 2)
    else:
        step(request, [[1], [2]], beam_idx=np.array([1, 1]))
    with request.fork() as expected:
        step(request, [[3, 4, 5], [6, 7, 8]])
        with unchanged(request), pytest.raises(ovkv.StateError, match="loaded, set, reordered"):
            request.trim(4)
        request.trim(2)
        step(expected, [[3], [6]])
        assert digests(request) == digests(expected)


def test_prefix_hits_end_at_a_checkpoint_and_a_branch_point_gets_one():
    compiled, common = compile_private(HYBRID), tokens(90)

    def cached(ids, scope="a"):
        expected = step(compile_shared(HYBRID).create_infer_request(logits="last"), ids)
        with compiled.create_infer_request(logits="last", cache_scope=scope) as request:
            assert_same_bits(step(request, ids), expected)
            request.trim(3)
            assert_same_bits(step(request, ids[-3:]), expected)
        return compiled.memory_stats().prefix_hit_tokens

    first, *others = ([*common, *tokens(60, seed)] for seed in (1, 2, 3))
    hits = [cached(first), cached(first), cached(others[0]), cached(others[1]), cached(first, "b")]
    assert np.diff([0, *hits]).tolist() == [0, 144, 64, 80, 0]
    stats = compiled.memory_stats()
    assert stats.bytes_used == 0 < stats.bytes_checkpoints < stats.bytes_cached
    compiled.release_memory()
    assert compiled.memory_stats().bytes_cached == 0


@pytest.mark.parametrize("afterwards", ["nothing", "reset the pages", "step and trim"])
def test_a_set_dense_variable_keeps_a_state_out_of_the_prefix_cache(afterwards):
    compiled = compile_private(HYBRID)
    options, ids = {"logits": "last", "cache_scope": "a"}, tokens(60)
    spoiled = request_after(compiled, ids[:10], **options)
    dense = spoiled.query_state()[-1]
    dense.state = ovkv.Tensor(dense.state.data + 1)
    if afterwards != "nothing":
        for state in spoiled.query_state():
            if state.paged:
                state.reset()
    if afterwards == "step and trim":
        step(spoiled, [1, 2])
        spoiled.trim(2)
    step(spoiled, ids[spoiled.state_length :])
    assert digests(request_after(compiled, ids, **options)) == digests(request_after(compiled, ids))


def test_the_record_counts_masks_that_change_with_every_step(monkeypatch):
    monkeypatch.setattr(past, "MOST_BYTES", 4000)
    request = request_after(compile_shared(HYBRID), [1])
    for length in range(2, 20):
        step(request, [1], attention_mask=(np.arange(length) >= length - 2)[None].astype(np.int64))
    with pytest.raises(ovkv.StateError, match="Cannot go back"):
        request.fork(1)


def test_a_scope_needs_no_more_room_than_none():
    slot = sum(x.nbytes for x in request_after(compile_shared(HYBRID), [1]).query_state() if not x.paged)
    budget = compile_private(HYBRID, KV_CACHE_BYTES=10**6)._engine.pool.budget
    compiled = compile_private(HYBRID, KV_CACHE_BYTES=10**6 - budget.nbytes + 3 * budget.page_cost + slot)
    for _ in range(2):
        request_after(compiled, tokens(40), logits="last", cache_scope="a").close()
    with pytest.raises(ovkv.CacheFullError):
        request_after(compiled, tokens(49))
