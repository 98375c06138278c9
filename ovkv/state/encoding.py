"""How K and V are stored: the layout of a page and the meaning of its codes, as in opencl/attention/kv_format.cl."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

import numpy as np

PAGE_TOKENS = 16
CODE_TYPES: dict[str, np.dtype] = {
    "f32": np.dtype("<f4"),
    "f16": np.dtype("<f2"),
    "u8": np.dtype("u1"),
    "u4": np.dtype("u1"),
}
QUANTIZED = ("u8", "u4")


def pages_for(tokens: int) -> int:
    return -(-tokens // PAGE_TOKENS)


def precision_name(dtype: np.dtype) -> str:
    return "boolean" if dtype.kind == "b" else f"{dtype.kind}{dtype.itemsize * 8}"


def stored_width(precision: str, head_size: int) -> int:
    """Elements that hold one head: a u4 byte holds channels 2j and 2j + 1, low half first."""
    return (head_size + 1) // 2 if precision == "u4" else head_size


class RawState(NamedTuple):
    """A variable as stored. `codes` is [B, H, L, D]; `scales` and `zero_points` are f32 [B, H, L, 1] or None."""

    codes: np.ndarray
    scales: np.ndarray | None
    zero_points: np.ndarray | None


@dataclass(frozen=True)
class StoredVariable:
    """A host copy of one variable. `parts` are the codes and, if quantized, the scales and zero points."""

    precision: str
    paged: bool
    shape: tuple[int, ...]
    parts: tuple[np.ndarray, ...]

    @classmethod
    def unpaged(cls, array: np.ndarray) -> "StoredVariable":
        return cls(precision_name(array.dtype), False, array.shape, (array,))

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.parts)

    def digest(self) -> str:
        digest = sha256(f"{self.precision}{list(self.shape)}".encode())
        for part in self.parts:
            digest.update(part.tobytes())
        return digest.hexdigest()

    def raw(self) -> RawState:
        codes, *rest = (part.copy() for part in self.parts)
        if self.paged and self.precision == "u4":
            pairs = np.stack([codes & 15, codes >> 4], -1)
            codes = pairs.reshape(*codes.shape[:-1], 2 * codes.shape[-1])[..., : self.shape[-1]]
        return RawState(codes, *(rest or (None, None)))

    def values(self) -> np.ndarray:
        codes, scales, zero_points = self.raw()
        if scales is None or zero_points is None:
            return codes.astype(np.float32, copy=False) if codes.dtype.kind == "f" else codes
        values = (codes - zero_points) * scales
        return unrotate(values) if self.precision == "u4" else values


def unrotate(values: np.ndarray) -> np.ndarray:
    """Undoes u4's rotation, which spreads a few large channels over all.

    With n the largest power of two within the head size, the rotation is a Hadamard transform of the first n
    channels and then, if the head is longer, Rudin-Shapiro sign flips and a transform of the last n.
    """
    head_size = values.shape[-1]
    span = 1 << (head_size.bit_length() - 1)
    values = values.copy()
    for start in dict.fromkeys((head_size - span, 0)):
        block = values[..., start : start + span]
        for distance in (1 << bit for bit in range(span.bit_length() - 1)):
            pairs = block.reshape(*values.shape[:-1], span // (2 * distance), 2, distance)
            low, high = pairs[..., 0, :], pairs[..., 1, :]
            block = np.stack([low + high, low - high], -2).reshape(block.shape)
        values[..., start : start + span] = block * np.float32(span**-0.5)
        if start:
            values[..., [(i & i >> 1).bit_count() % 2 == 1 for i in range(head_size)]] *= -1
    return values


@dataclass(frozen=True)
class PageFormat:
    """One variable's part of a page.

    Key codes are [heads][width][16 tokens], so that a vector holds one channel of many keys; value codes are
    [heads][16 tokens][width]. Scales and zero points are f32 [heads][16 tokens], in buffers of their own.
    """

    role: str
    precision: str
    heads: int
    head_size: int

    @property
    def part_types(self) -> list[tuple[np.dtype, int]]:
        """Each part's element type and its elements for one token and head."""
        codes = CODE_TYPES[self.precision], stored_width(self.precision, self.head_size)
        return [codes] + [(CODE_TYPES["f32"], 1)] * 2 * (self.precision in QUANTIZED)

    @property
    def part_bytes(self) -> list[int]:
        return [self.heads * PAGE_TOKENS * width * dtype.itemsize for dtype, width in self.part_types]

    def stored(self, parts: list[np.ndarray]) -> StoredVariable:
        return StoredVariable(self.precision, True, (*parts[0].shape[:3], self.head_size), tuple(parts))

    def empty(self, batch: int = 0) -> StoredVariable:
        return self.stored([np.zeros((batch, self.heads, 0, width), dtype) for dtype, width in self.part_types])

    def from_pages(self, parts: list[np.ndarray], batch: int, slots: np.ndarray) -> StoredVariable:
        """`parts` are the bytes of each sequence's pages, in order; `slots` are the tokens to take from a sequence."""
        tokens = []
        for data, (dtype, width) in zip(parts, self.part_types, strict=True):
            pages = self._token_view(data.view(dtype), batch, width)
            tokens.append(np.ascontiguousarray(pages[:, :, slots // PAGE_TOKENS, slots % PAGE_TOKENS]))
        return self.stored(tokens)

    def to_pages(self, variable: StoredVariable, blocks: int, slots: np.ndarray) -> list[np.ndarray]:
        """The reverse of from_pages; other slots are zero."""
        batch, parts = variable.shape[0], []
        for tokens, (dtype, width) in zip(variable.parts, self.part_types, strict=True):
            data = np.zeros(batch * blocks * self.heads * PAGE_TOKENS * width, dtype)
            self._token_view(data, batch, width)[:, :, slots // PAGE_TOKENS, slots % PAGE_TOKENS] = tokens
            parts.append(data)
        return parts

    def token_of_byte(self) -> list[np.ndarray]:
        """For each part of a page, the token that each of its bytes belongs to."""
        parts = []
        for dtype, width in self.part_types:
            tokens = np.empty(self.heads * PAGE_TOKENS * width, np.uint8)
            self._token_view(tokens, 1, width)[...] = np.arange(PAGE_TOKENS)[:, None]
            parts.append(tokens.repeat(dtype.itemsize))
        return parts

    def _token_view(self, data: np.ndarray, batch: int, width: int) -> np.ndarray:
        """[batch, heads, blocks, 16 tokens, width]"""
        if self.role == "key":
            return data.reshape(batch, -1, self.heads, width, PAGE_TOKENS).transpose(0, 2, 1, 4, 3)
        return data.reshape(batch, -1, self.heads, PAGE_TOKENS, width).transpose(0, 2, 1, 3, 4)
