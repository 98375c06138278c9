"""The device memory behind the slots: a few large buffers, so that one launch reaches many requests' variables."""

import weakref
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import pyopencl as cl

from ovkv.device.device import Device
from ovkv.errors import DeviceError, StateError
from ovkv.state.pool import Charge

ALIGNMENT_BYTES = 64
_SMALLEST_SLAB_BYTES = 64 << 10
_LARGEST_SLAB_BYTES = 256 << 20  # bounds the copy when one grows, in time and in memory
_IDLE_BYTES = 16 << 20  # may stay unused, so that requests that come and go allocate nothing


class Slot:
    """Room for all of one kind's variables. It counts against the budget through `charge`, and takes memory when it is
    first written. The memory is free again once nothing refers to the slot.
    """

    def __init__(self, nbytes: int, span_bytes: int) -> None:
        self.charge = Charge(nbytes)
        self.span_bytes = max(span_bytes, ALIGNMENT_BYTES)  # with the padding between variables
        self.shared = False  # once a fork or a Kept has held it, it is never written again
        self.location: Location | None = None

    def address(self) -> tuple[cl.Buffer, int]:
        assert self.location is not None
        slab, offset = self.location
        return slab.buffer, offset


class _Slab:
    def __init__(self, buffer: cl.Buffer) -> None:
        self.buffer = buffer
        self._slots: set[weakref.ref[Slot]] = set()
        self._holes: list[range] = []

    @property
    def slots(self) -> list[Slot]:
        """Any thread may ask, and any may drop a slot meanwhile."""
        return [slot for each in self._slots.copy() if (slot := each())]

    def add(self, slot: Slot, offset: int) -> None:
        slot.location = Location(self, offset)
        self._slots.add(weakref.ref(slot, self._slots.discard))

    @property
    def live_bytes(self) -> int:
        return sum(slot.span_bytes for slot in self.slots)

    def spans(self) -> list[tuple[int, int]]:
        """Each slot's offset and bytes, in order."""
        return sorted((at.offset, slot.span_bytes) for slot in self.slots if (at := slot.location) and at.slab is self)

    def holes(self) -> list[range]:
        holes, end = [], 0
        for start, span in self.spans():
            holes.append(range(end, start))
            end = start + span
        return list(filter(None, [*holes, range(end, self.buffer.size)]))

    def take(self, slot: Slot) -> bool:
        if not any(len(hole) >= slot.span_bytes for hole in self._holes):
            self._holes = self.holes()
        for index, hole in enumerate(self._holes):
            if len(hole) >= slot.span_bytes:
                self._holes[index : index + 1] = filter(None, [hole[slot.span_bytes :]])
                self.add(slot, hole.start)
                return True
        return False


class Location(NamedTuple):
    """A slot moves only to a new buffer, and the old one is not written again. So a reader needs no lock."""

    slab: _Slab
    offset: int


class SlotBuffers:
    """Used only by whoever holds the engine's device lock. Slots own their slabs, so an empty one goes at once."""

    def __init__(self, device: Device, budget_bytes: int) -> None:
        self._device = device
        self._most_bytes = min(_LARGEST_SLAB_BYTES, device.max_allocation_bytes, max(budget_bytes // 4, 1 << 20))
        self._slabs: weakref.WeakKeyDictionary[_Slab, None] = weakref.WeakKeyDictionary()  # oldest first
        self._idle: _Slab | None = None
        self._last_bytes = 0  # no less than `nbytes`, and quicker to ask

    @property
    def nbytes(self) -> int:
        return sum(slab.buffer.size for slab in self._slabs)

    def free_ranges(self) -> list[tuple[cl.Buffer, range]]:
        return [(slab.buffer, hole) for slab in self._slabs for hole in slab.holes()]

    def audit(self) -> None:
        for slab in filter(None, [each() for each in self._slabs.keyrefs()]):  # a pass may be adding one
            for (start, span), (end, _) in pairwise([*slab.spans(), (slab.buffer.size, 0)]):
                if start + span > end:
                    raise StateError(f"Audit failed: the slot at byte {start} overlaps what follows it")

    def cover(self, slots: Iterable[object]) -> None:
        """Gives memory to those that have none. Others may move."""
        waiting = [slot for slot in dict.fromkeys(slots) if isinstance(slot, Slot) and slot.location is None]
        while waiting:
            if any(slab.take(waiting[0]) for slab in self._slabs):
                del waiting[0]
            else:
                self._grow(waiting[0].span_bytes, sum(slot.span_bytes for slot in waiting)).take(waiting.pop(0))

    def _grow(self, need: int, wanted: int) -> _Slab:
        """Replaces a slab by one that is half as large again, or else adds one."""
        old = next((slab for slab in self._slabs if slab.live_bytes + need <= self._most_bytes * 3 // 4), None)
        live = old.live_bytes if old else 0
        nbytes = min(max(live * 3 // 2 + wanted, _SMALLEST_SLAB_BYTES), max(self._most_bytes, need))
        try:
            return self._replace(old, nbytes)
        except (DeviceError, cl.MemoryError):
            return self._replace(None, need)

    def _replace(self, old: _Slab | None, nbytes: int) -> _Slab:
        new, end, queue = _Slab(self._device.allocate_state(nbytes)), 0, self._device.queue
        moved: dict[Slot, int] = {}
        try:
            for slot in old.slots if old else ():
                assert old is not None and slot.location is not None
                nbytes, start = slot.span_bytes, slot.location.offset
                cl.enqueue_copy(queue, new.buffer, old.buffer, byte_count=nbytes, src_offset=start, dst_offset=end)
                moved[slot] = end
                end += slot.span_bytes
        finally:
            queue.finish()
        for slot, offset in moved.items():
            new.add(slot, offset)
        if old:
            del self._slabs[old]
        self._slabs[new] = None
        self._last_bytes = self.nbytes
        self._idle = new if new.buffer.size <= _IDLE_BYTES else None
        return new

    def shrink(self, charged_bytes: int) -> None:
        """Keeps the memory within about twice what the budget counts."""
        if self._last_bytes > (most := 2 * charged_bytes + _IDLE_BYTES) and self.nbytes > most:
            self._fit(0.5)

    def release(self) -> None:
        self._fit(1.0)
        self._idle = None

    def _fit(self, least_share: float) -> None:
        for slab in list(self._slabs):
            if 0 < (live := slab.live_bytes) < least_share * slab.buffer.size:
                with suppress(DeviceError, cl.MemoryError):  # the smaller one has no room beside it
                    self._replace(slab, live)
