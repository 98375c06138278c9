"""The disk tier's entries: bytes by key, each with a checksum, under one cap. See docs/state.md."""

import json
import logging
import os
import shutil
import sqlite3
import time
import weakref
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128

from ovkv.files import remove_leftovers, scratch_folder
from ovkv.runtime.storage.folder import (
    DamagedDatabase,
    Database,
    DiskError,
    bytes_in_use,
    open_folder,
    read_number,
    size_of,
)
from ovkv.state.prefix_cache import INNER_SCOPE

# The bytes have a table of their own, since changing a row's time rewrites all of the row.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key BLOB UNIQUE, scope BLOB, owner TEXT, used INTEGER, nbytes INTEGER, checksum BLOB);
CREATE INDEX IF NOT EXISTS by_age ON entries (owner, used);
CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, padding BLOB, data BLOB);
CREATE TABLE IF NOT EXISTS total AS SELECT 0 AS nbytes;
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON entries BEGIN UPDATE total SET nbytes = nbytes + new.nbytes; END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON entries BEGIN
    UPDATE total SET nbytes = nbytes - old.nbytes; DELETE FROM contents WHERE id = old.id; END
"""
FOREVER = 2**63 - 1
NO_ROOM = "STATE_DIR_BYTES, or the free space of its disk, leaves no room"
_PAGE_BYTES = 8192
# SQLite moves the start of a row between pages, and may leave copies that no delete reaches. Padding takes that place,
# but would multiply the room of a toy model's entries.
_LEAST_PADDED_BYTES = 4 * _PAGE_BYTES
_SPARED_BYTES = 256 << 20  # of the disk, for other programs; a twentieth of a small one
_logger = logging.getLogger("ovkv")


class Entry(NamedTuple):
    key: bytes
    data: bytes | np.ndarray  # flat bytes
    used: int = FOREVER  # when, in nanoseconds; without a time it is this process's own, and is never evicted


def _checksum(key: bytes, data: bytes | np.ndarray) -> bytes:
    digest = xxh3_128(key)
    digest.update(memoryview(data))  # type: ignore[arg-type]
    return digest.digest()


def _scope_key(scope: Hashable) -> bytes:
    """That of an inner scope starts with the outer one's."""
    parts = scope.split(INNER_SCOPE) if isinstance(scope, str) else [scope]
    return b"".join(sha256(json.dumps(part).encode()).digest() for part in parts)


