import io

import numpy as np
import pytest

import ovkv
from tests.support.compiling import PRECISIONS, compile_exact, compile_private, compile_shared
from tests.support.feeds import left_pad, request_after, step, step_in_chunks, tokens
from tests.support.reference import assert_close, windowed_reference_logits
from tests.support.states import (
    assert_continues,
    assert_same_bits,
    digests,
    pages_held,
    poison_free_pages,
    state_values,
    unchanged,
)

MODEL = "llama-int8"
IDS = tokens(200)


def windowed(compiled, size, sinks=0, ids=()):
    request = compiled.create_infer_request()
    request.set_window(size, sinks=sinks)
    if len(ids):
        step(request, ids)
    return request


def assert_continues_in_window(request, compiled, size, sinks, length):
    assert request.state_length == length
    assert_same_bits(step(request, IDS[length:]), step(windowed(compiled, size, sinks), IDS)[:, length:])


@pytest.mark.parametrize("window", [(1, 0), (16, 0), (16, 4), (23, 16), (7, 21), (70, 1), (500, 0)], ids=str)
def test_it_equals_the_full_model_with_evicted_positions_masked(window):
    logits = step_in_chunks(windowed(compile_exact(), *window), IDS[:130], [50, 1, 1, 77, 1])
    assert_close(logits, windowed_reference_logits(MODEL, IDS[:130], [window] * 130))


def test_it_can_be_set_and_narrowed_in_mid_conversation():
    request, logits, windows = compile_exact().create_infer_request(), [], []
    for chunk, window in zip(np.split(IDS, 5), [None, (30, 20), (30, 3), (9, 3), (9, 0)], strict=True):
        if window:
            request.set_window(*window)
        logits.append(step(request, chunk))
        windows += [window] * len(chunk)
    assert_close(np.concatenate(logits, axis=1), windowed_reference_logits(MODEL, IDS, windows))


@pytest.mark.parametrize("sinks", [0, 4])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_chunking_changes_no_bit(precision, sinks):
    compiled = compile_shared(MODEL, precision)
    whole = windowed(compiled, 16, sinks)
    expected = step(whole, IDS)
    for size in (1, 5, 40):
        request = windowed(compiled, 16, sinks)
        assert_same_bits(step_in_chunks(request, IDS, size), expected)
        assert digests(request) == digests(whole)


def test_a_wide_window_over_a_long_prompt():
    compiled, ids = compile_shared(), tokens(1400)
    expected = step(windowed(compiled, 600, 5), ids)
    assert_same_bits(step_in_chunks(windowed(compiled, 600, 5), ids, [604, 1, 1, 1, 700, 92, 1]), expected)


def test_each_row_of_a_batch_has_the_window():
    compiled, rows = compile_shared(), np.stack([tokens(71, seed) for seed in range(2)])
    request = windowed(compiled, 16, 2, rows[:, :70])
    expected = np.concatenate([step(windowed(compiled, 16, 2), row)[:, 70:] for row in rows[::-1]])
    assert_same_bits(step(request, rows[::-1, 70:], beam_idx=np.array([1, 0])), expected)


