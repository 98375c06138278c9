"""Writes a loop's body as OpenCL C for opencl/general/scan.cl. Layers of one shape share the program."""

import ctypes
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated

import numpy as np

from ovkv.device.binding import Binding
from ovkv.device.device import Launch
from ovkv.device.slot_tables import Place
from ovkv.device.structs import kernel_struct
from ovkv.graph import ops
from ovkv.graph.analysis.columns import MOST_INPUTS, Columns
from ovkv.graph.dims import Dim, Expr, ceil_divide, dense_strides, evaluate, evaluate_shape, floor_divide, volume
from ovkv.graph.host import compute
from ovkv.graph.ir import Node, VariableKind
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.tasks import TaskKernel
from ovkv.kernels.primitive import Command, Frame

_MOST_NUMBERS = 48


@kernel_struct
class Numbers(ctypes.Structure):
    at: Annotated[tuple[int, ...], ctypes.c_int64 * _MOST_NUMBERS]
    columns: int
    variables: Annotated[tuple[int, ...], ctypes.c_int32 * (2 * MOST_INPUTS)]  # each input's, to read and to write


class ScanSource:
    """A turn goes in stages. Each computes the values that have no depth, and then walks the depth once.

    A sum is complete in the stage after its terms'. A deep value that a later stage needs waits in an array.
    """

    def __init__(self, loop: ops.Loop, columns: Columns, width: int, in_slots: Mapping[int, ops.Column]) -> None:
        """`in_slots` has the variables that it carries in place, by their input."""
        self._loop, self._columns, self._width, self.in_slots = loop, columns, width, in_slots
        self.numbers: list[Expr] = []
        self._names = {node: f"v{index}" for index, node in enumerate(columns.axes)}
        self._stages: dict[Node, int] = {}
        for node in columns.axes:
            self._stages[node] = max((self._stages.get(x, 0) for x in node.inputs), default=0) + _is_sum(node)
        self._ports = {port.node: index for index, port in enumerate(loop.body.inputs)}
        carried = loop.body.inputs[loop.sliced : loop.sliced + loop.carried]
        self._next = {port.node: result.node for port, result in zip(carried, loop.body.outputs, strict=False)}
        *outer, lanes = columns.sizes[:-1]
        self._counts = [*outer, ceil_divide(lanes, width)]
        axes = {self._axes(loop.body.inputs[index].node).get(0) for index in in_slots}
        self._sequence = next(iter(axes), None)  # which of the columns' axes
        self._has_rows = len(axes) <= 1 and (self._sequence is None or self._sequence < len(outer))
        self._counts = [1 if number == self._sequence else count for number, count in enumerate(self._counts)]
        self.tasks = volume(self._counts)
        self.defines = {"WIDTH": width, "TASKS": self._text(self.tasks), "BODY": " ".join(self._body())}

    @property
    def fits(self) -> bool:
        return len(self.numbers) <= _MOST_NUMBERS and self._has_rows

    def _text(self, dim: Dim) -> str:
        if not isinstance(dim, Expr):
            return f"{dim}L"
        self.numbers += [dim] * (dim not in self.numbers)
        return f"numbers.at[{self.numbers.index(dim)}]"

    def _axes(self, node: Node) -> dict[int, int]:
        """A carried value that the body never reads still has the axes of its successor."""
        return self._columns.axes.get(node) or self._columns.axes.get(self._next.get(node, node), {})

    def _is_deep(self, node: Node) -> bool:
        return self._columns.depth in self._axes(node).values()

    def _memory(self, node: Node, start: str, skipped: int | None = None) -> str:
        """The last three arguments of load_lanes and store_lanes."""
        strides = {number: dense_strides(node.shape)[axis] for axis, number in self._axes(node).items()}
        strides.pop(-1 if skipped is None else skipped, None)
        offset = "".join(f" + i{number} * {self._text(stride)}" for number, stride in strides.items())
        return f"{start}{offset}, {self._text(strides.get(self._columns.depth - 1, 0))}, count"

    def _result(self, index: int) -> str:
        return f"y + {self._text(floor_divide(self._loop.offsets[index], 4))}"

    def _carried_memory(self, node: Node, writes: bool) -> str:
        index = self._ports[node]
        if index not in self.in_slots:
            return self._memory(node, self._result(index - self._loop.sliced) if writes else f"x{index}")
        start = f"{'targets' if writes else 'sources'} + PLACE({2 * index + writes}).offset / 4"
        return self._memory(node, start, self._sequence)

    def _along_depth(self, lines: Iterable[str], is_deep: bool = True) -> str:
        index, text = f"i{self._columns.depth}", " ".join(lines)
        header = f"for (int {index} = 0; {index} < {self._columns.sizes[-1]}; {index}++)"
        return f"{header} {{ {text} }}" if is_deep and text else text

    def _held(self, node: Node, name: str) -> tuple[str, str]:
        """The declaration of a value that outlasts a walk along the depth, and its element."""
        if not self._is_deep(node):
            return f"Lanes {name};", name
        return f"Lanes {name}[{self._columns.sizes[-1]}];", f"{name}[i{self._columns.depth}]"

    def _body(self) -> Iterator[str]:
        loop, lanes = self._loop, len(self._counts) - 1
        for number in range(lanes + 1):
            divisor, scale = self._text(volume(self._counts[number + 1 :])), self._width if number == lanes else 1
            index = f"task / {divisor} % {self._text(self._counts[number])} * {scale}"
            yield f"const long i{number} = {'PLACE(0).sequence' if number == self._sequence else index};"
        size = self._columns.sizes[lanes]
        is_whole = not isinstance(size, Expr) and size % self._width == 0
        yield f"const int count = {'WIDTH' if is_whole else f'min((long)WIDTH, {self._text(size)} - i{lanes})'};"
        carried = {node: self._held(node, f"carried{index}") for index, node in enumerate(self._next)}
        for node, (declaration, element) in carried.items():
            load = f"{element} = load_lanes({self._carried_memory(node, writes=False)});"
            yield declaration + self._along_depth([load], self._is_deep(node))
        yield f"for (long turn = 0; turn < {self._text(loop.turns)}; turn++) {{"
        yield from self._turn({node: element for node, (_, element) in carried.items()})
        yield "}"
        for node, (_, element) in carried.items():
            store = f"store_lanes({element}, {self._carried_memory(node, writes=True)});"
            yield self._along_depth([store], self._is_deep(node))

    def _turn(self, carried: dict[Node, str]) -> Iterator[str]:
        stages, last = self._stages, dict(self._stages)
        for node in stages:
            for source in node.inputs:
                last[source] = max(last.get(source, 0), stages[node] - _is_sum(node))
        values = dict(self._names)
        for node, name in self._names.items():
            if last[node] > stages[node] or not self._is_deep(node):
                declaration, values[node] = self._held(node, name)
                yield declaration + f"{name} = 0.0f;" * _is_sum(node)
            else:
                yield f"Lanes {name};"
        for stage in range(max(stages.values()) + 1):
            lines: dict[bool, list[str]] = {False: [], True: []}
            for node in stages:
                if stages[node] - _is_sum(node) == stage:
                    value = self._value(node, values, carried)
                    lines[self._is_deep(node) or _is_sum(node)].append(f"{values[node]} = {value};")
            for index, port in enumerate(self._loop.body.outputs[self._loop.carried :]):
                if stages[port.node] == stage:
                    stride = self._text(volume(port.node.shape) if index < self._loop.stacked else 0)
                    target = self._memory(port.node, f"{self._result(self._loop.carried + index)} + turn * {stride}")
                    lines[self._is_deep(port.node)].append(f"store_lanes({values[port.node]}, {target});")
            for node, new in self._next.items():
                lines[self._is_deep(node)] += [f"{carried[node]} = {values[new]};"] * (stages[new] == stage)
            yield " ".join(lines[False]) + self._along_depth(lines[True])

    def _value(self, node: Node, values: dict[Node, str], carried: dict[Node, str]) -> str:
        operands = [values.get(source) or _number(source) for source in node.inputs]
        match node.op:
            case ops.LoopInput():
                index = self._ports[node]
                stride = self._text(volume(node.shape) if index < self._loop.sliced else 0)
                return carried.get(node) or f"load_lanes({self._memory(node, f'x{index} + turn * {stride}')})"
            case ops.Map(function):
                text = str(function.value.real).format(*operands)
                return text if self._width == 8 else text.replace("float8", "float").replace("exp8", "exp1")
            case ops.Reduce():
                return f"{values[node]} + {operands[0]}"
            case ops.MatMul():
                return f"fma({operands[0]}, {operands[1]}, {values[node]})"
        return operands[0]


