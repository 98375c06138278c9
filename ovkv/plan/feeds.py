"""Computes what a step feeds to the device: its inputs, and what the model derives from them on the host."""

from collections.abc import Mapping, Sequence

import numpy as np

from ovkv.graph.analysis.packable import acts_token_by_token, is_token_major
from ovkv.graph.dims import BATCH, TOKENS, Sizes, names_in
from ovkv.graph.host import HostProgram
from ovkv.graph.ir import POSITION_IDS, Node, ordered

_FIRST_POSITIONS = 512
_MOST_POSITIONS = 32768  # later ones are computed step by step
_MOST_KNOWN_SIZES, _MOST_KNOWN_BYTES = 1024, 8 << 10
_WAYS = _BY_SIZES, _BY_POSITION, _COMPUTED = range(3)


def _depends_on_own_position_only(feed: Node) -> bool:
    nodes = [node for node in ordered([feed], lambda node: node.constant) if not node.constant]
    return feed.sources == {POSITION_IDS} and is_token_major(feed.shape) and all(map(acts_token_by_token, nodes))


def _way(feed: Node) -> int:
    return _BY_SIZES if not feed.sources else _BY_POSITION if _depends_on_own_position_only(feed) else _COMPUTED


class Feeds:
    """RoPE's tables are the same for every request at one position, so they are looked up and not computed again.

    So is what follows from sizes alone, since conversations pass through the same lengths. Nobody may change a feed,
    and only the order of its elements is sure, not its shape.
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._ways = list(map(_way, nodes))
        sized, positional, others = (
            [x for x, own in zip(nodes, self._ways, strict=True) if own == way] for way in _WAYS
        )
        self._sized, self._positional, self._others = map(HostProgram, (sized, positional, others))
        self._size_names = names_in(dim for node in ordered(sized) for dim in (*node.shape, *node.op.dims))
        self._known: dict[tuple[int, ...], list[np.ndarray]] = {}
        self._tables: list[np.ndarray] = []

    def run(self, sizes: Sizes, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        others = self._others.run(sizes, inputs)
        if len(others) == len(self._ways):
            return others
        sized, positional = self._recall(sizes), self._look_up(sizes, inputs) if _BY_POSITION in self._ways else []
        found = iter(sized), iter(positional), iter(others)
        return [next(found[way]) for way in self._ways]

    def _recall(self, sizes: Sizes) -> list[np.ndarray]:
        key = tuple([sizes[name] for name in self._size_names])
        if (values := self._known.get(key)) is None:
            values = self._sized.run(sizes, {})
            if sum(value.nbytes for value in values) <= _MOST_KNOWN_BYTES:
                self._known = self._known if len(self._known) < _MOST_KNOWN_SIZES else {}
                self._known[key] = values = [value.copy() for value in values]  # a view might keep more alive
        return values

    def _look_up(self, sizes: Sizes, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        positions = inputs[POSITION_IDS].ravel().tolist()
        last, tables = max(positions), self._tables
        if min(positions) < 0 or last >= _MOST_POSITIONS or not isinstance(last, int):
            return self._positional.run(sizes, inputs)
        if not tables or last >= len(tables[0]):
            count = max(_FIRST_POSITIONS, 1 << last.bit_length())
            values = self._positional.run({BATCH.name: 1, TOKENS.name: count}, {POSITION_IDS: np.arange(count)[None]})
            tables = self._tables = [np.ascontiguousarray(value).reshape(count, -1) for value in values]
        return [table[last : last + 1] if len(positions) == 1 else table[positions] for table in tables]
