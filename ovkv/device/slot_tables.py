"""The tables that tell kernels where each sequence's dense and write-once variables lie. Built once a pass."""

import ctypes
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import pyopencl as cl

from ovkv.device.structs import Long, kernel_struct
from ovkv.graph.ir import VariableKind


@kernel_struct
class Place(ctypes.Structure):
    """For each sequence, a table has one for each variable to read, and then one for each to write.

    A variable that has no row for each sequence is all the step's first one's.
    """

    offset: Long  # in the slots' buffer, in bytes
    nbytes: Long
    before: Long  # the bytes that the pass's earlier sequences have of this variable
    sequence: Long  # in the pass


class Located(Protocol):
    def address(self) -> tuple[cl.Buffer, int]: ...


class SlotUse(NamedTuple):
    """One chunk's, of one kind of variables."""

    kind: VariableKind
    source: Located
    target: Located
    extents: np.ndarray  # [sequences, 2 * variables, 2]: each Place's offset in its slot, and its bytes

    def only_reading(self) -> "SlotUse":
        extents = self.extents.copy()
        extents[:, extents.shape[1] // 2 :] = 0
        return self._replace(extents=extents)


class SlotTable(NamedTuple):
    """The sequences that read one buffer and write one. That is all of a pass's, until state outgrows a buffer."""

    sources: cl.Buffer
    targets: cl.Buffer
    places: cl.Buffer
    sequences: int


def build_places(uses: Sequence[SlotUse]) -> dict[tuple[cl.Buffer, cl.Buffer], np.ndarray]:
    """For each pair of buffers that these uses of one kind read and write, its Places."""
    addresses = [(*use.source.address(), *use.target.address()) for use in uses]
    pairs, counts = [(source, target) for source, _, target, _ in addresses], [len(use.extents) for use in uses]
    if counts == [1]:  # after a pass has emptied the caches, each numpy call is dear
        key = uses[0].extents.tobytes(), *addresses[0][1::2]
        return {pairs[0]: _lone_places(*key)}
    places = np.zeros((sum(counts), uses[0].extents.shape[1], len(Place._fields_)), np.int64)
    places[..., :2] = np.concatenate([use.extents for use in uses])
    halves = places.reshape(len(places), 2, -1, places.shape[2])
    halves[..., 0] += np.array([address[1::2] for address in addresses]).repeat(counts, 0)[..., None]
    places[1:, :, 2] = places[:-1, :, 1].cumsum(0)
    places[..., 3] = np.arange(len(places))[:, None]
    return {each: places[np.repeat([pair == each for pair in pairs], counts)] for each in dict.fromkeys(pairs)}


@lru_cache(maxsize=16)
def _lone_places(extents: bytes, source_offset: int, target_offset: int) -> np.ndarray:
    places = np.pad(np.frombuffer(extents, np.int64).reshape(2, -1, 2), ((0, 0), (0, 0), (0, 2)))
    places[..., 0] += [[source_offset], [target_offset]]
    return places.reshape(1, -1, len(Place._fields_))
