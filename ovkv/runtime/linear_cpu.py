"""Launches opencl/linear_cpu.cl: one launch a layer, one work-item a share of it."""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.runtime.linear_probe import has_native_pairs
from ovkv.runtime.linear_product import MAX_FEW_ROWS, Product, RowClass, Tile, row_class
from ovkv.runtime.norm import norm_affine
from ovkv.runtime.packing_layout import CACHE_LINE_BYTES, ceil_div, round_up

MAX_BLOCK_SIZE = 256  # as in linear_stage.cl

_FILES = ("linear_weights", "linear_common", "row_vectors", "linear_stage", "linear_pairs", "linear_tile", "linear_cpu")
_BLOCK_SCALE_BYTES = 8


class CpuTile(NamedTuple):
    tile_rows: int  # rows whose sums are in registers at once, 4 to 6
    item_rows: int  # the most rows that a work-item takes
    items_per_core: int  # more even out the cores' loads; fewer stage each row less often


_CANDIDATES: dict[RowClass, list[CpuTile]] = {
    "one": [CpuTile(6, 1, items) for items in (1, 2, 4)],
    "few": [CpuTile(height, MAX_FEW_ROWS, items) for height in (6, 4) for items in (1, 2, 4)],
    "many": [CpuTile(height, rows, items) for height in (6, 4) for rows in (72, 36, 144) for items in (2, 1)],
}


class CpuLinear:
    @staticmethod
    def candidates(device: Device, rows: RowClass) -> Sequence[Tile]:
        """The default comes first."""
        return _CANDIDATES[rows]

    def __init__(self, device: Device, product: Product, tiles: Mapping[RowClass, Tile]) -> None:
        self._tiles = {rows: CpuTile(*tile) for rows, tile in tiles.items()}
        self._cores = device.info.compute_units
        self._shards = product.matrix.shards
        layout, norm, integer = product.matrix.layout, product.norm, product.integer
        block_size = layout.block_size(min(product.quantization_group, MAX_BLOCK_SIZE) if integer else MAX_BLOCK_SIZE)

        blocks = layout.padded_inputs // block_size
        row_bytes = layout.padded_inputs * 2 + blocks * _BLOCK_SCALE_BYTES if integer else layout.padded_inputs * 4
        # An odd number of cache lines keeps a tile's rows out of one cache set.
        self._staged_row_bytes = (ceil_div(row_bytes, CACHE_LINE_BYTES) | 1) * CACHE_LINE_BYTES

        bias = product.packed_bias()
        self._constants = device.upload(np.concatenate([bias, norm_affine(norm, layout.inputs)]) if norm else bias)
        norm_fields = (True, norm.centered, norm.epsilon) if norm else (False, False, 0.0)
        staging = struct.pack("iifii", *norm_fields, self._staged_row_bytes // 4, len(bias))
        self._fixed_arguments = [product.struct(shard, block_size) + staging for shard in self._shards]

        defines = {**layout.defines, "INTEGER": integer, "NATIVE_PAIRS": integer and has_native_pairs(device)}
        program = device.program(_FILES, defines)
        self._kernels = [device.kernel(program, "linear") for _ in self._shards]
        for kernel, shard in zip(self._kernels, self._shards, strict=True):
            kernel.set_arg(4, shard.buffer)
            kernel.set_arg(5, self._constants)

    def workspace_bytes(self, rows: int) -> int:
        # Each share stages every row. There are under 2 * (items / row blocks + 1) shares.
        item_rows = max(tile.items_per_core * min(rows, tile.item_rows) for tile in self._tiles.values())
        return 2 * (item_rows * self._cores + rows) * self._staged_row_bytes

    def launches(
        self, x: cl.Buffer, y: cl.Buffer, rows: int, residual: cl.Buffer, workspace: cl.Buffer
    ) -> list[Launch]:
        tile = self._tiles[row_class(rows)]
        item_rows = min(rows, tile.item_rows, round_up(ceil_div(rows, ceil_div(rows, tile.item_rows)), tile.tile_rows))
        row_blocks = ceil_div(rows, item_rows)
        shares = self._shares(row_blocks, tile.items_per_core)
        split = struct.pack("3i", rows, item_rows, tile.tile_rows)
        launches = []
        for kernel, shard, fixed in zip(self._kernels, self._shards, self._fixed_arguments, strict=True):
            for index, buffer in enumerate((x, y, residual, workspace)):
                kernel.set_arg(index, buffer)
            kernel.set_arg(6, fixed + split)
            launches.append(Launch(kernel, (min(shares, shard.strips), row_blocks), (1, 1)))
        return launches

    def _shares(self, row_blocks: int, items_per_core: int) -> int:
        """Enough work-items for every core, in a number that leaves the fewest cores idle at the end."""
        fewest = ceil_div(items_per_core * self._cores, row_blocks)
        return min(
            range(fewest, 2 * fewest + 1), key=lambda shares: ceil_div(shares * row_blocks, self._cores) / shares
        )
