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

_MOST_ROUNDS = 4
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
        new = {place: self._filled.get(place, PAGE_TOKENS) for place, copy in enumerate(self._known) if copy is None}
        for place, tokens in new.items():
            copies[place] = Copy(store, pool.page_bytes, tokens == PAGE_TOKENS)
        data = [values_as_bytes(each) if each else b"" for each in values]
        swapped = Swapped(copies[self._places], tuple(Copy(store, len(each)) if each else None for each in data))
        keys = [copy.key for copy in copies]
        entries = [Entry(copy.key, each) for copy, each in zip(swapped.values, data, strict=True) if copy]
        # An earlier copy may be lost by now, and any write may find the database damaged and start it again.
        for _ in range(_MOST_ROUNDS):
            missing = [place for place, is_known in enumerate(store.known(keys)) if not is_known]
            absent = [entry for entry in entries if store.known([entry.key]) == [False]]
            if not missing and not absent:
                break
            has_room = self._transfer.save_pages(scope, self._pin, missing, keys, filled=new)
            if not has_room or (absent and store.put(scope, absent) < len(absent)):
                raise DiskError(NO_ROOM)
        else:
            raise DiskError(_LOST)
        with pool.locked():
            for place in new:
                copies[place].lies_in(pool, int(self._pin.pages[place]))
        return swapped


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
