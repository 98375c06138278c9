"""An open OpenCL device: its context, queues, memory and programs."""

import mmap
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyopencl as cl

from ovkv.device.arena import on_huge_pages, on_small_pages, release_regions
from ovkv.device.cache import DiskCache, user_cache_folder
from ovkv.device.discovery import RUSTICL_PLATFORM, DeviceInfo
from ovkv.device.megakernel import Buffer, Megakernel, MegakernelEntry
from ovkv.device.meter import Meter
from ovkv.device.programs import ProgramCache
from ovkv.device.source import Source
from ovkv.device.system.forking import start_using_opencl
from ovkv.device.system.limits import free_memory_bytes, is_address_space_limited
from ovkv.device.system.memory import OutOfMemory, own_mapping, require_memory
from ovkv.device.system.processor import processor_identity
from ovkv.device.toolchain import check_toolchain
from ovkv.errors import DeviceError

_SMALLEST_BUFFER_BYTES = 4  # OpenCL has no empty buffer
_UNCHECKED_BYTES = 1 << 20  # so that a pass's small tables cost no system calls

Kernel = cl.Kernel | MegakernelEntry
_Choice = TypeVar("_Choice")


class Launch(NamedTuple):
    """A kernel whose arguments are already set, and the range to run it over."""

    kernel: Kernel
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]


