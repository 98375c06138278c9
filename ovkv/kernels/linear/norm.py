"""RMS norm and layer norm as a launch of their own."""

import ctypes

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.device.source import Source
from ovkv.device.structs import kernel_struct
from ovkv.graph.weight import NormSpec
from ovkv.kernels.primitive import halvings


@kernel_struct
class NormArguments(ctypes.Structure):
    centered: bool
    epsilon: float


def norm_affine(spec: NormSpec, width: int) -> np.ndarray:
    """f32 [2 * width]: the gain, then the bias."""
    affine = np.empty((2, width), np.float32)
    affine[0] = 1 if spec.gain is None else spec.gain
    affine[1] = 0 if spec.bias is None else spec.bias
    return affine.reshape(-1)


class Norm:
    """y = norm(x) for f32 [rows, width]. Owns its kernel, gain and bias."""

    def __init__(self, device: Device, spec: NormSpec, width: int, most_lanes: int) -> None:
        self._affine = device.upload(norm_affine(spec, width))
        sources = {n: Source("linear/norm", {"LANES": n}, [NormArguments]) for n in halvings(min(128, most_lanes))}
        self._kernel, self._lanes = device.first_fitting(sources, "norm", linkable=True)
        self._kernel.set_arg(2, self._affine)
        self._kernel.set_arg(3, np.int32(width))
        self._kernel.set_arg(4, NormArguments(spec.centered, spec.epsilon))

    def launches(self, x: cl.Buffer, y: cl.Buffer, rows: int) -> list[Launch]:
        """The launches are valid until the next call."""
        self._kernel.set_arg(0, x)
        self._kernel.set_arg(1, y)
        return [Launch(self._kernel, (rows * self._lanes,), (self._lanes,))]
