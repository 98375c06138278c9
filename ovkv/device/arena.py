"""Host memory on huge pages, for the weights that a CPU device reads in place."""

import contextlib
import mmap
import weakref

import numpy as np
import pyopencl as cl

from ovkv.device.system.forking import is_opencl_inherited
from ovkv.device.system.memory import require_memory

_HUGE_PAGE_BYTES = 2 << 20
_REGION_BYTES = 64 << 20  # address space only: a page costs memory once it is written
_ALIGNMENT_BYTES = 256


class HostArena:
    """Hands out zeroed arrays that lie side by side. They last as long as the arena and the queue's work on them."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self._free = np.empty(0, np.uint8)
        self._regions: list[mmap.mmap] = []
        weakref.finalize(self, release_regions, queue, self._regions)

    def take(self, nbytes: int) -> np.ndarray:
        if nbytes > len(self._free):
            region_bytes = max(nbytes, _REGION_BYTES)
            require_memory(region_bytes, "weights")
            self._release_rest()
            self._free = self._map_region(region_bytes)
        taken, self._free = self._free[:nbytes], self._free[nbytes + -nbytes % _ALIGNMENT_BYTES :]
        return taken

    def _release_rest(self) -> None:
        """What the last array left of its huge page."""
        if (rest := len(self._free) // mmap.PAGESIZE * mmap.PAGESIZE) and hasattr(mmap, "MADV_DONTNEED"):
            region = self._regions[-1]
            region.madvise(mmap.MADV_DONTNEED, len(region) - rest)

    def _map_region(self, nbytes: int) -> np.ndarray:
        pages = -(-nbytes // _HUGE_PAGE_BYTES) + 1  # whole ones, since _release_rest counts from the end
        # ACCESS_COPY makes the mapping private; a shared one gets no huge pages.
        region = on_huge_pages(mmap.mmap(-1, pages * _HUGE_PAGE_BYTES, access=mmap.ACCESS_COPY))
        self._regions.append(region)
        memory = np.frombuffer(region, np.uint8)
        return memory[-memory.ctypes.data % _HUGE_PAGE_BYTES :]


def on_huge_pages(region: mmap.mmap) -> mmap.mmap:
    with contextlib.suppress(AttributeError, OSError):  # not on every system
        region.madvise(mmap.MADV_HUGEPAGE)
    return region


def on_small_pages(region: mmap.mmap) -> mmap.mmap:
    """For one of which little may be written. Some systems give huge pages unasked."""
    with contextlib.suppress(AttributeError, OSError):
        region.madvise(mmap.MADV_NOHUGEPAGE)
    return region


def release_regions(queue: cl.CommandQueue, regions: list[mmap.mmap]) -> None:
    if is_opencl_inherited():
        return
    # The driver keeps a buffer alive for queued kernels, but knows nothing of the memory under it.
    with contextlib.suppress(cl.Error):
        queue.finish()
    regions.clear()
