"""The inputs that made a request's state, from which any part of it can be computed again."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ovkv.state.history import SequenceHistory

MOST_BYTES = 256 << 20  # of one request; ids never come near it, but embeddings may
_STRETCH_BYTES = 64 << 10  # A step is copied onto the end of a shorter stretch.
_HISTORY_ITEM_BYTES = 40  # a number in a tuple


class Column(NamedTuple):
    """An input that has an axis of tokens."""

    name: str
    dtype: np.dtype
    axis: int
    shape: tuple[int, ...]  # of one token


class Manner(NamedTuple):
    """All that tokens were fed with, but for their own values."""

    columns: tuple[Column, ...]
    step_tokens: int  # 0 if any cuts give the same bits
    histories: tuple[SequenceHistory, ...]


class Stretch(NamedTuple):
    first: int
    end: int
    manner: Manner
    data: tuple[bytes, ...]  # of each column, token by token

    @property
    def data_bytes(self) -> int:
        return sum(map(len, self.data))

    @property
    def nbytes(self) -> int:
        """If each step changes the mask or the positions, the histories outweigh the tokens."""
        items = sum(len(x.hidden) + len(x.shifts) + len(x.revisions) for x in self.manner.histories)
        return self.data_bytes + items * _HISTORY_ITEM_BYTES

    def is_continued_by(self, other: "Stretch") -> bool:
        return self.manner == other.manner and not (self.end - self.first) % (self.manner.step_tokens or 1)

    def joined(self, others: list["Stretch"]) -> "Stretch":
        columns = zip(self.data, *(other.data for other in others), strict=True)
        return Stretch(self.first, [self, *others][-1].end, self.manner, tuple(map(b"".join, columns)))

    def part(self, first: int, end: int) -> "Stretch":
        widths = [len(data) // (self.end - self.first) for data in self.data]
        pairs = zip(self.data, widths, strict=True)
        data = tuple(data[(first - self.first) * width : (end - self.first) * width] for data, width in pairs)
        histories = tuple(history.cut(end) for history in self.manner.histories)
        return Stretch(first, end, self.manner._replace(histories=histories), data)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            name: np.moveaxis(np.frombuffer(data, dtype).reshape(self.end - self.first, *shape), 0, axis).copy()
            for (name, dtype, axis, shape), data in zip(self.manner.columns, self.data, strict=True)
        }


def stretch_of(
    first: int,
    end: int,
    arrays: Mapping[str, tuple[np.ndarray, int]],
    step_tokens: int,
    histories: tuple[SequenceHistory, ...],
) -> Stretch:
    """Of one step. Each array comes with its axis of tokens."""
    columns, data = [], []
    for name, (array, axis) in arrays.items():
        by_token = array.transpose(axis, *range(axis), *range(axis + 1, array.ndim))
        columns.append(Column(name, array.dtype, axis, by_token.shape[1:]))
        data.append(by_token.tobytes())
    return Stretch(first, end, Manner(tuple(columns), step_tokens, histories), tuple(data))


class Record(NamedTuple):
    """The tokens [start, end), as a value."""

    start: int = 0
    is_whole: bool = True  # if not, the state at `start` was set, loaded, or made by steps that are not recorded
    stretches: tuple[Stretch, ...] = ()
    nbytes: int = 0

    @property
    def end(self) -> int:
        return self.stretches[-1].end if self.stretches else self.start

    def extended(self, new: Stretch) -> "Record":
        stretches = self.stretches
        if stretches and stretches[-1].data_bytes < _STRETCH_BYTES and stretches[-1].is_continued_by(new):
            stretches, added = (*stretches[:-1], stretches[-1].joined([new])), new.data_bytes
        else:
            stretches, added = (*stretches, new), new.nbytes
        return Record(self.start, self.is_whole, stretches, self.nbytes + added)

    def cut(self, length: int) -> "Record":
        """To a length from `start` on."""
        if length >= self.end:
            return self
        kept = self.stretches[: self._index(length)]
        if (last := self.stretches[len(kept)]).first < length:
            kept += (last.part(last.first, length),)
        return Record(self.start, self.is_whole, kept, sum(stretch.nbytes for stretch in kept))

    def splits_a_step(self, length: int) -> bool:
        """Whether the tokens before this length depend on later ones, having been in one step with them."""
        if not self.start < length < self.end:
            return False
        stretch = self.stretches[self._index(length)]
        return bool((length - stretch.first) % (stretch.manner.step_tokens or 1))

    def after(self, length: int) -> tuple[Stretch, ...]:
        return self.stretches[self._index(length) :]

    def next_step(self, length: int) -> Stretch:
        """What to feed a state that holds so many tokens."""
        stretch, *later = self.after(length)
        if tokens := stretch.manner.step_tokens:
            return stretch.part(length, min(length + tokens - (length - stretch.first) % tokens, stretch.end))
        alike = next((index for index, each in enumerate(later) if each.manner != stretch.manner), len(later))
        return stretch.part(length, stretch.end).joined(later[:alike])

    def _index(self, token: int) -> int:
        return bisect_right(self.stretches, token, key=lambda stretch: stretch.end)
