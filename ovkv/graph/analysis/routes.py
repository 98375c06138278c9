"""Finds a router's choices, and tries on made-up ones the index arithmetic that follows from them."""

from collections import deque
from functools import lru_cache
from math import prod

import numpy as np

from ovkv.graph import dims, ops
from ovkv.graph.dims import BATCH, PAST, Dim, Expr, evaluate_shape, is_static, static, volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import apply, can_apply, compute
from ovkv.graph.ir import F32, Node, ordered

_NO_BOUND = 2**31 - 1  # what exporters write for "to the end"


class Routes:
    """Each of `rows` tokens chooses `slots` of the `experts`. `draws` are made-up choices, [draws, rows, slots]."""

    def __init__(self, choices: Node, experts: int, are_distinct: bool) -> None:
        self.choices, self.experts, self.are_distinct = choices, experts, are_distinct
        self.rows, self.slots = volume(choices.shape[:-1]), static(choices.shape[-1])
        # More rows than experts, so that the experts' own numbers lie below the count that a draw reaches.
        axes = max(len(dims.names_in([self.rows])), 1)
        length = experts // 2 + 1 if BATCH in dims.parts_of([self.rows]) else int((experts + 1) ** (1 / axes)) + 1
        self.sizes = dims.probe_sizes(past=0, tokens=length, batch=2, others=length)
        shape = evaluate_shape(choices.shape, self.sizes)
        self.draws = _draws(prod(shape[:-1]), self.slots, experts, are_distinct)
        self._values = {choices: [draw.reshape(shape).astype(choices.dtype) for draw in self.draws]}
        self._step_sizes: set[Node] = set()  # what follows from the step's sizes, and from no token's place
        self._tallies: set[Node] = set()  # what follows from a sum over tokens

    @classmethod
    def behind(cls, root: Node, rows: Dim | None = None) -> "Routes | None":
        """Those of the nearest choices that the node depends on."""
        waiting, seen = deque([root]), {root}
        while waiting:
            node = waiting.popleft()
            found = _as_choices(node) if node.rank > 1 and is_static(node.shape[-1:]) else None
            if found and rows in (None, volume(node.shape[:-1])):
                is_possible = 0 < static(node.shape[-1]) <= found[0] <= ops.MOST_EXPERTS and 0 not in node.shape
                return cls(node, *found) if is_possible else None
            if can_apply(node) or isinstance(node.op, ops.MatMul):
                waiting += [source for source in node.inputs if source.on_device and source not in seen]
                seen.update(node.inputs)
        return None

    def values(self, root: Node) -> list[np.ndarray] | None:
        """For each draw; None unless the node follows from the choices and the sizes alone."""
        nodes = ordered([root], lambda node: node in self._values or node.constant or not can_apply(node))
        nodes = [node for node in nodes if node not in self._values]
        if not all(can_apply(node) and not self._is_untried(node) for node in nodes):
            return None
        with np.errstate(all="ignore"):
            for node in nodes:
                draws = range(len(self.draws) if node.on_device else 1)
                self._values[node] = [self._value(node, draw) for draw in draws] * (len(self.draws) // len(draws))
        return self._values[root]

    def always(self, node: Node, size: Dim) -> bool:
        values = self.values(node)
        return values is not None and all((value == dims.evaluate(size, self.sizes)).all() for value in values)

    def _is_untried(self, node: Node) -> bool:
        """Whether a real step may show what the draws do not, such as an expert's capacity. Inputs are asked first."""
        if node.constant:
            return False
        if not all(map(_is_a_count_of_elements, node.op.dims)):
            return True
        is_from_sizes = all(source.constant or source in self._step_sizes for source in node.inputs)
        if is_from_sizes and not isinstance(node.op, ops.Range):
            self._step_sizes.add(node)
            return isinstance(node.op, ops.Map) and not node.op.applies(Fn.CONVERT)
        meets_a_tally = not self._tallies.isdisjoint(node.inputs)
        if (meets_a_tally and node.dtype != bool) or self._adds_up_tokens(node):
            self._tallies.add(node)
        constants = [source for source in node.inputs if source.constant and isinstance(node.op, ops.Map)]
        return any(self._may_bound(np.unique(np.abs(compute(x).astype(float))), meets_a_tally) for x in constants)

    def _may_bound(self, numbers: np.ndarray, meets_a_tally: bool) -> bool:
        if is_static([self.rows]):  # a tally then meets the pairs' count, and their numbers, as constants
            pairs = self.draws[0].size
            return meets_a_tally and len(numbers) < pairs and not np.isin(numbers, [0, 1, pairs]).all()
        are_untried = ~np.isin(numbers, [0, 1]) if meets_a_tally else numbers >= self.draws.shape[1]
        return bool((are_untried & (numbers < _NO_BOUND)).any())

    def _adds_up_tokens(self, node: Node) -> bool:
        match node.op:
            case ops.CumSum(axis) | ops.Reduce(Fold.SUM, (axis,)):
                return node.inputs[0].shape[axis] not in {self.slots, self.experts} - {self.rows}
        return isinstance(node.op, ops.Reduce | ops.Scatter) and node.op.fold is Fold.SUM

    def _value(self, node: Node, draw: int) -> np.ndarray:
        """Indices are broadcast to a layer's width, and stay so here."""
        if node.constant:
            return compute(node)
        inputs = [self._values[source][draw] for source in node.inputs]
        value = apply(node, self.sizes, *(map(unbroadcast, inputs) if isinstance(node.op, ops.Map) else inputs))
        value = unbroadcast(np.asarray(value)).astype(node.dtype, copy=False)
        shape = evaluate_shape(node.shape, self.sizes)
        return value if value.shape == shape else np.broadcast_to(value, shape)


def unbroadcast(array: np.ndarray) -> np.ndarray:
    return array[tuple(slice(None if stride else 1) for stride in array.strides)] if 0 in array.strides else array


def _is_a_count_of_elements(dim: Expr) -> bool:
    """A product of the step's own sizes, rather than a formula of them."""
    return len(dim.terms) == 1 and all(part.name and part != PAST for part in dim.parts)


def _as_choices(node: Node) -> tuple[int, bool] | None:
    """How many experts there are, and whether a row never chooses one twice."""
    last, sources = node.rank - 1, [source.behind(Fn.CONVERT) for source in node.inputs]
    if isinstance(node.op, ops.TopIndices) and node.op.axis == last and node.inputs[0].dtype == F32:
        return (static(sources[0].shape[-1]), True) if is_static(sources[0].shape[-1:]) else None
    is_reordered = node.op == ops.Gather(last, last) and isinstance(sources[1].op, ops.TopIndices)
    if node.dtype != F32 and (isinstance(node.op, ops.Slice) or is_reordered):
        return _as_choices(sources[0]) if isinstance(sources[0].op, ops.TopIndices) else None
    if node.dtype != F32 and node.op == ops.Concat(last) and all(isinstance(x.op, ops.TopIndices) for x in sources):
        first, *others = map(_as_choices, sources)
        return (first[0], False) if first and all(other == first for other in others) else None
    return None


@lru_cache(maxsize=4)
def _draws(rows: int, slots: int, experts: int, are_distinct: bool) -> np.ndarray:
    """Every expert in turn, the first of them in other slots, a random draw, and one in which all rows choose alike."""
    random = np.random.RandomState(0)
    turns = np.resize(random.permutation(experts), (-(-experts // (rows * slots)), rows, slots))
    chance = random.rand(rows, experts).argsort(1)[:, :slots]
    if not are_distinct:
        chance[::2, -1] = chance[::2, 0]
    return np.concatenate([turns, [np.roll(turns[0], 1, 1), chance, np.tile(chance[-1], (rows, 1))]])
