"""Finds the widest vectors and the integer instructions that a CPU device can really use."""

import sys
import weakref
from typing import NamedTuple

from ovkv.device.device import Device
from ovkv.device.discovery import POCL_PLATFORM
from ovkv.device.processor import processor_flags
from ovkv.device.programs import BUILD_OPTIONS, assemble_source
from ovkv.device.trial import passes_trial


class VectorUnit(NamedTuple):
    """The parameters of cpu_vectors.cl, and the processor flag that they need."""

    width: int
    dots: int
    flag: str

    @property
    def defines(self) -> dict[str, object]:
        return {"WIDTH": self.width, "DOTS": self.dots}


AVX512_VNNI = VectorUnit(16, 2, "avx512_vnni")
AVX2 = VectorUnit(8, 1, "avx2")
PORTABLE = VectorUnit(8, 0, "")

# The operands come from memory, so the compiler cannot work the answers out for itself.
# Floats are tried too: some drivers get their built-in functions wrong on 16 lanes.
_TRIAL = """
kernel void trial(global int *passed) {
    const intv lanes = LANE_INDICES + *passed;
    const intv low = lanes * 17, high = 255 - lanes, first = 32767 - lanes * 4001, second = lanes * 4099 - 32767;
    const uintv weights = as_uintv(low | high << 16), inputs = (as_uintv(first) & 0xffffu) | as_uintv(second) << 16;
    const intv sums = as_intv(add_pair_products(as_uintv(lanes), weights, inputs));
    float powers[WIDTH];
    vstorev(expv(convert_floatv(lanes)), 0, powers);
    int right = all(sums == lanes + low * first + high * second);
    const uintv quads = add_quad_products(as_uintv(lanes), weights << 8, as_uintv((lanes - 128) << 24 | lanes << 8));
    right &= all(as_intv(quads) == lanes + low * lanes + high * (lanes - 128));
    for (int lane = 0; lane < WIDTH; lane++) right &= powers[lane] == exp1(lane + *passed);
    *passed = right;
}
"""

_answers: weakref.WeakKeyDictionary[Device, VectorUnit] = weakref.WeakKeyDictionary()


def vector_unit(device: Device) -> VectorUnit:
    """Tried in a child process, because a driver that lacks an instruction may abort. The answer is cached."""
    if device.info.is_gpu or device.info.platform != POCL_PLATFORM:
        return PORTABLE
    if device not in _answers:
        units = (unit for unit in (AVX512_VNNI, AVX2) if unit.flag in processor_flags() and _works(device, unit))
        _answers[device] = next(units, PORTABLE)
    return _answers[device]


def can_chain(device: Device) -> bool:
    """Whether chain.cl's instructions and system call exist here."""
    return sys.platform == "linux" and not device.cooperative and vector_unit(device) != PORTABLE


def _works(device: Device, unit: VectorUnit) -> bool:
    source = assemble_source(["cpu_vectors"], unit.defines, _TRIAL)
    answer = device.cache.read("probes", source)
    if answer is not None:
        return answer == b"yes"
    passed = passes_trial(device.info.handle, source, BUILD_OPTIONS)
    if passed is not None:
        device.cache.write("probes", source, b"yes" if passed else b"no")
    return bool(passed)
