"""Runs a loop: the plan of its body, once for each turn."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import pyopencl as cl

from ovkv.device.binding import Binding
from ovkv.device.device import Device
from ovkv.graph import ops
from ovkv.graph.dims import evaluate, evaluate_shape
from ovkv.graph.ir import Node
from ovkv.kernels.primitive import Command, Frame, enqueue
from ovkv.plan.program import Body


class _Copy(NamedTuple):
    """Each offset grows by its stride with every turn."""

    target: cl.Buffer
    source: cl.Buffer
    nbytes: int
    target_offset: int = 0
    source_offset: int = 0
    target_stride: int = 0
    source_stride: int = 0


def _copy(device: Device, copies: list[_Copy], turn: int = 0) -> None:
    device.megakernel.flush()
    for each in copies:
        if each.nbytes:
            cl.enqueue_copy(
                device.queue,
                each.target,
                each.source,
                byte_count=each.nbytes,
                dst_offset=each.target_offset + turn * each.target_stride,
                src_offset=each.source_offset + turn * each.source_stride,
            )


def _nbytes(frame: Frame, node: Node) -> int:
    return prod(frame.shape(node)) * node.dtype.itemsize


class Loop:
    """Between turns, carried values lie in the loop's own result. So the body may swap them, or never run."""

    def __init__(self, device: Device, node: Node, op: ops.Loop, body: Body) -> None:
        self._device = device
        self._node, self._op = node, op
        self.body = body

    def commands(self, frame: Frame) -> Iterator[Command]:
        device, node, op, body = self._device, self._node, self._op, self.body
        program = body.program(frame.sizes)
        inner, result, offsets = program.frame.buffers, frame.buffers[node], evaluate_shape(op.offsets, frame.sizes)
        once = [
            _Copy(inner[feed], device.upload(value), value.nbytes)
            for feed, value in zip(body.feeds, body.host.run(frame.sizes, {}), strict=True)
        ]
        before, after = list[_Copy](), list[_Copy]()
        for index, (port, outer) in enumerate(zip(op.body.inputs, node.inputs, strict=True), -op.sliced):
            given, target, size = frame.buffers[outer], inner.get(port.node), _nbytes(frame, port.node)
            if 0 <= index < op.carried:
                once.append(_Copy(result, given, size, offsets[index]))
            if target is None:
                continue  # the body does not read it
            if index < 0:
                before.append(_Copy(target, given, size, source_stride=size))
            elif index < op.carried:
                before.append(_Copy(target, result, size, source_offset=offsets[index]))
            else:
                once.append(_Copy(target, given, size))
        for index, port in enumerate(op.body.outputs):
            size, is_stacked = _nbytes(frame, port.node), 0 <= index - op.carried < op.stacked
            after.append(_Copy(result, inner[port.node], size, offsets[index], target_stride=size * is_stacked))

        def run(binding: Binding) -> None:
            _copy(device, once)
            for turn in range(evaluate(op.turns, frame.sizes)):
                _copy(device, before, turn)
                for _, command in program.commands:
                    enqueue(device, command, binding)
                _copy(device, after, turn)

        yield run


class LoopResult:
    """One of a loop's results."""

    def __init__(self, device: Device, node: Node, op: ops.LoopResult) -> None:
        self._device = device
        self._node, self._op = node, op

    def commands(self, frame: Frame) -> Iterator[Command]:
        node, offset = self._node, evaluate(self._op.offset, frame.sizes)
        copy = _Copy(frame.buffers[node], frame.buffers[node.inputs[0]], _nbytes(frame, node), source_offset=offset)
        yield lambda binding: _copy(self._device, [copy])
