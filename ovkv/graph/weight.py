"""A weight matrix as the model stores it, before it is repacked for a device."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ovkv.graph.ir import Stored

WeightKind = Literal["f32", "f16", "bf16", "u8", "i8", "u4", "i4"]
_TYPES = {"f32": np.float32, "f16": np.float16, "i8": np.int8}  # of the kinds that Stored takes as they are
CODE_BITS: dict[WeightKind, int] = {"f32": 32, "f16": 16, "bf16": 16, "u8": 8, "i8": 8, "u4": 4, "i4": 4}
_BLOCK_VALUES = 1 << 16


class Factors(NamedTuple):
    """A number for each group of each output. Both arrays keep their stored type, and may be views of a file."""

    values: np.ndarray  # [outputs, groups]
    units: np.ndarray | None = None  # [outputs, sets]: what the values of a set of neighbouring groups are multiples of

    def rows(self, rows: slice) -> "Factors":
        return Factors(self.values[rows], None if self.units is None else self.units[rows])

    def decoded(self, rows: slice = slice(None)) -> np.ndarray:
        values = self.values[rows].astype(np.float32)
        if self.units is not None:
            values.reshape(len(values), self.units.shape[1], -1)[...] *= self.units[rows, :, None]
        return values


@dataclass(frozen=True, eq=False)
class Weight:
    """w[n, k] = (code[n, k] - zero_points[n, g]) * scales[n, g] + offsets[n, g], where g = k // group_size.

    `data` is the flat uint8 bytes of the row-major [outputs, inputs] codes, and may be a read-only
    view of the model's file. 4-bit codes lie two to a byte, low half first, with no padding between
    rows. Float kinds have no scales. Zero points are whole numbers within the codes' range.
    """

    kind: WeightKind
    outputs: int
    inputs: int
    data: np.ndarray
    scales: Factors | None = None
    zero_points: np.ndarray | int = 0  # [outputs, groups], or one for all
    offsets: Factors | None = None
    columns: range | None = None  # if set, `data` is [inputs, any number] instead, and these columns are the outputs

    @property
    def group_size(self) -> int:
        return self.inputs if self.scales is None else self.inputs // self.scales.values.shape[1]

    @property
    def format(self) -> tuple[object, ...]:
        """Weights of one format can be parts of one matrix."""
        zero_point = self.zero_points if isinstance(self.zero_points, int) else None
        return self.kind, self.inputs, self.group_size, zero_point, self.offsets is None

    @property
    def arrays(self) -> list[np.ndarray]:
        parts = self.data, self.zero_points, *(self.scales or ()), *(self.offsets or ())
        return [part for part in parts if isinstance(part, np.ndarray)]

    def starts_on_a_byte(self, row: int) -> bool:
        return self.columns is not None or row * self.inputs * CODE_BITS[self.kind] % 8 == 0

    def rows(self, first: int, count: int) -> "Weight":
        """They must start on a byte."""
        rows, bits = slice(first, first + count), self.inputs * CODE_BITS[self.kind]
        data = self.data if self.columns else self.data[first * bits // 8 :][: -(-count * bits // 8)]
        zero_points = self.zero_points if isinstance(self.zero_points, int) else self.zero_points[rows]
        scales, offsets = (factors and factors.rows(rows) for factors in (self.scales, self.offsets))
        return Weight(
            self.kind, count, self.inputs, data, scales, zero_points, offsets, self.columns and self.columns[rows]
        )

    def row_major(self) -> "Weight":
        """A copy, if its outputs are columns."""
        if self.columns is None:
            return self
        first, end, bits = self.columns.start, self.columns.stop, CODE_BITS[self.kind]
        if bits > 4:
            codes = self.data.view(f"u{bits // 8}").reshape(self.inputs, -1)[:, first:end]
            return replace(self, data=np.ascontiguousarray(codes.T).reshape(-1).view(np.uint8), columns=None)
        pairs = self.data.reshape(self.inputs, -1)[:, first // 2 : (end + 1) // 2].T
        codes = np.stack([pairs & 15, pairs >> 4], 1).reshape(-1, self.inputs)[first % 2 :][: self.outputs].reshape(-1)
        codes = np.pad(codes, (0, len(codes) % 2))
        return replace(self, data=codes[0::2] | codes[1::2] << 4, columns=None)

    def decoded(self) -> np.ndarray:
        shape, data = (self.outputs, self.inputs), self.row_major().data
        values = Stored(self.kind, shape, data.view(_TYPES.get(self.kind, np.uint8))).decode().astype(np.float32)
        groups = values.reshape(self.outputs, -1, self.group_size)
        if self.scales:
            groups -= np.asarray(self.zero_points, np.float32)[..., None]
            groups *= self.scales.decoded()[..., None]
        if self.offsets:
            groups += self.offsets.decoded()[..., None]
        return values

    def decoded_rows(self) -> Iterator[np.ndarray]:
        """The matrix as f32, in blocks that stay in the processor's cache."""
        count = 2 * max(_BLOCK_VALUES // (2 * self.inputs), 1)  # two rows of 4-bit codes end on a byte
        return (self.rows(first, min(count, self.outputs - first)).decoded() for first in range(0, self.outputs, count))


@dataclass(frozen=True, eq=False)
class NormSpec:
    """y = x / sqrt(mean(x * x) + epsilon) * gain + bias along the last axis; `centered` subtracts x's mean first."""

    centered: bool
    epsilon: float
    gain: np.ndarray | None = None  # f32 [width]
    bias: np.ndarray | None = None  # f32 [width]
