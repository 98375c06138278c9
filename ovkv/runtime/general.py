"""Primitives for what no rewrite takes, all built from opencl/general.cl."""

from collections.abc import Callable, Iterator, Sequence
from math import isinf, prod
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.errors import UnsupportedModelError
from ovkv.graph.dims import evaluate_shape
from ovkv.graph.functions import FUNCTIONS, REDUCTIONS, identity
from ovkv.graph.ir import Node
from ovkv.runtime.primitive import Frame, Primitive, set_arguments

MAX_RANK = 8
_C_TYPES = {"f4": "float", "b1": "uchar"} | {
    f"{kind}{size}": "u" * (kind == "u") + name
    for kind in "iu"
    for size, name in {1: "char", 2: "short", 4: "int", 8: "long"}.items()
}
_MOST_WORK_ITEMS = 32768  # PoCL compiles again past 65,535


class View(NamedTuple):
    start: int
    strides: Sequence[int]


def _c_type(dtype: np.dtype) -> str:
    return _C_TYPES[f"{dtype.kind}{dtype.itemsize}"]


def _expression(function: str, dtype: np.dtype) -> str:
    entry = FUNCTIONS[function]
    return (entry.real if dtype.kind == "f" else entry.whole or entry.real).format("x0", "x1", "x2")


def _strides(shape: Sequence[int]) -> list[int]:
    return [prod(shape[axis + 1 :]) for axis in range(len(shape))]


def _broadcast_view(shape: Sequence[int], rank: int) -> View:
    strides = [0 if size == 1 else stride for size, stride in zip(shape, _strides(shape), strict=True)]
    return View(0, [0] * (rank - len(shape)) + strides)


def _packed(start: int, values: Sequence[int], padding: int = 0) -> np.ndarray:
    return np.array([start, *[padding] * (MAX_RANK - len(values)), *values], np.int64)


