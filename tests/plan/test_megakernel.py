"""Launches that run as one megakernel give the bits that they give one by one."""

import os
import subprocess
import sys

import numpy as np
import pytest

import ovkv
from ovkv.plan import plan, routine
from tests.families.checks import decode, encoded, encoder_feed
from tests.families.exports import DECODERS, SEQ2SEQ, exported
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import request_after, solo_logits, step, step_in_chunks, tokens
from tests.support.isolation import assert_isolated
from tests.support.models import model_xml
from tests.support.passes import device_failure, in_threads
from tests.support.states import assert_same_bits, stored_bytes

IDS = tokens(300)


@pytest.fixture
def plain_and_linked(monkeypatch):
    def compile_both(model="llama-int8", **config):
        plain = compile_private(model, **config)
        with monkeypatch.context() as patch:
            patch.setattr(plan, "MEGAKERNEL_FROM_LINEARS", 1)
            linked = compile_private(model, **config)
        assert not plain._engine.plan.has_megakernel
        assert linked._engine.plan.has_megakernel == linked._engine.family.has_megakernel
        return plain, linked

    return compile_both


def test_logits_and_state_under_any_chunks_and_neighbours(plain_and_linked):
    plain, linked = plain_and_linked()
    expected, stored = solo_logits(plain, IDS), stored_bytes(request_after(plain, IDS))

    def run(size):
        request = linked.create_infer_request()
        return step_in_chunks(request, IDS, size), stored_bytes(request)

    for logits, state in in_threads(run, [1, 1, 2, 7, 33, 300]):
        assert_same_bits(logits, expected)
        assert state == stored
    assert_isolated(linked, grow=True)


def test_row_counts_that_return_after_scratch_memory_moved(plain_and_linked, monkeypatch):
    monkeypatch.setattr(routine, "_MOST_KNOWN_SIZES", 3)
    plain, linked = plain_and_linked()
    request, sizes = linked.create_infer_request(), [2, 1, 2, 1, 40, 2, 1, 3, 4, 2, 40, 1]
    first = step_in_chunks(request, IDS[: sum(sizes)], sizes)
    linked.release_memory()
    second = step_in_chunks(request, IDS[sum(sizes) : 2 * sum(sizes)], sizes)
    assert_same_bits(np.concatenate([first, second], 1), solo_logits(plain, IDS[: 2 * sum(sizes)]))


@pytest.mark.parametrize("workers", [1, 7])
def test_the_number_of_workers_does_not_matter(plain_and_linked, workers):
    plain, linked = plain_and_linked()
    linked._engine.device.megakernel._workers = workers
    assert_same_bits(solo_logits(linked, IDS), solo_logits(plain, IDS))


def test_pocls_single_threaded_device(tmp_path):
    program = (
        "import sys, numpy, ovkv, ovkv.plan.plan as plan; plan.MEGAKERNEL_FROM_LINEARS = 1\n"
        "numpy.save(sys.argv[2], ovkv.compile_model(sys.argv[1], 'CPU')({'input_ids': [[1, 2, 3]]})[0])"
    )
    command = [sys.executable, "-c", program, model_xml("llama-int8"), tmp_path / "logits.npy"]
    subprocess.run(command, env=os.environ | {"POCL_DEVICES": "basic cpu-minimal"}, check=True, timeout=300)
    expected = ovkv.compile_model(model_xml("llama-int8"), "CPU")({"input_ids": [[1, 2, 3]]})[0]
    assert_same_bits(np.load(tmp_path / "logits.npy"), expected)


def test_a_failed_pass_leaves_the_queue_running(plain_and_linked):
    plain, linked = plain_and_linked()
    request = request_after(linked, IDS[:20])
    with device_failure(linked), pytest.raises(ovkv.DeviceError):
        step(request, IDS[40:50])
    assert_same_bits(step(request, IDS[20:30]), solo_logits(plain, IDS[:30])[:, 20:])


def test_the_setter_and_profiling_work_beside_a_megakernel(plain_and_linked):
    results = []
    for compiled in plain_and_linked(PERF_COUNT=True):
        request = request_after(compiled, IDS[:20])
        for state in request.query_state():
            state.state = ovkv.Tensor(state.state.data * np.float32(0.9))
        results.append(step(request, IDS[20:22]))
        assert all(entry.real_time.total_seconds() > 0 for entry in request.get_profiling_info())
    assert_same_bits(*results)


def test_a_megakernel_that_copies_and_other_kernels_interrupt(plain_and_linked):
    name = next(name for name in DECODERS if name.endswith("/lfm2_moe"))
    plain, linked = (
        decode(each.create_infer_request(), each, IDS[:9] % 99, 0, {}) for each in plain_and_linked(exported(name))
    )
    assert_same_bits(linked, plain)


def test_attention_over_write_once_state(plain_and_linked):
    name = SEQ2SEQ[0]
    given = encoded(compile_exact(exported(name, "encoder")), encoder_feed(name, 1, 11, 0))
    results = []
    for compiled in plain_and_linked(exported(name, "decoder")):
        request = compiled.create_infer_request()
        results.append([decode(request, compiled, IDS[at : at + 2] % 99, at, given) for at in (0, 2)])
    assert_same_bits(*map(np.array, results))
