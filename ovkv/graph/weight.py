"""A weight matrix as the model stores it, before any packing for a device."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

WeightKind = Literal["f32", "f16", "bf16", "u8", "i8", "u4", "i4"]


@dataclass(frozen=True, eq=False)
class Weight:
    """w[n, k] = (code[n, k] - zero_points[n, g]) * scales[n, g], where g = k // group_size.

    `data` is the flat uint8 bytes of the row-major [outputs, inputs] codes, and may be a read-only
    view of the model's file. 4-bit codes lie two to a byte, low half first, with no padding between
    rows. Float kinds have no scales. Zero points are whole numbers within the codes' range.
    """

    kind: WeightKind
    outputs: int
    inputs: int
    data: np.ndarray
    scales: np.ndarray | None = None  # f32 [outputs, groups]
    zero_points: np.ndarray | None = None  # f32 [outputs, groups]; None means 0

    @property
    def group_size(self) -> int:
        return self.inputs if self.scales is None else self.inputs // self.scales.shape[1]


@dataclass(frozen=True, eq=False)
class NormSpec:
    """y = x / sqrt(mean(x * x) + epsilon) * gain + bias along the last axis; `centered` subtracts x's mean first."""

    centered: bool
    epsilon: float
    gain: np.ndarray | None = None  # f32 [width]
    bias: np.ndarray | None = None  # f32 [width]
