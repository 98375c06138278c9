"""The tables that tell kernels where each sequence's dense and write-once variables lie. Built once a pass."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyopencl as cl

from ovkv.device.structs import Long, kernel_struct
from ovkv.graph.ir import VariableKind


@kernel_struct
class Place(ctypes.Structure):
    """A table has one for each sequence and variable. A variable with no rows for sequences is all the first one's."""

    offset: Long  # in the slots' buffer, in bytes
    nbytes: Long
    before: Long  # the bytes that the pass's earlier sequences have of this variable
    sequence: Long  # in the pass


class Located(Protocol):
    def address(self) -> tuple[cl.Buffer, int]: ...


class Access(NamedTuple):
    kind: VariableKind
    writes: bool


class SlotUse(NamedTuple):
    access: Access
    slot: Located
    extents: np.ndarray  # [sequences, variables, 2]: the offset in the slot, and the bytes


class SlotTable(NamedTuple):
    """The sequences whose slots lie in one buffer. That is all of a pass's, until state outgrows a buffer."""

    slots: cl.Buffer
    places: cl.Buffer
    sequences: int


def build_places(uses: Sequence[SlotUse]) -> list[tuple[cl.Buffer, np.ndarray]]:
    """For each buffer that these uses of one access reach, its Places."""
    addresses, counts = [use.slot.address() for use in uses], [len(use.extents) for use in uses]
    places = np.zeros((sum(counts), uses[0].extents.shape[1], len(Place._fields_)), np.int64)
    if len(places) == 1:
        places[..., :2] = uses[0].extents
        places[..., 0] += addresses[0][1]
        return [(addresses[0][0], places)]
    places[..., :2] = np.concatenate([use.extents for use in uses])
    places[..., 0] += np.repeat([offset for _, offset in addresses], counts)[:, None]
    places[1:, :, 2] = places[:-1, :, 1].cumsum(0)
    places[..., 3] = np.arange(len(places))[:, None]
    buffers = dict.fromkeys(buffer for buffer, _ in addresses)
    return [(each, places[np.repeat([buffer is each for buffer, _ in addresses], counts)]) for each in buffers]
