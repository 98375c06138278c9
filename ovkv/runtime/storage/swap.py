"""An idle request's variables on disk. Pages that forks share are written once, and are shared again on return."""

import os
from collections.abc import Hashable, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from ovkv.runtime.storage.folder import DiskError
from ovkv.runtime.storage.store import NO_ROOM, Entry, Store
from ovkv.runtime.storage.transfer import Transfer, values_as_bytes
from ovkv.state.encoding import PAGE_TOKENS, StoredVariable
from ovkv.state.pool import Lease, PagePool

_LOST = "an entry is missing or damaged"


class Copy:
    """An entry that lasts as long as this object."""

    def __init__(self, store: Store, nbytes: int, is_full_page: bool = False) -> None:
        self._store, self._nbytes, self.is_full_page = store, nbytes, is_full_page
        self.key = os.urandom(16)
        self.page = -1  # which has the same bytes, for as long as the pool's `copies` agrees

    def __del__(self) -> None:
        self._store.discard(self.key, self._nbytes)

    def is_in(self, pool: PagePool) -> bool:
        return pool.copies.get(self.page) is self

    def lies_in(self, pool: PagePool, page: int) -> None:
        """A partly filled page is not remembered, since its next token would have to copy it."""
        if self.is_full_page:
            self.page, pool.copies[page] = page, self


class Swapped(NamedTuple):
    pages: np.ndarray  # page tables of Copy objects
    values: tuple[Copy | None, ...]  # for each kind of variables that are not paged

    def with_values(self, values: tuple[Copy | None, ...]) -> "Swapped":
        return Swapped(self.pages, tuple(new or old for new, old in zip(values, self.values, strict=True)))


class Leaving:
    """Made with the pool locked. The pages stay pinned, so the request may go on while they are written."""

    def __init__(self, transfer: Transfer, tables: np.ndarray, length: int, held: ExitStack) -> None:
        self._transfer, pool = transfer, transfer.pool
        distinct, places = np.unique(tables, return_inverse=True)
        self._places, self._pin = places.reshape(tables.shape), Lease(pin=True)
        held.callback(pool.release, self._pin)
        pool.assign(self._pin, distinct)
        self._known = [pool.copies.get(page) for page in distinct.tolist()]
        self._filled = dict.fromkeys(self._places[:, -1:].reshape(-1).tolist(), length % PAGE_TOKENS or PAGE_TOKENS)

    def write(self, scope: Hashable, values: Sequence[Mapping[str, StoredVariable]]) -> Swapped:
        """Raises DiskError."""
        store, pool = self._transfer.store, self._transfer.pool
        copies = np.array(self._known, object)
        missing = [place for place, copy in enumerate(self._known) if copy is None]
        for place in missing:
            copies[place] = Copy(store, pool.page_bytes, self._filled.get(place, PAGE_TOKENS) == PAGE_TOKENS)
        if not self._transfer.save_pages(scope, self._pin, missing, [x.key for x in copies], filled=self._filled):
            raise DiskError(NO_ROOM)
        swapped = Swapped(copies[self._places], tuple(self._write_values(scope, each) for each in values))
        with pool.locked():
            for place in missing:
                copies[place].lies_in(pool, int(self._pin.pages[place]))
        return swapped

    def _write_values(self, scope: Hashable, values: Mapping[str, StoredVariable]) -> Copy | None:
        if not values:
            return None
        data, store = values_as_bytes(values), self._transfer.store
        copy = Copy(store, len(data))
        if not store.put(scope, [Entry(copy.key, data)]):
            raise DiskError(NO_ROOM)
        return copy


def read_values(transfer: Transfer, copy: Copy) -> dict[str, StoredVariable]:
    if (values := transfer.load_values(copy.key)) is None:
        raise DiskError(_LOST)
    return values


def read_pages(transfer: Transfer, copies: np.ndarray, held: ExitStack) -> Lease:
    """The page tables that `copies` stand for, until `held` closes. Raises CacheFullError or DiskError."""
    pool, resident, new, tables = transfer.pool, Lease(), Lease(), Lease()
    for lease in resident, new, tables:
        held.callback(pool.release, lease)
    distinct = list(dict.fromkeys(copies.flat))
    with transfer.loading:
        with pool.locked():
            present = [copy for copy in distinct if copy.is_in(pool)]
            absent = [copy for copy in distinct if not copy.is_in(pool)]
            pool.assign(resident, np.array([copy.page for copy in present], np.int32))
            pool.take(new, len(absent))
        if transfer.load_pages(new, [copy.key for copy in absent]) < len(absent):
            raise DiskError(_LOST)
        with pool.locked():
            pages = dict(zip(present + absent, resident.pages.tolist() + new.pages.tolist(), strict=True))
            for copy in absent:
                copy.lies_in(pool, pages[copy])
            pool.assign(tables, np.array([pages[copy] for copy in copies.flat], np.int32).reshape(copies.shape))
    return tables
