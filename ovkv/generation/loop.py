"""The one generation loop, at the level of the batch. It takes a turn on the scheduler's thread after each pass:

collect the steps that were computed -> sample -> commit -> admit waiting sequences -> draft -> submit their steps
"""

import logging
from bisect import insort
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count, takewhile
from operator import attrgetter
from time import perf_counter
from typing import TYPE_CHECKING

from ovkv.device.system.forking import ProcessBound
from ovkv.errors import CacheFullError, Cancelled, Error, StateError, WouldWait, as_ovkv_error
from ovkv.generation.background import in_background
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.sequence import Sequence
from ovkv.generation.speculation.drafter import Drafter
from ovkv.state.encoding import pages_for

if TYPE_CHECKING:
    from ovkv.api.infer_request import InferRequest
    from ovkv.runtime.step import Step

MAX_RUNNING = 256  # fills a pass
_LONGEST_STOP_SECONDS = 60  # A finalizer may stop a sequence while its thread holds a lock that the loop needs.
_logger = logging.getLogger("ovkv")


class Loop(ProcessBound):
    """The public methods are for any thread. All else runs on the scheduler's, so it needs no lock."""

    def __init__(self, model: LanguageModel, draft: LanguageModel | None = None) -> None:
        self.model, self._drafter = model, Drafter(model, draft)
        self._timed: tuple[int, float] | None = None  # the rows and the start of a pass that only decodes
        self._scheduler, self._engine = model.compiled._scheduler, model.compiled._engine
        self._residents = model.compiled._residents
        self._numbers = count()
        self._arrivals: deque[list[Sequence]] = deque()
        self._waiting: deque[Sequence] = deque()
        self._running: dict[Sequence, None] = {}  # oldest first
        self._newcomers: set[Sequence] = set()  # those of them that have had no step since they were admitted
        self._places = MAX_RUNNING  # fewer once the pool was full; more again as sequences end
        self._departures = 0  # sequences that were paused or have ended, and so left room
        self._has_cancellations = False

    def add(self, sequences: list[Sequence]) -> None:
        """They start in one pass, as far as there is room."""
        try:
            for sequence in sequences:
                if sequence.request is not None:
                    sequence.request._lend(True)
            self._arrivals.append(sequences)
            self._scheduler.soon(self._turn)
        except BaseException as error:
            self.cancel(sequences, wait=isinstance(error, KeyboardInterrupt))
            raise

    def wake(self) -> None:
        with suppress(Error):  # No thread can start, so none is running a step.
            self._scheduler.soon(self._turn)

    def cancel(self, sequences: list[Sequence], wait: bool = False) -> None:
        """Each ends with the running pass."""
        if not (unended := [each for each in sequences if not each.ended.is_set()]):
            return
        for sequence in unended:
            sequence.cancelled = True
        self._has_cancellations = True
        self.wake()
        if wait and not self._scheduler.is_this_thread:
            all(sequence.ended.wait(_LONGEST_STOP_SECONDS) for sequence in unended)

    def run(self, sequences: list[Sequence]) -> None:
        """Returns when all have ended. Ctrl-C cancels them."""
        self.add(sequences)
        try:
            for sequence in sequences:
                sequence.ended.wait()
        except BaseException:  # or whatever else a signal's handler raises
            self.cancel(sequences, wait=True)
            raise

    def forget(self, request: "InferRequest") -> None:
        """Frees what is kept for a given request between its sequences."""
        self._drafter.forget_request(request)

    def _turn(self) -> None:
        for sequence in list(self._running):
            if sequence.step is not None and sequence.step.computed:
                self._guarded(self._collect, sequence)
        is_between_steps = all(each.is_idle for each in self._running)
        if self._timed is not None and is_between_steps:
            self._drafter.costs.record(self._timed[0], perf_counter() - self._timed[1])
        while self._arrivals:
            for sequence in self._arrivals.popleft():
                sequence.number = next(self._numbers)
                self._waiting.append(sequence)
        if self._has_cancellations:
            self._drop_cancelled()
        while self._waiting and len(self._running) < self._places:
            self._running[sequence := self._waiting.popleft()] = None
            self._newcomers.add(sequence)
        ready = [each for each in self._running if each.is_ready()]
        self._timed = None
        if is_between_steps and self._only_decode(ready):
            try:
                self._drafter.draft(ready)
            except BaseException:  # Drafts only save time, and this thread must go on.
                _logger.exception("Drafting failed")
            self._timed = sum(1 + len(each.drafts) for each in ready), perf_counter()
        for sequence in ready:
            if sequence in self._running:
                self._guarded(self._submit, sequence)

    def _only_decode(self, ready: list[Sequence]) -> bool:
        """Whether their steps are one pass of a token each. Beside a prompt, a pass is full without drafts."""
        is_one_pass = len(ready) == 1 or (bool(ready) and self._engine.plan.packable)
        return is_one_pass and all(
            x.request and x.request._state.sequences.length == len(x.token_ids) - 1 for x in ready
        )

    def _guarded(self, action: Callable[[Sequence], None], sequence: Sequence) -> None:
        """A failure is this sequence's alone."""
        try:
            action(sequence)
        except BaseException as error:  # A panic in llguidance is no Exception.
            self._end(sequence, as_ovkv_error(error, "Generation failed"))

    def _drop_cancelled(self) -> None:
        self._has_cancellations = False
        cancelled = {each: None for each in (*self._running, *self._waiting) if each.cancelled}
        self._waiting = deque(each for each in self._waiting if each not in cancelled)
        for sequence in cancelled:
            if sequence.is_idle:
                self._end(sequence, Cancelled())
            elif sequence.request is not None:
                sequence.request.cancel()

    def _submit(self, sequence: Sequence) -> None:
        opening, sequence.opening = sequence.opening, None
        is_new = sequence in self._newcomers
        if is_new and opening is None and self._waiting and self._waiting[0].number < sequence.number:
            self._pause(sequence)  # An older one has just found no room.
            return
        while True:
            try:
                sequence.step = step = self._open(sequence) if opening is None else opening.result()
                break
            except CacheFullError:
                if opening is None or sequence.departures_seen == self._departures:  # or there may be room by now
                    if not self._could_fit(sequence):
                        raise
                    if not self._pause_for(sequence):
                        return
                opening = None
        if step is None:
            return
        if sequence.cancelled:
            raise Cancelled()
        if is_new and not self._leaves_room(sequence):
            step.end(Cancelled())
            sequence.step = None
            self._pause(sequence)
            return
        if not sequence.has_begun:
            sequence.cached_tokens = len(sequence.token_ids) + len(sequence.drafts) - step.remaining_tokens
        self._newcomers.discard(sequence)
        step.driver = self._turn
        self._scheduler.submit(step)

    def _open(self, sequence: Sequence) -> "Step | None":
        """None if it has to wait for work in the background, whose end wakes the loop."""
        if sequence.cancelled:
            raise Cancelled()
        if sequence.request is None:
            sequence.request = self.model.new_request(sequence.options.cache_scope)
        request, token_ids = sequence.request, sequence.token_ids
        request._state.is_generating = True
        request._state.forgive()
        held = request.state_length
        if 0 < held <= self.model.cut_independent_tokens < len(token_ids):
            # Long-context RoPE switches here, so the stored keys no longer fit. transformers starts again too.
            request.reset_state()
            held = 0
        if sequence.prompt.images and not self._has_image_rows(sequence, held):
            return None
        if drafts := sequence.drafts:
            with suppress(CacheFullError, WouldWait):
                inputs = sequence.prompt.step_inputs(held, token_ids[held:] + drafts)
                return request._open_step(inputs, 1 + len(drafts), len(drafts))
            sequence.drafts = []
        inputs = sequence.prompt.step_inputs(held, token_ids[held:])
        open_step = partial(request._open_step, inputs, 1)
        if (scores := sequence.prompt_scores) is not None and not scores.is_complete:
            # A prefix hit stops short of the logits that are wanted, so here there is none.
            open_step = partial(request._open_step, inputs, len(token_ids), logit_reader=scores.read)
        try:
            return open_step()
        except WouldWait:
            sequence.departures_seen = self._departures
            sequence.opening = in_background(open_step, "ovkv-opening", daemon=False)
            sequence.opening.add_done_callback(lambda _: self.wake())
            return None

    def _has_image_rows(self, sequence: Sequence, held: int) -> bool:
        """If not, the vision tower is at work on them beside the passes, and its end wakes the loop."""
        if sequence.looking is not None:
            sequence.looking.result()  # raises what failed
        if lacking := [image for image in sequence.prompt.images_after(held) if image.rows is None]:
            assert sequence.request is not None
            scope, sequence.images_to_read = sequence.request._state.paged.tables.scope, lacking
            sequence.looking = self.model.vision.look(lacking, scope, sequence.ended.is_set)
            sequence.looking.add_done_callback(lambda _: self.wake())
        return not lacking

    def _leaves_room(self, newcomer: Sequence) -> bool:
        """Whether all that run could get their next page. If not, the newcomer would soon be paused again."""
        if len(self._running) == 1 or not self._engine.formats or newcomer.request is None:
            return True
        growing = (x for x in self._running if pages_for(x.most_tokens - 1) > pages_for(len(x.token_ids)))
        pages = sum(x not in self._newcomers or x is newcomer for x in growing)
        is_first = all(each in self._newcomers for each in self._running)
        return is_first or self._residents.could_make_room(newcomer.request._state, pages)

    def _could_fit(self, needy: Sequence) -> bool:
        """Once others are paused."""
        is_too_long = self._engine.formats and pages_for(len(needy.token_ids)) > self._engine.pool.total
        return len(self._running) > 1 and (not is_too_long or _has_window(needy))

    def _pause_for(self, needy: Sequence) -> bool:
        """Pauses the newest sequence, which may be the needy one itself. Returns whether to try again at once.

        While all newer ones have a step, it waits for the turn in which one of those is collected.
        """
        newer = [*takewhile(lambda each: each is not needy, reversed(self._running))]
        paused = (
            next((each for each in newer if each.is_idle), None) if newer and needy not in self._newcomers else needy
        )
        if paused is not None:
            self._pause(paused)
        return paused not in (None, needy)

    def _pause(self, sequence: Sequence) -> None:
        """Its state is then idle, and so goes to the disk or is dropped once another needs the room."""
        insort(self._waiting, sequence, key=attrgetter("number"))
        self._depart(sequence)
        self._places, sequence.drafts = max(len(self._running), 1), []

    def _depart(self, sequence: Sequence) -> None:
        self._running.pop(sequence, None)
        self._newcomers.discard(sequence)
        self._departures += 1
        if sequence.request is not None:
            sequence.request._state.is_generating = False
        if self._running or self._waiting:  # One may have waited for its room, with no step that would bring a turn.
            self.wake()

    def _collect(self, sequence: Sequence) -> None:
        step, is_first = sequence.step, not sequence.has_begun
        assert step is not None and sequence.request is not None and self._engine.logits_output is not None
        if step.error is not None or sequence.cancelled:
            self._end(sequence, step.error or Cancelled())
            return
        logits = step.outputs[self._engine.logits_output][0]
        if step.logit_reader is not None and sequence.prompt_scores is not None:
            logits = sequence.prompt_scores.last_logits()
        step.commit(sequence.advance(logits))
        sequence.step, sequence.drafts = None, []
        if step.error is not None:
            raise step.error
        if is_first:
            sequence.listener.on_prompt_read()
        while sequence.forks:
            fork = sequence.forks[0]
            fork.request, fork.closes_request = sequence.request.fork(), sequence.closes_request
            fork.request._state.is_generating, fork.number = True, sequence.number
            fork.advance(logits)
            self._running[sequence.forks.pop(0)] = None
            if fork.is_finished:
                self._end(fork, None)
        if sequence.is_finished:
            self._end(sequence, None)

    def _end(self, sequence: Sequence, error: BaseException | None) -> None:
        if sequence.step is not None and not sequence.step.ended.is_set():
            sequence.step.end(error)
        sequence.step, sequence.error = None, error
        self._depart(sequence)
        self._drafter.forget(sequence)
        self._places = min(2 * self._places, MAX_RUNNING) if self._waiting else MAX_RUNNING
        while sequence.forks:
            self._end(sequence.forks.pop(), error)
        if sequence.closes_request and sequence.request is not None:
            with suppress(Error):
                sequence.request.close()
        elif sequence.request is not None and error is not None and not isinstance(error, Cancelled):
            with suppress(Error):  # A reply that filled the pool would fail everyone's, until its owner came back.
                is_lost = isinstance(error, StateError) and sequence.request._state.swapped is not None
                self.model.rewind(sequence.request, 0 if is_lost else sequence.given_tokens)
        if sequence.request is not None:
            sequence.request._lend(False)
        sequence.ended.set()
        with suppress(RuntimeError):  # The listener's event loop has closed.
            sequence.listener.on_end()


def _has_window(sequence: Sequence) -> bool:
    return sequence.request is not None and sequence.request._state.sequences.window is not None
