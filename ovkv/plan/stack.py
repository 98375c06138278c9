"""Joins the sizes and feeds of steps of one length into those of one batch."""

from collections.abc import Hashable, Sequence
from itertools import accumulate

import numpy as np

from ovkv.graph.analysis.stacking import Stacking
from ovkv.graph.dims import SELECTED, Sizes, evaluate
from ovkv.graph.ir import Node


class Stack:
    def __init__(self, stacking: Stacking, feeds: Sequence[Node], used_sizes: frozenset[str]) -> None:
        self._batch_sizes = sorted(used_sizes & stacking.batch_sizes)
        self._shared_sizes = sorted(used_sizes - stacking.batch_sizes - {SELECTED.name})
        self._joins = [stacking.joins.get(feed) for feed in feeds]
        self._shared_feeds = [index for index, join in enumerate(self._joins) if join is None]

    def key(self, sizes: Sizes, feeds: Sequence[np.ndarray]) -> Hashable:
        """Chunks may share a pass if theirs are equal. So they take the same branches, too."""
        if len({sizes[name] for name in self._batch_sizes}) != 1:
            return object()
        return *[sizes[name] for name in self._shared_sizes], *[feeds[at].tobytes() for at in self._shared_feeds]

    def sequences(self, sizes: Sizes) -> int:
        return sizes[self._batch_sizes[0]]

    def sizes(self, chunks: Sequence[Sizes]) -> dict[str, int]:
        return {**chunks[0], **dict.fromkeys(self._batch_sizes, sum(map(self.sequences, chunks)))}

    def feed(self, index: int, parts: Sequence[np.ndarray], chunks: Sequence[Sizes]) -> np.ndarray:
        join = self._joins[index]
        if join is None or not parts[0].size:
            return parts[0]
        if join.indexed is not None:
            lengths = [evaluate(join.indexed, sizes) for sizes in chunks]
            *starts, total = accumulate(lengths, initial=0)
            parts = [_moved(*each, total) for each in zip(parts, lengths, starts, strict=True)]
        outer = evaluate(join.outer, chunks[0])
        return np.concatenate([part.reshape(outer, -1) for part in parts], 1)


def _moved(indices: np.ndarray, length: int, start: int, total: int) -> np.ndarray:
    """An index outside its own step's entries stays outside everyone's."""
    inside = (indices >= -length) & (indices < length)
    return np.where(inside, indices % max(length, 1) + start, total).astype(indices.dtype)
