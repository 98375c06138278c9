"""The memory-mapped files of this process, and taking their pages out of it once their weights are repacked."""

import ctypes
import mmap
import os
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np


class FileMapping(NamedTuple):
    addresses: range
    offset: int  # in the file
    path: str


class Mappings:
    """Those of this moment; none except on Linux."""

    def __init__(self) -> None:
        self._lines: list[bytes] = []
        with suppress(OSError):
            self._lines = Path("/proc/self/maps").read_bytes().split(b"\n")[:-1]

    def read_only_file_at(self, address: int) -> FileMapping | None:
        place = bisect_right(self._lines, address, key=lambda line: int(line.partition(b"-")[0], 16))
        if not place:
            return None
        span, permissions, offset, _, inode, *path = self._lines[place - 1].split(maxsplit=5)
        addresses = range(*(int(end, 16) for end in span.split(b"-")))
        if address in addresses and permissions.startswith(b"r-") and inode != b"0":
            return FileMapping(addresses, int(offset, 16), os.fsdecode(b"".join(path)))
        return None


class FilePages:
    """Of the files that these arrays are views of. It keeps the arrays, and so their mappings, alive.

    Acts only on read-only mappings of files, on Linux: there a dropped page comes back unchanged if it is read.
    """

    def __init__(self, arrays: Iterable[np.ndarray]) -> None:
        self._arrays = list(arrays)
        found = map(Mappings().read_only_file_at, (array.ctypes.data for array in self._arrays))
        self._mappings = {mapping.addresses for mapping in found if mapping}

    def drop(self) -> None:
        """Whole mappings, since reading one page brings in its neighbours too."""
        for mapping in self._mappings:
            ctypes.CDLL(None).madvise(ctypes.c_void_p(mapping.start), ctypes.c_size_t(len(mapping)), mmap.MADV_DONTNEED)
