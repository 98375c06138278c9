"""Finds OpenCL devices and names them as OpenVINO does: CPU, GPU, GPU.1."""

import platform
import re
import sys
from dataclasses import dataclass, field

import pyopencl as cl

from ovkv.device.environment import prepare_environment
from ovkv.errors import DeviceError

POCL_PLATFORM = "Portable Computing Language"


@dataclass(frozen=True)
class DeviceInfo:
    name: str
    full_name: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int
    handle: cl.Device = field(repr=False)

    @property
    def is_gpu(self) -> bool:
        return self.name.startswith("GPU")


def list_devices() -> list[DeviceInfo]:
    """CPUs, then GPUs, the best of each kind first. Empty when there is no driver."""
    handles = _all_handles()
    # A simulator such as Oclgrind claims every type; it counts as a CPU.
    cpus = sorted((handle for handle in handles if handle.type & cl.device_type.CPU), key=_cpu_rank, reverse=True)
    gpus = sorted((handle for handle in handles if not handle.type & cl.device_type.CPU), key=_is_integrated)
    return [
        _describe(f"{kind}.{index}" if index else kind, handle)
        for kind, group in (("CPU", cpus), ("GPU", gpus))
        for index, handle in enumerate(group)
    ]


def select_device(name: str) -> DeviceInfo:
    """AUTO is a GPU if there is one. GPU.0 is GPU."""
    devices = list_devices()
    if not devices:
        raise DeviceError(f"No OpenCL device was found. Install a driver: {_driver_command()}")
    wanted = name.upper().removesuffix(".0")
    if wanted == "AUTO":
        return next((device for device in devices if device.is_gpu), devices[0])
    for device in devices:
        if device.name == wanted:
            return device
    known = ", ".join(f"{device.name} ({device.full_name})" for device in devices)
    raise DeviceError(f"There is no device named {name!r}. The devices are AUTO, {known}.")


def _all_handles() -> list[cl.Device]:
    prepare_environment()
    try:
        platforms = cl.get_platforms()
    except cl.Error:
        return []
    handles: list[cl.Device] = []
    for opencl_platform in platforms:
        try:
            found = opencl_platform.get_devices()
        except cl.Error:  # a driver installed without its hardware
            continue
        handles += [handle for handle in found if handle.available and handle.compiler_available]
    return handles


def _cpu_rank(handle: cl.Device) -> tuple[bool, tuple[int, ...]]:
    """PoCL, which the CPU kernels are written for, and its newest version: pip's 3.0 is the oldest in use."""
    version = tuple(int(number) for number in re.findall(r"\d+", handle.driver_version)[:2])
    return handle.platform.name == POCL_PLATFORM, version


def _is_integrated(handle: cl.Device) -> bool:
    try:
        return bool(handle.host_unified_memory)
    except cl.Error:  # deprecated since OpenCL 2.0
        return False


def _describe(name: str, handle: cl.Device) -> DeviceInfo:
    return DeviceInfo(
        name=name,
        full_name=handle.name.strip(),
        platform=handle.platform.name.strip(),
        driver=handle.driver_version.strip(),
        compute_units=handle.max_compute_units,
        memory_bytes=handle.global_mem_size,
        handle=handle,
    )


def _driver_command() -> str:
    system = "`sudo apt-get install pocl-opencl-icd` (Debian, Ubuntu) or `sudo dnf install pocl` (Fedora)"
    if sys.platform == "linux" and platform.machine() == "x86_64":
        return f"`pip install pocl-binary-distribution`, or {system}, or your GPU vendor's."
    return f"{system}, or your GPU vendor's."
