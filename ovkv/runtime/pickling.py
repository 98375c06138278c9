"""Pickles whose arrays stay in the files that they are views of.

Loading one can run code. So can the program binaries that lie beside them in the cache.
"""

import io
import mmap
import os
import pickle
import weakref
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ovkv.device.system.file_pages import Mappings

_FEWEST_VIEWED_BYTES = 1024  # to read a smaller array would bring in a file's pages for nothing


class CannotPickle(Exception):
    """It would copy too much, is nested too deep, or holds a function that has no name."""


def dumps(value: object, files: Sequence[Path], most_copied_bytes: int) -> bytes:
    """A weak proxy comes back as None."""
    places = {os.path.realpath(file): index for index, file in enumerate(files)}
    mappings = Mappings()
    copied: set[int] = set()
    room = most_copied_bytes

    def reference(item: object) -> tuple[object, ...] | None:
        nonlocal room
        if type(item) in weakref.ProxyTypes:
            return ()
        if not isinstance(item, np.ndarray) or id(item) in copied:
            return None
        first, end = byte_bounds(item)
        mapping = mappings.read_only_file_at(first) if item.nbytes >= _FEWEST_VIEWED_BYTES else None
        if mapping and mapping.path in places and end <= mapping.addresses.stop:
            offset = mapping.offset + item.ctypes.data - mapping.addresses.start
            return places[mapping.path], item.shape, item.dtype, offset, item.strides
        copied.add(id(item))
        room -= item.nbytes
        if room < 0:
            raise CannotPickle
        return None

    class Pickler(pickle.Pickler):
        def persistent_id(self, obj: object) -> object:
            return reference(obj)

        def reducer_override(self, obj: object) -> Any:
            """A member goes by name, since its value may hold functions. A type comes back as NumPy's own object."""
            if isinstance(obj, np.dtype) and obj.isbuiltin:
                return np.dtype, (obj.char,)
            return (getattr, (type(obj), obj.name)) if isinstance(obj, Enum) else NotImplemented

    try:
        Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    except (pickle.PicklingError, AttributeError, RecursionError) as error:
        raise CannotPickle from error
    return stream.getvalue()


def loads(pickled: bytes, files: Sequence[Path]) -> Any:
    mapped: dict[int, mmap.mmap] = {}

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, pid: Any) -> np.ndarray | None:
            if not pid:
                return None
            index, shape, dtype, offset, strides = pid
            if index not in mapped:
                with files[index].open("rb") as file:
                    mapped[index] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return np.ndarray(shape, dtype, mapped[index], offset, strides)

    return Unpickler(io.BytesIO(pickled)).load()
