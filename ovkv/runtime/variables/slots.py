"""What a slot holds: all of one kind's variables at one moment."""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device
from ovkv.graph.ir import F16
from ovkv.runtime.engine import device_errors
from ovkv.runtime.storage.slot_buffers import ALIGNMENT_BYTES, Slot
from ovkv.state.encoding import StoredVariable
from ovkv.state.pool import Charge, PagePool


@dataclass(frozen=True, eq=False)
class Layout:
    """Where variables lie in a slot. Steps that keep the shapes keep the layout, and do no work for each one."""

    shapes: Mapping[str, tuple[int, ...]]  # a variable that is unset has no entry
    dtypes: Mapping[str, np.dtype]
    capacities: Mapping[str, int]  # in bytes

    def nbytes(self, name: str) -> int:
        return prod(self.shapes[name]) * self.dtypes[name].itemsize

    @cached_property
    def offsets(self) -> dict[str, int]:
        return dict(zip(self.capacities, self._starts, strict=False))

    @cached_property
    def slot_bytes(self) -> tuple[int, int]:
        """Without and with the padding."""
        return sum(self.capacities.values()), self._starts[-1]

    @cached_property
    def extents(self) -> np.ndarray:
        """[variables, 2]: each one's offset and bytes, if all are set."""
        return np.array([(self.offsets[name], self.nbytes(name)) for name in self.dtypes], np.int64)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((size + -size % ALIGNMENT_BYTES for size in self.capacities.values()), initial=0))


class Values(NamedTuple):
    slot: Slot | None
    layout: Layout

    @property
    def charges(self) -> set[Charge]:
        return {self.slot.charge} if self.slot else set()

    def where(self, name: str) -> tuple[cl.Buffer, int]:
        assert self.slot is not None
        buffer, offset = self.slot.address()
        return buffer, offset + self.layout.offsets[name]

    def share(self) -> "Values":
        if self.slot:
            self.slot.shared = True
        return self

    def read(self, device: Device, name: str) -> StoredVariable:
        array = np.empty(self.layout.shapes[name], self.layout.dtypes[name])
        if array.size:
            buffer, offset = self.where(name)
            device.read_settled(buffer, array.reshape(-1), offset)
        return StoredVariable.unpaged(array)

    def upload(self, device: Device, name: str, array: np.ndarray) -> None:
        if (dtype := self.layout.dtypes[name]) == F16:
            array = array.clip(np.finfo(dtype).min, np.finfo(dtype).max)
        if array.size:
            buffer, offset = self.where(name)
            cl.enqueue_copy(device.queue, buffer, np.ascontiguousarray(array, dtype), dst_offset=offset)

    def copy_from(self, device: Device, name: str, other: "Values") -> None:
        if nbytes := self.layout.nbytes(name):
            (buffer, offset), (source, source_offset) = self.where(name), other.where(name)
            cl.enqueue_copy(
                device.queue, buffer, source, byte_count=nbytes, src_offset=source_offset, dst_offset=offset
            )


UNSET = Values(None, Layout({}, {}, {}))


class Kept:
    """A reference to values, which no step changes. It belongs to no request, and counts against the budget."""

    def __init__(self, pool: PagePool, device: Device, values: Values) -> None:
        self._pool, self._device = weakref.ref(pool), device  # weak, since the pool holds the checkpoints
        self.charges: set[Charge] = set()
        with pool.locked():
            pool.charge(self.charges, values.charges)
        self.values = values.share()

    def __del__(self) -> None:
        if self.charges and (pool := self._pool()) is not None:
            pool.defer(partial(pool.charge, self.charges, set()))

    @property
    def nbytes(self) -> int:
        return sum(charge.nbytes for charge in self.charges)

    def release(self) -> None:
        """It then holds no variable."""
        if (pool := self._pool()) is not None:
            with pool.locked():
                pool.charge(self.charges, set())
                self.values = UNSET

    def read(self) -> dict[str, StoredVariable]:
        """The variables that are set. It needs no lock, and waits for no pass."""
        values = self.values
        with device_errors():
            return {name: values.read(self._device, name) for name in values.layout.shapes}
