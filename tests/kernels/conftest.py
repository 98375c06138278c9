import functools

import pytest

from ovkv.device.device import Device
from ovkv.device.discovery import select_device


@functools.cache
def open_device(cooperative):
    device = Device(select_device("AUTO"))
    device.cooperative = cooperative
    return device


@pytest.fixture(scope="session", params=[False, True], ids=["cpu-kernels", "gpu-kernels"])
def device(request):
    """The default device, once with each family of kernels."""
    return open_device(request.param)
