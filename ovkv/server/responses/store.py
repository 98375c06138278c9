"""Stored responses: the conversations that later calls go on from.

Only messages are kept here. Their state is held by the engine that `routing_key` leads to, where any number of calls
fork it. Once that is given up, or its replica lost, the messages give the same bits again.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ovkv.runtime.storage.folder import DamagedDatabase, Database, DiskError, bytes_in_use, open_folder, size_of
from ovkv.runtime.storage.store import Store
from ovkv.server.errors import ApiError
from ovkv.server.responses.records import Record, StoredResponse
from ovkv.state.prefix_cache import INNER_SCOPE

_T = TypeVar("_T")
_SHARE_OF_THE_FOLDER = 4  # a quarter
# SQLite moves the start of a row between pages, and may leave copies. A page of padding keeps the data out of that.
_PAGE_BYTES = 1024
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS records (
    name TEXT PRIMARY KEY, parent TEXT, tenant TEXT, checksum BLOB, padding BLOB, data BLOB);
CREATE INDEX IF NOT EXISTS by_parent ON records (parent);
CREATE TABLE IF NOT EXISTS responses (id TEXT PRIMARY KEY, tenant TEXT, scope TEXT, used INTEGER);
CREATE INDEX IF NOT EXISTS by_age ON responses (tenant, used);
CREATE TABLE IF NOT EXISTS tenants (tenant TEXT PRIMARY KEY, nbytes INTEGER);
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON records BEGIN
    INSERT OR IGNORE INTO tenants VALUES (new.tenant, 0);
    UPDATE tenants SET nbytes = nbytes + {_PAGE_BYTES} + length(new.data) WHERE tenant = new.tenant; END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON records BEGIN
    UPDATE tenants SET nbytes = nbytes - {_PAGE_BYTES} - length(old.data) WHERE tenant = old.tenant;
    DELETE FROM tenants WHERE tenant = old.tenant AND nbytes <= 0; END
"""
_NEXT_TO_GO = """
SELECT (SELECT id FROM responses WHERE tenant = tenants.tenant AND id != ? ORDER BY used LIMIT 1) AS oldest
FROM tenants WHERE oldest IS NOT NULL ORDER BY nbytes DESC LIMIT 1
"""
logger = logging.getLogger(__name__)


class _TooLarge(Exception):
    pass


