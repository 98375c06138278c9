"""Dense state cannot be rewound, so it is kept at some lengths. Any of these checkpoints may be given up."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ovkv.state.encoding import PAGE_TOKENS
from ovkv.state.prefix_cache import is_within

MOST_CHECKPOINTS = 8  # of one request
_LANDMARK_WORTH = 4


class Values(Protocol):
    """A reference to dense variables that nothing writes."""

    @property
    def nbytes(self) -> int: ...

    @property
    def charges(self) -> Collection[Any]: ...

    def release(self) -> None: ...


@dataclass(eq=False)
class Checkpoint:
    length: int
    values: Any  # Values, until it is given up
    is_landmark: bool = False  # at the end of a prompt, or where others may branch from it
    is_base: bool = False  # nothing else can give this state, so it goes last
    scope: Hashable = None
    key: bytes | None = None  # once it is in the prefix cache
    holders: int = 1  # requests
    pins: int = 0  # readers, such as the disk's writer


def stops_for(first: int, last: int) -> set[int]:
    """Page boundaries in (first, last], at gaps that double with their distance from `last`."""
    blocks = last // PAGE_TOKENS
    steps = [1 << level for level in range(blocks.bit_length())]
    ends = {blocks // step * step - back for step in steps for back in (0, step)}
    return {end * PAGE_TOKENS for end in ends if end * PAGE_TOKENS > first}


def least_useful(checkpoints: Sequence[Checkpoint], start: int) -> Checkpoint:
    """The one whose loss leaves the smallest gap for its distance from the newest. They are in order of length."""
    lengths = [start, *(each.length for each in checkpoints)]

    def loss(index: int) -> float:
        gap, distance = lengths[index + 2] - lengths[index], lengths[-1] - lengths[index + 2] + PAGE_TOKENS
        return gap / distance * (_LANDMARK_WORTH if checkpoints[index].is_landmark else 1)

    return checkpoints[min((at for at, each in enumerate(checkpoints[:-1]) if not each.is_base), key=loss)]


class CheckpointCache:
    """All checkpoints of one model. Guarded by the pool's lock."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self.nbytes = 0  # without the bases
        self._by_age: dict[Checkpoint, None] = {}
        self._by_key: dict[bytes, Checkpoint] = {}

    def add(self, checkpoint: Checkpoint) -> None:
        """It may pass the cap until the next shrink()."""
        self.shrink(checkpoint.values.nbytes * (not checkpoint.is_base))
        self._by_age[checkpoint] = None
        self.nbytes += checkpoint.values.nbytes * (not checkpoint.is_base)

    def shrink(self, room: int = 0) -> None:
        while self.nbytes + room > self._most_bytes and self.drop_oldest():
            pass

    def publish(self, checkpoint: Checkpoint, scope: Hashable, key: bytes) -> None:
        """Lets others find it. One that is known already keeps its place: both hold the same bits."""
        if self._by_key.setdefault(key, checkpoint) is checkpoint:
            checkpoint.scope, checkpoint.key = scope, key
        self.touch(self._by_key[key])

    def pin(self, keys: Sequence[bytes]) -> Checkpoint | None:
        """The one with the last of these keys, which stays until unpin()."""
        found = next((self._by_key[key] for key in reversed(keys) if key in self._by_key), None)
        if found is not None:
            found.pins += 1
            self.touch(found)
        return found

    def touch(self, checkpoint: Checkpoint) -> None:
        self._by_age[checkpoint] = self._by_age.pop(checkpoint)

    def release(self, checkpoint: Checkpoint, stays_cached: bool = True) -> None:
        checkpoint.holders -= 1
        if not stays_cached:
            self._unpublish(checkpoint)
        self._drop_if_unused(checkpoint)

    def unpin(self, checkpoint: Checkpoint) -> None:
        checkpoint.pins -= 1
        self._drop_if_unused(checkpoint)
        self.shrink()

    def drop_oldest(self, even_a_base: bool = False) -> bool:
        oldest = next((each for each in self._by_age if not each.pins and (even_a_base or not each.is_base)), None)
        if oldest is not None:
            self._drop(oldest)
        return oldest is not None

    def erase(self, scope: Hashable) -> None:
        for checkpoint in [each for each in self._by_key.values() if is_within(each.scope, scope)]:
            self._unpublish(checkpoint)
            self._drop_if_unused(checkpoint)

    def _unpublish(self, checkpoint: Checkpoint) -> None:
        if checkpoint.key is not None:
            del self._by_key[checkpoint.key]
            checkpoint.scope = checkpoint.key = None

    def _drop_if_unused(self, checkpoint: Checkpoint) -> None:
        if checkpoint in self._by_age and not (checkpoint.holders or checkpoint.pins or checkpoint.key):
            self._drop(checkpoint)

    def _drop(self, checkpoint: Checkpoint) -> None:
        self._unpublish(checkpoint)
        del self._by_age[checkpoint]
        values, checkpoint.values = checkpoint.values, None
        self.nbytes -= values.nbytes * (not checkpoint.is_base)
        values.release()

    @property
    def has_pins(self) -> bool:
        return any(each.pins for each in self._by_age)

    @property
    def own_bytes(self) -> int:
        """What nothing but checkpoints holds."""
        return _held_only_by(self._by_age)

    @property
    def spare_bytes(self) -> int:
        """What dropping them would free now."""
        return _held_only_by(each for each in self._by_age if not each.pins)

    @property
    def cached_bytes(self) -> int:
        """What no request holds."""
        return _held_only_by(each for each in self._by_age if not each.holders)


def _held_only_by(checkpoints: Iterable[Checkpoint]) -> int:
    references = Counter(charge for checkpoint in checkpoints for charge in checkpoint.values.charges)
    return sum(charge.nbytes for charge, count in references.items() if count == charge.holders)
