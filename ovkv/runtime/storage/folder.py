"""STATE_DIR: a private folder of SQLite databases, which several processes may use at once."""

import os
import re
import shutil
import sqlite3
import stat
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from ovkv.errors import Error, InputError

FORMAT_VERSION = 1
_DATABASE = re.compile(r"[a-z]+\.v(\d+)\.sqlite(-journal)?")
_BUSY_SECONDS = 10  # Another process holds a database for one batch, which takes milliseconds.
_NEARLY_FULL_BYTES = 128 << 20
# These say nothing against the file's content.
_PASSING_FAULTS = ("BUSY", "LOCKED", "FULL", "IOERR", "CANTOPEN", "NOMEM", "PERM", "TOOBIG", "PROTOCOL", "READONLY_")


class DiskError(Error):
    """The folder cannot be read or written now."""


class DamagedDatabase(DiskError):
    pass


def open_folder(path: Path) -> Path:
    """Makes it, or checks it, and returns its absolute path."""
    try:
        path.mkdir(0o700, parents=True, exist_ok=True)
        path, names = path.resolve(), os.listdir(path)
        status = path.stat()
        if sys.platform != "win32" and status.st_uid != os.geteuid():
            raise InputError(f"STATE_DIR {path} belongs to another user; name a folder of your own, or a new one")
        if sys.platform != "win32" and status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            if not all(_DATABASE.fullmatch(name) or name.startswith(".ovkv.") for name in names):
                raise InputError(
                    f"STATE_DIR {path} holds other files and is open to other users; name a new folder, such as "
                    f"{path / 'ovkv-state'}"
                )
            path.chmod(0o700)
    except (OSError, ValueError) as error:
        raise InputError(f"STATE_DIR {path} cannot be used as a folder: {error}") from error
    for match in filter(None, map(_DATABASE.fullmatch, names)):
        if int(match[1]) != FORMAT_VERSION:
            raise InputError(f"STATE_DIR {path} has format version {match[1]}; this ovkv reads {FORMAT_VERSION}")
    return path


def size_of(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def read_number(connection: sqlite3.Connection, query: str) -> int:
    row = connection.execute(query).fetchone()
    if row is None or not isinstance(row[0], int):
        raise sqlite3.DatabaseError(f"{query} gave no number")
    return row[0]


def bytes_in_use(connection: sqlite3.Connection) -> int:
    """The file's size once it is shrunk."""
    size, pages, free = (read_number(connection, f"PRAGMA {x}") for x in ("page_size", "page_count", "freelist_count"))
    return size * (pages - free)


def _name_of(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")


class Database:
    """Safe from any thread. Each transaction opens it anew, so it may be deleted or emptied between two."""

    def __init__(self, folder: Path | None, name: str, schema: str, *, durable: bool, page_bytes: int = 8192) -> None:
        """Any commit outlives a killed process. A `durable` one outlives a power cut too, and zeroes what it deletes.

        With no folder it is in memory, for as long as this object lives.
        """
        self.path = (folder or Path(":memory:")) / f"{name}.v{FORMAT_VERSION}.sqlite"
        self._memory = None if folder else sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        if self._memory is not None:
            weakref.finalize(self, self._memory.close).atexit = False
        self._schema, self._page_bytes = schema, page_bytes
        deleting, syncing = ("ON", "EXTRA") if durable else ("FAST", "OFF")
        self._settings = (
            f"PRAGMA secure_delete = {deleting}; PRAGMA synchronous = {syncing}; PRAGMA temp_store = MEMORY"
        )
        self._lock = threading.Lock()  # SQLite's own waits by sleeping

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Committed if the block ends without an error. Any failure of the disk is a DiskError."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection
            connection.execute("COMMIT")

    def shrink(self) -> None:
        """Gives back the pages that deleted rows have left, and so their bytes."""
        with self._connection() as connection:
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA incremental_vacuum")

    def empty(self) -> None:
        """In place, since another process may have it open and must go on locking the same file."""
        with self._lock, suppress(OSError):
            os.truncate(self.path, 0)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connected() as connection:
                connection.executescript(self._settings)
                if connection.execute("PRAGMA user_version").fetchone() != (FORMAT_VERSION,):
                    connection.executescript(
                        f"PRAGMA page_size = {self._page_bytes}; PRAGMA auto_vacuum = INCREMENTAL; BEGIN IMMEDIATE;"
                        f"{self._schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                    )
                yield connection
        except (OSError, OverflowError, MemoryError, InputError) as error:
            raise DiskError(f"{self.path}: {error}") from error
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote a damaged schema.
            name = _name_of(error)
            is_passing = name.startswith(_PASSING_FAULTS) and not (name == "FULL" and self._has_wild_pointers())
            is_passing |= not os.access(self.path, os.W_OK)
            raise (DiskError if is_passing else DamagedDatabase)(f"{self.path}: {error}") from error

    def _has_wild_pointers(self) -> bool:
        """SQLite reports a page number past its limit as a full disk. This reads all, so only if the disk is not."""
        try:
            if shutil.disk_usage(self.path).free < _NEARLY_FULL_BYTES:
                return False
            with self._lock, closing(sqlite3.connect(self.path, _BUSY_SECONDS)) as connection:
                return connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",)
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            return _name_of(error).startswith(("FULL", "CORRUPT", "NOTADB"))

    def _connected(self) -> AbstractContextManager[sqlite3.Connection]:
        """Either way, its end rolls back a transaction that failed."""
        return closing(self._connect()) if self._memory is None else self._memory

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():  # Closing a file that exists would drop this process's locks on it.
            open_folder(self.path.parent)  # It may be gone too, or be someone else's by now.
            with suppress(FileExistsError):
                self.path.touch(0o600, exist_ok=False)
        return sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None)
