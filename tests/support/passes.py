"""Hooks on a compiled model's device passes, which make tests of concurrency independent of timing."""

import concurrent.futures
import contextlib
import threading

import ovkv

# Only a hung test waits this long; the first pass of a model may have kernels to build.
PATIENCE_S = 120
CHUNK_TOKENS = 256


class PassGate:
    """Inside a `with` block, holds each pass back until it is let through. Records the size of every pass."""

    def __init__(self, compiled, monkeypatch):
        self.sizes = []
        self._changed = threading.Condition()
        self._allowed = float("inf")
        self._run = compiled._scheduler.executor.run
        monkeypatch.setattr(compiled._scheduler.executor, "run", self._gated_run)

    def __enter__(self):
        self._allow(len(self.sizes))
        return self

    def __exit__(self, *exception):
        self.open()

    def open(self):
        self._allow(float("inf"))

    def wait_for_pass(self):
        """Returns once a pass is being held."""
        with self._changed:
            assert self._changed.wait_for(lambda: len(self.sizes) > self._allowed, PATIENCE_S), "no pass arrived"

    def let_one_through(self):
        self.wait_for_pass()
        self._allow(self._allowed + 1)

    def _allow(self, count):
        with self._changed:
            self._allowed = count
            self._changed.notify_all()

    def _gated_run(self, chunks):
        with self._changed:
            self.sizes.append(len(chunks))
            self._changed.notify_all()
            released = self._changed.wait_for(lambda: len(self.sizes) <= self._allowed, PATIENCE_S)
        assert released, "the test is stuck waiting for the pass that it holds back"
        return self._run(chunks)


def record_passes(compiled, monkeypatch):
    """A list that gets each pass's chunks, as their tokens."""
    run, passes = compiled._scheduler.executor.run, []

    def recording(chunks):
        passes.append([chunk.tokens for chunk in chunks])
        return run(chunks)

    monkeypatch.setattr(compiled._scheduler.executor, "run", recording)
    return passes


@contextlib.contextmanager
def device_failure(compiled, after_passes=0):
    """Inside the block, passes after the first `after_passes` fail once their kernels have written the state."""
    executor = compiled._scheduler.executor
    read_outputs, passes = executor.read_outputs, 0

    def read_or_fail(*arguments, **options):
        nonlocal passes
        passes += 1
        if passes > after_passes:
            raise ovkv.DeviceError("injected failure")
        return read_outputs(*arguments, **options)

    executor.read_outputs = read_or_fail
    try:
        yield
    finally:
        del executor.read_outputs


def in_threads(function, arguments):
    """[function(argument), ...], each on its own thread, all starting together."""
    arguments = list(arguments)
    start = threading.Barrier(len(arguments))

    def run(argument):
        start.wait(PATIENCE_S)
        return function(argument)

    with concurrent.futures.ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))
