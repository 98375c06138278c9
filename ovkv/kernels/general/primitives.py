"""Primitives for what no rewrite takes: reductions, sorts, scatters, gathers and products of computed tensors."""

import ctypes
from collections.abc import Iterator
from enum import Enum, auto
from math import prod

from ovkv.device.device import Launch
from ovkv.device.structs import Long, kernel_struct, number
from ovkv.graph import ops
from ovkv.graph.functions import Fold
from ovkv.graph.ir import F32, Node
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.tasks import Element, Shape, TaskKernel, View, check_rank, element_type
from ovkv.kernels.primitive import Frame


class Walk(Enum):
    REDUCE = auto()
    CUMSUM = auto()
    TOP_INDICES = auto()
    SCATTER = auto()


@kernel_struct
class Axis(ctypes.Structure):
    outer: Long
    length: Long
    inner: Long
    count: Long  # the middle axis of the other tensor, where there is one
    identity: Element
    walk: int
    type: int
    fold: int
    exclusive: bool
    reverse: bool


@kernel_struct
class Matrices(ctypes.Structure):
    shape: Shape
    from_a: View
    from_b: View


class AlongAxis:
    def __init__(
        self, family: KernelFamily, node: Node, op: ops.Reduce | ops.CumSum | ops.TopIndices | ops.Scatter
    ) -> None:
        self._node = node
        self._axes = op.axes if isinstance(op, ops.Reduce) else (op.axis,)
        self._kernel = TaskKernel(family, "along_axis", "along_axis", {}, [Axis, Walk], linkable=True)
        start = op.fold.identity(node.dtype) if isinstance(op, ops.Reduce) else 0
        identity = Element(start, 0) if node.dtype == F32 else Element(0.0, int(min(start, 2**63 - 1)))
        fold, exclusive, reverse = (
            (Fold.SUM, op.exclusive, op.reverse) if isinstance(op, ops.CumSum) else (op.fold, False, False)
        )
        walk = Walk[op.type_name.upper()]
        self._fixed = identity, number(walk), element_type(node.inputs[0].dtype), number(fold), exclusive, reverse

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, data = self._node, self._node.inputs[0]
        shape, first, end = frame.shape(data), self._axes[0], self._axes[-1] + 1
        outer, length, inner = prod(shape[:first]), prod(shape[first:end]), prod(shape[end:])
        count = frame.shape(node.inputs[1] if isinstance(node.op, ops.Scatter) else node)[first]
        buffers = [frame.buffers[value] for value in (node, *node.inputs)] + [None] * (3 - len(node.inputs))
        yield self._kernel.launch(outer * inner, *buffers, Axis(outer, length, inner, count, *self._fixed))


class Gather:
    def __init__(self, family: KernelFamily, node: Node, op: ops.Gather) -> None:
        self._node, self._op = node, op
        self._run_bytes = family.sizes.gather_run_bytes
        self._kernel = TaskKernel(family, "gather", "gather", {"RUN": self._run_bytes}, linkable=True)

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, (data, indices) = self._node, self._node.inputs
        shape, axis, batch_dims = frame.shape(data), self._op.axis, self._op.batch_dims
        batch, outer = prod(shape[:batch_dims]), prod(shape[batch_dims:axis])
        count, row_bytes = prod(frame.shape(indices)[batch_dims:]), prod(shape[axis + 1 :]) * node.dtype.itemsize
        buffers = [frame.buffers[value] for value in (node, data, indices)]
        tasks = batch * outer * count * -(-row_bytes // self._run_bytes)
        sizes = batch, outer, shape[axis], count, row_bytes
        yield self._kernel.launch(tasks, *buffers, element_type(indices.dtype), *sizes)


class Halve:
    def __init__(self, family: KernelFamily, node: Node) -> None:
        self._node = node
        self._run = family.sizes.halve_run
        self._kernel = TaskKernel(family, "halve", "halve", {"RUN": self._run})

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, count = self._node, prod(frame.shape(self._node))
        yield self._kernel.launch(-(-count // self._run), frame.buffers[node], frame.buffers[node.inputs[0]], count)


class MatMul:
    """Products with a weight are Linear's."""

    def __init__(self, family: KernelFamily, node: Node) -> None:
        check_rank(node)
        self._node = node
        self._run = family.sizes.matmul_run
        name, product = ("float", "fma") if node.dtype == F32 else ("long", "whole_multiply_add")
        defines = {"RUN": self._run, "TYPE": name, "MULTIPLY_ADD": product}
        self._kernel = TaskKernel(family, "matmul", "matmul", defines, [Matrices], linkable=True)

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, (a, b) = self._node, self._node.inputs
        *outer, width = frame.shape(node)
        a_shape, b_shape = ((1,) * (node.rank - value.rank) + frame.shape(value) for value in (a, b))
        axes = [axis for axis in reversed(range(len(outer))) if outer[axis] != 1]
        a_strides = [prod(a_shape[axis + 1 :]) * (a_shape[axis] != 1) for axis in axes]
        b_strides = [prod(b_shape[axis + 1 :]) * (b_shape[axis] != 1 and axis < node.rank - 2) for axis in axes]
        shape = Shape(1 + len(axes), (width, *[outer[axis] for axis in axes]))
        views = View(0, (0, *a_strides)), View(0, (0, *b_strides))
        rows, buffers = prod(outer), [frame.buffers[value] for value in (node, a, b)]
        yield self._kernel.launch(rows * -(-width // self._run), *buffers, rows, a_shape[-1], Matrices(shape, *views))
