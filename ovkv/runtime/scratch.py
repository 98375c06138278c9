"""Scratch memory for a pass's values. Values that are never alive together share a buffer."""

from collections.abc import Sequence
from math import prod

import pyopencl as cl

from ovkv.device.device import Device
from ovkv.graph.dims import Shape, Sizes, evaluate_shape
from ovkv.graph.ir import Node


def storage_of(node: Node) -> Node:
    """A reshape on the device is its input's memory."""
    return node.inputs[0] if node.op == "reshape" and node.on_device else node


class Scratch:
    """Owns the buffers. They only grow, until release()."""

    def __init__(self, device: Device, feeds: Sequence[Node], computed: Sequence[Node], kept: Sequence[Node]) -> None:
        """`feeds` are written before the pass, `computed` in this order, and `kept` are read after it."""
        self._device = device
        self._slots: dict[Node, int] = {node: slot for slot, node in enumerate(feeds)}
        last_use = {storage_of(source): node for node in computed for source in node.inputs}
        for node in kept:
            last_use.pop(storage_of(node), None)
        count, free = len(feeds), list[int]()
        for node in computed:
            if not free:
                free.append(count)
                count += 1
            self._slots[node] = free.pop()
            ended = {storage_of(source) for source in node.inputs if last_use.get(storage_of(source)) is node}
            free += sorted(self._slots[source] for source in ended if source in self._slots)
        self._shapes: set[tuple[int, int, Shape]] = {
            (slot, node.dtype.itemsize, node.shape) for node, slot in self._slots.items()
        }
        self._buffers: list[cl.Buffer | None] = [None] * count

    def buffers(self, sizes: Sizes) -> dict[Node, cl.Buffer]:
        needs = [0] * len(self._buffers)
        for slot, item_bytes, shape in self._shapes:
            needs[slot] = max(needs[slot], item_bytes * prod(evaluate_shape(shape, sizes)))
        grown = [grown_buffer(self._device, buffer, need) for buffer, need in zip(self._buffers, needs, strict=True)]
        self._buffers[:] = grown
        return {node: grown[slot] for node, slot in self._slots.items()}

    def release(self) -> None:
        self._buffers = [None] * len(self._buffers)


def grown_buffer(device: Device, buffer: cl.Buffer | None, need: int) -> cl.Buffer:
    if buffer is None:
        return device.allocate(need)
    if buffer.size >= need:
        return buffer
    return device.allocate(max(need, min(buffer.size * 3 // 2, device.max_allocation_bytes)))
