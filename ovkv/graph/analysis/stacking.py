"""Decides whether steps of one length can share a pass as one batch.

That is so if every value on the device is either the same for all of them, or [outer][sequences][inner] in memory with
no element made from another sequence's. The host computes each step's feeds by themselves, so it may do anything.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from ovkv.errors import InputError
from ovkv.graph import ops
from ovkv.graph.analysis.packable import acts_token_by_token, host_bias
from ovkv.graph.dims import (
    BATCH,
    MASK_LENGTH,
    PAST,
    SELECTED,
    Dim,
    Expr,
    Sizes,
    evaluate,
    floor_divide,
    names_in,
    parts_of,
    probe_sizes,
    step_sizes,
    volume,
)
from ovkv.graph.host import compute
from ovkv.graph.ir import Graph, Node, ordered

# Sizes may be formulas, such as a quotient that the batch cancels out of. So they are told apart by their values.
_LONG = 2**20 + 1  # past any constant that might bound a size
_BATCHES = (1, 2, 3, _LONG - 1)
_STEPS = ((0, 1, 1), (5, 7, 3), (9, 20, 4))  # past, tokens, and every other size


class Join(NamedTuple):
    """How the steps' parts of one value lie in the pass's."""

    outer: Dim = 1
    indexed: Dim | None = None  # for indices into an axis that counts sequences: its length in a step


@dataclass(frozen=True)
class Stacking:
    batch_sizes: frozenset[str]  # the sizes that count a step's sequences
    joins: dict[Node, Join]  # a value that has none must be the same for all the steps
    spread: frozenset[Node]  # the host's broadcasts over the batch of what differs between steps


class _Obstacle(Exception):
    pass


def find_stacking(graph: Graph, declared: Graph) -> Stacking | str:
    """Or else why there is none. `graph` is `declared` with its variables in slots."""
    reasons = []
    for names in _batch_sizes(declared):
        try:
            return _Analysis(names).stacking(graph)
        except _Obstacle as obstacle:
            reasons.append(str(obstacle))
    return reasons[0] if reasons else "the model keeps no state for a dynamic batch"


def differs_between_steps(feed: Node) -> bool:
    """Whether it may, in steps of one shape."""
    lengths = (parts_of([*node.shape, *node.op.dims]) for node in ordered([feed], lambda node: node.constant))
    return bool(feed.sources) or any(PAST in each or MASK_LENGTH in each for each in lengths)


def _batch_sizes(graph: Graph) -> list[frozenset[str]]:
    """Candidates. Without tokens, any of an input's sizes may be the batch, with those that must equal it."""
    shapes = [port.node.shape for port in graph.inputs if names_in(port.node.shape)]
    seeds = [BATCH] if graph.batch == BATCH else shapes[0] if shapes and graph.batch == graph.tokens == 1 else ()
    pairs = [guard.dims for guard in graph.guards if len(guard.dims) == 2]
    for variable in graph.variables:
        for other in (*variable.read.inputs, variable.assigned) if variable.read else ():
            pairs += zip(variable.shape, other.shape, strict=False) if other else ()
    tied = [names_in(pair) for pair in pairs if all(isinstance(dim, Expr) and dim.name for dim in pair)]
    candidates = []
    for seed in seeds if graph.variables else ():
        names = names_in([seed])
        while (more := names.union(*[pair for pair in tied if pair & names])) != names:
            names = more
        candidates += [names] * bool(names)
    return candidates