def _is_sum(node: Node) -> bool:
    return isinstance(node.op, ops.Reduce | ops.MatMul)


def _number(constant: Node) -> str:
    return f"(Lanes)(as_float({np.float32(compute(constant).item()).view(np.uint32)}u))"


class Scan:
    def __init__(self, family: KernelFamily, node: Node, source: ScanSource) -> None:
        self._node, self._numbers, self._tasks, self._device = node, source.numbers, source.tasks, family.device
        self._in_slots, self._variables, self._columns = source.in_slots, [0] * (2 * MOST_INPUTS), 0
        for index, column in source.in_slots.items():
            self._variables[2 * index : 2 * index + 2] = column.place, column.place + column.variables
            self._columns = 2 * column.variables
        self._kernel = TaskKernel(family, "scan", "scan", source.defines, [Numbers, Place], linkable=True)

    def commands(self, frame: Frame) -> Iterator[Command]:
        given = [None if at in self._in_slots else frame.buffers[x] for at, x in enumerate(self._node.inputs)]
        buffers = None, None, None, frame.buffers[self._node], *given, *[None] * (MOST_INPUTS - len(given))
        numbers = Numbers(evaluate_shape(self._numbers, frame.sizes), self._columns, tuple(self._variables))
        launch = self._kernel.launch(evaluate(self._tasks, frame.sizes), *buffers, numbers)
        yield partial(self._enqueue, launch) if self._in_slots else launch

    def _enqueue(self, launch: Launch, binding: Binding) -> None:
        kernel, (items,), (lanes,) = launch
        for *buffers, sequences in binding.slots[VariableKind.DENSE]:
            self._device.enqueue(kernel, (items, sequences), (lanes, 1), buffers)
