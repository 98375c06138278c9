"""Chooses the chunks of a stacked pass, which all have one length."""

from collections.abc import Hashable, Sequence
from weakref import WeakKeyDictionary

from ovkv.runtime.chunks import PASS_ROWS
from ovkv.runtime.step import Chunk, Step

# Beside decoding requests, a prompt goes in at least this many passes, so their gaps stay short.
_PROMPT_PARTS = 8
SHORTEST_PART = 16
_MOST_PASSED_OVER = 2  # then a pass takes a length that suits this step, even if another would fill it better
_MOST_STARTS = 2  # beside steps that are under way: taking in an encoder's output is as much work as a prompt


def part_beside_decoding(step: Step) -> int:
    return max(step.tokens // _PROMPT_PARTS, SHORTEST_PART)


class Stacker:
    """Decoding steps go first. While there are prompts too, the two take turns."""

    def __init__(self) -> None:
        self._passed_over: WeakKeyDictionary[Step, int] = WeakKeyDictionary()  # passes in a row, of its own sort
        self._is_prompts_turn = False

    def choose(self, steps: Sequence[Step], expects_others: bool) -> list[Chunk]:
        if len(steps) == 1 and steps[0].is_decoding:  # a lone request pays for no choice
            self._is_prompts_turn = False
            return [Chunk(steps[0], steps[0].chunk_tokens)]
        most = {step: step.chunk_tokens for step in steps}
        decoding = [step for step in steps if step.is_decoding or most[step] == 1]
        prompts = [step for step in steps if not (step.is_decoding or most[step] == 1)]
        takes_prompts = not decoding or (bool(prompts) and self._is_prompts_turn)
        self._is_prompts_turn = bool(prompts) and not takes_prompts
        waiting = sorted(prompts if takes_prompts else decoding, key=lambda step: -self._passed_over.get(step, 0))
        if not waiting:
            return []
        if len(starting := [step for step in waiting if step.takes_in_encoding]) > _MOST_STARTS:
            held_back = starting[_MOST_STARTS:] if any(not step.takes_in_encoding for step in steps) else []
            waiting = [step for step in waiting if step not in held_back]
        shortened = takes_prompts and (bool(decoding) or expects_others)
        lengths = {step: _lengths(step, most[step], shortened) for step in waiting}
        is_overdue = self._passed_over.get(waiting[0], 0) >= _MOST_PASSED_OVER
        chunks = _stack(lengths, _fullest(lengths, lengths[waiting[0]] if is_overdue else None), most)
        served = {chunk.step for chunk in chunks}
        for step in waiting:
            if step not in served:
                self._passed_over[step] = self._passed_over.get(step, 0) + 1
            elif self._passed_over:
                self._passed_over.pop(step, None)
        return chunks


def _lengths(step: Step, most: int, shortened: bool) -> range:
    """Those that its next chunk may have."""
    least = most if step.drafts else max(step.uncut_tokens, 1)
    return range(least, max(min(most, part_beside_decoding(step)) if shortened else most, least) + 1)


def _fullest(lengths: dict[Step, range], allowed: range | None) -> int:
    """The length that gives a pass the most rows; of equals, the longest."""
    choices = {each[-1] for each in lengths.values() if allowed is None or each[-1] in allowed}

    def rows(tokens: int) -> int:
        sequences = sum(step.batch for step, each in lengths.items() if tokens in each)
        return min(sequences * tokens, PASS_ROWS)

    return choices.pop() if len(choices) == 1 else max(choices, key=lambda tokens: (rows(tokens), tokens))


def _stack(lengths: dict[Step, range], tokens: int, most: dict[Step, int]) -> list[Chunk]:
    """The first step that can take this length, and the others that fit beside it."""
    chunks, room, key = list[Chunk](), PASS_ROWS, None
    for step, each in lengths.items():
        if tokens not in each or (chunks and step.batch * tokens > room):
            continue
        if tokens < most[step] and not step.prepare_cut():
            if chunks:
                continue
            return [Chunk(step, most[step])]
        own = _key(step, tokens)
        if not chunks or own == key:
            chunks.append(Chunk(step, tokens))
            room, key = room - step.batch * tokens, own
    return chunks


def _key(step: Step, tokens: int) -> Hashable:
    try:
        return step.next_inputs(tokens).stack_key
    except Exception:  # in a pass of its own it raises again, and fails no other step
        return object()
