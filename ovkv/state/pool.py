"""Counts who holds each page and each dense buffer. A page id names one place in every paged variable's buffers."""

import heapq
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol
from weakref import WeakValueDictionary

import numpy as np

from ovkv.errors import CacheFullError, StateError
from ovkv.state.budget import Budget
from ovkv.state.checkpoints import CheckpointCache
from ovkv.state.encoding import PAGE_TOKENS
from ovkv.state.prefix_cache import PrefixCache

NO_PAGES = np.zeros(0, np.int32)


class Lease:
    """One reference to each page in `pages`. Only the pool changes it.

    A soft lease may be taken back. A pin is no request's, and ends once its pages are on disk.
    """

    __slots__ = ("pages", "pin", "soft")

    def __init__(self, soft: bool = False, pin: bool = False) -> None:
        self.pages = NO_PAGES
        self.soft, self.pin = soft, pin


@dataclass(eq=False)
class Charge:
    """The bytes of one dense buffer, which count once however many requests hold it."""

    nbytes: int
    holders: int = 0


class Writer(Protocol):
    """A step in flight."""

    def page_arrays(self) -> list[np.ndarray]: ...

    def written_pages(self) -> list[int]: ...


class PagePool:
    """Owns all pages. Every other method is called inside `with pool.locked()`."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.page_bytes = budget.page_bytes
        self.dense_bytes = 0
        self.prefixes = PrefixCache()
        self.checkpoints = CheckpointCache(budget.checkpoint_bytes)
        self.copies: WeakValueDictionary[int, Any] = WeakValueDictionary()  # on disk, of pages that are read-only so
        self.transactions: set[Writer] = set()
        self.requests = 0
        self.windowed_requests = 0
        self.extent = 0  # every page in use is below this
        self._counts = np.zeros(0, np.int32)
        self._free: list[int] = []  # a heap: low pages first keeps the buffers short
        self._leases: dict[Lease, None] = {}
        self._lock = threading.RLock()
        self._depth = 0
        self._deferred: deque[Callable[[], None]] = deque()

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._lock:
            self._depth += 1
            try:
                while self._deferred and self._depth == 1:
                    self._deferred.popleft()()
                yield
            except KeyboardInterrupt:
                self._recount()
                raise
            finally:
                self._depth -= 1

    def _recount(self) -> None:
        """Ctrl-C may cut any change short. The leases are the truth, and a wrong count would give a page away twice."""
        self._counts = self._references(max(len(self._counts), self.extent))
        self._free = [page for page in range(self.extent) if not self._counts[page] and page not in self.prefixes]
        self._leases = {lease: None for lease in self._leases if lease.pages.size}
        for page in self._free:
            self.copies.pop(page, None)

    def _references(self, pages: int) -> np.ndarray:
        held = np.concatenate([NO_PAGES, *(lease.pages.reshape(-1) for lease in self._leases)])
        return np.bincount(held, minlength=pages).astype(np.int32)

    def defer(self, release: Callable[[], None]) -> None:
        """For finalizers, which may interrupt anything, the pool's own methods too. Needs no lock."""
        self._deferred.append(release)

    def release(self, lease: Lease) -> None:
        """Takes the lock itself."""
        with self.locked():
            self.assign(lease, NO_PAGES)

    @property
    def total(self) -> int:
        return self.budget.pages + self.budget.pages_per_window * self.windowed_requests

    @property
    def usable(self) -> int:
        """The pages that dense variables leave room for."""
        return self._pages_beside(self.dense_bytes)

    def _pages_beside(self, dense_bytes: int) -> int:
        budget = self.budget
        if not (dense_bytes and budget.page_cost):
            return self.total
        return min(self.total, (budget.nbytes - dense_bytes) // budget.page_cost)

    @property
    def unused(self) -> int:
        return self.usable - (self.extent - len(self._free))

    @property
    def held(self) -> int:
        return int(np.count_nonzero(self._counts))

    @property
    def cached(self) -> int:
        """Pages that only the prefix cache keeps."""
        return self.extent - len(self._free) - self.held

    @property
    def shared(self) -> int:
        return int(np.count_nonzero(self._counts - self._pins() > 1))

    @property
    def pinned(self) -> int:
        """Pages that only wait for the disk."""
        return self.held - int(np.count_nonzero(self._counts - self._pins()))

    @property
    def has_pins(self) -> bool:
        return any(lease.pin for lease in self._leases) or self.checkpoints.has_pins

    def _pins(self) -> np.ndarray:
        pins = [lease.pages for lease in self._leases if lease.pin]
        return np.bincount(np.concatenate([NO_PAGES, *pins]), minlength=len(self._counts))

    @property
    def available(self) -> int:
        """What a step could get now: unused pages, soft reservations, and the room of prefixes and checkpoints."""
        return max(0, self._pages_beside(self.dense_bytes - self.checkpoints.spare_bytes) - self._needed)

    @property
    def available_soon(self) -> int:
        """Once the disk's writer is done, for which a step waits."""
        return max(0, self._pages_beside(self.dense_bytes - self.checkpoints.own_bytes) - self._needed + self.pinned)

    def could_cover(self, shortage: CacheFullError, pages: Iterable[np.ndarray], charges: set[Charge]) -> bool:
        """Whether there would be room for what it wanted if all but these were given up."""
        kept_pages = len(np.unique(np.concatenate([NO_PAGES, *(each.reshape(-1) for each in pages)])))
        dense_bytes = sum(charge.nbytes for charge in charges) + shortage.wanted_bytes
        has_pages = kept_pages + shortage.wanted_pages <= self._pages_beside(dense_bytes)
        return has_pages and dense_bytes <= self.budget.nbytes

    @property
    def _needed(self) -> int:
        return self.held - sum(lease.pages.size for lease in self._leases if lease.soft)

    def free_pages(self) -> list[int]:
        """Pages that hold no token, reserved ones included."""
        return self._free + [page for lease in self._leases if lease.soft for page in lease.pages.tolist()]

    def is_writable(self, page: int) -> bool:
        return self._counts[page] == 1 and page not in self.prefixes and page not in self.copies

    def held_only_by(self, pages: np.ndarray) -> int:
        """How many pages giving up these references would free."""
        distinct, references = np.unique(pages, return_counts=True)
        return int(np.count_nonzero(self._counts[distinct] == references))

    def disown_cached(self, page: int) -> None:
        """Makes a page writable if only the prefix cache or the disk shares it."""
        if self._counts[page] == 1:
            self.copies.pop(page, None)
            if page in self.prefixes:
                self._uncache(self.prefixes.forget(page))

    def assign(self, lease: Lease, pages: np.ndarray) -> None:
        """The lease now refers to `pages`; those that lose their last holder are free."""
        if lease.pages is pages:
            return
        self._leases[lease] = None
        old, lease.pages = lease.pages, pages
        np.add.at(self._counts, pages, 1)
        np.subtract.at(self._counts, old, 1)
        released = set(old[self._counts[old] == 0].tolist())
        unkept = [page for page in released if page not in self.prefixes]
        self._uncache(unkept)
        if len(unkept) < len(released) and self.cached > self.budget.cached_pages:
            self._evict(self.cached - self.budget.cached_pages)
        if not pages.size:
            del self._leases[lease]

    def take(self, lease: Lease, count: int, own: Lease | None = None) -> None:
        """Gives an empty lease `count` pages, from `own` reservation first. Changes nothing if it cannot."""
        reserved = own.pages[:count] if own else NO_PAGES
        missing = count - len(reserved)
        if missing and missing > self.unused:
            if count > (available := self.available):
                raise CacheFullError(
                    f"The KV cache is full: this needs {count} more pages ({count * PAGE_TOKENS} tokens, "
                    f"{count * self.page_bytes} bytes), and {available} of the budget of {self.total} pages "
                    f"({self.total * PAGE_TOKENS} tokens, {self.total * self.page_bytes} bytes) are free. "
                    "Close or reset a request, set a window, or raise KV_CACHE_TOKENS or KV_CACHE_BYTES"
                ).for_want_of(count, missing_pages=count - available)
            self._reclaim(missing, own)
        self.assign(lease, np.concatenate([reserved, self._pop(missing)]))
        if own:
            self.assign(own, own.pages[count:])

    def charge(self, held: set[Charge], wanted: set[Charge], may_overdraw: bool = False) -> None:
        """Turns a request's `held` into `wanted`, in place. Changes nothing if that does not fit."""
        gained, lost = wanted - held, held - wanted
        more = sum(x.nbytes for x in gained if not x.holders) - sum(x.nbytes for x in lost if x.holders == 1)
        self._move_holders(gained, lost, more)
        if more > 0 and not may_overdraw and (missing := self._missing_bytes()) > 0:
            self._move_holders(lost, gained, -more)
            raise CacheFullError(
                f"The KV cache is full: dense variables need {more} more bytes, and {max(more - missing, 0)} of the "
                f"budget of {self.budget.nbytes} are free. Close or reset a request, or raise KV_CACHE_BYTES"
            ).for_want_of(nbytes=more)
        held ^= gained | lost
        if more > 0 and (self.unused < 0 or self.dense_bytes > self.budget.nbytes):
            self._reclaim(0, None)

    def _move_holders(self, gained: set[Charge], lost: set[Charge], more_bytes: int) -> None:
        for charge in gained | lost:
            charge.holders += 1 if charge in gained else -1
        self.dense_bytes += more_bytes

    def _missing_bytes(self) -> int:
        if self.dense_bytes + self.extent * self.budget.page_cost <= self.budget.nbytes:
            return 0
        needed = self.dense_bytes - self.checkpoints.spare_bytes + self._needed * self.budget.page_cost
        return needed - self.budget.nbytes

    def reserve(self, lease: Lease, count: int) -> None:
        """Brings a soft lease to `count` pages, as far as unused pages go."""
        have = len(lease.pages)
        if count < have:
            self.assign(lease, lease.pages[: max(count, 0)])
        elif count > have and self.unused > 0:
            self.assign(lease, np.concatenate([lease.pages, self._pop(min(count - have, self.unused))]))

    def _pop(self, count: int) -> np.ndarray:
        reused = [heapq.heappop(self._free) for _ in range(min(count, len(self._free)))]
        fresh = range(self.extent, self.extent + count - len(reused))
        self.extent = fresh.stop
        if self.extent > len(self._counts):
            self._counts = np.pad(self._counts, (0, self.extent))
        return np.array([*reused, *fresh], np.int32)

    def _reclaim(self, wanted: int, spared: Lease | None) -> None:
        for lease in [lease for lease in self._leases if lease.soft and lease is not spared]:
            if self.unused < wanted:
                self.reserve(lease, len(lease.pages) - (wanted - self.unused))
        # A prefix needs both its pages and a checkpoint, so the kind that has more room gives way.
        while self.unused < wanted and self.usable < self.total:
            if self.checkpoints.nbytes <= self.cached * self.budget.page_cost or not self.checkpoints.drop_oldest():
                break
        if self.unused < wanted:
            self._evict(wanted - self.unused)
        while self.unused < wanted or self.dense_bytes > self.budget.nbytes:
            if not (self.checkpoints.drop_oldest() or self.checkpoints.drop_oldest(even_a_base=True)):
                break

    def _evict(self, count: int) -> None:
        self._uncache(self.prefixes.evict(count, lambda page: self._counts[page] == 0))

    def _uncache(self, pages: list[int]) -> None:
        for page in pages:
            if self._counts[page] == 0:
                heapq.heappush(self._free, page)
                self.copies.pop(page, None)

    def erase(self, scope: Hashable) -> None:
        self._uncache(self.prefixes.erase(scope))
        self.checkpoints.erase(scope)

    def drop_caches(self) -> None:
        self._uncache(self.prefixes.clear())
        self.copies.clear()
        for lease in [lease for lease in self._leases if lease.soft]:
            self.assign(lease, NO_PAGES)

    def compact(self, copy: Callable[[np.ndarray, np.ndarray], None]) -> None:
        """Moves the highest pages into the free ones below. The prefix cache must be empty."""
        used = np.flatnonzero(self._counts).astype(np.int32)
        sources = used[used >= len(used)]
        targets = np.flatnonzero(self._counts[: len(used)] == 0).astype(np.int32)
        copy(sources, targets)
        moved = np.arange(len(self._counts), dtype=np.int32)
        moved[sources] = targets
        in_flight = [pages for transaction in self.transactions for pages in transaction.page_arrays()]
        for pages in [lease.pages for lease in self._leases] + in_flight:
            pages[...] = moved[pages]  # in place, and harmless twice: forks share their arrays
        self._counts[targets], self._counts[sources] = self._counts[sources], 0
        self._free, self.extent = [], len(used)

    def audit(self) -> None:
        written = [page for transaction in self.transactions for page in transaction.written_pages()]
        counts, cached = self._references(len(self._counts)), self.prefixes.audit()
        reserved = self.free_pages()[len(self._free) :]
        in_use = set(np.flatnonzero(counts).tolist()) | cached
        faults = {
            "a wrong count": np.flatnonzero(counts != self._counts).tolist(),
            "no owner": sorted(set(range(self.extent)) - in_use - set(self._free)),
            "an owner though free": sorted(in_use.intersection(self._free)),
            "two places in the free list": _repeated(self._free),
            "two writers": _repeated(written) + [page for page in written + reserved if not self.is_writable(page)],
        }
        for fault, pages in faults.items():
            if pages:
                raise StateError(f"Audit failed: pages {pages[:8]} have {fault}")


def _repeated(pages: list[int]) -> list[int]:
    values, counts = np.unique(np.array(pages, np.int32), return_counts=True)
    return values[counts > 1].tolist()
