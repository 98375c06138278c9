"""Launches opencl/linear/cpu.cl: one launch a layer, one work-item a share of it."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.device.source import Source
from ovkv.device.structs import kernel_struct
from ovkv.graph.ops import Activation
from ovkv.kernels.linear.layout import CACHE_LINE_BYTES, ceil_div, round_up
from ovkv.kernels.linear.norm import norm_affine
from ovkv.kernels.linear.product import Linear, Product, ProductArguments, Routing, RowClass, Tile, row_class
from ovkv.kernels.vector_unit import VectorUnit

MAX_BLOCK_SIZE = 256  # so many products of a code and a weight (at most 32767 * 255 each) still fit in 31 bits
MAX_ITEM_ROWS = 144
_BLOCK_SCALE_BYTES = 12
_NOT_ROUTED = Routing.from_buffer(bytearray(ctypes.sizeof(Routing)))


@kernel_struct
class Staging(ctypes.Structure):
    has_norm: bool
    centered: bool
    epsilon: float
    affine_offset: int  # of the norm's gain and bias among the constants
    row_words: int  # the distance between staged rows


@kernel_struct
class Arguments(ctypes.Structure):
    """One argument, because PoCL copies each to the heap at every launch."""

    product: ProductArguments
    staging: Staging
    routing: Routing
    rows: int
    item_rows: int


class CpuTile(NamedTuple):
    item_rows: int  # the most rows that a work-item takes
    items_per_core: int  # more even out the cores' loads; fewer stage each row less often


class CpuLinear(Linear):
    def __init__(self, device: Device, unit: VectorUnit, product: Product, tiles: Mapping[RowClass, Tile]) -> None:
        self.product = product
        self._tiles = {rows: CpuTile(*tile) for rows, tile in tiles.items()}
        self._cores = device.info.compute_units
        self._shards = product.matrix.shards
        layout, norm, bits = product.matrix.layout, product.norm, product.input_bits
        block_size = layout.block_size(min(product.quantization_group or MAX_BLOCK_SIZE, MAX_BLOCK_SIZE))

        scale_bytes = layout.padded_inputs // block_size * _BLOCK_SCALE_BYTES
        row_bytes = layout.padded_inputs * bits // 8 + scale_bytes
        # An odd number of cache lines keeps a tile's rows out of one cache set.
        self._staged_row_bytes = (ceil_div(row_bytes, CACHE_LINE_BYTES) | 1) * CACHE_LINE_BYTES

        bias = product.panel_bias()
        self._constants = device.upload(np.concatenate([bias, norm_affine(norm, layout.inputs)]) if norm else bias)
        centered, epsilon = (norm.centered, norm.epsilon) if norm else (False, 0.0)
        self._staging = Staging(norm is not None, centered, epsilon, len(bias), self._staged_row_bytes // 4)
        self._products = [product.arguments(shard, block_size) for shard in self._shards]

        short_block = block_size if bits == 8 or (bits == 16 and block_size <= 32) else 0
        inputs = {
            "INPUT_BITS": bits,
            "SHORT_BLOCK": short_block,
            "SHORT_GROUP": short_block == layout.padded_group_size,
        }
        most_tile_rows = 8 if unit.width == 16 else 6  # whose sums fit in registers
        self._tile_rows = 6 if short_block else most_tile_rows  # with the sums of their groups, too
        limits = {"MAX_BLOCK_SIZE": MAX_BLOCK_SIZE, "MAX_ITEM_ROWS": MAX_ITEM_ROWS}
        limits |= {"MAX_TILE_ROWS": most_tile_rows, "SHARING_TILE_ROWS": self._tile_rows}
        source = Source("linear/cpu", layout.defines | unit.defines | inputs | limits, [Arguments, Activation])
        self._kernels = [device.linkable_kernel(source, "linear") for _ in self._shards]
        for kernel, shard in zip(self._kernels, self._shards, strict=True):
            kernel.set_arg(4, shard.buffer)
            kernel.set_arg(5, self._constants)

    def workspace_bytes(self, rows: int) -> int:
        # Each share stages every row. There are under 2 * (items / row blocks + 1) shares.
        item_rows = max(tile.items_per_core * min(rows, tile.item_rows) for tile in self._tiles.values())
        return 2 * (item_rows * self._cores + rows) * self._staged_row_bytes

    def launches(
        self, x: cl.Buffer, y: cl.Buffer, rows: int, residual: cl.Buffer | None, workspace: cl.Buffer
    ) -> list[Launch]:
        tile = self._tiles[row_class(rows)]
        item_rows = min(rows, tile.item_rows, round_up(ceil_div(rows, ceil_div(rows, tile.item_rows)), self._tile_rows))
        row_blocks = ceil_div(rows, item_rows)
        shares = self._shares(row_blocks, tile.items_per_core)
        return self._launches((x, y, residual or y, workspace), shares, row_blocks, _NOT_ROUTED, rows, item_rows)

    def routed_tile_rows(self, expert_rows: int) -> int:
        return self._tiles["many"].item_rows

    def routed_launches(self, x: cl.Buffer, y: cl.Buffer, routing: Routing, workspace: cl.Buffer) -> list[Launch]:
        fewest_tiles = max(routing.slots, ceil_div(routing.pairs, routing.tile_rows))
        items_per_core = 1 if routing.pairs == routing.slots else self._tiles["many"].items_per_core
        shares = min(self._shares(fewest_tiles, items_per_core), routing.matrix_strips)
        return self._launches((x, y, y, workspace), shares, routing.tiles, routing, 0, 0)

    def _launches(
        self, buffers: Sequence[cl.Buffer], shares: int, row_blocks: int, routing: Routing, rows: int, item_rows: int
    ) -> list[Launch]:
        launches = []
        for kernel, shard, product in zip(self._kernels, self._shards, self._products, strict=True):
            for index, buffer in enumerate(buffers):
                kernel.set_arg(index, buffer)
            kernel.set_arg(6, Arguments(product, self._staging, routing, rows, item_rows))
            launches.append(Launch(kernel, (min(shares, shard.strips), row_blocks), (1, 1)))
        return launches

    def _shares(self, row_blocks: int, items_per_core: int) -> int:
        """Enough work-items for every core, in a number that leaves the fewest cores idle at the end."""
        fewest = ceil_div(items_per_core * self._cores, row_blocks)
        return min(
            range(fewest, 2 * fewest + 1), key=lambda shares: ceil_div(shares * row_blocks, self._cores) / shares
        )
