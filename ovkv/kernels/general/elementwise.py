"""Fused elementwise functions and strided copies, as instructions for opencl/general/elementwise.cl."""

import ctypes
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from math import prod
from typing import Annotated

import numpy as np

from ovkv.device.device import Launch
from ovkv.device.structs import kernel_struct, number
from ovkv.graph import ops
from ovkv.graph.analysis import views
from ovkv.graph.analysis.fusion import MAX_LOADS, MAX_REGISTERS, Group
from ovkv.graph.dims import evaluate, evaluate_shape
from ovkv.graph.functions import Fn
from ovkv.graph.host import compute
from ovkv.graph.ir import F32, Node
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.tasks import MAX_RANK, Element, Shape, TaskKernel, View, check_rank, element_type
from ovkv.kernels.primitive import Frame

_SHORTEST_ROW = 8  # below one vector, walking a longer axis with a stride is faster


class Kind(Enum):
    LOAD = auto()
    IMMEDIATE = auto()
    VECTOR_FUNCTION = auto()
    REAL_FUNCTION = auto()
    WHOLE_FUNCTION = auto()


@kernel_struct
class Instruction(ctypes.Structure):
    immediate: Element
    kind: int
    type: int
    function: int  # or the operand that a LOAD reads
    sources: Annotated[tuple[int, ...], ctypes.c_int32 * 3]  # registers


@kernel_struct
class Operands(ctypes.Structure):
    shape: Shape
    target: View
    sources: Annotated[tuple[View, ...], View * MAX_LOADS]


def _cases(expressions: dict[Fn, str | None]) -> str:
    cases = (f"CASE({number(fn)}, ({text.format('x0', 'x1', 'x2')}))" for fn, text in expressions.items() if text)
    return " ".join(cases)


_FUNCTION_LISTS = {
    "VECTOR_FUNCTIONS": _cases({fn: fn.value.real for fn in Fn if fn.value.vector}),
    "REAL_FUNCTIONS": _cases({fn: fn.value.real for fn in Fn if not fn.value.vector}),
    "WHOLE_FUNCTIONS": _cases({fn: fn.value.whole for fn in Fn}),
}


def _instruction(
    kind: Kind, dtype: np.dtype, function: int = 0, sources: Sequence[int] = (0,), value: float = 0
) -> bytes:
    immediate = Element(value, 0) if dtype == F32 else Element(0, int(value))
    return bytes(Instruction(immediate, number(kind), element_type(dtype), function, (tuple(sources) * 3)[:3]))


def _assemble(loads: Sequence[Node], functions: Sequence[Node]) -> list[bytes]:
    code = {node: _instruction(Kind.LOAD, node.dtype, operand) for operand, node in enumerate(loads)}
    for node in functions:
        for source in node.inputs:
            if source not in code:
                code[source] = _instruction(Kind.IMMEDIATE, source.dtype, value=compute(source).item())
        assert isinstance(node.op, ops.Map)
        function, registers = node.op.function, list(code)
        kind = Kind.VECTOR_FUNCTION if function.value.vector else Kind.REAL_FUNCTION
        kind = kind if node.inputs[-1].dtype == F32 else Kind.WHOLE_FUNCTION
        code[node] = _instruction(kind, node.dtype, number(function), [registers.index(x) for x in node.inputs])
    return list(code.values())


def _walk(shape: Sequence[int], strides: Sequence[Sequence[int]], run: int) -> list[tuple[int, list[int]]]:
    """(size, each view's stride), innermost first. Axes that every view walks as one become one."""
    axes: list[tuple[int, list[int]]] = []
    for size, *each in reversed(list(zip(shape, *strides, strict=True))):
        if axes and each == [axes[-1][0] * stride for stride in axes[-1][1]]:
            axes[-1] = (axes[-1][0] * size, axes[-1][1])
        elif size != 1:
            axes.append((size, each))
    if axes and axes[0][0] < _SHORTEST_ROW:
        size, each = axes.pop(longest := max(range(len(axes)), key=lambda axis: axes[axis][0]))
        # In runs, so that the short rows are done while they are in the cache.
        if size > run and size % run == 0 and len(axes) + 2 <= MAX_RANK:
            axes.insert(longest, (size // run, [stride * run for stride in each]))
            size = run
        axes.insert(0, (size, each))
    return axes or [(1, [1] * len(strides))]


class _Interpreter:
    def __init__(self, family: KernelFamily, loads: Sequence[Node], functions: Sequence[Node]) -> None:
        self._task_elements, self._run = family.sizes.elementwise_task, family.sizes.elementwise_run
        defines = {"RUN": family.sizes.elementwise_run, "MAX_REGISTERS": MAX_REGISTERS, **_FUNCTION_LISTS}
        shared = Kind, Instruction, Operands
        self._kernel = TaskKernel(family, "elementwise", "elementwise", defines, shared, linkable=True)
        code = _assemble(loads, functions)
        self._code = family.device.upload(np.frombuffer(b"".join(code), np.uint8)), np.int32(len(code))

    def launch(self, frame: Frame, shape: Sequence[int], target: views.View, sources: Sequence[views.View]) -> Launch:
        given = [target, *sources]
        axes = _walk(shape, [evaluate_shape(view.strides, frame.sizes) for view in given], self._run)
        sizes = tuple(size for size, _ in axes)
        strides = zip(*(strides for _, strides in axes), strict=True)
        written, *read = (
            View(evaluate(view.start, frame.sizes), each) for view, each in zip(given, strides, strict=True)
        )
        buffers = [frame.buffers[view.source] for view in given] + [None] * (MAX_LOADS - len(sources))
        operands = Operands(Shape(len(sizes), sizes), written, tuple(read))
        return self._kernel.launch(
            -(-prod(sizes) // self._task_elements), *buffers, prod(sizes[1:]), *self._code, operands
        )


class Elementwise:
    """Fused functions, or a view that has to be stored."""

    def __init__(self, family: KernelFamily, node: Node, group: Group) -> None:
        check_rank(node)
        self._target, self._sources = views.stored_view(node), list(group.views.values())
        self._interpreter = _Interpreter(family, list(group.views), group.functions)

    def commands(self, frame: Frame) -> Iterator[Launch]:
        yield self._interpreter.launch(frame, frame.shape(self._target.source), self._target, self._sources)


class Concat:
    def __init__(self, family: KernelFamily, node: Node, op: ops.Concat, group: Group) -> None:
        check_rank(node)
        self._copies = []
        target, axis = views.stored_view(node), op.axis
        for part in node.inputs:
            self._copies.append((part, target, group.views[part], _Interpreter(family, [part], ())))
            target = target._replace(start=target.start + part.shape[axis] * target.strides[axis])

    def commands(self, frame: Frame) -> Iterator[Launch]:
        for part, target, source, interpreter in self._copies:
            shape = frame.shape(part)
            if all(shape):
                yield interpreter.launch(frame, shape, target, [source])
