"""Follows rows back through whatever only moves them, on made-up choices of experts.

A pair is one choice of one token in one draw. A row is the `width` values of a node's last axis or, if `width` is 1,
any one element.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from ovkv.graph import ops
from ovkv.graph.analysis.routes import Routes, unbroadcast
from ovkv.graph.dims import evaluate_shape
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import apply
from ovkv.graph.ir import Node


class Unsure(Exception):
    """The graph is not understood to be routed experts."""


class Place(NamedTuple):
    """The row of one node that each of some pairs takes."""

    pairs: np.ndarray  # numbered through [draws, tokens, slots]
    rows: np.ndarray


Places = dict[Node, Place]


def gathered(places: Iterable[tuple[Node, Place]]) -> Places:
    parts = defaultdict(list)
    for node, place in places:
        if len(place.pairs):
            parts[node].append(place)
    return {node: Place(*np.concatenate(each, 1)) if each[1:] else each[0] for node, each in parts.items()}


class Tracker:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._origins: dict[tuple[Node, int], np.ndarray | None] = {}

    def shape(self, node: Node, width: int) -> tuple[int, ...]:
        """With one element for each row."""
        shape = evaluate_shape(node.shape, self._routes.sizes)
        return shape if width == 1 else (*shape[:-1], 1)

    def numbers(self, node: Node, width: int) -> np.ndarray:
        shape = self.shape(node, width)
        return np.arange(prod(shape)).reshape(shape)

    def draw_of(self, pairs: np.ndarray) -> np.ndarray:
        return pairs // self._routes.draws[0].size

    def indices(self, node: Node, width: int) -> list[np.ndarray] | None:
        """Its values in each draw, one for each row; None if they are unknown or differ within a row."""
        values = self._routes.values(node)
        if values is None or width == 1 or not node.rank:
            return values
        is_even = node.shape[-1] == 1 or all(unbroadcast(value).shape[-1] == 1 for value in values)
        return [value[..., :1] for value in values] if is_even else None

    def operand(self, places: Places, index: int, width: int) -> Places:
        """Of nodes that broadcast their operands."""

        def taken(node: Node, place: Place) -> tuple[Node, Place]:
            source, shape = node.inputs[index], self.shape(node, width)
            if self.shape(source, width) == shape:
                return source, place
            return source, place._replace(rows=np.broadcast_to(self.numbers(source, width), shape).flat[place.rows])

        return gathered(taken(*item) for item in places.items())

    def trail(self, places: Places, width: int) -> Iterator[Places]:
        """The places, and then those before each move. The last are where the rows are computed."""
        ended: list[tuple[Node, Place]] = []
        while places:
            if len(places) == 1 and not ended:
                yield places
            earlier: list[tuple[Node, Place]] = []
            for node, place in places.items():
                moved = self._moved(node, place, width)
                (ended if moved is None else earlier).extend(moved or [(node, place)])
            places = gathered(earlier)
        yield gathered(ended)

    def _moved(self, node: Node, place: Place, width: int) -> list[tuple[Node, Place]] | None:
        carried = [node.inputs[index] for index in _carried(node, width)]
        if node.constant or not carried or (width > 1 and any(x.shape[-1:] != (width,) for x in carried)):
            return None
        if isinstance(node.op, ops.Reshape):
            return [(carried[0], place)]
        if (node, width) not in self._origins:
            self._origins[node, width] = self._find_origins(node, width)
        if (origins := self._origins[node, width]) is None:
            return None
        numbers, moved = origins[self.draw_of(place.pairs) if len(origins) > 1 else 0, place.rows] - 1, []
        if numbers.min() < 0:
            raise Unsure  # gathered from out of range
        if len(carried) == 1:
            return [(carried[0], Place(place.pairs, numbers))]
        for source in carried:
            count = prod(self.shape(source, width))
            own = (numbers >= 0) & (numbers < count)
            moved.append((source, Place(place.pairs[own], numbers[own])))
            numbers = numbers - count
        return moved

    def _find_origins(self, node: Node, width: int) -> np.ndarray | None:
        """[draws or 1, the node's rows]: their numbers among the rows of its inputs, from 1."""
        carried, first = _carried(node, width), 1
        inputs: list[list[np.ndarray]] = []
        for index, source in enumerate(node.inputs):
            if index in carried:
                inputs.append([self.numbers(source, width) + first])
                first += inputs[-1][0].size
            elif values := self.indices(source, 1 if isinstance(node.op, ops.Gather) else width):
                inputs.append(values)
            else:
                return None
        narrow = replace(node, shape=self.shape(node, width))
        draws = ([each[draw % len(each)] for each in inputs] for draw in range(max(map(len, inputs))))
        moved = (np.broadcast_to(apply(narrow, self._routes.sizes, *draw), self.shape(node, width)) for draw in draws)
        return np.stack([each.reshape(-1) for each in moved])


def _carried(node: Node, width: int) -> list[int]:
    """The inputs whose rows the node only moves. Its other inputs say where to."""
    along = None if width == 1 else node.rank - 1
    match node.op:
        case ops.Reshape() | ops.Broadcast():
            return [0]
        case ops.Transpose(order) if along in (None, order[-1]):
            return [0]
        case ops.Slice(_, strides) if along is None or strides[-1] == 1:
            return [0]
        case ops.Gather(axis) if along is None or axis < node.inputs[0].rank - 1:
            return [0]
        case ops.Concat(axis) if axis != along:
            return list(range(len(node.inputs)))
        case ops.Scatter(Fold.REPLACE, axis) if axis != along:
            return [0, 2]
        case ops.Map(Fn.SELECT):
            return [1, 2]
    return []