class Store:
    """Safe from any thread. What waits for the disk may raise DiskError."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder, self._most_bytes = open_folder(folder), most_bytes
        self._database = Database(self._folder, "state", _SCHEMA, durable=False, page_bytes=_PAGE_BYTES)
        self._thread = ThreadPoolExecutor(1, "ovkv-disk")  # which ends its work before the program does
        self._discarded: deque[tuple[bytes, int]] = deque()
        self._owner: Path | None = None  # a folder that exists for as long as this process holds its lock
        self._total = 0
        self._failed_at, self._failure = 0.0, ""
        self._at_end = ExitStack()
        weakref.finalize(self, _close, self._at_end, os.getpid())
        with suppress(DiskError):
            self._write(self._remove_orphans)

    @property
    def nbytes(self) -> int:
        """Of all processes' entries, when this one last looked."""
        return max(0, self._total - sum(nbytes for _, nbytes in self._discarded.copy()))

    def later(self, work: Callable[[], object], after: Callable[[], None]) -> Future[None] | None:
        """Does work that may be lost, in the background. `after` is called whatever happens, perhaps twice."""
        queued_at = time.monotonic()

        def run() -> None:
            try:
                if queued_at >= self._failed_at:  # or a locked database would hold up each of a long line in turn
                    work()
            except Exception as error:
                self._warn(str(error))
                self._failed_at = time.monotonic()
            finally:
                after()

        try:
            return self._thread.submit(run)
        except RuntimeError:  # The program is ending, or has no thread left.
            after()
            return None

    def _warn(self, failure: str) -> None:
        if self._failure != failure:
            _logger.warning("State was not written to STATE_DIR: %s", failure)
        self._failure = failure

    def flush(self) -> None:
        """Waits for what later() was given so far, and removes what was discarded."""
        if (future := self.tidy_later()) is not None:
            future.result()

    def tidy_later(self) -> Future[None] | None:
        def tidy() -> None:
            if self._discarded:
                self._write(lambda connection: None)

        return self.later(tidy, lambda: None)

    def discard(self, key: bytes, nbytes: int) -> None:
        """The next write removes it. For finalizers."""
        self._discarded.append((key, nbytes))

    def known(self, keys: Sequence[bytes]) -> list[bool]:
        with suppress(DamagedDatabase), self._database.transaction() as connection:
            query = "SELECT 1 FROM entries WHERE key = ?"
            return [connection.execute(query, (key,)).fetchone() is not None for key in keys]
        return [False] * len(keys)

    def last_used(self, key: bytes) -> int | None:
        used = None
        with suppress(DamagedDatabase), self._database.transaction() as connection:
            (used,) = connection.execute("SELECT max(used) FROM entries WHERE key = ?", (key,)).fetchone()
        return used if isinstance(used, int) else None

    def touch(self, times: Sequence[tuple[int, bytes]]) -> None:
        self._write(lambda connection: connection.executemany("UPDATE entries SET used = ? WHERE key = ?", times))

    def get(self, keys: Sequence[bytes]) -> list[bytes]:
        """Up to the first that is missing. A damaged one counts as missing, and is removed."""
        found = []
        with suppress(DamagedDatabase), self._database.transaction() as connection:
            for key in keys:
                row = connection.execute("SELECT id, checksum FROM entries WHERE key = ?", (key,)).fetchone()
                if row is None:
                    break
                data = b""
                with (
                    suppress(sqlite3.OperationalError),
                    connection.blobopen("contents", "data", row[0], readonly=True) as blob,
                ):
                    data = blob.read()
                if _checksum(key, data) != row[1]:
                    self.discard(key, 0)
                    break
                found.append(data)
        return found

    def put(self, scope: Hashable, entries: Sequence[Entry]) -> int:
        """Stores them in order, at the cost of older entries. Returns how many the cap had room for."""
        rows = [(entry, _checksum(entry.key, entry.data)) for entry in entries]
        room, stored = self._room(), 0

        def insert(connection: sqlite3.Connection) -> None:
            nonlocal stored
            stored = 0
            for (key, data, used), checksum in rows:
                connection.execute("DELETE FROM entries WHERE key = ?", (key,))
                if len(data) > room or not self._make_room(connection, room - len(data), used):
                    return
                owner = self._own_name() if used == FOREVER else None
                row = connection.execute(
                    "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                    (key, _scope_key(scope), owner, used, len(data), checksum),
                ).lastrowid
                padding = bytes(_PAGE_BYTES if len(data) >= _LEAST_PADDED_BYTES else 0)
                connection.execute("REPLACE INTO contents VALUES (?, ?, ?)", (row, padding, memoryview(data)))  # type: ignore[arg-type]
                if not self._make_room(connection, room, used):  # A row takes more than its bytes.
                    connection.execute("DELETE FROM entries WHERE id = ?", (row,))
                    return
                stored += 1

        self._write(insert)
        self.keep_cap()
        if stored < len(entries):
            self._warn(NO_ROOM)
        return stored

    def keep_cap(self) -> None:
        """For after any database of the folder has grown."""
        if size_of(self._database.path) > (room := self._room()):
            self._write(lambda connection: self._make_room(connection, room, FOREVER))
            self._despite_damage(self._database.shrink)

    def _room(self) -> int:
        others = [each for each in self._folder.glob("*.sqlite") if each != self._database.path]
        room = self._most_bytes - sum(map(size_of, others))
        with suppress(OSError):
            total, _, free = shutil.disk_usage(self._folder)
            if total:  # Some file systems do not tell.
                room = min(room, size_of(self._database.path) + free - min(_SPARED_BYTES, total // 20))
        return room

    def erase(self, scope: Hashable) -> None:
        """Its prefixes, of any model and process. Their pages are overwritten, or cut from the file."""
        query = "DELETE FROM entries WHERE instr(scope, ?) = 1 AND owner IS NULL"
        self._write(lambda connection: connection.execute(query, (_scope_key(scope),)))
        self._despite_damage(self._database.shrink)

    def _write(self, change: Callable[[sqlite3.Connection], object]) -> None:
        self._despite_damage(partial(self._commit, change))

    def _despite_damage(self, write: Callable[[], None]) -> None:
        try:
            write()
        except DamagedDatabase as error:
            _logger.warning("Starting STATE_DIR's state again, since it is damaged: %s", error)
            self._database.empty()
            self._total = 0
            write()

    def _commit(self, change: Callable[[sqlite3.Connection], object]) -> None:
        discarded = []
        try:
            with self._database.transaction(writing=True) as connection:
                discarded = [self._discarded.popleft() for _ in range(len(self._discarded))]
                self._total -= sum(nbytes for _, nbytes in discarded)
                connection.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key, _ in discarded])
                change(connection)
                self._total = read_number(connection, "SELECT nbytes FROM total")
        except BaseException:
            self._discarded += discarded
            raise

    def _make_room(self, connection: sqlite3.Connection, most_bytes: int, used: int) -> bool:
        """Evicts what was used longest ago, and before `used`."""
        oldest = "SELECT id FROM entries WHERE owner IS NULL AND used < ? ORDER BY used LIMIT 1"
        while bytes_in_use(connection) > most_bytes:
            evicted = connection.execute(f"DELETE FROM entries WHERE id = ({oldest})", (used,)).rowcount
            if not evicted and not self._remove_orphans(connection):
                return False
        return True

    def _own_name(self) -> str:
        """Called within a transaction, so by one thread at a time."""
        if self._owner is None or not self._owner.exists():
            self._owner = self._at_end.enter_context(scratch_folder(self._folder))
            self._at_end.callback(_remove_own, self._database, self._owner.name)
        return self._owner.name

    def _remove_orphans(self, connection: sqlite3.Connection) -> bool:
        """Removes the entries of processes that were killed. Returns whether there were any."""
        owners = connection.execute("SELECT DISTINCT owner FROM entries WHERE owner IS NOT NULL").fetchall()
        remove_leftovers(self._folder)
        names = os.listdir(self._folder)
        orphans = [row for row in owners if row[0] not in names]
        return connection.executemany("DELETE FROM entries WHERE owner = ?", orphans).rowcount > 0


def _remove_own(database: Database, owner: str) -> None:
    with suppress(DiskError):
        if database.path.exists():
            with database.transaction(writing=True) as connection:
                connection.execute("DELETE FROM entries WHERE owner = ?", (owner,))
            database.shrink()


def _close(at_end: ExitStack, process: int) -> None:
    if os.getpid() == process:  # not a forked child
        at_end.close()
