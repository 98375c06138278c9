"""Asynchronous inference and AsyncInferQueue behave alike in OpenVINO and ovkv."""

import contextlib
import threading

import numpy as np
import pytest

from tests.support.feeds import full_feed, tokens
from tests.support.graphs import accumulator
from tests.support.passes import PATIENCE_S, PassGate
from tests.support.reference import assert_close, reference_logits

MODEL = "llama-f32"
X = np.array([[1, 2, 3, 4]], np.float32)


@contextlib.contextmanager
def running_request(ov, monkeypatch):
    """A request whose step cannot end before the block does."""
    compiled = ov.compiled(MODEL)
    request = compiled.create_infer_request()
    if ov.is_reference:
        # OpenVINO has no gate, but its requests take turns: queue behind far more work than the block needs.
        ahead = [compiled.create_infer_request() for _ in range(8)]
        for other in ahead:
            other.start_async(full_feed(tokens(2000)))
        request.start_async(full_feed(tokens(5)))
        yield request
        for other in ahead:
            other.wait()
    else:
        with PassGate(compiled, monkeypatch) as gate:
            request.start_async(full_feed(tokens(5)))
            gate.wait_for_pass()
            yield request


def test_wait_gives_the_results(ov):
    request = ov.request(accumulator)
    request.start_async({"x": X})
    request.wait()
    assert_close(request.results["y"], X)
    request.start_async(X)
    assert request.wait_for(PATIENCE_S * 1000) is True
    assert_close(request.results[0], 2 * X)


def test_waiting_for_a_request_that_never_started(ov):
    request = ov.request(accumulator)
    request.wait()
    assert request.wait_for(0) is False


def test_wait_for_gives_up_on_a_running_request(ov, monkeypatch):
    with running_request(ov, monkeypatch) as request:
        assert request.wait_for(1) is False
    request.wait()
    assert_close(request.results["logits"], reference_logits(MODEL, tokens(5)))


def test_a_running_request_is_busy(ov, monkeypatch):
    with running_request(ov, monkeypatch) as request:
        for call in (
            lambda: request.infer(full_feed([1], past=5)),
            lambda: request.start_async(full_feed([1], past=5)),
            lambda: request.get_tensor("logits"),
            lambda: request.set_tensor("beam_idx", ov.Tensor(np.zeros(1, np.int32))),
            request.query_state,
            request.reset_state,
        ):
            with pytest.raises(RuntimeError, match="Infer Request is busy"):
                call()
    request.wait()
    assert_close(request.results["logits"], reference_logits(MODEL, tokens(5)))


def test_cancelling_an_idle_request_does_nothing(ov):
    request = ov.request(accumulator)
    request.cancel()
    request.infer(X)
    request.cancel()
    assert_close(request.infer(X)["y"], 2 * X)


def test_a_cancelled_request_says_so_and_stays_usable(ov, monkeypatch):
    with running_request(ov, monkeypatch) as request:
        request.cancel()
    with pytest.raises(RuntimeError, match="Infer Request was canceled"):
        request.wait()
    request.reset_state()
    assert_close(request.infer(full_feed(tokens(5)))[0], reference_logits(MODEL, tokens(5)))


def test_the_callback_gets_its_userdata_on_another_thread_before_wait_returns(ov):
    request, calls = ov.request(accumulator), []
    request.set_callback(lambda userdata: calls.append((userdata, threading.get_ident())), "mine")
    request.start_async(X)
    request.wait()
    ((userdata, thread),) = calls
    assert userdata == "mine"
    assert thread != threading.get_ident()


def test_start_async_can_replace_the_userdata(ov):
    request, calls = ov.request(accumulator), []
    request.set_callback(calls.append, "first")
    request.start_async(X, userdata="second")
    request.wait()
    assert calls == ["second"]
    assert request.userdata == "second"