class _Kernel:
    """One kernel object of general.cl."""

    def __init__(self, device: Device, kind: str, dtype: np.dtype, **defines: object) -> None:
        self.run = 1 if device.cooperative else 256
        self._group_size = min(64, device.max_group_size) if device.cooperative else 1
        self._most_items = _MOST_WORK_ITEMS if device.cooperative else 8 * device.info.compute_units
        program = device.program(["general"], {kind: 1, "TYPE": _c_type(dtype), "RUN": self.run, **defines})
        self._kernel = device.kernel(program, "general")

    def launch(self, rows: int, width: int, *arguments: Any) -> Launch:
        set_arguments(self._kernel, [np.int64(value) if isinstance(value, int) else value for value in arguments])
        tasks = rows * -(-width // self.run)
        groups = -(-min(max(tasks, 1), self._most_items) // self._group_size)
        return Launch(self._kernel, (groups * self._group_size,), (self._group_size,))


class _StridedMap(_Kernel):
    def __init__(self, device: Device, node: Node, function: str, operands: Sequence[Node]) -> None:
        if node.rank > MAX_RANK:
            raise UnsupportedModelError(f"A tensor of more than {MAX_RANK} dimensions (node {node.origin!r})")
        a, b, c = (_c_type(operand.dtype) for operand in [*operands, operands[0], operands[0]][:3])
        super().__init__(device, "MAP", node.dtype, A=a, B=b, C=c, FUNCTION=_expression(function, operands[-1].dtype))

    def over(
        self, shape: Sequence[int], target: cl.Buffer, to: View, sources: Sequence[tuple[cl.Buffer, View]]
    ) -> Launch:
        buffers, from_views = zip(*[*sources, sources[0], sources[0]][:3], strict=True)
        views = [to, *from_views]
        # Axes that every view walks as one become one, which makes the innermost loop long.
        sizes: list[int] = []
        steps: list[list[int]] = []
        for axis, size in enumerate(shape):
            step = [view.strides[axis] for view in views]
            if sizes and steps[-1] == [size * stride for stride in step]:
                sizes[-1], steps[-1] = sizes[-1] * size, step
            elif size != 1:
                sizes.append(size)
                steps.append(step)
        packed = [_packed(view.start, [step[index] for step in steps]) for index, view in enumerate(views)]
        rows, width = prod(sizes[:-1]), prod(sizes[-1:])
        return self.launch(rows, width, target, *buffers, _packed(rows, sizes, 1), *packed)


class Map:
    """An elementwise function, or a broadcast, transpose or slice as a strided copy."""

    def __init__(self, device: Device, node: Node) -> None:
        self._node = node
        self._kernel = _StridedMap(device, node, node.attributes.get("function", "convert"), node.inputs)

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, shape = self._node, frame.shape(self._node)
        sources = [(frame.buffers[source], self._view(frame, frame.shape(source))) for source in node.inputs]
        yield self._kernel.over(shape, frame.buffers[node], View(0, _strides(shape)), sources)

    def _view(self, frame: Frame, shape: Sequence[int]) -> View:
        node, strides = self._node, _strides(shape)
        if node.op == "transpose":
            return View(0, [strides[axis] for axis in node["order"]])
        if node.op == "slice":
            starts = evaluate_shape(node["starts"], frame.sizes)
            start = sum(index * stride for index, stride in zip(starts, strides, strict=True))
            return View(start, [step * stride for step, stride in zip(node["steps"], strides, strict=True)])
        return _broadcast_view(shape, node.rank)


class Concat:
    def __init__(self, device: Device, node: Node) -> None:
        self._node = node
        self._kernels = [_StridedMap(device, node, "convert", [part]) for part in node.inputs]

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, start = self._node, 0
        strides = _strides(frame.shape(node))
        for part, kernel in zip(node.inputs, self._kernels, strict=True):
            shape = frame.shape(part)
            if prod(shape):
                source = frame.buffers[part], View(0, _strides(shape))
                yield kernel.over(shape, frame.buffers[node], View(start, strides), [source])
            start += shape[node["axis"]] * strides[node["axis"]]


class AlongAxes:
    """A reduction or a running sum over neighbouring axes."""

    def __init__(self, device: Device, node: Node) -> None:
        self._node = node
        if node.op == "cumsum":
            self._axes = (node["axis"],)
            self._kernel = _Kernel(device, "CUMSUM", node.dtype, EXCLUSIVE=node["exclusive"], REVERSE=node["reverse"])
            return
        function, self._axes = node["function"], node["axes"]
        start = identity(function, node.dtype)
        self._kernel = _Kernel(
            device,
            "REDUCE",
            node.dtype,
            FUNCTION=_expression(REDUCTIONS[function], node.dtype),
            IDENTITY=f"{'-' * (start < 0)}INFINITY" if isinf(start) else f"(TYPE){int(start) % 2**64}UL",
            MEAN=function == "mean",
        )

    def commands(self, frame: Frame) -> Iterator[Launch]:
        (source,) = self._node.inputs
        shape, first, end = frame.shape(source), self._axes[0], self._axes[-1] + 1
        outer, length, inner = prod(shape[:first]), prod(shape[first:end]), prod(shape[end:])
        yield self._kernel.launch(
            outer * inner, 1, frame.buffers[self._node], frame.buffers[source], outer, length, inner
        )


class Gather:
    def __init__(self, device: Device, node: Node) -> None:
        self._node = node
        self._kernel = _Kernel(device, "GATHER", node.dtype, A=_c_type(node.inputs[1].dtype))

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, (data, indices) = self._node, self._node.inputs
        shape, axis, batch_dims = frame.shape(data), node["axis"], node["batch_dims"]
        batch, outer, inner = prod(shape[:batch_dims]), prod(shape[batch_dims:axis]), prod(shape[axis + 1 :])
        count = prod(frame.shape(indices)[batch_dims:])
        buffers = [frame.buffers[value] for value in (node, data, indices)]
        yield self._kernel.launch(batch * outer * count, inner, *buffers, batch, outer, shape[axis], count, inner)


class MatMul:
    """A product of two computed tensors. Products with a weight are Linear's."""

    def __init__(self, device: Device, node: Node) -> None:
        self._node = node
        product = "fma" if node.dtype.kind == "f" else "whole_multiply_add"
        self._kernel = _Kernel(device, "MATMUL", node.dtype, MULTIPLY_ADD=product)

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, (a, b) = self._node, self._node.inputs
        shape = frame.shape(node)
        a_strides = _broadcast_view(frame.shape(a), node.rank).strides
        b_strides = [*_broadcast_view(frame.shape(b), node.rank).strides[:-2], 0, 1]
        rows, buffers = prod(shape[:-1]), [frame.buffers[value] for value in (node, a, b)]
        views = _packed(rows, shape, 1), _packed(0, a_strides), _packed(0, b_strides)
        yield self._kernel.launch(rows, shape[-1], *buffers, *views, frame.shape(a)[-1])


GENERAL_PRIMITIVES: dict[str, Callable[[Device, Node], Primitive]] = {
    **dict.fromkeys(("map", "broadcast", "transpose", "slice"), Map),
    "concat": Concat,
    "reduce": AlongAxes,
    "cumsum": AlongAxes,
    "gather": Gather,
    "matmul": MatMul,
}
