"""Scratch memory for a pass's values. Values that are never alive together share a buffer."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod

import pyopencl as cl

from ovkv.device.device import Device
from ovkv.device.pass_buffers import grown_buffer
from ovkv.graph.dims import Shape, Sizes, evaluate_shape, names_in
from ovkv.graph.ir import Node


class Scratch:
    """Owns the buffers. They only grow, until release()."""

    def __init__(
        self, device: Device, feeds: Sequence[Node], computed: Mapping[Node, Sequence[Node]], kept: Iterable[Node]
    ) -> None:
        """`feeds` are written before the pass, `computed` in this order from those listed, and `kept` read after it."""
        self._device = device
        self._slots: dict[Node, int] = {node: slot for slot, node in enumerate(feeds)}
        last_use = {source: node for node, sources in computed.items() for source in sources}
        last_use = {node: node for node in computed} | last_use
        for node in kept:
            last_use.pop(node, None)
        count, free = len(feeds), list[int]()
        for node, sources in computed.items():
            if not free:
                free.append(count)
                count += 1
            self._slots[node] = free.pop()
            free += sorted({self._slots[x] for x in (*sources, node) if last_use.get(x) is node and x in self._slots})
        needs = {(slot, node.dtype.itemsize, node.shape) for node, slot in self._slots.items()}
        self._needs: dict[tuple[int, int, Shape], frozenset[str]] = {need: names_in(need[2]) for need in needs}
        self.size_names = frozenset[str]().union(*self._needs.values())
        self._buffers: list[cl.Buffer | None] = [None] * count

    def grow(self, sizes: Sizes, changed: frozenset[str] | None) -> bool:
        """Whether any buffer was replaced. `changed` names the sizes that differ from the last call's, if known."""
        needs: dict[int, int] = {}
        for (slot, item_bytes, shape), names in self._needs.items():
            if changed is None or not changed.isdisjoint(names):
                needs[slot] = max(needs.get(slot, 0), item_bytes * prod(evaluate_shape(shape, sizes)))
        before = list(self._buffers)
        for slot, need in needs.items():
            self._buffers[slot] = grown_buffer(self._device, before[slot], need)
        return any(self._buffers[slot] is not before[slot] for slot in needs)

    def buffers(self) -> dict[Node, cl.Buffer]:
        return {node: buffer for node, slot in self._slots.items() if (buffer := self._buffers[slot]) is not None}

    def release(self) -> None:
        self._buffers = [None] * len(self._buffers)
