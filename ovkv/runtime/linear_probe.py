"""Finds out whether a device multiplies pairs of 16-bit integers in one instruction."""

import weakref

from ovkv.device.device import Device
from ovkv.device.discovery import POCL_PLATFORM
from ovkv.device.processor import processor_flags
from ovkv.device.programs import BUILD_OPTIONS, assemble_source
from ovkv.device.trial import passes_trial

# The operands come from memory, so the compiler cannot work the answer out for itself.
_TRIAL = """
kernel void trial(global int *passed) {
    const int8 low = (int8)(0, 1, 255, 128, 15, 7, 200, 255) + *passed, high = low.s76543210;
    const int8 first = (int8)(-32767, 32767, -32767, 5, -1, 0, 12345, 32767) + *passed, second = first.s23016745;
    const uint8 weights = as_uint8(low) | as_uint8(high) << 16;
    const uint8 inputs = (as_uint8(first) & 0xffffu) | as_uint8(second) << 16;
    *passed = all(as_int8(pair_products(weights, inputs)) == low * first + high * second);
}
"""

_answers: weakref.WeakKeyDictionary[Device, bool] = weakref.WeakKeyDictionary()


def has_native_pairs(device: Device) -> bool:
    """Tried in a child process, because a driver that lacks the instruction may abort. The answer is cached."""
    if device.info.is_gpu or device.info.platform != POCL_PLATFORM or "avx2" not in processor_flags():
        return False
    if device not in _answers:
        _answers[device] = _probe(device)
    return _answers[device]


def _probe(device: Device) -> bool:
    source = assemble_source(["linear_pairs"], {"NATIVE_PAIRS": 1}, _TRIAL)
    answer = device.cache.read("probes", source)
    if answer is not None:
        return answer == b"yes"
    passed = passes_trial(device.info.handle, source, BUILD_OPTIONS)
    if passed is not None:
        device.cache.write("probes", source, b"yes" if passed else b"no")
    return bool(passed)
