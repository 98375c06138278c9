"""The memory-mapped files of this process, and taking their pages out of it once their weights are repacked."""

import ctypes
import mmap
import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class FileMapping(NamedTuple):
    addresses: range
    offset: int  # in the file
    path: str


def read_only_mappings() -> list[FileMapping]:
    """Empty except on Linux."""
    try:
        with open("/proc/self/maps", "rb") as lines:
            rows = [line.rstrip(b"\n").split(maxsplit=5) for line in lines if b" r--" in line]
    except OSError:
        return []
    return [
        FileMapping(range(*(int(end, 16) for end in span.split(b"-"))), int(offset, 16), os.fsdecode(path[0]))
        for span, permissions, offset, _, inode, *path in rows
        if permissions.startswith(b"r-") and inode != b"0" and path
    ]


class FilePages:
    """Of the files that these arrays are views of. It keeps the arrays, and so their mappings, alive.

    Acts only on read-only mappings of files, on Linux: there a dropped page comes back unchanged if it is read.
    """

    def __init__(self, arrays: Iterable[np.ndarray]) -> None:
        self._arrays = list(arrays)
        starts = [array.ctypes.data for array in self._arrays]
        self._mappings = [each.addresses for each in read_only_mappings() if any(x in each.addresses for x in starts)]

    def drop(self) -> None:
        """Whole mappings, since reading one page brings in its neighbours too."""
        for mapping in self._mappings:
            ctypes.CDLL(None).madvise(ctypes.c_void_p(mapping.start), ctypes.c_size_t(len(mapping)), mmap.MADV_DONTNEED)