class ResponseStore:
    """When it is full, the tenant that has most in it loses what it used longest ago.

    The work is done on a thread of its own, so a slow disk holds up no other kind of call. A failure is an ApiError.
    """

    def __init__(self, max_bytes: int, folder: Path | None = None, folder_bytes: int = 0) -> None:
        """With no folder, the database is in memory."""
        self._max_bytes = max_bytes
        self._max_file_bytes = folder_bytes // _SHARE_OF_THE_FOLDER if folder else 2**63
        folder = open_folder(folder) if folder else None
        self._database = Database(folder, "responses", _SCHEMA, durable=True, page_bytes=_PAGE_BYTES)
        self._state = Store(folder, folder_bytes) if folder else None
        self._thread = ThreadPoolExecutor(1, "ovkv-responses")
        self._uses: dict[str, int] = {}  # Written with the next response, so that a full disk can still be read.
        self._last_failure: tuple[str, float] | None = None

    async def put(self, tenant: str, response: StoredResponse) -> bool:
        """False if it is larger than the whole store."""
        return await self._run(lambda: self._put(tenant, response))

    async def get(self, tenant: str, response_id: str, field: str | None = None) -> StoredResponse:
        """It has its turns only if it is for the `field` of a call that goes on from it."""
        return await self._run(lambda: self._get(tenant, response_id, field))

    async def delete(self, tenant: str, response_id: str) -> None:
        if not await self._run(lambda: self._delete("tenant = ? AND id = ?", tenant, response_id)):
            raise _not_found(response_id, None)

    async def erase(self, tenant: str, scope: str) -> int:
        """Those of this cache scope, and of the scopes within it. Returns how many."""
        condition = "tenant = ? AND (scope = ? OR instr(scope, ?) = 1)"
        return await self._run(lambda: self._delete(condition, tenant, scope, scope + INNER_SCOPE))

    async def _run(self, work: Callable[[], _T]) -> _T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except DiskError as error:
            is_damaged = isinstance(error, DamagedDatabase)
            if (failure := (str(error), time.monotonic() // 60)) != self._last_failure:
                self._last_failure = failure
                advice = ". It is left as it is; to start with none, move the file away" * is_damaged
                logger.error("The stored responses failed: %s%s", error, advice)
            if is_damaged:
                raise ApiError(500, "The server's stored responses are damaged", code="store_damaged") from None
            message = "The server cannot read or write stored responses now; its disk may be full"
            raise ApiError(503, message, code="store_unavailable") from None

    def _put(self, tenant: str, response: StoredResponse) -> bool:
        records = response.records()
        if sum(_PAGE_BYTES + len(each.data) for each in records) > min(self._max_bytes, self._max_file_bytes):
            return False
        try:
            with self._database.transaction(writing=True) as connection:
                uses = [(used, response_id) for response_id, used in self._uses.items()]
                connection.executemany("UPDATE responses SET used = max(used, ?) WHERE id = ?", uses)
                _insert(connection, tenant, records)
                row = response.id, tenant, response.cache_scope, time.time_ns()
                connection.execute("INSERT INTO responses VALUES (?, ?, ?, ?)", row)
                while self._is_over(connection):
                    if (oldest := connection.execute(_NEXT_TO_GO, (response.id,)).fetchone()) is None:
                        raise _TooLarge  # and so the others stay
                    _remove(connection, oldest[0])
        except _TooLarge:
            return False
        self._uses.clear()
        if self._state is not None:
            with suppress(DiskError):  # The response is safe.
                if size_of(self._database.path) > self._max_file_bytes:
                    self._database.shrink()
                self._state.keep_cap()
        return True

    def _is_over(self, connection: sqlite3.Connection) -> bool:
        (nbytes,) = connection.execute("SELECT total(nbytes) FROM tenants").fetchone()
        if nbytes > self._max_bytes and not connection.execute("SELECT 1 FROM responses LIMIT 1, 1").fetchone():
            raise sqlite3.DatabaseError("its count of bytes is wrong")  # The one that is left was seen to fit.
        return bool(nbytes > self._max_bytes or bytes_in_use(connection) > self._max_file_bytes)

    def _get(self, tenant: str, response_id: str, field: str | None) -> StoredResponse:
        with self._database.transaction() as connection:
            query = "SELECT 1 FROM responses WHERE tenant = ? AND id = ?"
            if connection.execute(query, (tenant, response_id)).fetchone() is None:
                raise _not_found(response_id, field)
            records = [_read(connection, tenant, response_id)]
            while field and records[-1].parent:
                records.append(_read(connection, tenant, records[-1].parent))
        self._uses[response_id] = time.time_ns()
        return StoredResponse.from_records(records[::-1])

    def _delete(self, condition: str, *values: str) -> int:
        with self._database.transaction(writing=True) as connection:
            found = connection.execute(f"SELECT id FROM responses WHERE {condition}", values).fetchall()
            for (response_id,) in found:
                _remove(connection, response_id)
        if found:
            with suppress(DiskError):  # Their pages are zeros already.
                self._database.shrink()
        return len(found)


def _insert(connection: sqlite3.Connection, tenant: str, records: list[Record]) -> None:
    """Earlier turns are there already, unless their last response was removed during this one's call."""
    for record in reversed(records):
        if connection.execute("SELECT 1 FROM records WHERE name = ?", (record.name,)).fetchone():
            return
        row = record.name, record.parent, tenant, record.checksum(tenant), bytes(_PAGE_BYTES), record.data
        connection.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", row)


def _read(connection: sqlite3.Connection, tenant: str, name: str) -> Record:
    query = "SELECT parent, CAST(data AS BLOB), checksum FROM records WHERE name = ?"
    parent, data, checksum = connection.execute(query, (name,)).fetchone() or ("", b"", None)
    if (record := Record(name, parent, data or b"")).checksum(tenant) != checksum:
        raise sqlite3.DatabaseError(f"the record {name!r} is missing or damaged")
    return record


def _remove(connection: sqlite3.Connection, response_id: str) -> None:
    """With the turns that no other response goes on from."""
    if not connection.execute("DELETE FROM responses WHERE id = ?", (response_id,)).rowcount:
        raise sqlite3.DatabaseError("its indexes disagree")
    name, query = response_id, "SELECT parent FROM records WHERE name = ?"
    while (row := connection.execute(query, (name,)).fetchone()) is not None:
        if connection.execute("SELECT 1 FROM records WHERE parent = ?", (name,)).fetchone():
            return
        connection.execute("DELETE FROM records WHERE name = ?", (name,))
        (name,) = row


def _not_found(response_id: str, field: str | None) -> ApiError:
    """Another tenant's response gets the answer that one gets which never was."""
    message = f"There is no stored response {response_id[:100]!r}; old ones go when the store is full"
    return ApiError(404, message, field, "previous_response_not_found" if field else "response_not_found")
