"""Ctrl-C, close() and failures on the host end a step cleanly, and leave nobody waiting."""

import gc
import threading
import weakref

import numpy as np
import pytest

import ovkv
from ovkv.api.started_step import StartedStep
from ovkv.api.tensors import RequestTensors
from ovkv.runtime.step import Step
from ovkv.state.transaction import PageTransaction
from tests.support.compiling import compile_exact, compile_private, compile_shared
from tests.support.feeds import as_batch, request_after, solo_logits, step, tokens
from tests.support.graphs import WIDTH, accumulator, llama_with_dense_variable
from tests.support.passes import PATIENCE_S, PassGate, device_failure
from tests.support.states import assert_all_free, assert_continues, assert_same_bits, pages_held, unchanged

PAST = tokens(20)


def fail_once(monkeypatch, owner, name, error, after_the_call=False):
    original = getattr(owner, name)

    def fail(*arguments):
        monkeypatch.setattr(owner, name, original)
        if after_the_call:
            original(*arguments)
        raise error

    monkeypatch.setattr(owner, name, fail)


def open_when_cancelled(gate, compiled, monkeypatch):
    """The gate holds its pass until the step has been withdrawn, so that the step cannot commit first."""
    scheduler = compiled._scheduler
    submit = scheduler.submit

    def submit_and_open(step):
        submit(step)
        if step.cancelled:
            gate.open()

    monkeypatch.setattr(scheduler, "submit", submit_and_open)


@pytest.mark.parametrize("method", ["infer", "start_async"])
@pytest.mark.parametrize("queued", [False, True])
def test_ctrl_c_while_a_step_is_submitted(method, queued, monkeypatch):
    compiled = compile_private()
    request = request_after(compiled, PAST)
    with unchanged(request), PassGate(compiled, monkeypatch) as gate:
        open_when_cancelled(gate, compiled, monkeypatch)
        fail_once(monkeypatch, compiled._scheduler, "submit", KeyboardInterrupt, after_the_call=queued)
        with pytest.raises(KeyboardInterrupt):
            getattr(request, method)({"input_ids": as_batch(tokens(100))})
    assert pages_held(compiled) == 2
    assert_continues(request, compiled, PAST)


@pytest.mark.parametrize("started", [False, True])
def test_ctrl_c_while_the_schedulers_thread_starts(started, monkeypatch):
    compiled = compile_private()
    request = compiled.create_infer_request()
    fail_once(monkeypatch, threading.Thread, "start", KeyboardInterrupt, after_the_call=started)
    with pytest.raises(KeyboardInterrupt):
        step(request, PAST)
    assert_all_free(compiled)
    assert_continues(request, compile_shared(), [])


def test_ctrl_c_while_a_step_is_awaited(monkeypatch):
    compiled = compile_private()
    request = request_after(compiled, PAST)
    with unchanged(request), PassGate(compiled, monkeypatch) as gate, monkeypatch.context() as patch:

        def interrupted_wait(run, seconds):
            gate.wait_for_pass()
            raise KeyboardInterrupt

        open_when_cancelled(gate, compiled, patch)
        patch.setattr(StartedStep, "wait", interrupted_wait)
        with pytest.raises(KeyboardInterrupt):
            step(request, tokens(100))
    assert pages_held(compiled) == 2
    assert_continues(request, compiled, PAST)


def test_ctrl_c_while_the_pool_moves_an_idle_requests_pages(tmp_path, monkeypatch):
    compiled = compile_private(STATE_DIR=tmp_path, KV_CACHE_TOKENS=48)
    idle, needy, pool = request_after(compiled, PAST), compiled.create_infer_request(), compiled._engine.pool
    uncache = pool._uncache

    def interrupt_the_freeing(pages):
        if pages:
            monkeypatch.undo()
            raise KeyboardInterrupt
        uncache(pages)

    def note_the_leaving(swapped, set_swapped=idle._state.set_swapped):
        set_swapped(swapped)
        monkeypatch.setattr(pool, "_uncache", interrupt_the_freeing)

    monkeypatch.setattr(idle._state, "set_swapped", note_the_leaving)
    with pytest.raises(KeyboardInterrupt):
        step(needy, tokens(64))
    compiled.audit()
    step(needy, tokens(64))
    assert_continues(idle, compile_shared(), PAST)


