"""Kernels for CPUs: a work-group is one work-item, which runs a long loop of vector instructions."""

import sys
from collections.abc import Mapping, Sequence

from ovkv.device.device import Device
from ovkv.kernels.attention.append import Append
from ovkv.kernels.attention.paged import Attention, AttentionSpec
from ovkv.kernels.attention.programs import PagePrograms
from ovkv.kernels.families.family import KernelFamily, WorkSizes
from ovkv.kernels.linear.cpu import MAX_BLOCK_SIZE, MAX_ITEM_ROWS, CpuLinear, CpuTile
from ovkv.kernels.linear.layout import PanelForm
from ovkv.kernels.linear.product import MAX_FEW_ROWS, Linear, Product, RowClass, Tile
from ovkv.kernels.vector_unit import AVX2, AVX512_VNNI, PORTABLE, VectorUnit, vector_unit
from ovkv.state.encoding import PageFormat

_LARGEST_8_BIT_GROUP = 64


class CpuFamily(KernelFamily):
    name = "cpu"
    panel_form = PanelForm(columns=16, load_bytes=0)
    precise_quantization_group = MAX_BLOCK_SIZE

    def __init__(self, device: Device, half_weights: bool = False, unit: VectorUnit | None = None) -> None:
        super().__init__(device, half_weights)
        self.unit = unit = unit or vector_unit(device)
        self.instructions = unit.defines
        self.page_programs = PagePrograms(device, "cpu", 1, unit.defines)
        # The runner's instructions and its system call exist only there.
        self.has_megakernel = sys.platform == "linux" and unit != PORTABLE
        self.default_quantization_group = {AVX512_VNNI: 32, AVX2: MAX_BLOCK_SIZE}.get(unit, 0)
        self.sizes = WorkSizes(
            most_lanes=1,
            most_items=4 * device.info.compute_units,
            elementwise_run=128,
            elementwise_task=2048,
            gather_run_bytes=4096,
            halve_run=4096,
            matmul_run=256,
            scan_width=8,
            attention_queries=16,
        )

    def input_bits(self, quantization_group: int) -> int:
        """8 bits are twice as fast with AVX-512 VNNI and no faster without it, and only a short group affords them."""
        if not quantization_group:
            return 32
        return 8 if quantization_group <= _LARGEST_8_BIT_GROUP and self.unit == AVX512_VNNI else 16

    def tiles(self, rows: RowClass) -> Sequence[Tile]:
        counts = {"one": [1], "few": [MAX_FEW_ROWS], "many": [72, 48, MAX_ITEM_ROWS]}[rows]
        return [CpuTile(count, items) for count in counts for items in ((2, 1) if rows == "many" else (1, 2, 4))]

    def tiled_linear(self, product: Product, tiles: Mapping[RowClass, Tile]) -> Linear:
        return CpuLinear(self.device, self.unit, product, tiles)

    def attention(self, formats: Sequence[PageFormat], spec: AttentionSpec, append: Append) -> Attention:
        return Attention(self.page_programs, formats, spec, append)
