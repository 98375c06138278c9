"""Remembers what takes a reading of a whole model to find out, for as long as its files stay the same."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar, cast

import numpy as np

from ovkv.device.cache import DiskCache
from ovkv.runtime import pickling

_FEWEST_BYTES = 8 << 20  # a smaller model is read in no time
# Two changes within one tick of a file system's clock leave the same time. The coarse clocks count in hundredths or up.
_TICK_NS, _COARSE_TICK_NS, _COARSE_UNIT_NS = 30_000_000, 3_000_000_000, 10_000_000
_MOST_COPIED_SHARE = 8  # an answer may hold copies of an eighth of the files, or _MOST_COPIED_BYTES if that is more
_MOST_COPIED_BYTES = 4 << 20
_BYSTANDERS = {"bench", "check", "cli", "inspection", "integrations"}  # packages that change no bit of a result

_T = TypeVar("_T")


def _code_digest(package: Path) -> str | None:
    """None where ovkv runs without its source files."""
    digest = hashlib.sha256(f"{sys.version} {np.__version__}".encode())
    files = sorted(file for file in package.rglob("*.py") if file.relative_to(package).parts[0] not in _BYSTANDERS)
    try:
        for file in files:
            digest.update(file.read_bytes())
    except OSError:
        return None
    return digest.hexdigest() if package / "runtime/facts.py" in files else None


# At import, since an upgrade may replace the files under a process that goes on running.
CODE = _code_digest(Path(__file__).parents[1])


def _stamps(paths: Sequence[Path]) -> list[tuple[int, ...]]:
    return [(s.st_dev, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, paths)]


@dataclass(frozen=True)
class FileIdentity:
    """Files at one moment, after which any change to them gives another identity."""

    paths: Sequence[Path]
    stamps: list[tuple[int, ...]]
    reader: str

    @classmethod
    def of(cls, paths: Sequence[Path], reader: str) -> Self | None:
        """To be taken before `reader` reads them. None if a change might go unseen, or they are too small to matter."""
        if sys.platform == "win32":  # its ctime is the time of creation
            return None
        try:
            stamps = _stamps(paths)
        except OSError:
            return None
        if sum(size for _, _, size, *_ in stamps) < _FEWEST_BYTES:
            return None
        settled = max(ctime + (_TICK_NS if ctime % _COARSE_UNIT_NS else _COARSE_TICK_NS) for *_, ctime in stamps)
        if (wait := settled - time.time_ns()) > _TICK_NS:
            return None
        time.sleep(max(wait, 0) / 1e9)
        return cls(paths, stamps, reader)

    def holds(self) -> bool:
        with suppress(OSError):
            return _stamps(self.paths) == self.stamps
        return False

    def arm(self) -> bool:
        """Returns whether even a write through a mapping will show.

        That sets a file's times only if the page was clean, and in tmpfs maybe never.
        """
        try:
            for path in self.paths:
                with path.open("rb") as file:
                    os.fsync(file)
        except OSError:
            return False
        return _tmpfs_devices().isdisjoint(f"{os.major(device)}:{os.minor(device)}" for device, *_ in self.stamps)


def _tmpfs_devices() -> set[str]:
    with suppress(OSError):
        mounts = os.fsdecode(Path("/proc/self/mountinfo").read_bytes()).splitlines()
        return {line.split()[2] for line in mounts if " - tmpfs " in line}
    return set()


class Facts:
    """Of one model. Without `files`, as for a model in memory, everything is worked out each time."""

    def __init__(self, disk: DiskCache, files: FileIdentity | None) -> None:
        self._disk = disk
        self._files = files if CODE else None

    def recall(self, question: str, work_out: Callable[[], _T]) -> _T:
        """`question` names all else that the answer depends on. That is pickled, and may hold views of the files."""
        if (files := self._files) is None:
            return work_out()
        # An answer replaces the one for earlier files or code, so that the folder does not grow with each.
        key = repr((os.path.realpath(files.paths[0]), files.reader, question))
        version = hashlib.sha256(repr((CODE, files.stamps)).encode()).digest()
        if (stored := self._disk.read("facts", key)) and stored.startswith(version):
            with suppress(OSError, ValueError, TypeError):  # a file may be gone or shorter by now
                known = cast(_T, pickling.loads(stored.removeprefix(version), files.paths))
                if files.holds():
                    return known
        is_armed, answer = files.arm(), work_out()
        if is_armed and files.holds():
            room = max(sum(size for _, _, size, *_ in files.stamps) // _MOST_COPIED_SHARE, _MOST_COPIED_BYTES)
            with suppress(pickling.CannotPickle):
                self._disk.write("facts", key, version + pickling.dumps(answer, files.paths, room), private=True)
        return answer