def test_ctrl_c_between_the_variables_of_a_trim(monkeypatch):
    request = request_after(compile_shared(llama_with_dense_variable), PAST)
    step(request, [1, 2, 3])
    with unchanged(request), pytest.raises(KeyboardInterrupt):
        fail_once(monkeypatch, request._state.paged, "fork", KeyboardInterrupt, after_the_call=True)
        request.trim(2)


def test_close_waits_until_infer_has_copied_its_results(monkeypatch):
    compiled = compile_private()
    request, results = compiled.create_infer_request(), RequestTensors.results
    closer, waited = threading.Thread(target=request.close), []

    def close_and_copy(tensors, share):
        closer.start()
        # Long enough for a close() that does not wait to return. One that waits passes however long it is.
        closer.join(0.3)
        waited.append(closer.is_alive())
        return results(tensors, share)

    monkeypatch.setattr(RequestTensors, "results", close_and_copy)
    logits = step(request, PAST)
    monkeypatch.undo()
    closer.join(PATIENCE_S)
    assert waited == [True]
    assert_all_free(compiled)
    assert_same_bits(logits, solo_logits(compiled, PAST))


def test_close_frees_the_outputs_and_dense_variables_of_a_running_step(monkeypatch):
    compiled = compile_exact(accumulator)
    request = compiled.create_infer_request()
    request.infer(np.ones((1, WIDTH), np.float32))
    closer = threading.Thread(target=request.close)
    with PassGate(compiled, monkeypatch) as gate:
        request.start_async()
        gate.wait_for_pass()
        held = [
            weakref.ref(request._started.step.outputs[0]),
            weakref.ref(request._state.unpaged[0].values.slot),
        ]
        closer.start()
    closer.join(PATIENCE_S)
    assert [each() for each in held] == [None, None]


def test_each_wait_raises_a_new_error_which_does_not_keep_the_request_alive():
    compiled, errors = compile_private(), []
    request = request_after(compiled, PAST)
    with device_failure(compiled):
        request.start_async({"input_ids": [[1]]})
        for _ in range(2):
            try:
                request.wait()
            except ovkv.DeviceError as error:
                errors.append(error)
    assert errors[0] is not errors[1]
    assert errors[0].args == errors[1].args
    gc.disable()
    try:
        alive = weakref.ref(request)
        del request, errors
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("owner", "name", "committed"),
    [(Step, "advance", False), (PageTransaction, "commit", False), (RequestTensors, "deliver", True)],
)
def test_a_failure_at_the_end_of_a_step_reaches_its_caller_and_stalls_no_one(owner, name, committed, monkeypatch):
    compiled = compile_private()
    request = request_after(compiled, PAST)
    fail_once(monkeypatch, owner, name, MemoryError("injected"))
    request.start_async({"input_ids": as_batch(tokens(40)[20:])})
    with pytest.raises(ovkv.Error, match="injected") as caught:
        request.wait_for(PATIENCE_S * 1000)
    assert ("committed" in str(caught.value)) == committed
    assert pages_held(compiled) == 2 + committed
    assert_continues(request, compiled, tokens(40) if committed else PAST)


def test_a_queue_goes_on_when_no_thread_can_be_started_for_a_callback(monkeypatch):
    compiled, calls = compile_exact(accumulator), []
    queue = ovkv.AsyncInferQueue(compiled, 1)
    queue.set_callback(lambda request, userdata: calls.append(userdata))
    with PassGate(compiled, monkeypatch):
        queue.start_async(np.ones((1, WIDTH), np.float32), "first")
        fail_once(monkeypatch, threading.Thread, "start", RuntimeError("can't start new thread"))
    with pytest.raises(ovkv.Error, match="no thread"):
        queue[0].wait_for(PATIENCE_S * 1000)
    with pytest.raises(ovkv.Error, match="no thread"):
        queue.wait_all()
    queue.start_async(userdata="second")
    queue.wait_all()
    assert calls == ["second"]
