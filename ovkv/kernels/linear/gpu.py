"""Launches the kernels of opencl/linear/gpu: one for a single row, and for more, a stage and a product."""

import ctypes
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device, Launch
from ovkv.device.source import Source
from ovkv.device.structs import kernel_struct
from ovkv.graph.ops import Activation
from ovkv.kernels.gpu_features import GpuFeatures
from ovkv.kernels.linear.layout import ceil_div
from ovkv.kernels.linear.norm import norm_affine
from ovkv.kernels.linear.product import Linear, Product, ProductArguments, Routing, RowClass, Tile, row_class
from ovkv.kernels.primitive import halvings, set_arguments

_FEWEST_GROUPS = 256  # a work-group takes more panels only while a row's product keeps so many
_GROUPS_PER_UNIT = 2
_BLOCK_TERMS_BYTES = 8
_TURN_BYTES_PER_LANE = 96  # of local memory, so that several work-groups fit a compute unit


@kernel_struct
class Staging(ctypes.Structure):
    inputs: int
    group_size: int
    padded_group_size: int
    blocks: int
    groups_per_block: float
    epsilon: float
    has_shift: bool  # whether the norm has a bias


class GpuTile(NamedTuple):
    """What a work-group takes."""

    sliced: bool  # which kernel
    lanes: int
    rows: int
    panels: int = 8  # at most, for one row


# For a device that cannot run the wanted tile. All give the same bits.
_SMALL_TILES = GpuTile(False, 128, 32), GpuTile(False, 64, 16), GpuTile(False, 32, 8)


