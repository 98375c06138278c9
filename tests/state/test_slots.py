"""Slots: values that are kept and restored, and the memory behind them."""

import numpy as np
import pytest

import ovkv
from ovkv.runtime.storage import slot_buffers
from tests.families.exports import exported
from tests.support.compiling import compile_private
from tests.support.feeds import request_after, step, tokens
from tests.support.graphs import WIDTH, accumulator, bare_concat, random_array
from tests.support.passes import CHUNK_TOKENS, PassGate
from tests.support.states import assert_all_free, assert_same_bits, state_values

VALUE_BYTES = 4 * WIDTH
ONES = np.ones((1, WIDTH), np.float32)


def dense(request):
    return request._state.unpaged[0]


def keep(request):
    with request._state.engine.pool.locked():
        return dense(request).keep()


def assert_holds(kept, expected):
    found = kept.read()
    assert found
    for name, variable in found.items():
        assert_same_bits(variable.values(), expected[name])


def test_kept_values_outlast_their_request_and_count_once():
    compiled = compile_private(accumulator)
    request, other = compiled.create_infer_request(), compiled.create_infer_request()
    request.infer(ONES)
    expected, kept = state_values(request), keep(request)
    assert compiled.memory_stats().bytes_used == kept.nbytes == VALUE_BYTES
    later = [request.infer(ONES)["y"] for _ in range(3)]
    request.close()
    dense(other).restore(kept)
    assert_same_bits(other.infer(ONES)["y"], later[0])
    other.close()
    assert_holds(kept, expected)
    kept.release()
    kept.release()
    assert_all_free(compiled)


def test_values_from_the_host_are_held_to_the_budget():
    compiled = compile_private(accumulator, KV_CACHE_BYTES=2 * VALUE_BYTES)
    request = compiled.create_infer_request()
    request.infer(ONES)
    stored = keep(request).read()
    with compiled._engine.between_passes():
        kept = dense(request).kept_from(stored)
        with pytest.raises(ovkv.CacheFullError):
            dense(request).kept_from(stored)
    assert compiled.memory_stats().bytes_used == 2 * VALUE_BYTES
    assert_holds(kept, state_values(request))


def test_values_kept_between_chunks_are_not_written_by_later_ones(monkeypatch):
    compiled, ids = compile_private(exported("4/lfm2")), tokens(3 * CHUNK_TOKENS + 5) % 99
    request = compiled.create_infer_request()
    with PassGate(compiled, monkeypatch) as gate:
        request.start_async({"input_ids": ids[None]})
        gate.let_one_through()
        gate.wait_for_pass()
        kept = keep(request)
    request.wait()
    start = request_after(compiled, ids[:CHUNK_TOKENS])
    assert_holds(kept, state_values(start))
    assert_same_bits(request.results["logits"][:, CHUNK_TOKENS:], step(start, ids[CHUNK_TOKENS:]))


def test_the_memory_follows_what_is_held_and_moving_keeps_the_values(monkeypatch):
    monkeypatch.setattr(slot_buffers, "_IDLE_BYTES", 0)
    compiled = compile_private(bare_concat, KV_CACHE_BYTES=4 << 20)
    slots, inputs = compiled._engine.slots, [random_array((1, 2000 + 100 * seed, 4), seed=seed) for seed in range(40)]
    requests = [compiled.create_infer_request() for _ in inputs]
    for request, x in zip(requests, inputs, strict=True):
        request.infer(x)
        assert slots.nbytes < 2 * compiled.memory_stats().bytes_used + (64 << 10)
    requests, inputs = requests[::8], inputs[::8]
    del request
    for request, x in zip(requests, inputs, strict=True):
        assert_same_bits(request.infer(x[:, :1])["y"], 2 * np.concatenate([x, x[:, :1]], 1))
        assert slots.nbytes <= 2 * compiled.memory_stats().bytes_used
    compiled.release_memory()
    assert slots.nbytes < 1.01 * compiled.memory_stats().bytes_used
    for request in requests:
        request.close()
    assert slots.nbytes == 0


def test_the_audit_finds_slots_that_overlap(monkeypatch):
    compiled = compile_private(accumulator)
    requests = [compiled.create_infer_request() for _ in range(2)]
    for request in requests:
        request.infer(ONES)
    first, second = (dense(request).values.slot for request in requests)
    with monkeypatch.context() as patch, pytest.raises(ovkv.StateError, match="overlaps"):
        patch.setattr(second, "location", first.location)
        compiled.audit()
