"""Decides how far ahead of its need a request reserves memory."""

from collections import deque
from collections.abc import Mapping
from itertools import pairwise
from math import ceil, prod
from typing import NamedTuple

from ovkv.state.encoding import PAGE_TOKENS, pages_for
from ovkv.state.window import Window

KNOWN_SHAPES = 3
_EXACT_GROWTHS = 2  # a fork that goes on for a few tokens should cost a page or two
_TOKENS_AHEAD = 128
# Dense variables follow the rules of OpenVINO's GPU plugin.
_STEPS_AHEAD = 10
_LARGEST_GAIN = 2
_LARGEST_GAIN_BYTES = 16 * 1024
_HEADROOM = 1.1
_LARGEST_WASTE = 10

Shape = tuple[int, ...]


class Usage(NamedTuple):
    """A variable after a step: its shape, and the room to hold for it. That is blocks for pages, or else bytes."""

    shape: Shape
    capacity: int


class ShapePredictor:
    """One request's own. It sees only that request's committed steps, so no neighbour changes a prediction."""

    def __init__(self, first: str, first_is_paged: bool) -> None:
        """Paged variables grow together, so the model's first stands for them all."""
        self._first = first
        self._paged = first if first_is_paged else None
        self.clear()

    @property
    def history(self) -> tuple[Shape, ...]:
        """The last three shapes of the request's first variable, oldest first."""
        return tuple(self._shapes.get(self._first, ()))

    @property
    def reserved_tokens(self) -> int:
        """Tokens in each sequence that the request wants room for, used or not."""
        return self._capacities.get(self._paged, 0) * PAGE_TOKENS

    @property
    def growths(self) -> int:
        """Steps that outgrew the reservation since the request was made, forked or reset."""
        return self._growths

    def __repr__(self) -> str:
        return f"ShapePredictor(history={self.history}, reserved_tokens={self.reserved_tokens}, growths={self.growths})"

    def clear(self) -> None:
        self._shapes: dict[str, deque[Shape]] = {}
        self._capacities: dict[str | None, int] = {}
        self._growths = 0
        self._paged_growths = 0

    def fit(self, blocks: int) -> None:
        """After the pages were replaced or cut, nothing beyond them is reserved."""
        self._capacities[self._paged] = blocks

    def record(self, step: Mapping[str, Usage]) -> None:
        grown = [name for name, usage in step.items() if usage.capacity > self._capacities.get(name, 0)]
        self._growths += bool(grown)
        self._paged_growths += self._paged in grown
        for name, usage in step.items():
            self._shapes.setdefault(name, deque(maxlen=KNOWN_SHAPES)).append(usage.shape)
            self._capacities[name] = usage.capacity

    def paged_capacity(self, blocks: int, length: int, window: Window | None) -> int:
        """The blocks to hold for each sequence, now that it fills so many."""
        wanted = self._capacities.get(self._paged, 0)
        if blocks > wanted:
            wanted = blocks + (pages_for(_TOKENS_AHEAD) if self._paged_growths >= _EXACT_GROWTHS else 0)
        if window is None:
            return wanted
        # A sliding window needs a page more or less by turns; holding the most keeps memory flat.
        return window.most_blocks if length >= window.sinks + window.size else min(wanted, window.most_blocks)

    def dense_capacity(self, name: str, shape: Shape, item_bytes: int) -> int:
        """The bytes to hold for a dense variable that is about to take this shape."""
        need, held = prod(shape) * item_bytes, self._capacities.get(name, 0)
        if need <= held:
            return need if held > _LARGEST_WASTE * need and shape < self._shapes[name][-1] else held
        shapes = [*self._shapes.get(name, ()), shape][-KNOWN_SHAPES:]
        if len(shapes) < KNOWN_SHAPES:
            return need
        earlier, gains = ([b - a for a, b in zip(old, new, strict=True)] for old, new in pairwise(shapes))
        gain_bytes = item_bytes * prod(1 if gain else size for size, gain in zip(shape, gains, strict=True))
        if earlier == gains and all(0 <= gain <= _LARGEST_GAIN for gain in gains) and gain_bytes <= _LARGEST_GAIN_BYTES:
            return item_bytes * prod(size + _STEPS_AHEAD * gain for size, gain in zip(shape, gains, strict=True))
        return item_bytes * ceil(prod(shape) * _HEADROOM)