class GpuLinear(Linear):
    def __init__(self, device: Device, features: GpuFeatures, product: Product, tiles: Mapping[RowClass, Tile]) -> None:
        self.product, self._device = product, device
        layout, norm = product.matrix.layout, product.norm
        self._block = block = layout.loaded_block_size
        self._staging = Staging(
            layout.inputs,
            layout.group_size,
            layout.padded_group_size,
            layout.padded_inputs // block,
            block / layout.padded_group_size,
            norm.epsilon if norm else 0.0,
            norm is not None and norm.bias is not None,
        )
        self._bias = device.upload(product.panel_bias())
        self._affine = device.upload(norm_affine(norm, layout.inputs)) if norm else None
        self._defines = features.defines | {"BLOCK": block, "INPUT_BITS": product.input_bits}
        self._defines["NIBBLES"] = layout.code_bits < 8
        self._staging_defines = {"NORM": 1 + norm.centered if norm else 0, "WHOLE_EIGHTS": layout.group_size % 8 == 0}

        defines = self._defines | self._staging_defines
        stages = {n: Source("linear/gpu/stage", defines | {"LANES": n}, [Staging]) for n in halvings(256)}
        self._stage, self._stage_lanes = device.first_fitting(stages, "stage")
        set_arguments(self._stage, [self._affine, self._staging], 2)
        self._constants = [
            (shard.buffer, self._bias, self._affine, product.arguments(shard, block), self._staging)
            for shard in product.matrix.shards
        ]
        self._kernels = {rows: self._build(GpuTile._make(tile)) for rows, tile in tiles.items()}

    def _build(self, wanted: GpuTile) -> tuple[GpuTile, list[cl.Kernel]]:
        """The tile that the device can run, and a kernel for each shard."""
        device, matrix = self._device, self.product.matrix
        panels, groups = wanted.panels, max(_FEWEST_GROUPS, _GROUPS_PER_UNIT * device.info.compute_units)
        while wanted.rows == 1 and panels > 1 and 2 * matrix.strips // (matrix.stacked or 1) // panels < groups:
            panels //= 2
        wanted = wanted._replace(panels=max(panels, 1 + matrix.gated))
        fewer = halvings(wanted.lanes // 2)[: None if wanted.rows == 1 else wanted.sliced]  # each lane holds more sums
        halved = [wanted._replace(lanes=lanes, panels=1 + matrix.gated) for lanes in fewer]
        sources = {tile: self._source(tile) for tile in (wanted, *halved, *_SMALL_TILES)}
        first, tile = device.first_fitting(sources, "linear")
        kernels = [first, *(device.kernel(sources[tile], "linear") for _ in matrix.shards[1:])]
        # Untyped, a number takes pyopencl twenty times as long to set as all of them typed.
        struct = np.dtype(np.void)
        types = [None] * 3 + [np.int32] + [None] * 3 + [struct] * 2 + [None, struct] * bool(matrix.stacked)
        for kernel in kernels:
            kernel.set_scalar_arg_dtypes(types)
        return tile, kernels

    def _source(self, tile: GpuTile) -> Source:
        layout, shared = self.product.matrix.layout, [ProductArguments, Activation, Staging, Routing]
        # The kernels that read staged rows are the same for any way to stage them.
        staging = self._staging_defines if tile.rows == 1 else dict.fromkeys(self._staging_defines, 0)
        defines = (
            layout.defines
            | self._defines
            | staging
            | {"LANES": tile.lanes, "ROUTED": bool(self.product.matrix.stacked)}
        )
        if tile.sliced:
            return Source("linear/gpu/sliced", defines | {"ROWS": tile.rows, "PANELS": tile.panels}, shared)
        block_bytes = (tile.panels * layout.columns + tile.rows) * (self._block * self.product.input_bits // 8 + 16)
        turn_blocks = min(tile.lanes * _TURN_BYTES_PER_LANE, self._device.local_memory_bytes) // block_bytes
        sizes = {"GROUP_ROWS": tile.rows, "TURN_BLOCKS": min(max(turn_blocks, 1), 4)}
        return Source("linear/gpu/tiled", defines | sizes, shared)

    def workspace_bytes(self, rows: int) -> int:
        return rows * self._staging.blocks * (self._block * self.product.input_bits // 8 + _BLOCK_TERMS_BYTES)

    def launches(
        self, x: cl.Buffer, y: cl.Buffer, rows: int, residual: cl.Buffer | None, workspace: cl.Buffer
    ) -> list[Launch]:
        tile, kernels = self._choose(rows)
        launches = self._staged(tile, x, rows, workspace)
        for kernel, shard, constants in zip(kernels, self.product.matrix.shards, self._constants, strict=True):
            kernel.set_args(workspace if tile.rows > 1 else x, y, residual or y, rows, *constants)
            size = ceil_div(rows, tile.rows) * tile.lanes, ceil_div(2 * shard.strips, tile.panels)
            launches.append(Launch(kernel, size, (tile.lanes, 1)))
        return launches

    def routed_tile_rows(self, expert_rows: int) -> int:
        return self._kernels[row_class(expert_rows)][0].rows

    def routed_launches(self, x: cl.Buffer, y: cl.Buffer, routing: Routing, workspace: cl.Buffer) -> list[Launch]:
        tile, kernels = next(built for built in self._kernels.values() if built[0].rows == routing.tile_rows)
        rows = routing.pairs // routing.repeats
        launches = self._staged(tile, x, rows, workspace)
        for kernel, constants in zip(kernels, self._constants, strict=True):
            kernel.set_args(workspace if tile.rows > 1 else x, y, y, rows, *constants, workspace, routing)
            size = routing.tiles * tile.lanes, ceil_div(2 * routing.matrix_strips, tile.panels)
            launches.append(Launch(kernel, size, (tile.lanes, 1)))
        return launches

    def _staged(self, tile: GpuTile, x: cl.Buffer, rows: int, workspace: cl.Buffer) -> list[Launch]:
        if tile.rows == 1:
            return []
        set_arguments(self._stage, [x, workspace])
        return [Launch(self._stage, (rows * self._stage_lanes,), (self._stage_lanes,))]

    def _choose(self, rows: int) -> tuple[GpuTile, list[cl.Kernel]]:
        """Large tiles of a small product would leave compute units idle."""
        tile, _ = chosen = self._kernels[row_class(rows)]
        groups = ceil_div(rows, tile.rows) * ceil_div(2 * self.product.matrix.strips, tile.panels)
        is_too_coarse = row_class(rows) == "many" and groups < self._device.info.compute_units
        return self._kernels.get("few", chosen) if is_too_coarse else chosen
