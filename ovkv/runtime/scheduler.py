"""Packs the steps that wait on one compiled model into passes, on a thread of its own."""

import atexit
import threading
import weakref
from collections.abc import Callable, Sequence
from itertools import accumulate
from time import perf_counter

from ovkv.device.system.forking import is_opencl_inherited
from ovkv.errors import Cancelled, DeviceError, as_ovkv_error
from ovkv.runtime.chunks import PASS_ROWS
from ovkv.runtime.engine import Engine
from ovkv.runtime.executor import Executor
from ovkv.runtime.stacker import SHORTEST_PART, Stacker, part_beside_decoding
from ovkv.runtime.step import Chunk, Step

_IDLE_SECONDS = 1.0  # then the thread ends, so that an unused model can be collected
# Callers of infer() that were just answered usually come straight back. Waiting for them keeps a batch together, and
# is worth at most this share of a pass. A request that was alone in the last pass waits for nobody.
_PATIENCE = 0.5
_LONGEST_WAIT_SECONDS = 0.02

_schedulers: "weakref.WeakSet[Scheduler]" = weakref.WeakSet()


class Scheduler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.executor = Executor(engine)
        self._packable, self._shares_passes = engine.plan.packable, engine.plan.shares_passes
        self._stacker = Stacker() if engine.plan.stackable else None
        self._steps: list[Step] = []
        self._changed = threading.Condition()  # re-entrant, since a finalizer may call soon()
        self._calls: dict[Callable[[], None], None] = {}
        self._expected = 0
        self._thread: threading.Thread | None = None
        self._closing = False
        _schedulers.add(self)

    def submit(self, step: Step) -> None:
        """May be called again, to finish a call that Ctrl-C cut short."""
        with self._changed:
            if step.queued or not self._closing:
                if not step.queued:
                    self._ensure_thread()
                    step.queued = True
                    self._steps.append(step)
                if len(self._steps) == 1 or len(self._steps) >= self._expected:
                    self._changed.notify()
                return
        step.queued = True
        self._finish(step, Cancelled())

    def soon(self, call: Callable[[], None]) -> None:
        """Calls it once on the scheduler's thread, before the next pass, which takes the steps that it submits.

        It must neither raise nor wait for a step.
        """
        with self._changed:
            if self._closing and self._thread is None:
                raise Cancelled()
            self._ensure_thread()
            self._calls[call] = None
            self._changed.notify()

    def run_here(self, steps: Sequence[Step]) -> None:
        """Runs and ends the steps on the caller's thread. For a draft model, between the passes of another."""
        while steps := [step for step in steps if not step.ended.is_set()]:
            try:
                with self._engine.device_lock():
                    outcomes = self._run(self._choose(steps))
            except Exception as failure:
                outcomes = dict.fromkeys(steps, as_ovkv_error(failure))
            for step, error in outcomes.items():
                step.end(error)

    @property
    def is_this_thread(self) -> bool:
        return self._thread is threading.current_thread()

    def _ensure_thread(self) -> None:
        if self._thread is None:
            thread = threading.Thread(target=self._work, name="ovkv-scheduler", daemon=True)
            try:
                thread.start()
            except (RuntimeError, MemoryError) as error:
                raise DeviceError(f"Out of memory or threads for the scheduler: {error}") from error
            self._thread = thread

    def close(self) -> None:
        """Cancels every step and waits for the pass that is running."""
        with self._changed:
            self._closing, thread = True, self._thread
            self._changed.notify()
        if thread is not None:
            thread.join()

    def _work(self) -> None:
        with self._changed:
            if not self.is_this_thread:
                return  # Ctrl-C cut its start short, so the next step starts another
        patience = 0.0
        while self._await_work():
            self._make_calls()
            if self._await_callers(patience):
                started = perf_counter()
                self._pass()
                patience = min(_PATIENCE * (perf_counter() - started), _LONGEST_WAIT_SECONDS)

    def _await_work(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._steps or self._calls or self._closing, _IDLE_SECONDS)
            if not self._steps and not self._calls:
                self._thread = None
            return self._thread is not None

    def _make_calls(self) -> None:
        with self._changed:
            calls, self._calls = self._calls, {}
        for call in calls:
            call()

    def _await_callers(self, patience: float) -> bool:
        """Whether there is a step to run."""
        with self._changed:
            if self._steps:
                self._changed.wait_for(lambda: _callers(self._steps) >= self._expected or self._closing, patience)
            return bool(self._steps)

    def _pass(self) -> None:
        with self._changed:
            steps = list(self._steps)
        outcomes: dict[Step, BaseException | None] = {
            step: Cancelled() for step in steps if step.cancelled or self._closing
        }
        try:
            chunks = self._choose([step for step in steps if step not in outcomes])
            if chunks:
                with self._engine.device_lock():
                    outcomes |= self._run(chunks)
        except Exception as failure:  # if this thread died, every caller would wait for ever
            outcomes = dict.fromkeys(steps, as_ovkv_error(failure)) | outcomes
        with self._changed:
            # Every caller that is here now, or about to be answered, is expected for the next pass.
            self._expected = _callers(self._steps) if self._shares_passes else 0
            if not self._shares_passes:  # steps take turns, so a long prompt holds nobody up
                self._steps = self._steps[1:] + self._steps[:1]
            self._steps = [step for step in self._steps if step not in outcomes]
        for step, error in outcomes.items():
            self._finish(step, error or (Cancelled() if step.cancelled else None))

    def _finish(self, step: Step, error: BaseException | None) -> None:
        if step.driver is None:
            step.end(error)
        else:
            step.error, step.computed = error, True
            self.soon(step.driver)

    def _choose(self, steps: Sequence[Step]) -> list[Chunk]:
        if self._stacker:
            return self._stacker.choose(steps, expects_others=self._expected > _callers(steps))
        if not self._packable:
            return [Chunk(step, step.chunk_tokens) for step in steps[:1]]
        if any(step.uncut_tokens > 1 for step in steps):
            ends = accumulate(step.batch * step.chunk_tokens for step in steps)
            fitting = sum(end <= PASS_ROWS for end in ends)
            return [Chunk(step, step.chunk_tokens) for step in steps[: max(fitting, 1)]]
        decoding = [step for step in steps if step.is_decoding]
        prompts = [step for step in steps if not step.is_decoding]
        chunks, room = list[Chunk](), PASS_ROWS
        for step in decoding:
            if step.batch <= room or not chunks:
                chunks.append(Chunk(step, step.chunk_tokens if step.drafts else 1))
                room -= chunks[-1].rows
        # Prompts share what is left equally, and always get some. If there are too many, half the places go to the
        # oldest, so that all end, and half to the shortest, so that a few tokens never wait for thousands.
        room = max(room, 2 * SHORTEST_PART)
        places = room // SHORTEST_PART
        oldest, others = prompts[: places // 2], sorted(prompts[places // 2 :], key=_remaining_rows)
        prompts = sorted((oldest + others)[:places], key=_remaining_rows)
        for index, step in enumerate(prompts):
            tokens = min(step.chunk_tokens, room // (len(prompts) - index) // step.batch)
            if decoding or self._expected > _callers(steps):
                tokens = min(tokens, part_beside_decoding(step))
            chunks.append(Chunk(step, max(tokens, 1)))
            room -= chunks[-1].rows
        return chunks

    def _run(self, chunks: Sequence[Chunk]) -> dict[Step, BaseException | None]:
        """The steps that this pass ended, each with its error."""
        try:
            self.executor.run(chunks)
        except Exception as error:
            if len(chunks) == 1:
                return {chunks[0].step: as_ovkv_error(error)}
            # Each on its own, so that only the one at fault fails.
            return {step: outcome for chunk in chunks for step, outcome in self._run([chunk]).items()}
        for step, tokens in chunks:
            step.advance(tokens)
        return {step: None for step, _ in chunks if not step.remaining_tokens}


def _callers(steps: Sequence[Step]) -> int:
    """A driver's steps come back before the next pass, so nobody waits for those."""
    return sum(step.driver is None for step in steps)


def _remaining_rows(step: Step) -> int:
    return step.batch * step.remaining_tokens


@atexit.register
def _close_all() -> None:
    # A daemon thread that is inside the driver when the interpreter ends takes the process down with it.
    for scheduler in [] if is_opencl_inherited() else list(_schedulers):
        scheduler.close()