class _Analysis:
    def __init__(self, batch_sizes: frozenset[str]) -> None:
        self._batch_sizes = batch_sizes
        self._probes = [[probe_sizes(past, tokens, n, others) for n in _BATCHES] for past, tokens, others in _STEPS]
        for probes in self._probes:
            for sizes, batch in zip(probes, _BATCHES, strict=True):
                sizes |= dict.fromkeys(batch_sizes, batch)
        apart = defaultdict[str, int](count(_LONG, 2).__next__)  # In one more step, no two are equal.
        self._apart = [ChainMap(dict.fromkeys(batch_sizes, n), step_sizes(9, 20, n), apart) for n in _BATCHES]
        self._values: dict[Dim, np.ndarray] = {}
        self._joins: dict[Node, Join] = {}
        self._spread: set[Node] = set()
        self._node: Node

    def stacking(self, graph: Graph) -> Stacking:
        self._walk(graph)
        for port in graph.outputs:
            if not isinstance(port.node.op, ops.Store) and SELECTED not in port.node.shape:
                self._node = port.node
                self._require(self._axis(port.node) is not None, "is an output for the batch as a whole")
                self._copies([port.node])
        return Stacking(self._batch_sizes, self._joins, frozenset(self._spread))

    def _require(self, holds: object, problem: str = "mixes the sequences of a batch") -> None:
        if not holds:
            raise _Obstacle(f"node {self._node.origin!r} ({self._node!r}) {problem}")

    def _probed(self, dim: Dim) -> np.ndarray:
        if dim not in self._values:
            probes: list[Sequence[Sizes]] = [*self._probes, self._apart]
            self._values[dim] = np.array([[evaluate(dim, sizes) for sizes in each] for each in probes], object)
        return self._values[dim]

    def _equal(self, a: Dim, b: Dim) -> bool:
        return a == b or bool((self._probed(a) == self._probed(b)).all())

    def _is_fixed(self, dim: Dim) -> bool:
        """Whether it is the same for any batch."""
        return not isinstance(dim, Expr) or bool((self._probed(dim) == self._probed(dim)[:, :1]).all())

    def _axis(self, node: Node) -> int | None:
        """The one whose length is a multiple of the batch."""
        axes = [axis for axis, dim in enumerate(node.shape) if not self._is_fixed(dim)]
        if not axes:
            return None
        values = self._probed(node.shape[axes[0]])
        self._require(len(axes) == 1 and (values == values[:, :1] * _BATCHES).all())
        return axes[0]

    def _before(self, node: Node) -> Dim:
        return volume(node.shape[: self._axis(node)])

    def _copies(self, nodes: Iterable[Node]) -> Dim:
        """How often their batch axes run through the sequences. They must agree; a new feed is joined to suit."""
        nodes = list(nodes)
        known = (floor_divide(self._joins[x].outer, self._before(x)) for x in nodes if x in self._joins)
        copies = next(known, 1)
        for node in nodes:
            self._join(node, Join(self._before(node) * copies))
        return copies

    def _join(self, node: Node, join: Join) -> None:
        is_new, known = node not in self._joins, self._joins.setdefault(node, join)
        self._require(self._equal(known.outer, join.outer) and known.indexed == join.indexed)
        if is_new and isinstance(node.op, ops.Broadcast) and not node.on_device:  # a kernel may read its input instead
            (source,), axis = node.inputs, self._axis(node)
            assert axis is not None
            if self._axis(source) is None:
                self._spread |= {node} if differs_between_steps(source) else set()
            elif join.indexed is None and self._is_aligned(source, node, axis):
                self._join(source, Join(self._before(source) * floor_divide(join.outer, self._before(node))))
            else:
                self._spread.add(node)

    def _is_aligned(self, source: Node, node: Node, axis: int) -> bool:
        """As an operand that broadcasts."""
        own = axis - node.rank + source.rank
        if self._axis(source) is None:
            return own < 0 or source.shape[own] == 1
        return self._axis(source) == own and self._equal(source.shape[own], node.shape[axis])

    def _walk(self, graph: Graph) -> None:
        for node in graph.nodes:
            self._node = node
            if isinstance(node.op, ops.Loop):
                self._loop(node, node.op)
            elif node.on_device and not isinstance(node.op, ops.LoopInput):
                self._visit(node)

    def _visit(self, node: Node) -> None:
        op = node.op
        if isinstance(op, ops.LoopResult):
            return self._loop_result(node, op)
        inputs = [x for x in node.inputs if x is not host_bias(node) and not isinstance(x.op, ops.Append)]
        inputs = inputs[:1] if isinstance(op, ops.Store) else inputs
        batched, axis = [x for x in inputs if self._axis(x) is not None], self._axis(node)
        self._require(all(map(self._is_fixed, op.dims)))
        if isinstance(op, ops.Load | ops.Store):
            self._require(batched or axis is not None, "is state for the batch as a whole")
            self._copies(batched or [node])
        elif isinstance(op, ops.Append | ops.PagedAttention | ops.CrossAttention):  # their tables count sequences
            self._require(BATCH.name in self._batch_sizes and batched == inputs)
            for value in batched + [node] * (axis is not None):
                self._join(value, Join())
        elif SELECTED in node.shape:
            self._require(not batched or (isinstance(op, ops.Gather) and self._before(batched[0]) == 1))
            for value in batched:
                self._join(value, Join())
        elif axis is None:
            self._require(not batched)
        elif isinstance(op, ops.Reshape):
            self._reshape(node, axis)
        elif isinstance(op, ops.Gather | ops.Scatter) and self._axis(inputs[0]) == op.axis:
            self._index_sequences(node, op)
        else:
            self._require(self._keeps_apart(node, axis, inputs, batched))
            self._copies([*batched, node])

    def _keeps_apart(self, node: Node, axis: int, inputs: Sequence[Node], batched: Sequence[Node]) -> bool:
        def have_it_at(place: int, values: Sequence[Node]) -> bool:
            return all(self._axis(x) == place and self._equal(x.shape[place], node.shape[axis]) for x in values)

        match op := node.op:
            case ops.Input():
                return True
            case ops.Map() | ops.Broadcast() | ops.Halve():
                return all(self._is_aligned(x, node, axis) for x in inputs)
            case ops.Transpose():
                return have_it_at(op.order[axis], inputs)
            case ops.Slice():
                return have_it_at(axis, inputs) and (op.starts[axis], op.strides[axis]) == (0, 1)
            case ops.Windows() | ops.Concat() | ops.CumSum() | ops.TopIndices() | ops.Scatter():
                return have_it_at(axis, inputs) and op.axis != axis
            case ops.Reduce():
                return have_it_at(axis, inputs) and axis not in op.axes
            case ops.Gather():
                data, indices = inputs
                if axis < op.batch_dims:
                    return have_it_at(axis, inputs)
                if batched == [indices]:
                    return have_it_at(axis - op.axis + op.batch_dims, batched)
                return batched == [data] and have_it_at(
                    axis if axis < op.axis else axis - node.rank + data.rank, batched
                )
            case ops.MatMul():
                summed = (inputs[0].shape[-1], inputs[1].shape[-2])
                spanning = inputs if axis < node.rank - 2 else batched
                return all(map(self._is_fixed, summed)) and all(self._is_aligned(x, node, axis) for x in spanning)
            case ops.DenseAttention():
                return axis == 0 and all(self._is_aligned(x, node, axis) for x in inputs)
            case ops.Recurrent():
                return axis == 0 and batched == inputs[:3] and have_it_at(0, batched)
        by_rows = isinstance(op, ops.Linear | ops.Norm | ops.Embedding) or acts_token_by_token(node)
        return by_rows and axis < node.rank - 1 and have_it_at(axis, [x for x in inputs if not x.constant])

    def _reshape(self, node: Node, axis: int) -> None:
        (data,) = node.inputs
        self._require(data in self._joins)
        outer = self._joins[data].outer
        copies = floor_divide(outer, self._before(node))
        counts = self._probed(copies)[:, 0], self._probed(node.shape[axis])[:, 0]
        self._require(
            self._equal(copies * self._before(node), outer) and not (counts[1] % np.maximum(counts[0], 1)).any()
        )
        self._join(node, Join(outer))

    def _index_sequences(self, node: Node, op: ops.Gather | ops.Scatter) -> None:
        """The host's indices reach only their own step's entries, so they need only be moved to where those lie."""
        data, indices, *updates = node.inputs
        axis = self._axis(indices)
        self._require(axis is not None and not indices.on_device and self._equal(self._copies([data]), 1))
        self._join(indices, Join(self._before(indices), data.shape[op.axis]))
        if isinstance(op, ops.Gather):
            self._require(not op.batch_dims)
        else:
            self._require(axis == op.axis == self._axis(updates[0]))
        self._require(self._equal(self._copies([*updates, node]), 1))

    def _loop(self, node: Node, op: ops.Loop) -> None:
        self._require(self._is_fixed(op.turns))
        for index, (given, port) in enumerate(zip(node.inputs, op.body.inputs, strict=True)):
            self._hand_over(given, port.node, index < op.sliced)
        self._walk(op.body)
        self._node = node
        for port, carried in zip(op.body.outputs[: op.carried], op.body.inputs[op.sliced :], strict=False):
            self._hand_over(port.node, carried.node, False)
        used = [x for each in op.body.nodes if each.on_device for x in each.inputs] + op.body.roots
        self._require(all(self._repeats(feed) for feed in used if not (feed.on_device or feed.constant)))

    def _hand_over(self, outer: Node, inner: Node, has_turns: bool) -> None:
        axis = self._axis(inner)
        self._require(self._axis(outer) == (None if axis is None else axis + has_turns))
        if axis is not None:
            self._copies([outer, inner])

    def _loop_result(self, node: Node, op: ops.LoopResult) -> None:
        loop = node.inputs[0].op
        assert isinstance(loop, ops.Loop)
        results = zip(loop.offsets, loop.shapes, loop.body.outputs, strict=False)
        inner = next((port.node for offset, shape, port in results if (offset, shape) == (op.offset, node.shape)), None)
        self._require(inner)
        assert inner is not None
        self._hand_over(node, inner, node.rank > inner.rank)

    def _repeats(self, feed: Node) -> bool:
        """A body's feeds are computed for the pass as a whole, so each sequence must get what it would get alone."""
        for node in ordered([feed], lambda node: node.constant):  # no trial would show what it does with a count
            if not all(map(self._is_fixed, [*node.op.dims, *node.shape * isinstance(node.op, ops.Range)])):
                return False
        for alone, *others in self._probes:
            try:
                one, two = compute(feed, alone), compute(feed, others[0])
            except InputError:
                return False
            if feed in self._joins and one.size:
                one = np.tile(one.reshape(evaluate(self._joins[feed].outer, alone), -1), 2)
            if one.tobytes() != two.tobytes():
                return False
        return True
