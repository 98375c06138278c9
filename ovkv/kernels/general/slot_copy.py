"""Loads a variable from the running requests' slots, or stores it there: one launch for all of them."""

import ctypes
from collections.abc import Iterator
from functools import partial
from math import prod

from ovkv.device.binding import Binding
from ovkv.device.device import Launch
from ovkv.device.slot_tables import Place
from ovkv.device.structs import Long, kernel_struct
from ovkv.graph import ops
from ovkv.graph.analysis.fusion import Group
from ovkv.graph.analysis.views import stored_view
from ovkv.graph.dims import Dim, evaluate
from ovkv.graph.ir import Node
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.tasks import TaskKernel
from ovkv.kernels.primitive import Command, Frame


@kernel_struct
class SlotCopy(ctypes.Structure):
    start: Long
    outer: Long
    stride: Long
    column: int
    columns: int
    writes: bool


class SlotCopier:
    def __init__(self, family: KernelFamily, node: Node, op: ops.Load | ops.Store, group: Group, outer: Dim) -> None:
        """The value is [outer][sequences][inner]."""
        self._device, self._column, self._outer = family.device, op.column, outer
        self._writes = isinstance(op, ops.Store)
        self._value = node.inputs[0] if self._writes else node
        self._view = group.views.get(self._value) or stored_view(self._value)
        self._run = family.sizes.gather_run_bytes
        shared = Place, SlotCopy
        self._kernel = TaskKernel(family, "slot_copy", "slot_copy", {"RUN": self._run}, shared, linkable=True)

    def commands(self, frame: Frame) -> Iterator[Command]:
        if nbytes := prod(frame.shape(self._value)) * self._value.dtype.itemsize:
            outer, column = evaluate(self._outer, frame.sizes), self._column
            start = evaluate(self._view.start, frame.sizes) * self._value.dtype.itemsize
            copy = SlotCopy(
                start,
                outer,
                nbytes // outer,
                column.place + column.variables * self._writes,
                2 * column.variables,
                self._writes,
            )
            launch = self._kernel.launch(-(-nbytes // self._run), None, None, frame.buffers[self._view.source], copy)
            yield partial(self._enqueue, launch)

    def _enqueue(self, launch: Launch, binding: Binding) -> None:
        kernel, (items,), (lanes,) = launch
        for sources, targets, places, sequences in binding.slots[self._column.kind]:
            groups, slots = -(-items // (lanes * sequences)), targets if self._writes else sources
            self._device.enqueue(kernel, (groups * lanes, sequences), (lanes, 1), (slots, places))
