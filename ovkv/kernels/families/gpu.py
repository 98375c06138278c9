"""Kernels for GPUs: work-groups that share local memory, in OpenCL 1.2 and whatever more a probe finds."""

from collections.abc import Mapping, Sequence

from ovkv.device.device import Device
from ovkv.kernels.attention.append import Append
from ovkv.kernels.attention.paged import Attention, AttentionSpec
from ovkv.kernels.attention.programs import PagePrograms
from ovkv.kernels.attention.split import SplitAttention
from ovkv.kernels.families.family import KernelFamily, WorkSizes
from ovkv.kernels.gpu_features import GpuFeatures, find_features
from ovkv.kernels.linear.gpu import GpuLinear, GpuTile
from ovkv.kernels.linear.layout import PanelForm
from ovkv.kernels.linear.product import Linear, Product, RowClass, Tile
from ovkv.state.encoding import PageFormat

_TILES: dict[RowClass, list[GpuTile]] = {
    "one": [GpuTile(True, lanes, 1, panels) for lanes, panels in ((256, 2), (256, 4), (256, 1), (128, 2))],
    "few": [GpuTile(True, 256, 4, 2), GpuTile(True, 256, 8, 2), GpuTile(True, 256, 4, 1), GpuTile(False, 64, 16)],
    "many": [GpuTile(False, 256, 64), GpuTile(False, 128, 64), GpuTile(False, 256, 128), GpuTile(False, 128, 32)],
}
_8_BIT_GROUPS = range(32, 65)  # the kernels round in blocks of up to 32; a longer group asks for more bits


class GpuFamily(KernelFamily):
    name = "gpu"
    panel_form = PanelForm(columns=8, load_bytes=16)

    def __init__(self, device: Device, half_weights: bool = False, features: GpuFeatures | None = None) -> None:
        super().__init__(device, half_weights)
        self.features, faults = (features, {}) if features else find_features(device)
        self.probed = {name: fault or "used" for name, fault in faults.items()}
        features = self.features
        self.default_quantization_group = _8_BIT_GROUPS.start if features.dots else 0
        self.instructions = features.defines
        self.page_programs = PagePrograms(device, "gpu", device.max_group_size, features.defines)
        self.sizes = WorkSizes(
            most_lanes=device.max_group_size,
            most_items=32768,  # PoCL compiles again past 65,535
            elementwise_run=8,
            elementwise_task=8,
            gather_run_bytes=16,
            halve_run=8,
            matmul_run=1,
            scan_width=1,
            attention_queries=8,
        )

    def input_bits(self, quantization_group: int) -> int:
        return 8 if self.features.dots and quantization_group in _8_BIT_GROUPS else 32

    def tiles(self, rows: RowClass) -> Sequence[Tile]:
        return _TILES[rows]

    def tiled_linear(self, product: Product, tiles: Mapping[RowClass, Tile]) -> Linear:
        return GpuLinear(self.device, self.features, product, tiles)

    def attention(self, formats: Sequence[PageFormat], spec: AttentionSpec, append: Append) -> Attention:
        return SplitAttention(self.page_programs, formats, spec, append)