def test_synchronous_runs_call_no_callback(ov):
    request, calls = ov.request(accumulator), []
    request.set_callback(calls.append, "mine")
    request.infer(X)
    request.start_async(X)
    request.wait()
    assert calls == ["mine"]


def test_a_callback_can_read_the_results(ov):
    request, seen = ov.request(accumulator), []
    request.set_callback(lambda _: seen.append(request.get_tensor("y").data.copy()), None)
    request.start_async(X)
    request.wait()
    assert_close(seen[0], X)


def test_a_callbacks_exception_surfaces_in_wait(ov):
    def fail(_):
        raise ValueError("from the callback")

    request = ov.request(accumulator)
    request.set_callback(fail, None)
    request.start_async(X)
    with pytest.raises(RuntimeError, match="from the callback"):
        request.wait()


def test_a_queue_has_as_many_requests_as_jobs(ov):
    queue = ov.AsyncInferQueue(ov.compiled(accumulator), 3)
    assert len(queue) == len(list(queue)) == 3
    assert queue.is_ready()
    assert queue.get_idle_request_id() in range(3)
    assert len(ov.AsyncInferQueue(ov.compiled(accumulator))) >= 1


def test_a_queue_runs_more_jobs_than_it_has_requests(ov):
    queue, answers = ov.AsyncInferQueue(ov.compiled(MODEL), jobs=2), {}

    def keep(request, seed):
        answers[seed] = request.get_tensor("logits").data.copy()
        request.reset_state()

    queue.set_callback(keep)
    for seed in range(7):
        queue.start_async(full_feed(tokens(4 + seed, seed)), userdata=seed)
    queue.wait_all()
    for seed in range(7):
        assert_close(answers[seed], reference_logits(MODEL, tokens(4 + seed, seed)))


def test_a_queue_does_not_reset_state_between_jobs(ov):
    queue = ov.AsyncInferQueue(ov.compiled(accumulator), 1)
    for job in range(3):
        queue.start_async({"x": X}, job)
    queue.wait_all()
    assert_close(queue[0].get_tensor("y").data, 3 * X)
    assert queue.userdata == [2]


def test_a_queue_is_not_ready_until_the_callback_has_returned(ov):
    queue = ov.AsyncInferQueue(ov.compiled(accumulator), 1)
    entered, release = threading.Event(), threading.Event()
    queue.set_callback(lambda request, userdata: (entered.set(), release.wait(PATIENCE_S)))
    queue.start_async(X)
    assert entered.wait(PATIENCE_S)
    was_ready = queue.is_ready()
    release.set()
    queue.wait_all()
    assert (was_ready, queue.is_ready()) == (False, True)


def test_wait_all_raises_a_callbacks_exception(ov):
    def fail(request, userdata):
        raise ValueError("from the callback")

    queue = ov.AsyncInferQueue(ov.compiled(accumulator), 2)
    queue.set_callback(fail)
    queue.start_async(X)
    with pytest.raises(ValueError, match="from the callback"):
        queue.wait_all()


def test_a_step_started_on_a_queues_request_is_one_of_its_jobs(ov):
    queue, calls = ov.AsyncInferQueue(ov.compiled(MODEL), 1), []
    queue.set_callback(lambda request, userdata: calls.append((userdata, request.get_tensor("logits").shape[1])))
    queue.start_async(full_feed(tokens(5)), "the queue's")
    queue.wait_all()
    queue[0].start_async(full_feed(tokens(300), past=5), "the request's")
    queue.wait_all()
    assert calls == [("the queue's", 5), ("the queue's", 300)]


def test_a_callback_set_on_a_queues_request_replaces_the_queues(ov):
    queue, calls = ov.AsyncInferQueue(ov.compiled(accumulator), 1), []
    queue.set_callback(lambda request, userdata: calls.append("the queue's"))
    queue[0].set_callback(calls.append, "its own")
    queue[0].start_async(X)
    queue.wait_all()
    assert calls == ["its own"]
