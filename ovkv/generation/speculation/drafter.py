"""Decides which guesses go into a pass: those whose expected tokens are worth more than their rows cost."""

from collections.abc import Iterable
from itertools import accumulate
from operator import truediv
from typing import TYPE_CHECKING

from ovkv.generation.language_model import LanguageModel
from ovkv.generation.sequence import Sequence
from ovkv.generation.speculation.costs import PassCosts
from ovkv.generation.speculation.draft_model import DraftModel
from ovkv.generation.speculation.lookup import Lookup
from ovkv.generation.speculation.odds import Guess
from ovkv.graph.ir import VariableKind

if TYPE_CHECKING:
    from ovkv.api.infer_request import InferRequest

MOST_ROWS = 48  # Such a pass is bound by arithmetic on any device, and a row of drafts costs what a token does.
MOST_DRAFTS = 23
_GOOD_LOOKUP = 0.75  # It is free, so from here on the draft model is not asked.
_RECURRENT_FEEDS = 1.5  # After a wrong guess, recurrent state takes the right ones before it again.
_PACE_MEMORY = 0.9
_SLACK = 0.97  # A pace that the best draft just reaches would price it at all that it gains.


class Drafter:
    """Used by the loop alone. Time is priced at the recent pace, in tokens a second."""

    def __init__(self, model: LanguageModel, draft: LanguageModel | None) -> None:
        self._draft_model = None if draft is None else DraftModel(model, draft)
        self._lookups: dict[Sequence, Lookup] = {}
        self._feeds = _RECURRENT_FEEDS if model.compiled._engine.variables_of[VariableKind.DENSE] else 1
        self.costs = PassCosts()
        self._recent = (0.0, 0.0)  # tokens, and their time in passes without drafts

    def draft(self, sequences: list[Sequence]) -> None:
        """Sets the drafts of the sequences that make up the next pass, each one token behind."""
        rows = len(sequences)
        if rows >= MOST_ROWS or not self.costs.knows(rows):
            return
        rooms = {each: room for each in sequences if (room := min(_room(each), MOST_ROWS - rows)) > 0}
        guesses = {sequence: self._free_guesses(sequence, room) for sequence, room in rooms.items()}
        if not any(guesses.values()) and not (rooms and self._draft_model):
            self._note(1, 1)
            return
        curve = self.costs.curve(rows, MOST_ROWS)
        # What a lookup does not draft now it can draft next, so in the middle of a long match time is that dear.
        totals = accumulate(
            sorted((x.chance for each in guesses.values() for x in each), reverse=True), initial=float(rows)
        )
        pace = max(_SLACK * max(map(truediv, totals, curve)), rows / curve[0] * max(self._recent_gain, 1))
        prices = [pace * self._feeds * (seconds - curve[0]) for seconds in curve]  # of so many drafts, in tokens
        spent = 0.0 if self._draft_model is None else self._ask(self._draft_model, rooms, guesses, prices, pace)
        ranked = sorted(((x.chance, each) for each in guesses for x in guesses[each]), key=lambda pair: -pair[0])
        gain, count = self._best([chance for chance, _ in ranked], prices)
        for _, sequence in ranked[:count]:
            sequence.drafts.append(guesses[sequence][len(sequence.drafts)].token_id)
        self._note(1 + (gain + prices[count]) / rows, (curve[count] + spent) / curve[0])

    def forget(self, sequence: Sequence) -> None:
        self._lookups.pop(sequence, None)
        if sequence.closes_request and sequence.request is not None:
            self.forget_request(sequence.request)

    def forget_request(self, request: "InferRequest") -> None:
        if self._draft_model is not None:
            self._draft_model.forget(request)

    @property
    def _recent_gain(self) -> float:
        return self._recent[0] / (self._recent[1] or 1)

    def _note(self, tokens: float, time: float) -> None:
        self._recent = (self._recent[0] * _PACE_MEMORY + tokens, self._recent[1] * _PACE_MEMORY + time)

    @staticmethod
    def _best(chances: Iterable[float], prices: list[float]) -> tuple[float, int]:
        """The most tokens that can be gained, and by how many of the likeliest guesses."""
        totals = accumulate(sorted(chances, reverse=True), initial=0.0)
        return max((total - price, count) for count, (total, price) in enumerate(zip(totals, prices, strict=False)))

    def _free_guesses(self, sequence: Sequence, room: int) -> list[Guess]:
        constraint = sequence.constraint
        if constraint is not None and (forced := constraint.forced()):
            return [Guess(token_id, 1.0) for token_id in forced[:room]]
        if sequence not in self._lookups:
            self._lookups[sequence] = Lookup(sequence.prompt.token_ids)
        guesses = self._lookups[sequence].guess(sequence.token_ids, room)
        if constraint is not None and guesses:
            del guesses[constraint.count_valid([guess.token_id for guess in guesses]) :]
        return guesses

    def _ask(
        self,
        model: DraftModel,
        rooms: dict[Sequence, int],
        guesses: dict[Sequence, list[Guess]],
        prices: list[float],
        pace: float,
    ) -> float:
        """Puts the draft model's guesses in place of weak ones, for as long as a round pays. Returns the time."""
        weak = {each: rooms[each] for each, free in guesses.items() if not free or free[0].chance < _GOOD_LOOKUP}

        def pays(reached: list[float], others: Iterable[list[Guess]]) -> bool:
            chances = [guess.chance for each in others for guess in each]
            gain, price = self._best(chances, prices)[0], pace * model.round_seconds(len(reached))
            for rounds in 1, 2:  # Where a row is dear, the next may be free.
                chances += [chance * model.next_chance**rounds for chance in reached]
                if self._best(chances, prices)[0] - gain > rounds * price:
                    return True
            return False

        if not weak or not pays([1.0] * len(weak), (guesses[each] for each in guesses if each not in weak)):
            if weak:
                model.pass_up()
            return 0.0
        lines, spent = model.start(weak), 0.0
        guesses |= {line.sequence: line.guesses for line in lines}
        while lines:
            model.extend(lines)
            spent += model.round_seconds(len(lines))
            lines = [line for line in lines if line.room]
            if lines and not pays([line.chance for line in lines], guesses.values()):
                break
        return spent


def _room(sequence: Sequence) -> int:
    """The most drafts that its next step may have. None could be fed that the reply would not feed without them."""
    if not sequence.options.speculate or sequence.request is None or sequence.forks:  # Those take the prompt alone.
        return 0
    end = min(sequence.most_tokens - 1, sequence.request._state.draftable_length)
    return min(end - len(sequence.token_ids), MOST_DRAFTS)