class Device:
    """Owns the context, two in-order queues and the built programs. Buffers belong to whoever allocates them."""

    def __init__(self, info: DeviceInfo, cache_dir: Path | None = None) -> None:
        start_using_opencl()
        check_toolchain(info)
        self.info = info
        handle = info.handle
        try:
            self.context = cl.Context([handle])
            self.queue = cl.CommandQueue(self.context)
            self.copy_queue = cl.CommandQueue(self.context)
        except cl.Error as error:
            raise DeviceError(f"Cannot open {info.name} ({info.full_name}): {error}") from error
        self.max_allocation_bytes: int = handle.max_mem_alloc_size
        self.local_memory_bytes: int = handle.local_mem_size
        self.max_group_size: int = min(handle.max_work_group_size, handle.max_work_item_sizes[0])

        self.identity = [handle.platform.version, info.full_name, handle.version, info.driver]
        # A cache folder may be shared by machines whose processors have one name and different instructions.
        identity = [*self.identity, processor_identity() if info.runs_on_host else ""]
        folder = user_cache_folder("ovkv") if cache_dir is None else Path(cache_dir)
        self.cache = DiskCache(folder, "\0".join(identity))
        self.programs = ProgramCache(self.context, self.cache)
        self.meter = Meter(self.queue)
        self.megakernel = Megakernel(self.meter, self.programs, info.compute_units)
        self.is_linking = False
        self._unchecked_bytes = 0
        self._regions = weakref.WeakKeyDictionary[cl.Buffer, mmap.mmap]()
        # Other drivers for CPUs may not announce the processor's instruction, but use it.
        announced = handle.single_fp_config & cl.device_fp_config.FMA
        emulates_fma = not announced and (not info.runs_on_host or info.platform == RUSTICL_PLATFORM)
        self._prelude = "#define EMULATED_FMA\n" * emulates_fma

    def kernel(self, source: Source | str, name: str) -> cl.Kernel:
        """A new kernel object, with arguments of its own. A string is a program's whole text."""
        program = self.programs.get(self._prelude + (source if isinstance(source, str) else source.text()))
        try:
            return cl.Kernel(program, name)
        except cl.Error as error:
            raise DeviceError(f"Cannot create the kernel {name}: {error}") from error

    def most_lanes(self, kernel: Kernel, wanted: int) -> int:
        """A kernel's own limit on a work-group follows from its registers, and may be far below the device's."""
        if isinstance(kernel, MegakernelEntry):
            return 1
        limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, self.info.handle)
        return min(wanted, limit, self.max_group_size)

    def fits(self, kernel: Kernel, lanes: int) -> bool:
        if isinstance(kernel, MegakernelEntry):
            return lanes == 1
        local_bytes = kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, self.info.handle)
        return self.most_lanes(kernel, lanes) == lanes and local_bytes <= self.local_memory_bytes

    def first_fitting(
        self, sources: Mapping[_Choice, Source], name: str, linkable: bool = False
    ) -> tuple[Any, _Choice]:
        """Each source defines LANES, its work-group's size. Some drivers refuse to build what would not fit."""
        failure, build = "", self.linkable_kernel if linkable else self.kernel
        limit = self.max_group_size
        for choice, source in sources.items():
            lanes = source.defines["LANES"]
            assert isinstance(lanes, int)
            if lanes > limit:
                continue
            try:
                if self.fits(kernel := build(source, name), lanes):
                    return kernel, choice
                if (own := self.most_lanes(kernel, lanes)) < lanes:
                    limit = own
            except OutOfMemory:
                raise
            except DeviceError as error:
                failure = failure or f"\n{error}"
        raise DeviceError(
            f"{self.info.name} ({self.max_group_size} work-items and {self.local_memory_bytes} bytes of local memory a "
            f"work-group) can run no form of the kernel {name}. Try OVKV_KERNELS=cpu.{failure}"
        )

    @contextmanager
    def linking(self) -> Iterator[None]:
        """Once for a device: the linkable kernels that are made inside belong to its megakernel."""
        self.is_linking = True
        try:
            yield
        finally:
            self.is_linking = False
        self.megakernel.link()

    @contextmanager
    def queue_held(self) -> Iterator[None]:
        """What is enqueued inside starts at the end, so that a CPU's workers and the host do not fight for a core.

        Nothing inside may wait for the queue.
        """
        if self.info.compute_units == 1:  # nothing to gain, and PoCL's `basic` device hangs on a user event
            yield
            return
        gate = cl.UserEvent(self.context)
        try:
            cl.enqueue_barrier(self.queue, wait_for=[gate])
            yield
        finally:
            gate.set_status(cl.command_execution_status.COMPLETE)

    def linkable_kernel(self, source: Source, name: str) -> Kernel:
        return self.megakernel.kernel(source) if self.is_linking else self.kernel(source, name)

    def enqueue(
        self,
        kernel: Kernel,
        global_size: tuple[int, ...],
        local_size: tuple[int, ...],
        buffers: Sequence[cl.Buffer | None] = (),
    ) -> None:
        """Binds `buffers` as the first arguments, and launches.

        A megakernel's entry waits for `megakernel.flush()`, which must come before any other use of the queue.
        """
        if isinstance(kernel, MegakernelEntry):
            self.megakernel.add(kernel.task(global_size, buffers))
            return
        for index, buffer in enumerate(buffers):
            kernel.set_arg(index, buffer)
        self.megakernel.flush()
        self.meter.launch(kernel, global_size, local_size)

    def free_bytes(self, weight_bytes: int) -> int:
        """What the weights, which are in place, leave of the device's memory and of the process's limits."""
        free = max(self.info.memory_bytes - weight_bytes, 0)
        allowed = free_memory_bytes() if self.info.uses_host_memory else None
        return free if allowed is None else min(free, allowed)

    def require_room(self, nbytes: int, purpose: str) -> None:
        """Raises unless buffers of this many bytes would leave the driver enough of the host's memory."""
        if self.info.uses_host_memory:
            require_memory(nbytes, purpose)

    def allocate(self, nbytes: int) -> cl.Buffer:
        """A buffer of unspecified content."""
        # Otherwise PoCL allocates at the first use, and aborts if it cannot. Pages still cost nothing until written.
        at_once = cl.mem_flags.ALLOC_HOST_PTR if self.info.runs_on_host else 0
        return self._buffer(max(int(nbytes), _SMALLEST_BUFFER_BYTES), cl.mem_flags.READ_WRITE | at_once, None)

    def allocate_state(self, nbytes: int) -> cl.Buffer:
        """As allocate(), for buffers that come and go with requests. It must outlive every command that uses it.

        On a CPU it goes back to the system when it is freed, and freeing it waits for nothing.
        """
        if not (self.info.runs_on_host and 0 < nbytes <= self.max_allocation_bytes):
            return self.allocate(nbytes)
        self._count_allocation(nbytes)
        memory = np.frombuffer(on_huge_pages(own_mapping(nbytes, "a buffer")), np.uint8)
        return self._buffer(nbytes, cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR, memory)

    def allocate_growing(self, nbytes: int, room_bytes: int) -> cl.Buffer:
        """As allocate(), for a buffer that a larger one will replace. Freeing it waits for the queue.

        In malloc's heap each would leave a hole too small for the next, until the holes had all the process's memory.
        Where addresses cost nothing, it gets `room_bytes` of them to be extended in.
        """
        if not (self.info.runs_on_host and 0 < nbytes <= self.max_allocation_bytes):
            return self.allocate(nbytes)
        self._count_allocation(nbytes)
        if room_bytes > nbytes and not is_address_space_limited():
            with suppress(OutOfMemory):
                return self._start_of(on_small_pages(own_mapping(room_bytes, "a buffer")), nbytes)
        return self._start_of(own_mapping(nbytes, "a buffer"), nbytes)

    def extended(self, buffer: cl.Buffer, nbytes: int) -> cl.Buffer | None:
        """To replace one from allocate_growing(): a longer buffer on the same memory, if there is room."""
        region = self._regions.get(buffer)
        return self._start_of(region, nbytes) if region is not None and buffer.size < nbytes <= len(region) else None

    def _start_of(self, region: mmap.mmap, nbytes: int) -> cl.Buffer:
        memory = np.frombuffer(region, np.uint8, nbytes)
        buffer = self._buffer(nbytes, cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR, memory)
        self._regions[buffer] = region
        weakref.finalize(buffer, release_regions, self.queue, [region])
        return buffer

    def upload(self, array: np.ndarray) -> cl.Buffer:
        """A buffer holding a copy of `array`."""
        if array.nbytes == 0:
            return self.allocate(0)
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return self._buffer(array.nbytes, flags, np.ascontiguousarray(array))

    def wrap(self, array: np.ndarray) -> cl.Buffer:
        """A read-only buffer that is `array` itself on a CPU. The array must outlive every command that uses it."""
        return self._buffer(array.nbytes, cl.mem_flags.READ_ONLY | cl.mem_flags.USE_HOST_PTR, array)

    def read_settled(self, buffer: cl.Buffer, target: np.ndarray, offset_bytes: int = 0) -> None:
        """Fills a flat array with bytes that no queued command writes, without waiting for the compute queue.

        A CPU's workers may all be busy with a pass, so there the host's own memory is read.
        """
        memory: Any = buffer.hostbuf
        if memory is None:
            cl.enqueue_copy(self.copy_queue, target, buffer, src_offset=offset_bytes)
        else:
            target[:] = np.frombuffer(memory, target.dtype, target.size, offset_bytes)

    def _count_allocation(self, nbytes: int) -> None:
        if self._unchecked_bytes + nbytes < _UNCHECKED_BYTES:
            self._unchecked_bytes += nbytes
        else:
            self.require_room(nbytes, "a buffer")
            self._unchecked_bytes = 0

    def _buffer(self, nbytes: int, flags: int, host: np.ndarray | None) -> cl.Buffer:
        if nbytes > self.max_allocation_bytes:
            raise DeviceError(
                f"A buffer of {nbytes:,} bytes is past {self.info.name}'s limit of {self.max_allocation_bytes:,}."
            )
        if not flags & cl.mem_flags.USE_HOST_PTR:
            self._count_allocation(nbytes)
        try:
            buffer = Buffer(self.context, flags, nbytes, host)
        except cl.Error as error:
            kind = OutOfMemory if isinstance(error, cl.MemoryError) else DeviceError
            raise kind(f"Cannot allocate {nbytes:,} bytes on {self.info.name}: {error}") from error
        buffer.queue = self.queue
        self.meter.buffers += 1
        return buffer
