"""Writes weights into panels."""

from collections.abc import Iterator, Sequence

import numpy as np

from ovkv.graph.weight import CODE_BITS, Weight
from ovkv.kernels.linear.layout import SIGN_SHIFTS, Layout, ceil_div

_SIGN_BITS = {"i8": 0x80808080, "i4": 0x88888888}
_CHUNK_BYTES = 1 << 20  # bounds the temporaries


def write_panels(panels: np.ndarray, layout: Layout, parts: Sequence[Weight], first_column: int) -> None:
    """Fills zeroed uint8 `panels` [count, panel_bytes] with the parts' outputs from `first_column` on."""
    columns = layout.columns
    chunk_columns = max(1, _CHUNK_BYTES // layout.panel_bytes) * columns
    for part, outputs, column in _runs(parts, first_column, len(panels) * columns, chunk_columns, columns):
        panel, lane = divmod(column, columns)
        width = min(outputs.stop - outputs.start, columns)
        for start, values in _sections(part, layout, outputs):
            count = len(values) // width
            block, piece = layout.block_words if start == layout.panels.header_bytes else (1, 1)
            section = panels[panel : panel + count, start : start + values[0].nbytes * columns].view(values.dtype)
            blocks, given = section.reshape(count, -1, block * columns), values.reshape(count, width, -1, block)
            for first in range(0, block, piece):
                target, words = (
                    blocks[..., first * columns : (first + piece) * columns],
                    given[..., first : first + piece],
                )
                whole = f"V{words[0, 0, 0].nbytes}" if block > 1 else values.dtype  # a piece is copied as one element
                target.view(whole).transpose(0, 2, 1)[:, lane : lane + width] = words.view(whole)[..., 0]


def _runs(
    parts: Sequence[Weight], first: int, count: int, limit: int, columns: int
) -> Iterator[tuple[Weight, slice, int]]:
    """Cuts columns [first, first + count) into runs within one part that are whole panels or within one panel.

    Yields the part, its outputs, and the run's column counted from `first`.
    """
    part_start = 0
    for part in parts:
        column, end = max(first, part_start), min(first + count, part_start + part.outputs)
        while column < end:
            length = min(end - column, columns - column % columns)
            if length == columns:
                length = min(limit, (end - column) // columns * columns)
            yield part, slice(column - part_start, column - part_start + length), column - first
            column += length
        part_start += part.outputs


def _sections(part: Weight, layout: Layout, outputs: slice) -> Iterator[tuple[int, np.ndarray]]:
    """Where each starts in a panel, and its values for each of these outputs."""
    at = layout.panels
    for factors, start, units_start in (
        (part.scales, 0, at.scale_units_at),
        (part.offsets, at.offsets_at, at.offset_units_at),
    ):
        if factors:
            values = factors.values[outputs] if layout.set_groups or factors.units is None else factors.decoded(outputs)
            yield start, values.astype(layout.factor_type, copy=False)
            if layout.set_groups and factors.units is not None:
                yield units_start, factors.units[outputs]
    if not isinstance(part.zero_points, int):
        yield at.zeros_at, (part.zero_points[outputs].astype(np.int16) + SIGN_SHIFTS.get(part.kind, 0)).astype(np.uint8)
    yield at.header_bytes, _words(part, layout, outputs)


def _words(part: Weight, layout: Layout, outputs: slice) -> np.ndarray:
    """[outputs, words], with unsigned codes and padded groups."""
    count = outputs.stop - outputs.start
    if part.columns:
        part, outputs = part.rows(outputs.start, count).row_major(), slice(0, count)
    start_bit, stop_bit = (row * layout.inputs * CODE_BITS[part.kind] for row in (outputs.start, outputs.stop))
    data = np.ascontiguousarray(part.data[start_bit // 8 : ceil_div(stop_bit, 8)])
    if part.kind != layout.kind:
        data = data.view(np.float32).astype(np.float16)
    if layout.code_bits in (5, 6):
        return _bundles(data, layout.code_bits - 4).reshape(count, -1)
    if layout.padded_group_size != layout.group_size:
        if layout.code_bits == 4:
            codes = np.stack([data & 15, data >> 4], axis=1).reshape(-1)[start_bit % 8 // 4 :][: count * layout.inputs]
        else:
            codes = data.view(f"u{layout.code_bits // 8}")
        padded = np.zeros((count, layout.groups, layout.padded_group_size), codes.dtype)
        padded[..., : layout.group_size] = codes.reshape(count, layout.groups, -1)
        data = padded[..., 0::2] | padded[..., 1::2] << 4 if layout.code_bits == 4 else padded
    words: np.ndarray = data.reshape(count, -1).view(np.uint16 if layout.code_bits == 16 else np.uint32)
    return words ^ np.uint32(_SIGN_BITS[layout.kind]) if layout.kind in _SIGN_BITS else words


def _bundles(codes: np.ndarray, high_bits: int) -> np.ndarray:
    """[bundles, words]: words of the codes' low four bits, and then one of their high bits."""
    pairs, count = codes.view(np.uint16), 4 // high_bits
    low, high = (
        (halves | halves >> 4).astype(np.uint8).view(np.uint32).reshape(-1, count)
        for halves in (pairs & 0x0F0F, pairs >> 4 & 0x0F0F)
    )
    return np.column_stack([low, sum(high[:, word] << word * high_bits for word in range(count))])
