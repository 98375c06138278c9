"""Gives a call its request's state whole: back from the disk, with no token owed, and with room for what it adds."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

import numpy as np

from ovkv.api.step_inputs import derived_mask, prepare_step
from ovkv.errors import CacheFullError, Cancelled, WouldWait
from ovkv.graph.ir import ATTENTION_MASK
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.residents import Residents
from ovkv.runtime.scheduler import Scheduler
from ovkv.runtime.step import LogitReader, Step
from ovkv.runtime.variables.slots import Kept
from ovkv.state.encoding import PAGE_TOKENS, StoredVariable
from ovkv.state.prefix_cache import TOKEN_BYTES

_T = TypeVar("_T")
_NAP_SECONDS, _IN_LINE_SECONDS = 0.001, 0.1  # between two looks at whether the call was cancelled


class Access:
    """Used under the request's lock, but for cancel(). On the scheduler's thread, to wait is to raise WouldWait."""

    def __init__(self, state: RequestState, scheduler: Scheduler, residents: Residents) -> None:
        self._state, self._scheduler, self._residents = state, scheduler, residents
        self._replaying: Step | None = None
        self._is_cancelled = False
        residents.note_use(state)

    def use(self, action: Callable[[], _T], needs_values: bool = True) -> _T:
        """An action that raises CacheFullError has changed nothing, and is tried again if room can be made."""
        state, residents, self._is_cancelled = self._state, self._residents, False
        try:
            return self._attempt(action, needs_values, None)
        except CacheFullError:
            if not residents.takes_part(state):
                raise
        if self._scheduler.is_this_thread:
            return self._attempt(action, needs_values, partial(residents.make_room, state, nap=None))
        while not residents.turn.acquire(timeout=_IN_LINE_SECONDS):
            self._check_cancelled()
        try:
            return self._attempt(action, needs_values, partial(residents.make_room, state, nap=self._nap))
        finally:
            residents.turn.release()

    def _nap(self) -> None:
        time.sleep(_NAP_SECONDS)
        self._check_cancelled()

    def _check_cancelled(self) -> None:
        if self._is_cancelled:
            raise Cancelled()

    def _attempt(
        self, action: Callable[[], _T], needs_values: bool, make_room: Callable[[CacheFullError], bool] | None
    ) -> _T:
        state, has_hope = self._state, True
        try:
            state.is_in_use = True
            self._residents.note_use(state)
            while True:
                try:
                    if needs_values and (state.swapped is not None or state.owes):
                        self._catch_up()
                        self._check_cancelled()
                    return action()
                except CacheFullError as shortage:
                    # With nobody left to give way it tries once more, since the last may have just left by itself.
                    had_hope, has_hope = has_hope, make_room is not None and make_room(shortage)
                    if make_room is None or not (had_hope or has_hope):
                        raise
                self._check_cancelled()
        finally:
            state.is_in_use = False

    def open_step(
        self, arrays: Mapping[str, np.ndarray], logits_to_keep: int, drafts: int = 0, reader: LogitReader | None = None
    ) -> Step:
        open_step = partial(self._open, arrays, logits_to_keep, drafts, reader)
        try:
            return self.use(open_step)
        except CacheFullError:
            if not self._may_be_thrifty:
                raise
        return self.use(partial(open_step, is_thrifty=True))  # The cache is never the reason that a step fails.

    @property
    def _may_be_thrifty(self) -> bool:
        """Whether a step needs less room without the prefix cache, as where that takes checkpoints."""
        return self._state.dense is not None and self._state.paged.tables.scope is not None

    def _open(
        self,
        arrays: Mapping[str, np.ndarray],
        logits_to_keep: int,
        drafts: int,
        reader: LogitReader | None,
        is_thrifty: bool = False,
    ) -> Step:
        state, disk = self._state, self._state.engine.disk_prefixes
        state.settle()
        inputs = prepare_step(state, dict(arrays), logits_to_keep, drafts)
        if disk is None or is_thrifty or state.sequences.length or state.sequences.token_ids is None:
            return Step(state, inputs, reader, is_thrifty)
        skippable = (inputs.token_ids or b"")[: -logits_to_keep * TOKEN_BYTES]
        with ExitStack() as fetched:
            if len(skippable) >= PAGE_TOKENS * TOKEN_BYTES:
                self._check_may_wait()
                disk.fetch(state.paged.tables.scope, skippable, self._upload if state.dense else None, fetched)
            return Step(state, inputs, reader)

    def _upload(self, values: Mapping[str, StoredVariable]) -> Kept:
        assert self._state.dense is not None
        with self._state.engine.between_passes():
            return self._state.dense.kept_from(values)

    def _check_may_wait(self) -> None:
        if self._scheduler.is_this_thread:
            raise WouldWait("The state is on disk or has to be computed, which a step's own thread cannot wait for")

    def _catch_up(self) -> None:
        self._check_may_wait()
        state, kept = self._state, int(self._state.engine.logits_output is not None)
        if state.swapped is not None:
            self._residents.bring_back(state)
        while state.owes:
            self._check_cancelled()
            arrays = self._owed_inputs()
            try:
                step = self._open(arrays, kept, 0, None)
            except CacheFullError:
                if not self._may_be_thrifty:
                    raise
                step = self._open(arrays, kept, 0, None, is_thrifty=True)
            self._run(step)

    def _owed_inputs(self) -> dict[str, np.ndarray]:
        state, graph = self._state, self._state.engine.graph
        assert state.past is not None
        stretch = state.past.record.next_step(state.sequences.length)
        arrays, histories = stretch.arrays(), stretch.manner.histories
        if any(history.hidden for history in (*histories, *state.sequences.histories)):
            mask = derived_mask(histories, 0, stretch.end)
            arrays[ATTENTION_MASK] = mask if graph.mask_covers_past else mask[:, stretch.first :]
        return arrays

    def _run(self, step: Step) -> None:
        try:
            self._replaying = step
            step.allocate_outputs()
            self._scheduler.submit(step)
            step.ended.wait()
        except BaseException:
            self.withdraw(step)
            raise
        finally:
            self._replaying = None
        if step.error is not None:
            raise type(step.error)(*step.error.args) from step.error.__cause__

    def cancel(self) -> None:
        """Ends a call that is catching up, or waiting for room."""
        self._is_cancelled = True
        if (step := self._replaying) is not None:
            step.cancelled = True

    def withdraw(self, step: Step) -> None:
        """Ends a step that its caller has given up."""
        if step.queued:
            step.cancelled = True
            self._scheduler.submit(step)
            step.ended.wait()
        else:
            step.end(Cancelled())
