"""Whose state is in the pool. When room is short, idle states go to the disk or, if expendable, are dropped."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from weakref import WeakKeyDictionary

from ovkv.errors import CacheFullError, StateError, WouldWait
from ovkv.runtime.engine import Engine, device_errors
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.storage.folder import DiskError
from ovkv.runtime.storage.swap import Leaving, read_pages, read_values
from ovkv.runtime.storage.transfer import Transfer
from ovkv.state.pool import Charge


class Residents:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._pool = engine, engine.pool
        self._states: WeakKeyDictionary[RequestState, None] = WeakKeyDictionary()  # the longest idle first
        self.turn = threading.Lock()  # to make room. Whoever waits for it is idle, so two never wait for each other.

    def note_use(self, state: RequestState) -> None:
        with self._pool.locked():
            state.uses += 1
            self._states.pop(state, None)
            self._states[state] = None

    def takes_part(self, state: RequestState) -> bool:
        """Whether it gives up its room to others, and they theirs to it."""
        return state.is_expendable or self._engine.disk is not None

    def _rivals(self, needy: RequestState, shortage: CacheFullError) -> list[RequestState] | None:
        """Those that could give way, or None if even all their room would not be enough."""
        rivals, pages, charges = [], [], set[Charge]()
        for state in list(self._states):
            is_spared = state is needy or (state.is_generating and needy.is_generating) or not state.paged.is_settled
            can_leave = self._engine.disk or (state.is_expendable and (state.is_droppable or _is_busy(state)))
            if can_leave and not is_spared:
                rivals.append(state)
            else:
                pages += state.paged.page_arrays()
                charges.update(*(kind.charges for kind in state.unpaged))
        if not self._pool.could_cover(shortage, pages, charges):
            return None
        return [state for state in rivals if _is_busy(state) or _holds_memory(state)]

    def could_make_room(self, needy: RequestState, pages: int) -> bool:
        with self._pool.locked():
            return pages <= self._pool.available or self._rivals(needy, CacheFullError().for_want_of(pages)) is not None

    def make_room(self, needy: RequestState, shortage: CacheFullError, nap: Callable[[], None] | None) -> bool:
        """Returns whether it did anything, or waited for anything, that may have made some.

        `nap` waits a moment, or raises. Without it, to wait is to raise WouldWait.
        """
        pool, disk = self._pool, self._engine.disk
        with pool.locked():
            rivals, wanted = self._rivals(needy, shortage), pool.available + shortage.missing_pages
            is_writing = pool.has_pins
        if rivals is None:
            return False
        if disk is not None and nap is None:
            raise WouldWait
        if disk is not None and is_writing:
            disk.store.flush()
            with pool.locked():
                if pool.available >= wanted and shortage.missing_pages:
                    return True
        has_gained, failure = is_writing, None
        for state in rivals:
            try:
                is_gone = disk is not None and failure is None and self._swap_out(disk, state)
            except DiskError as error:
                is_gone, failure = False, str(error)
            with pool.locked():
                if not is_gone and state.is_expendable and state.is_droppable and not _is_busy(state):
                    state.drop()
                    is_gone = True
                    if not _holds_memory(state):
                        self._states.pop(state, None)
                has_gained |= is_gone
                if is_gone and pool.available >= wanted:
                    return True
        if has_gained or not rivals:
            return has_gained
        if failure is not None:
            raise CacheFullError(f"{shortage}. Idle requests could not go to STATE_DIR: {failure}")
        if nap is None:
            raise WouldWait
        while all(map(_is_busy, rivals)):
            nap()
        return True

    def _swap_out(self, disk: Transfer, state: RequestState) -> bool:
        """False if it is used before all is written."""
        with ExitStack() as held, device_errors():
            with self._pool.locked():
                if _is_busy(state) or not _holds_memory(state) or not state.paged.is_settled:
                    return False
                uses, sequences, earlier = state.uses, state.sequences, state.swapped
                leaving = Leaving(disk, sequences.pages, sequences.length, held)
                kept = [values for kind in state.unpaged if (values := kind.keep()) is not None]
                for values in kept:
                    held.callback(values.release)
            swapped = leaving.write(state.paged.tables.scope, [values.read() for values in kept])
            with self._pool.locked():
                if state.uses != uses:
                    return False
                state.set_swapped(swapped if earlier is None else earlier.with_values(swapped.values))
                state.paged.tables.replace(replace(sequences, pages=sequences.pages[:, :0]))
                for kind in state.unpaged:
                    kind.reset()
                del self._states[state]
        return True

    def bring_back(self, state: RequestState) -> None:
        """What the disk has lost, the state then owes. A CacheFullError changes nothing."""
        disk, swapped = self._engine.disk, state.swapped
        assert disk is not None and swapped is not None
        try:
            with ExitStack() as held:
                tables, values = read_pages(disk, swapped.pages, held), {}
                for kind, copy in zip(state.unpaged, swapped.values, strict=True):
                    if copy is not None:
                        stored = read_values(disk, copy)
                        with self._engine.between_passes():
                            values[kind] = kind.kept_from(stored)
                        held.callback(values[kind].release)
                with self._pool.locked():
                    for kind, kept in values.items():
                        kind.restore(kept)
                    state.paged.tables.replace(replace(state.sequences, pages=tables.pages))
                    swapped = copy = None
                    state.set_swapped(None)
        except DiskError as error:
            if state.past is None or not state.past.record.is_whole:
                raise StateError(
                    f"The request's state went to STATE_DIR and cannot be read back ({error}), nor be computed again "
                    "from tokens. Try again if the fault may pass, or call reset_state() or load_state()"
                ) from error
            with self._pool.locked():
                state.drop()


def _is_busy(state: RequestState) -> bool:
    return state.is_in_use or state.paged.is_stepping


def _holds_memory(state: RequestState) -> bool:
    return bool(state.sequences.pages.size) or any(kind.charges for kind in state.unpaged)
