"""The prefix cache's pages and checkpoints on disk. They are written as they enter it, so eviction writes nothing."""

import json
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from hashlib import sha256
from itertools import compress

import numpy as np

from ovkv.runtime.storage.folder import DiskError
from ovkv.runtime.storage.store import Entry
from ovkv.runtime.storage.transfer import Transfer, aged, values_as_bytes
from ovkv.state.checkpoints import Checkpoint, Values
from ovkv.state.encoding import PAGE_TOKENS, StoredVariable
from ovkv.state.pool import NO_PAGES, Lease
from ovkv.state.prefix_cache import TOKEN_BYTES, prefix_digests

Upload = Callable[[Mapping[str, StoredVariable]], Values]


class DiskPrefixes:
    def __init__(self, transfer: Transfer, arithmetic: Mapping[str, object]) -> None:
        """`arithmetic` is all that the bits depend on, but for the tokens."""
        self._transfer, self._store, self._pool = transfer, transfer.store, transfer.pool
        self._identity = sha256(json.dumps(arithmetic, sort_keys=True).encode()).digest()

    def _keys(self, kind: bytes, digests: Sequence[bytes]) -> list[bytes]:
        return [sha256(self._identity + kind + digest).digest() for digest in digests]

    def save_pages(self, scope: Hashable, token_ids: bytes, pages: np.ndarray, saved: int) -> None:
        """Called with the pool locked; the work is done later. Those that the disk has are only marked as used.

        The first `saved` were given before. If they are still there, the rest is added with their age.
        """
        pin, now = Lease(pin=True), time.time_ns()
        self._pool.assign(pin, pages[: len(token_ids) // TOKEN_BYTES // PAGE_TOKENS].copy())

        def write() -> None:
            keys = self._keys(b"page", prefix_digests(scope, token_ids))
            if saved and (last_used := self._store.last_used(keys[saved - 1])) is not None:
                first, used = saved, last_used + saved - 1
            else:
                first, used = 0, now
                self._store.touch([(aged(used, place), key) for place, key in enumerate(keys)])
            missing = [place for place, is_known in enumerate(self._store.known(keys[first:]), first) if not is_known]
            self._transfer.save_pages(scope, pin, missing, keys, used=used)

        self._later(write, partial(self._pool.assign, pin, NO_PAGES))

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        """As save_pages(), for one that is in the prefix cache."""
        assert checkpoint.key is not None
        (key,), scope, used = self._keys(b"checkpoint", [checkpoint.key]), checkpoint.scope, time.time_ns()
        checkpoint.pins += 1

        def write() -> None:
            self._store.touch([(used, key)])
            if self._store.known([key]) == [False]:
                self._store.put(scope, [Entry(key, values_as_bytes(checkpoint.values.read()), used)])

        self._later(write, partial(self._pool.checkpoints.unpin, checkpoint))

    def _later(self, write: Callable[[], None], release: Callable[[], None]) -> None:
        pool, releases = self._pool, [release]

        def after() -> None:
            with pool.locked():
                while releases:
                    releases.pop()()

        self._store.later(write, after)

    def fetch(self, scope: Hashable, token_ids: bytes, upload: Upload | None, held: ExitStack) -> None:
        """Brings the longest prefix that the disk has into the prefix cache, where it stays until `held` closes.

        `upload` is given for a model with dense variables. A lost entry ends the prefix. Raises CacheFullError.
        """
        pool, digests, known = self._pool, prefix_digests(scope, token_ids), Lease()
        held.callback(pool.release, known)
        with self._transfer.loading, suppress(DiskError):
            with pool.locked():
                pool.assign(known, np.array(pool.prefixes.match(scope, token_ids), np.int32))
            first, end, keys = len(known.pages), len(digests), self._keys(b"page", digests)
            if pool.page_bytes and first < end:
                end = first + [*self._store.known(keys[first:]), False].index(False)
            if upload is not None:
                end = self._fetch_checkpoint(scope, digests[:end], upload, held)
            if pool.page_bytes and first < end:
                held.callback(pool.release, new := Lease())
                with pool.locked():
                    pool.take(new, end - first)
                loaded = self._transfer.load_pages(new, keys[first:end])
                for key in keys[first + loaded : end]:  # They may be damaged too, and are about to be computed.
                    self._store.discard(key, 0)
                with pool.locked():
                    pool.assign(known, np.concatenate([known.pages, new.pages[:loaded]]))
                    pool.assign(new, NO_PAGES)
                    pool.prefixes.insert(scope, token_ids, known.pages.tolist())
        if upload is not None:  # Pages past the checkpoint are of no use, and the step may need their room.
            with pool.locked():
                pool.assign(known, known.pages[: self._pin(digests[: len(known.pages)], held)])

    def _fetch_checkpoint(self, scope: Hashable, digests: list[bytes], upload: Upload, held: ExitStack) -> int:
        """Returns how many pages lead to the last checkpoint that can be had."""
        first, keys = self._pin(digests, held), self._keys(b"checkpoint", digests)
        for place in reversed([*compress(range(first, len(keys)), self._store.known(keys[first:]))]):
            if (stored := self._transfer.load_values(keys[place])) is not None:
                checkpoint = Checkpoint((place + 1) * PAGE_TOKENS, upload(stored), is_landmark=True)
                with self._pool.locked():
                    self._pool.checkpoints.add(checkpoint)
                    self._pool.checkpoints.publish(checkpoint, scope, digests[place])
                    self._pool.checkpoints.release(checkpoint)
                    return self._pin(digests, held)
        return first

    def _pin(self, digests: list[bytes], held: ExitStack) -> int:
        with self._pool.locked():
            if (checkpoint := self._pool.checkpoints.pin(digests)) is None:
                return 0
            held.callback(self._unpin, checkpoint)
            return checkpoint.length // PAGE_TOKENS

    def _unpin(self, checkpoint: Checkpoint) -> None:
        with self._pool.locked():
            self._pool.checkpoints.unpin(checkpoint)
