"""Writes a file or a folder so that it appears whole or not at all. Failures are OSErrors.

The new content is made in a hidden staging folder beside the target, synced, and renamed. A writer holds a lock in
that folder, which the system releases if the writer is killed; a later write removes the folders that nobody holds.
"""

import errno
import io
import os
import re
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/[^/]+)/fd/\d+")
_STAGING = re.compile(r"\.ovkv\.[0-9a-f]{32}\.partial")
_NAMES_PER_WRITE = 1000  # a larger folder is searched for leftovers less often, so that a write's cost stays flat

_writes_until_search: dict[Path, int] = {}


def write_file(path: str | os.PathLike[str], data: bytes, *, private: bool = False) -> None:
    """Follows symbolic links. A pipe, a device or a descriptor such as /dev/stdout is written through.

    A `private` file is for its owner alone. Any other keeps the mode of the file that it replaces.
    """
    try:
        old_mode = os.stat(path).st_mode
    except FileNotFoundError:
        old_mode = None
    if old_mode is not None and (not stat.S_ISREG(old_mode) or _DESCRIPTOR.fullmatch(os.path.abspath(path))):
        with open(path, "wb") as stream:
            stream.write(data)
        return
    mode = 0o600 if private else 0o666
    with _staged(path) as new, open(new, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        if old_mode is not None and not private:
            with suppress(OSError):  # some file systems have no modes
                new.chmod(stat.S_IMODE(old_mode))
        stream.write(data)


@contextmanager
def new_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a folder to fill, which becomes `path` if the block ends without an error. `path` is absent or empty."""
    Path(os.path.realpath(path)).parent.mkdir(parents=True, exist_ok=True)
    with _staged(path) as new:
        new.mkdir()
        yield new
        with suppress(OSError):  # an empty folder that was made private stays so
            shutil.copymode(path, new)


def write_all(stream: BinaryIO, data: bytes) -> None:
    """For a caller's stream, which may take only a part at a time, or hold back an error until it is flushed."""
    rest: bytes | memoryview = data
    while rest:
        written = stream.write(rest)
        if written is None and not isinstance(stream, io.RawIOBase):
            break  # a plain object with a write method, which counts nothing
        if not written:
            raise BlockingIOError(errno.EAGAIN, f"it took only {len(data) - len(rest):,} of {len(data):,} bytes")
        rest = memoryview(rest)[written:]
    if hasattr(stream, "flush"):
        stream.flush()


@contextmanager
def _staged(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields the name under which to make what becomes `path`."""
    target = Path(os.path.realpath(path))
    with scratch_folder(target.parent) as staging:
        new = staging / "new"
        yield new
        for each in (*new.rglob("*"), new):
            _sync(each)
        new.replace(target)
    with suppress(OSError):  # too late to fail: the target is in place
        _sync(target.parent)


@contextmanager
def scratch_folder(parent: str | os.PathLike[str]) -> Iterator[Path]:
    """A private folder that goes with the block or, if the process is killed, with a later write in `parent`."""
    remove_leftovers(Path(parent))
    owner = os.getpid()
    while True:
        staging = Path(parent) / f".ovkv.{uuid.uuid4().hex}.partial"
        staging.mkdir(0o700)
        lock = None
        try:
            with suppress(FileNotFoundError):
                lock = _open_lock(staging)
                with suppress(OSError):  # on a file system without locks, nothing counts as a leftover
                    _acquire(lock, wait=True)
            # Until it was locked, another writer could take it for a leftover.
            if lock is not None and _is_lock_of(staging, lock):
                yield staging
                return
        finally:
            if lock is not None:
                os.close(lock)  # first, or NFS would keep the open file, and so the folder
            if os.getpid() == owner:  # not a forked child
                shutil.rmtree(staging, ignore_errors=True)


def remove_leftovers(folder: Path) -> None:
    if writes := _writes_until_search.pop(folder, 0):
        _writes_until_search[folder] = writes - 1
        return
    try:
        names = os.listdir(folder)
    except OSError:
        return
    if len(names) >= _NAMES_PER_WRITE:
        _writes_until_search[folder] = len(names) // _NAMES_PER_WRITE
    for staging in [folder / name for name in names if _STAGING.fullmatch(name)]:
        with suppress(OSError):
            if not staging.is_symlink():
                with open(_open_lock(staging), "wb") as lock:
                    _acquire(lock.fileno(), wait=False)
                    if _is_lock_of(staging, lock.fileno()):
                        shutil.rmtree(staging, ignore_errors=True)
                staging.rmdir()  # on NFS, now that the lock is closed


def _open_lock(staging: Path) -> int:
    return os.open(staging / "lock", os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)


def _is_lock_of(staging: Path, lock: int) -> bool:
    """False if the file was removed before it could be locked. A new one of that name may be someone else's."""
    try:
        return os.path.samestat(os.fstat(lock), os.stat(staging / "lock"))
    except FileNotFoundError:
        return False


def _acquire(lock: int, wait: bool) -> None:
    if sys.platform == "win32":
        raise OSError(errno.ENOLCK, "no flock")
    import fcntl

    fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _sync(path: Path) -> None:
    """Also brings out an error that the file system put off, such as a full disk."""
    if sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)
