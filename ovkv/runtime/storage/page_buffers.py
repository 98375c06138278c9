"""The device memory behind the page pool: for each paged variable a buffer of codes, scales and zero points."""

import gc
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import pyopencl as cl

from ovkv.errors import DeviceError
from ovkv.kernels.attention.page_copy import PageCopy
from ovkv.kernels.attention.programs import PagePrograms
from ovkv.state.budget import SLACK_BYTES
from ovkv.state.encoding import PageFormat, StoredVariable
from ovkv.state.pool import PagePool

_FIRST_PAGES = 32
_ROOM_FACTOR = 16  # a CPU's buffers can grow so much in place; a copy holds every conversation up
_WORKING_BYTES = 8 << 20  # growth leaves this for the steps of the requests that already have their pages


class PageBuffers:
    """Owns the buffers. But for reading, used only by whoever holds the engine's device lock."""

    def __init__(self, programs: PagePrograms, formats: Mapping[str, PageFormat]) -> None:
        self.formats = formats
        self._device = device = programs.device
        self.parts: dict[str, list[cl.Buffer]] = {
            name: [device.allocate(SLACK_BYTES) for _ in page.part_bytes] for name, page in formats.items()
        }
        self.capacity = 0
        self._in_place = threading.Lock()  # while it is held no page moves; taken after the pool's lock
        if formats:
            self._copy = PageCopy(programs)

    def cover(self, pool: PagePool, page_arrays: list[np.ndarray]) -> None:
        """Makes these pages exist. If memory is short, the pool's pages may move to other numbers, in place."""

        def extent() -> int:
            return max((int(pages.max()) + 1 for pages in page_arrays if pages.size), default=0)

        with pool.locked():
            if pool.extent <= self.capacity:
                return
            pages, budget = extent(), pool.usable
        try:
            self.grow(pages, budget)
        except (DeviceError, cl.Error):
            # Pages that exist may be free, or hold only reservations, cached prefixes and dropped requests.
            gc.collect()
            with pool.locked():
                self.compact(pool)
                pages = extent()
            self.grow(pages, budget)

    def compact(self, pool: PagePool) -> None:
        """Called with the pool locked. A waiting step's pages may not exist yet, and then hold nothing to copy."""
        pool.drop_caches()
        with self._in_place:
            pool.compact(lambda sources, targets: self.copy(*np.array([sources, targets])[:, sources < self.capacity]))
            self._device.queue.finish()

    def grow(self, pages: int, most_pages: int) -> None:
        """Doubles, or when memory is short takes at most half of what is left."""
        if pages > self.capacity:
            ahead = max(min(max(2 * self.capacity, _FIRST_PAGES), most_pages) - pages, 0)
            parts = [size for page in self.formats.values() for size in page.part_bytes]
            while True:
                added_bytes = (pages + 2 * ahead - self.capacity) * sum(parts) + self.capacity * max(parts, default=0)
                try:
                    self._device.require_room(added_bytes + _WORKING_BYTES, "more pages of the KV cache")
                    break
                except DeviceError:
                    if not ahead:
                        raise
                    ahead //= 2
            self.resize(pages + ahead, min(_ROOM_FACTOR * (pages + ahead), most_pages))

    def resize(self, pages: int, room_pages: int = 0) -> None:
        """One buffer at a time, so that memory peaks at one buffer's copy above the total."""
        self.capacity = min(self.capacity, pages)
        for name, page in self.formats.items():
            for index, page_bytes in enumerate(page.part_bytes):
                old, nbytes = self.parts[name][index], pages * page_bytes + SLACK_BYTES
                if (new := self._device.extended(old, nbytes)) is None:
                    new = self._device.allocate_growing(nbytes, room_pages * page_bytes + SLACK_BYTES)
                    if self.capacity:
                        cl.enqueue_copy(self._device.queue, new, old, byte_count=self.capacity * page_bytes).wait()
                self.parts[name][index] = new
        self.capacity = pages

    def copy(self, sources: np.ndarray, targets: np.ndarray) -> None:
        """Copies whole pages, in every variable."""
        if len(sources):
            pages = self._device.upload(np.array([sources, targets], np.int32))
            for name, page in self.formats.items():
                for buffer, page_bytes in zip(self.parts[name], page.part_bytes, strict=True):
                    self._copy(buffer, buffer, pages, len(sources), page_bytes)

    def read(self, name: str, pages: np.ndarray, slots: np.ndarray) -> StoredVariable:
        """The tokens at `slots` of each sequence's `pages`, which no step may be writing. Passes go on meanwhile."""
        page = self.formats[name]
        if not pages.size:
            return page.empty(len(pages))
        with self._in_place:
            return page.from_pages(self._read_parts(name, pages.reshape(-1)), len(pages), slots)

    def read_whole(self, pages: np.ndarray, chosen: Sequence[int]) -> np.ndarray:
        """As read(): a row of bytes for each chosen one of `pages`, with all its parts in all variables."""
        with self._in_place:
            ids = pages[list(chosen)]
            parts = [part.reshape(len(ids), -1) for name in self.formats for part in self._read_parts(name, ids)]
        return np.concatenate(parts, 1)

    def _read_parts(self, name: str, pages: np.ndarray) -> list[np.ndarray]:
        part_bytes, ids = self.formats[name].part_bytes, pages.tolist()
        parts = [np.empty(len(ids) * size, np.uint8) for size in part_bytes]
        starts = [0, *(np.flatnonzero(np.diff(pages) != 1) + 1).tolist(), len(ids)]  # of runs of adjacent pages
        for buffer, size, part in zip(self.parts[name], part_bytes, parts, strict=True):
            for start, end in pairwise(starts):
                self._device.read_settled(buffer, part[start * size : end * size], ids[start] * size)
        return parts

    @cached_property
    def token_of_byte(self) -> np.ndarray:
        """For a row of read_whole()."""
        return np.concatenate([tokens for page in self.formats.values() for tokens in page.token_of_byte()])

    def write(self, name: str, pages: np.ndarray, slots: np.ndarray, variable: StoredVariable) -> None:
        self._write_parts([name], pages.reshape(-1), self.formats[name].to_pages(variable, pages.shape[1], slots))

    def write_whole(self, pages: np.ndarray, rows: Sequence[bytes]) -> None:
        """The reverse of read_whole()."""
        ends = accumulate((size for page in self.formats.values() for size in page.part_bytes), initial=0)
        views = [memoryview(row) for row in rows]
        parts = (np.frombuffer(b"".join([row[start:end] for row in views]), np.uint8) for start, end in pairwise(ends))
        self._write_parts(self.formats, pages, parts)

    def _write_parts(self, names: Iterable[str], pages: np.ndarray, parts: Iterable[np.ndarray]) -> None:
        table = self._device.upload(np.array([np.arange(len(pages)), pages], np.int32))
        targets = [pair for name in names for pair in zip(self.parts[name], self.formats[name].part_bytes, strict=True)]
        try:
            for (buffer, page_bytes), data in zip(targets, parts, strict=True):
                self._copy(self._device.upload(data), buffer, table, len(pages), page_bytes)
        finally:
            self._device.queue.finish()
