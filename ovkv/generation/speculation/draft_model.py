"""A small model that guesses a large one's tokens, with the same sampler and so the same random numbers."""

from __future__ import annotations

import weakref
from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from ovkv.errors import Error, InputError
from ovkv.generation.language_model import LanguageModel
from ovkv.generation.prompt import common_prefix_length
from ovkv.generation.sequence import Sequence
from ovkv.generation.speculation.costs import PassCosts
from ovkv.generation.speculation.odds import Guess, Odds
from ovkv.graph.ir import INPUT_IDS

if TYPE_CHECKING:
    from ovkv.api.infer_request import InferRequest
    from ovkv.generation.guidance.constraints import Constraint

_CONFIDENCES = (0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)  # the draft model's probability for its guess, in classes
_PRIORS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 0.85, 0.95, 0.65)
_ANY = len(_CONFIDENCES) + 1  # the class of a guess that is yet to be made
_READING_TOKENS = 128  # of prompts between two passes, or a long one would hold up everybody's next token
_NEAR_TOKENS = 2  # behind after a step whose drafts were all right


@dataclass(eq=False)
class _Shadow:
    """The draft model's state for one request of the large model."""

    request: InferRequest
    token_ids: list[int] = field(default_factory=list)  # that it holds
    made: list[tuple[int, int, int]] = field(default_factory=list)  # guesses to judge: position, token and class
    has_failed: bool = False


@dataclass(eq=False)
class Line:
    """One sequence's guesses so far, in this turn of the loop."""

    sequence: Sequence
    shadow: _Shadow
    token_ids: list[int]  # with the guesses
    constraint: Constraint | None
    room: int
    guesses: list[Guess] = field(default_factory=list)

    @property
    def chance(self) -> float:
        return self.guesses[-1].chance if self.guesses else 1.0


class DraftModel:
    """Its failures end no reply: that one goes on without it."""

    def __init__(self, model: LanguageModel, draft: LanguageModel) -> None:
        ours, theirs = model.tokenizer.spellings(), draft.tokenizer.spellings()
        if ours != theirs:
            raise InputError(
                f"The draft has another vocabulary than the model: {len(theirs):,} tokens against {len(ours):,}, "
                f"which differ from id {common_prefix_length(ours, theirs)} on"
            )
        self._model, self._draft, self._vocabulary_size = model, draft, model.vocabulary_size
        with draft.new_request() as request:
            self._longest = min(request._state.draftable_length, draft.context_length or 2**30)
        # By request, so that a chat's lasts from turn to turn.
        self._shadows: weakref.WeakKeyDictionary[InferRequest, _Shadow] = weakref.WeakKeyDictionary()
        self._odds, self._costs = Odds(_PRIORS), PassCosts()

    @property
    def next_chance(self) -> float:
        return self._odds[_ANY]

    def round_seconds(self, lines: int) -> float:
        """Nothing until it has been measured."""
        return self._costs.curve(lines, lines)[0] if self._costs.knows(lines) else 0.0

    def pass_up(self) -> None:
        self._odds.fade(_ANY)

    def start(self, rooms: dict[Sequence, int]) -> list[Line]:
        """For those whose prompts it has read. It reads on in the others."""
        lines, reading, left = [], {}, _READING_TOKENS
        for sequence, room in rooms.items():
            token_ids = sequence.token_ids
            shadow = self._rewound(sequence) if len(token_ids) + room < self._longest else None
            if shadow is None:
                continue
            if (behind := len(token_ids) - len(shadow.token_ids)) > _NEAR_TOKENS and left:
                reading[shadow] = token_ids[: len(shadow.token_ids) + min(behind - 1, left)]
                left -= min(behind - 1, left)
            if len(token_ids) - len(reading.get(shadow, shadow.token_ids)) <= _NEAR_TOKENS:
                constraint = sequence.constraint and sequence.constraint.copy()
                lines.append(Line(sequence, shadow, list(token_ids), constraint, room))
        self._feed(reading)
        return [line for line in lines if not line.shadow.has_failed]

    def extend(self, lines: list[Line]) -> None:
        """Adds a guess to each line, in one pass. A line that can go no further loses its room."""
        started = perf_counter()
        results = self._feed({line.shadow: line.token_ids for line in lines})
        for line in lines:
            room, line.room = line.room, 0
            with suppress(Error):
                if line.shadow in results and self._guess(line, results[line.shadow]):
                    line.room = room - 1
        self._costs.record(len(lines), perf_counter() - started)

    def forget(self, request: InferRequest) -> None:
        if (shadow := self._shadows.pop(request, None)) is not None:
            shadow.request.close()

    def _rewound(self, sequence: Sequence) -> _Shadow | None:
        assert sequence.request is not None
        if (shadow := self._shadows.get(sequence.request)) is None:
            shadow = self._shadows[sequence.request] = _Shadow(self._draft.new_request(sequence.options.cache_scope))
            shadow.request._state.is_generating = True  # or each guess might have to read another's prompt again
        if shadow.has_failed:
            return None
        for position, token_id, kind in shadow.made:
            if position >= len(sequence.token_ids):
                break
            for each in kind, _ANY:
                self._odds.record(each, was_right := sequence.token_ids[position] == token_id)
            if not was_right:
                break
        shadow.made = []
        if surplus := len(shadow.token_ids) - common_prefix_length(shadow.token_ids, sequence.token_ids[:-1]):
            shadow.request.trim(surplus)
            del shadow.token_ids[-surplus:]
        return shadow

    def _feed(self, wanted: dict[_Shadow, list[int]]) -> dict[_Shadow, np.ndarray]:
        """Brings each to hold these tokens, and returns the logits after them."""
        steps, output = {}, self._draft.compiled._engine.logits_output or 0
        for shadow, token_ids in wanted.items():
            with suppress(Error):
                step = shadow.request._open_step({INPUT_IDS: np.array([token_ids[len(shadow.token_ids) :]])}, 1)
                steps[shadow] = step, step.outputs[output][0, 0]
        self._draft.compiled._scheduler.run_here([step for step, _ in steps.values()])
        results = {shadow: logits for shadow, (step, logits) in steps.items() if step.error is None}
        for shadow, token_ids in wanted.items():
            shadow.token_ids, shadow.has_failed = list(token_ids) if shadow in results else [], shadow not in results
            if shadow.has_failed:
                shadow.request.close()
        return results

    def _guess(self, line: Line, logits: np.ndarray) -> bool:
        """Whether the reply could go on after the guess."""
        if len(logits) != self._vocabulary_size:  # They are padded differently.
            logits = np.pad(logits, (0, self._vocabulary_size), constant_values=-np.inf)[: self._vocabulary_size]
        allowed = None if line.constraint is None else line.constraint.allowed()
        token_id = line.sequence.sampler.choose(logits, line.token_ids, allowed)
        if token_id in self._model.stop_ids:  # The last token is never fed, so there is nothing to gain.
            return False
        rivals = logits if allowed is None else logits[allowed]
        largest = rivals.max()
        kind = bisect(_CONFIDENCES, float(np.exp(logits[token_id] - largest) / np.exp(rivals - largest).sum()))
        line.shadow.made.append((len(line.token_ids), token_id, kind))
        line.guesses.append(Guess(token_id, line.chance * self._odds[kind]))
        line.token_ids.append(token_id)
        if line.constraint is not None:
            line.constraint.add(token_id)
        return line.constraint is None or not line.constraint.is_complete
