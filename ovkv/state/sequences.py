"""One request's pages: the committed sequences, the reservation ahead of them, and fork, trim and window."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from ovkv.errors import StateError
from ovkv.state.encoding import PAGE_TOKENS, pages_for
from ovkv.state.history import SequenceHistory
from ovkv.state.pool import NO_PAGES, Lease, PagePool
from ovkv.state.prefix_cache import TOKEN_BYTES
from ovkv.state.window import Window, evicted, evicted_blocks, kept_tokens


@dataclass(frozen=True)
class Sequences:
    """What a request has seen, as a value. All sequences have one length; padding counts."""

    length: int = 0
    histories: tuple[SequenceHistory, ...] = ()
    pages: np.ndarray = field(default_factory=lambda: NO_PAGES.reshape(0, 0))  # a page table for each sequence
    window: Window | None = None
    token_ids: bytes | None = b""  # None once the state may no longer enter the prefix cache

    @property
    def count(self) -> int:
        return len(self.histories)

    @property
    def gap(self) -> range:
        return evicted_blocks(self.window, self.length)

    @property
    def kept_length(self) -> int:
        return self.length - len(evicted(self.window, self.length))

    def kept_slots(self) -> np.ndarray:
        """Where the kept tokens lie in a sequence's pages laid end to end."""
        tokens, gap = kept_tokens(self.window, self.length), self.gap
        return tokens - (tokens >= gap.stop * PAGE_TOKENS) * (len(gap) * PAGE_TOKENS)

    def emptied(self) -> "Sequences":
        return Sequences(window=self.window, token_ids=None if self.window else b"")

    def cut(self, length: int) -> "Sequences":
        if length == self.length:
            return self
        if length == 0:
            return self.emptied()
        check_rewind(self.window, self.length, length)
        return Sequences(
            length,
            tuple(history.cut(length) for history in self.histories),
            self.pages[:, : pages_for(length)].copy(),
            self.window,
            self.token_ids and self.token_ids[: length * TOKEN_BYTES],
        )

    def narrowed(self, window: Window) -> "Sequences":
        old = self.window
        if old and (window.size > old.size or window.sinks > old.sinks):
            raise StateError(
                f"A window can only be narrowed: it is size {old.size} with {old.sinks} sinks, "
                f"and size {window.size} with {window.sinks} sinks was asked for"
            )
        pages = without_blocks(self.pages, self.gap, evicted_blocks(window, self.length))
        return replace(self, pages=pages, window=window, token_ids=None)


def check_rewind(window: Window | None, seen: int, length: int) -> None:
    gone = evicted(window, seen)
    if gone and gone.start < length < seen:
        raise StateError(
            f"Cannot go back to {length} tokens: tokens {gone.start} to {gone.stop - 1} have left the window. "
            f"Only the {gone.start} sinks can be returned to"
        )


def without_blocks(pages: np.ndarray, gap: range, wider_gap: range) -> np.ndarray:
    if len(wider_gap) == len(gap):
        return pages
    return np.delete(pages, slice(wider_gap.start, wider_gap.stop - len(gap)), 1)


class PageTables:
    """Holds a request's page references and releases them once. Used inside `with pool.locked()`."""

    def __init__(self, pool: PagePool, scope: Hashable | None, has_dense: bool = False) -> None:
        self.pool = pool
        self.scope = scope
        self.has_dense = has_dense  # then a prefix is of use only up to a checkpoint
        self.sequences = Sequences()
        self.reservation = Lease(soft=True)
        self._lease = Lease()
        pool.requests += 1

    def hold(self, sequences: Sequences) -> None:
        try:
            self.pool.assign(self._lease, sequences.pages)
        finally:
            if self._lease.pages is sequences.pages:  # even if Ctrl-C came before the pool had finished
                self.pool.windowed_requests += bool(sequences.window) - bool(self.sequences.window)
                self.sequences = sequences

    def replace(self, sequences: Sequences) -> None:
        """A change other than a step, which ends the reservation."""
        self.hold(sequences)
        self.pool.reserve(self.reservation, 0)

    def reserve_ahead(self, blocks: int) -> None:
        count, filled = self.sequences.pages.shape
        self.pool.reserve(self.reservation, count * (blocks - filled))

    def close(self) -> None:
        self.replace(Sequences())
        self.pool.requests -= 1