@pytest.mark.parametrize("size", [1, 5, 40])
def test_memory_is_flat_once_the_window_is_full(size):
    compiled = compile_private()
    request, used = windowed(compiled, 16), []
    for chunk in np.split(tokens(800), 800 // size):
        step(request, chunk)
        used.append(compiled.memory_stats().bytes_used)
        assert pages_held(compiled) <= 2
    assert max(used[len(used) // 2 :]) <= max(used[: len(used) // 2])


def test_a_conversation_can_be_far_longer_than_the_budget():
    compiled = compile_private(KV_CACHE_TOKENS=16 + 4)
    expected = step(windowed(compile_shared(), 16, 4), IDS)
    assert_same_bits(step_in_chunks(windowed(compiled, 16, 4), IDS, 5), expected)


def test_one_prompt_needs_room_for_two_windows_and_a_chunk():
    ids = tokens(2000)
    request = windowed(compile_private(KV_CACHE_TOKENS=32 + 32 + 256), 32, 0, ids[:100])
    assert_same_bits(step(request, ids[100:]), step(windowed(compile_shared(), 32), ids)[:, 100:])


def test_getters_return_the_kept_tokens_in_order():
    compiled = compile_shared()
    request = windowed(compiled, 20, 3, IDS[:100])
    everything = state_values(request_after(compiled, IDS[:100]))
    assert request.state_length == 100
    for state in request.query_state():
        assert state.raw().codes.shape[2] == 23
        # The first layer's keys and values do not depend on what a token could see.
        if ".0." in state.name:
            assert_same_bits(state.state.data, everything[state.name][:, :, np.r_[0:3, 80:100]])


def test_a_mask_counts_all_tokens_seen():
    compiled = compile_shared()
    request = windowed(compiled, 16, 0, IDS[:100])
    with pytest.raises(ovkv.InputError, match="attention_mask"):
        step(request, [1], attention_mask=np.ones((1, 17), np.int64))
    logits = step(request, [1], attention_mask=np.ones((1, 101), np.int64))
    assert_same_bits(logits, step(windowed(compiled, 16, 0, IDS[:100]), [1]))


@pytest.mark.parametrize("wider", [(17, 4), (16, 5), (8, 5)], ids=str)
def test_it_cannot_be_widened(wider):
    compiled = compile_shared()
    request = windowed(compiled, 16, 4, IDS[:100])
    with unchanged(request), pytest.raises(ovkv.StateError):
        request.set_window(*wider)
    request.set_window(16, 4)
    assert_continues_in_window(request, compiled, 16, 4, length=100)


@pytest.mark.parametrize("arguments", [(0, 0), (-4, 0), (16, -1), (2.5, 0), (None, 0)], ids=str)
def test_a_senseless_window_is_refused(arguments):
    compiled = compile_shared()
    request = request_after(compiled, IDS[:40])
    with pytest.raises(ovkv.InputError):
        request.set_window(*arguments)
    assert_continues(request, compiled, IDS[:40])


def test_a_reset_keeps_it():
    compiled = compile_shared()
    request = windowed(compiled, 16, 4, tokens(100, seed=1))
    request.reset_state()
    assert_continues_in_window(request, compiled, 16, 4, length=0)


@pytest.mark.parametrize("length", [10, 100])
def test_a_fork_keeps_it(length):
    compiled = compile_shared()
    parent = windowed(compiled, 16, 4, IDS[:length])
    for request in (parent.fork(), parent.fork(length), parent):
        assert_continues_in_window(request, compiled, 16, 4, length)


@pytest.mark.parametrize("length", [0, 10, 100, 107])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_snapshot_keeps_it(precision, length):
    compiled, file = compile_shared(MODEL, precision), io.BytesIO()
    windowed(compiled, 16, 4, IDS[:length]).save_state(file)
    poison_free_pages(compiled)
    restored = compiled.create_infer_request()
    restored.load_state(io.BytesIO(file.getvalue()))
    assert_continues_in_window(restored, compiled, 16, 4, length)


def test_rewinding_works_until_a_token_has_left():
    compiled = compile_shared()
    request = windowed(compiled, 16, 4, IDS[:20])
    assert_continues_in_window(request.fork(9), compiled, 16, 4, length=9)
    request.trim(3)
    assert_continues_in_window(request, compiled, 16, 4, length=17)


# After 21 tokens the one that left is still in its page.
@pytest.mark.parametrize("length", [21, 100])
def test_then_it_works_only_within_the_sinks(length):
    compiled = compile_shared()
    request = windowed(compiled, 16, 4, IDS[:length])
    for kept in (5, length - 1):
        with unchanged(request), pytest.raises(ovkv.StateError):
            request.fork(kept)
        with unchanged(request), pytest.raises(ovkv.StateError):
            request.trim(length - kept)
    for kept in (0, 3, 4):
        assert_continues_in_window(request.fork(kept), compiled, 16, 4, kept)
    request.trim(length - 4)
    assert_continues_in_window(request, compiled, 16, 4, length=4)


@pytest.mark.parametrize("window", [(16, 0), (9, 4), (20, 24)], ids=str)
def test_with_left_padding_the_window_and_its_sinks_count_padded_places(window):
    (ids, mask), (size, sinks) = left_pad([tokens(70, seed=1), tokens(49, seed=2)]), window
    request = windowed(compile_exact(), *window)
    logits = [step(request, ids[:, :30], attention_mask=mask[:, :30])]
    logits += [step(request, chunk) for chunk in np.split(ids[:, 30:], [1, 2, 39], axis=1)]
    logits = np.concatenate(logits, axis=1)
    assert np.isfinite(logits).all()
    for row, padding in enumerate([0, 21]):
        windows = [(size, max(sinks - padding, 0))] * (70 - padding)
        assert_close(logits[row, padding:], windowed_reference_logits(MODEL, ids[row, padding:], windows)[0])


def test_once_tokens_have_left_variables_can_be_set_only_to_the_kept_length():
    compiled = compile_shared(MODEL, "f32")
    request = windowed(compiled, 16, 4, IDS[:100])
    kept = state_values(request)
    for state in request.query_state():
        state.state = ovkv.Tensor(kept[state.name][:, :, :-3].copy())
    with pytest.raises(ovkv.StateError, match="left the window"):
        step(request, [1])
    for state in request.query_state():
        state.state = ovkv.Tensor(kept[state.name])
    assert_continues_in_window(request, compiled, 16, 4, length=100)
