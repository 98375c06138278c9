"""Collects consecutive launches on a CPU, and runs them as one launch of opencl/chain.cl."""

import struct
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyopencl as cl

from ovkv.device.programs import ProgramCache, assemble_source

_HEADER = struct.Struct("64x5i4x")  # Task in chain.cl; its counters start at 0
_CACHE_LINE_BYTES = 64

Task = bytes  # one launch with its arguments, which nothing changes afterwards


class Buffer(cl.Buffer):
    """On PoCL's CPU device a buffer stays at one address, which a chain passes in its place."""

    queue: cl.CommandQueue

    @cached_property
    def address(self) -> int:
        byte = np.dtype(np.uint8)
        mapped: Any = cl.enqueue_map_buffer(self.queue, self, cl.map_flags.READ, 0, (1,), byte, is_blocking=False)
        view = mapped[0]
        view.base.release(self.queue)
        return int(view.ctypes.data)


class ChainedKernel:
    """Stands in for a cl.Kernel. Only its last argument may be larger than 8 bytes."""

    def __init__(self, entry: int) -> None:
        self.entry = entry
        self.arguments = bytearray()

    def set_arg(self, index: int, value: Any) -> None:
        if value is None or isinstance(value, Buffer):
            value = struct.pack("Q", 0 if value is None else value.address)
        data = memoryview(value).tobytes()
        end = 8 * index + len(data)
        if end > len(self.arguments):
            self.arguments = self.arguments.ljust(end + -(_HEADER.size + end) % _CACHE_LINE_BYTES, b"\0")
        self.arguments[8 * index : end] = data

    def task(self, size: tuple[int, ...], buffers: Sequence[Any] = ()) -> Task:
        """`buffers` are the first arguments of this task alone. A later argument must have been set."""
        addresses = [0 if buffer is None else buffer.address for buffer in buffers]
        start = _with_addresses(len(buffers)).pack(self.entry, *(*size, 1, 1)[:3], len(self.arguments), *addresses)
        return start + self.arguments[8 * len(buffers) :]


@cache
def _with_addresses(count: int) -> struct.Struct:
    return struct.Struct(f"{_HEADER.format}{count}Q")


class Chain:
    """Takes kernels until link(), and their launches afterwards. Their buffers must outlive the launch."""

    def __init__(self, queue: cl.CommandQueue, programs: ProgramCache, workers: int) -> None:
        self._queue = queue
        self._programs = programs
        self._workers = workers
        self._entries: dict[str, int] = {}
        self._tasks: list[Task] = []
        self.runner: cl.Kernel | None = None

    def kernel(self, files: Sequence[str], defines: Mapping[str, object]) -> ChainedKernel:
        source = assemble_source(["chain_item", "chain_entry", *files], defines, "")
        return ChainedKernel(self._entries.setdefault(source, len(self._entries)))

    def link(self) -> None:
        sources = [f"#define ENTRY entry_{entry}\n{source}" for source, entry in self._entries.items()]
        entries = " ".join(f"X({entry})" for entry in self._entries.values())
        runner = assemble_source(["chain_item", "chain"], {"ENTRIES": entries}, "")
        self.runner = cl.Kernel(self._programs.get(runner, *sources), "chain")

    def add(self, task: Task) -> None:
        self._tasks.append(task)

    def flush(self) -> None:
        """Enqueues what has been added."""
        tasks, self._tasks = self._tasks, []
        if tasks:
            assert self.runner is not None
            flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
            table = cl.Buffer(self._queue.context, flags, hostbuf=b"".join(tasks))
            self.runner.set_arg(0, table)
            self.runner.set_arg(1, np.int32(len(tasks)))
            cl.enqueue_nd_range_kernel(self._queue, self.runner, (self._workers,), (1,))

    def discard(self) -> None:
        self._tasks = []
