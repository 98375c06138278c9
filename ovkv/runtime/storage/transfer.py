"""Moves pages and dense values between the pool and the disk's entries, a batch at a time."""

import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from io import BytesIO

import numpy as np

from ovkv.runtime.storage.page_buffers import PageBuffers
from ovkv.runtime.storage.store import FOREVER, Entry, Store
from ovkv.state.encoding import PAGE_TOKENS, StoredVariable
from ovkv.state.pool import Lease, PagePool

_BATCH_BYTES = 32 << 20  # bounds the host's memory, and how long the device and the database are held


class Transfer:
    """Its methods wait for the disk, so they are called without the pool's lock."""

    def __init__(
        self, store: Store, pool: PagePool, buffers: PageBuffers, between_passes: Callable[[], AbstractContextManager]
    ) -> None:
        self.store, self.pool, self._buffers, self._between_passes = store, pool, buffers, between_passes
        self.loading = threading.Lock()  # One at a time, so that the next finds what the last has brought.

    def _batches(self, count: int) -> Iterator[slice]:
        size = max(1, _BATCH_BYTES // max(self.pool.page_bytes, 1))
        return (slice(start, start + size) for start in range(0, count, size))

    def save_pages(
        self,
        scope: Hashable,
        pin: Lease,
        chosen: Sequence[int],
        keys: Sequence[bytes],
        *,
        used: int = FOREVER,
        filled: Mapping[int, int] = {},
    ) -> bool:
        """Returns whether the cap had room for all. `keys`, and the `filled` tokens of a page, go by place in `pin`."""
        for batch in self._batches(len(chosen)):
            entries = []
            for place, row in zip(chosen[batch], self._buffers.read_whole(pin.pages, chosen[batch]), strict=True):
                if (tokens := filled.get(place, PAGE_TOKENS)) < PAGE_TOKENS:
                    row[self._buffers.token_of_byte >= tokens] = 0  # They may be left over from another scope.
                entries.append(Entry(keys[place], row, aged(used, place)))
            if self.store.put(scope, entries) < len(entries):
                return False
        return True

    def load_pages(self, lease: Lease, keys: Sequence[bytes]) -> int:
        """Fills the lease's pages, up to the first entry that is lost. Returns how many."""
        loaded = 0
        for batch in self._batches(len(keys)):
            if rows := self.store.get(keys[batch]):
                with self._between_passes():
                    self._buffers.cover(self.pool, [lease.pages])
                    self._buffers.write_whole(lease.pages[loaded : loaded + len(rows)], rows)
            loaded += len(rows)
            if len(rows) < len(keys[batch]):
                break
        return loaded

    def load_values(self, key: bytes) -> dict[str, StoredVariable] | None:
        for data in self.store.get([key]):
            stream = BytesIO(data)
            return {str(name): StoredVariable.unpaged(np.load(stream)) for name in np.load(stream)}
        return None


def values_as_bytes(values: Mapping[str, StoredVariable]) -> bytes:
    stream = BytesIO()
    for array in (np.array(list(values), str), *(variable.parts[0] for variable in values.values())):
        np.save(stream, array)
    return stream.getvalue()


def aged(used: int, place: int) -> int:
    """A prefix's end is older than its start, and so goes first."""
    return used if used == FOREVER else used - place
