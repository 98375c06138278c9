"""Makes nodes: infers their shapes, drops those that do nothing and shares equal ones."""

import weakref
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ovkv.errors import UnsupportedModelError
from ovkv.graph import dims, ops
from ovkv.graph.dims import Dim, Expr, Shape, volume, with_axis
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import BOOL, ELEMENT_KINDS, F32, I64, POSITIONAL_INPUTS, STATE, Guard, Node, Op, Stored

_LONGEST_SIZE = 60  # characters; sizes made of sizes would otherwise double in length with every layer
_SHARED_CONSTANT_BYTES = 1024
_UNEQUAL = "sizes {} and {} must be equal"


def _is_step_size(dim: Dim) -> bool:
    return dims.parts_of([dim]) <= {dims.BATCH, dims.TOKENS, dims.PAST}


def _complexity(dim: Dim) -> tuple[bool, bool, int]:
    return isinstance(dim, Expr), not _is_step_size(dim), len(str(dim))


def _stretched(a: int, b: int) -> int:
    return b if a == 1 else a


class Span(NamedTuple):
    """The entries [start, stop) of an axis; see lowering/selection.py."""

    length: Dim
    start: Node
    stop: Node
    is_prefix: bool
    is_joined: bool = False


class Builder:
    def __init__(self) -> None:
        self.origin = ""  # the model's node that is being translated
        self.may_be_discarded = False  # by an If or a Select, which may be there to guard its indices
        self.guards: dict[Guard, None] = {}
        self.selections: dict[Dim, Node] = {}  # see lowering/selection.py
        self.spans: dict[Dim, Span] = {}
        self.selection_ends: set[Node] = set()
        self._broadcast_sizes: dict[Dim, frozenset[Dim]] = {}
        self._nodes: dict[object, Node] = {}
        self._constants: dict[object, Stored] = {}

    def refuse(self, reason: str) -> UnsupportedModelError:
        return UnsupportedModelError(f"{reason} (node {self.origin!r})")

    def require(self, holds: Dim, problem: str, *shown: Dim, first: bool = False) -> None:
        """Checks now what is certain, and leaves the rest to each step. `first` is for a cause that others follow."""
        if holds == 0:
            raise self.refuse(problem.format(*shown))
        if isinstance(holds, Expr):
            guard = Guard(holds, self.origin, problem, shown)
            if first:
                self.guards = {guard: None} | self.guards
            self.guards.setdefault(guard)

    def same(self, a: Dim, b: Dim, problem: str = _UNEQUAL) -> Dim:
        self.require(dims.equal(a, b), problem, a, b)
        return min(a, b, key=_complexity)

    def same_axes(self, a: Shape, b: Shape, problem: str = _UNEQUAL) -> Shape:
        """As far as the shorter shape goes."""
        return tuple(self.same(*pair, problem) for pair in zip(a, b, strict=False))

    def node(self, op: Op, inputs: Sequence[Node], dtype: np.dtype, shape: Sequence[Dim]) -> Node:
        inputs, shape = tuple(inputs), tuple(shape)
        if isinstance(op, ops.Transpose):
            if isinstance(inner := inputs[0].op, ops.Transpose):
                op, inputs = ops.Transpose(tuple(inner.order[axis] for axis in op.order)), inputs[0].inputs
            moved = [axis for axis in op.order if inputs[0].shape[axis] != 1]
            if moved == sorted(moved):
                op = ops.Reshape()
        if isinstance(op, ops.Reshape) and isinstance(inputs[0].op, ops.Reshape):
            inputs = inputs[0].inputs
        is_copy = isinstance(op, ops.Reshape | ops.Broadcast | ops.Concat) or op.applies(Fn.CONVERT)
        is_copy |= isinstance(op, ops.Slice) and set(op.strides) <= {1}
        if is_copy and len(inputs) == 1 and (inputs[0].shape, inputs[0].dtype) == (shape, dtype):
            return inputs[0]
        key = (op, inputs, dtype, shape)
        return self._nodes.get(key) or self._nodes.setdefault(key, self._create(*key))

    def _create(self, op: Op, inputs: tuple[Node, ...], dtype: np.dtype, shape: Shape) -> Node:
        sources = frozenset[str]().union(*[source.sources for source in inputs])
        on_device = isinstance(op, ops.DeviceOp) or any(source.on_device for source in inputs)
        if isinstance(op, ops.Input):
            sources = frozenset({op.name})
            is_index = dtype.kind == "b" or (dtype.kind == "i" and dtype.itemsize >= 4)
            on_device = not (is_index or op.is_table or op.name in POSITIONAL_INPUTS)
        elif isinstance(op, ops.Read | ops.Load | ops.LoopInput):
            sources = frozenset({STATE})
        varies = sources or on_device or not dims.is_static(shape) or op.dims
        constant = not varies and all(source.constant for source in inputs)
        return Node(op, inputs, dtype, shape, self.origin, sources, constant, on_device, weakref.proxy(self))

    def like(self, node: Node, inputs: Sequence[Node], op: Op | None = None) -> Node:
        """A node of the same type and shape, on other inputs or with another operation."""
        return self.node(op or node.op, inputs, node.dtype, node.shape)

    def stored(self, stored: Stored, dtype: np.dtype) -> Node:
        if stored.data.nbytes <= _SHARED_CONSTANT_BYTES:
            stored = self._constants.setdefault((stored.kind, stored.shape, stored.data.tobytes()), stored)
        return self.node(ops.Constant(stored), (), dtype, stored.shape)

    def constant(self, value: Any, dtype: np.dtype) -> Node:
        array = np.array(value, dtype)
        return self.stored(Stored(ELEMENT_KINDS[dtype], array.shape, array), dtype)

    def sizes(self, values: Sequence[Dim], shape: Shape, dtype: np.dtype = I64) -> Node:
        return self.node(ops.Sizes(tuple(values)), (), dtype, shape)

    def size(self, value: Dim, dtype: np.dtype = I64) -> Node:
        return self.sizes([value], (), dtype)

    def broadcast_shape(self, *shapes: Shape) -> Shape:
        result: list[Dim] = [1] * max(map(len, shapes))
        for shape in shapes:
            for axis, dim in enumerate(shape, len(result) - len(shape)):
                result[axis] = self._broadcast_dim(result[axis], dim)
        return tuple(result)

    def _broadcast_dim(self, a: Dim, b: Dim) -> Dim:
        if a == b or b == 1:
            return a
        if a == 1:
            return b
        a, b = sorted((a, b), key=_complexity)
        if b in self.spans and self.spans[b].length == a:
            return a
        parts = [self._broadcast_sizes.get(dim, frozenset({dim})) for dim in (a, b)]
        if parts[0] <= parts[1]:
            return b
        outranks = _is_step_size(a) and not _is_step_size(b)
        if not isinstance(a, Expr) or outranks or len(str(b)) > _LONGEST_SIZE:
            self.stretches((b,), (a,))
            return a
        self.require(dims.equal(a, b) + dims.equal(a, 1) + dims.equal(b, 1), "sizes {} and {} do not broadcast", a, b)
        least = int(dims.at_least(a, 1) and dims.at_least(b, 1))
        result = dims.formula("({1} if {0} == 1 else {0})", _stretched, a, b, least=least)
        self._broadcast_sizes[result] = parts[0] | parts[1]
        return result

    def stretches(self, shape: Shape, target: Shape) -> None:
        """Requires that a shape's last axes broadcast to the target's."""
        for dim, wanted in zip(shape[::-1], target[::-1], strict=False):
            if dim != wanted and dim != 1:
                holds = dims.equal(dim, wanted) + dims.equal(dim, 1)
                self.require(holds, "size {} does not broadcast to {}", dim, wanted)

    def map(self, function: Fn, *operands: Node | float) -> Node:
        """A number takes the type of the last node."""
        entry, kind = function.value, next(x.dtype for x in reversed(operands) if isinstance(x, Node))
        nodes = [x if isinstance(x, Node) else self.constant(x, kind) for x in operands]
        if kind != F32 and entry.whole is None:
            return self.convert(self.map(function, *[self.convert(node, F32) for node in nodes]), kind)
        shape = self.broadcast_shape(*[node.shape for node in nodes])
        return self.node(ops.Map(function), nodes, BOOL if entry.boolean else kind, shape)

    def convert(self, data: Node, dtype: np.dtype) -> Node:
        if dtype == BOOL and data.dtype != BOOL:
            return self.map(Fn.NOT_EQUAL, data, self.constant(0, data.dtype))
        return self.node(ops.Map(Fn.CONVERT), [data], dtype, data.shape)

    def reshape(self, data: Node, shape: Sequence[Dim]) -> Node:
        before, after = volume(data.shape), volume(shape)
        self.require(dims.equal(before, after), "{} elements cannot be reshaped to {}", before, after)
        return self.node(ops.Reshape(), [data], data.dtype, shape)

    def with_trailing_axes(self, data: Node, count: int) -> Node:
        return self.reshape(data, data.shape + (1,) * count)

    def without_axes(self, data: Node, axes: Sequence[int]) -> Node:
        return self.reshape(data, [dim for axis, dim in enumerate(data.shape) if axis not in axes])

    def broadcast(self, data: Node, shape: Shape) -> Node:
        return self.node(ops.Broadcast(), [data], data.dtype, self.broadcast_shape(data.shape, shape))

    def transpose(self, data: Node, order: Sequence[int]) -> Node:
        return self.node(ops.Transpose(tuple(order)), [data], data.dtype, [data.shape[axis] for axis in order])

    def move_axis(self, data: Node, axis: int, place: int) -> Node:
        order = [other for other in range(data.rank) if other != axis]
        order.insert(place, axis)
        return self.transpose(data, order)

    def swap_last_axes(self, data: Node) -> Node:
        return self.transpose(data, [*range(data.rank - 2), data.rank - 1, data.rank - 2])

    def slice(self, data: Node, ranges: dict[int, tuple[Dim, Dim, int]]) -> Node:
        """`ranges` maps an axis to (start, count, stride), all within the axis."""
        full = [ranges.get(axis, (0, dim, 1)) for axis, dim in enumerate(data.shape)]
        starts, counts, strides = zip(*full, strict=True) if full else ((), (), ())
        return self.node(ops.Slice(starts, strides), [data], data.dtype, counts)

    def entry(self, data: Node, axis: int, index: int) -> Node:
        return self.without_axes(self.slice(data, {axis: (index, 1, 1)}), [axis])

    def windows(self, data: Node, axis: int, size: int, stride: int, dilation: int) -> Node:
        length, reach = data.shape[axis], (size - 1) * dilation + 1
        self.require(dims.less(reach - 1, length), "an axis of {} is shorter than a window of {}", length, reach)
        shape = (*with_axis(data.shape, axis, dims.floor_divide(length - reach, stride) + 1), size)
        return self.node(ops.Windows(axis, stride, dilation), [data], data.dtype, shape)

    def pad(self, data: Node, axis: int, before: Dim, after: Dim, value: Node) -> Node:
        head, tail = ([self.broadcast(value, with_axis(data.shape, axis, n))] * (n != 0) for n in (before, after))
        return self.concat([*head, data, *tail], axis)

    def concat(self, parts: Sequence[Node], axis: int) -> Node:
        shape = list(parts[0].shape)
        for part in parts[1:]:
            pairs = enumerate(zip(shape, part.shape, strict=True))
            shape = [a + b if at == axis else self.same(a, b) for at, (a, b) in pairs]
        return self.node(ops.Concat(axis), parts, parts[0].dtype, shape)

    def gather(self, data: Node, indices: Node, axis: int, batch_dims: int = 0) -> Node:
        self.same_axes(data.shape[:batch_dims], indices.shape)
        shape = with_axis(data.shape, axis, *indices.shape[batch_dims:])
        return self.node(ops.Gather(axis, batch_dims), [data, indices], data.dtype, shape)

    def scatter(self, fold: Fold, data: Node, indices: Node, updates: Node, axis: int) -> Node:
        self.same_axes(with_axis(self.same_axes(indices.shape, updates.shape), axis), with_axis(data.shape, axis))
        return self.like(data, [data, self.convert(indices, I64), updates], ops.Scatter(fold, axis))

    def check_indices(self, indices: Node, limit: Dim, least: Dim = 0) -> Node:
        op = ops.CheckIndices(least, limit)
        return indices if indices.op == op else self.like(indices, [indices], op)

    def reduce(self, fold: Fold, data: Node, axes: Sequence[int]) -> Node:
        """One node for each run of neighbouring axes, which is what a kernel folds."""
        for _, run in groupby(enumerate(sorted(axes)), lambda pair: pair[1] - pair[0]):
            folded = tuple(axis for _, axis in run)
            shape = [1 if axis in folded else dim for axis, dim in enumerate(data.shape)]
            data = self.node(ops.Reduce(fold, folded), [data], data.dtype, shape)
        return data

    def range(self, start: Dim, count: Dim, stride: Dim = 1) -> Node:
        return self.node(ops.Range(start, stride), (), I64, (count,))

    def coordinates(self, shape: Shape, axis: int) -> Node:
        """Each element's index along one axis, ready to be broadcast."""
        return self.with_trailing_axes(self.range(0, shape[axis]), len(shape) - axis - 1)

    def matmul(self, a: Node, b: Node) -> Node:
        if a.dtype not in (F32, I64):
            return self.convert(self.matmul(self.convert(a, I64), self.convert(b, I64)), a.dtype)
        if self.same(a.shape[-1], b.shape[-2]) == 1:
            return a * b  # an outer product, as in RoPE's angles
        shape = (*self.broadcast_shape(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
        return self.node(ops.MatMul(), [a, b], a.dtype, shape)

    def softmax(self, data: Node, axis: int) -> Node:
        powers = (data - self.reduce(Fold.MAX, data, [axis])).map(Fn.EXP)
        return powers / self.reduce(Fold.SUM, powers, [axis])
