"""Decides how far ahead of its need a request reserves memory."""

from collections import deque
from collections.abc import Mapping
from math import ceil, prod

from ovkv.state.encoding import PAGE_TOKENS, pages_for
from ovkv.state.window import Window

_KNOWN_SHAPES = 3
_EXACT_GROWTHS = 2  # a fork that goes on for a few tokens should cost a page or two
_TOKENS_AHEAD = 128
# Dense variables follow the rules of OpenVINO's GPU plugin.
_STEPS_AHEAD = 10
_LARGEST_STEP = 2
_LARGEST_STEP_BYTES = 16 * 1024
_HEADROOM = 1.1
_LARGEST_WASTE = 10

Shape = tuple[int, ...]


class ShapePredictor:
    """One request's own. It sees only that request's committed steps, so no neighbour changes a prediction."""

    def __init__(self) -> None:
        self._clear()

    @property
    def history(self) -> tuple[Shape, ...]:
        """The last three shapes of the request's first variable, oldest first."""
        return tuple(next(iter(self._shapes.values()), ()))

    @property
    def reserved_tokens(self) -> int:
        """Tokens in each row that the request wants room for, used or not."""
        return self._blocks * PAGE_TOKENS

    @property
    def growths(self) -> int:
        """Steps that outgrew the reservation since the request was made, forked or reset."""
        return self._growths

    def __repr__(self) -> str:
        return f"ShapePredictor(history={self.history}, reserved_tokens={self.reserved_tokens}, growths={self.growths})"

    def _clear(self) -> None:
        self._shapes: dict[str, deque[Shape]] = {}
        self._capacities: dict[str, int] = {}
        self._blocks = 0
        self._growths = 0
        self._paged_growths = 0

    def _fit(self, blocks: int) -> None:
        """After the state was replaced or cut, nothing beyond it is reserved."""
        self._blocks = blocks

    def _dense_capacity(self, name: str, shape: Shape, item_bytes: int) -> int:
        """The bytes to hold for a dense variable that is about to take this shape."""
        need, held = prod(shape) * item_bytes, self._capacities.get(name, 0)
        if need <= held:
            return need if held > _LARGEST_WASTE * need and shape < self._shapes[name][-1] else held
        shapes = [*self._shapes.get(name, ()), shape][-_KNOWN_SHAPES:]
        if len(shapes) < _KNOWN_SHAPES:
            return need
        steps = [[b - a for a, b in zip(old, new, strict=True)] for old, new in (shapes[:2], shapes[1:])]
        step_bytes = item_bytes * prod(1 if step else size for size, step in zip(shape, steps[0], strict=True))
        steady = steps[0] == steps[1] and all(0 <= step <= _LARGEST_STEP for step in steps[0])
        if steady and step_bytes <= _LARGEST_STEP_BYTES:
            return item_bytes * prod(size + _STEPS_AHEAD * step for size, step in zip(shape, steps[0], strict=True))
        return item_bytes * ceil(prod(shape) * _HEADROOM)

    def _record(
        self,
        shapes: Mapping[str, Shape],
        capacities: Mapping[str, int],
        blocks: int,
        length: int,
        window: Window | None,
    ) -> None:
        """A step was committed, and each row now holds `blocks` pages."""
        for name, shape in shapes.items():
            self._shapes.setdefault(name, deque(maxlen=_KNOWN_SHAPES)).append(shape)
        grew = any(capacity > self._capacities.get(name, 0) for name, capacity in capacities.items())
        self._capacities.update(capacities)
        wanted = self._blocks
        if blocks > wanted:
            wanted = blocks + (pages_for(_TOKENS_AHEAD) if self._paged_growths >= _EXACT_GROWTHS else 0)
        if window and blocks:
            # A sliding window needs a page more or less by turns; holding the most keeps memory flat.
            full = length >= window.sinks + window.size
            wanted = window.most_blocks if full else min(wanted, window.most_blocks)
        self._paged_growths += wanted > self._blocks
        self._growths += grew or wanted > self._blocks
        self._blocks = wanted
