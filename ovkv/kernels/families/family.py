"""What a plan asks of a kernel family."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, get_args

import numpy as np

from ovkv.device.device import Device
from ovkv.graph.ops import Activation, Experts
from ovkv.graph.specs import HeadLayout
from ovkv.graph.weight import NormSpec, Weight
from ovkv.kernels.attention.append import Append
from ovkv.kernels.attention.paged import Attention, AttentionSpec
from ovkv.kernels.attention.programs import PagePrograms
from ovkv.kernels.linear.embedding import Embedding
from ovkv.kernels.linear.experts import Stack
from ovkv.kernels.linear.layout import PanelForm
from ovkv.kernels.linear.norm import Norm
from ovkv.kernels.linear.product import Linear, Product, RowClass, Tile
from ovkv.kernels.linear.weights import WeightStore
from ovkv.state.encoding import PageFormat


class WorkSizes(NamedTuple):
    """How the general kernels, which all families share, cut their work. A run is what a work-item takes at a time."""

    most_lanes: int  # of a work-group
    most_items: int  # of a launch
    elementwise_run: int
    elementwise_task: int  # fewer elements are not worth another work-item
    gather_run_bytes: int
    halve_run: int
    matmul_run: int
    scan_width: int
    attention_queries: int

    def lanes(self, wanted: int) -> int:
        return min(wanted, self.most_lanes)


class KernelFamily(ABC):
    """One for each compiled model. Owns the repacked weights."""

    name: ClassVar[str]
    panel_form: ClassVar[PanelForm]
    sizes: WorkSizes
    page_programs: PagePrograms
    instructions: Mapping[str, object]  # those that it found and uses, as the kernels' defines
    has_megakernel = False
    probed: Mapping[str, str] = {}  # each optional feature that was tried: "used", or what was wrong with it
    # The fastest that is as accurate as OpenVINO's default on the same device; 0 keeps activations in f32.
    default_quantization_group = 0
    precise_quantization_group = 0  # for a product whose inputs need more than 8 bits

    def __init__(self, device: Device, half_weights: bool = False) -> None:
        self.device = device
        self.weights = WeightStore(device, self.panel_form, half_weights)

    def input_bits(self, quantization_group: int) -> int:
        """The width of the activations that compressed weights are multiplied by; 32 is f32."""
        return 32

    @abstractmethod
    def tiles(self, rows: RowClass) -> Sequence[Tile]:
        """The tuner's candidates, the default first. All give the same bits."""

    @abstractmethod
    def tiled_linear(self, product: Product, tiles: Mapping[RowClass, Tile]) -> Linear: ...

    @abstractmethod
    def attention(self, formats: Sequence[PageFormat], spec: AttentionSpec, append: Append) -> Attention: ...

    def linear(
        self,
        parts: Sequence[Weight],
        *,
        bias: np.ndarray | None = None,
        norm: NormSpec | None = None,
        activation: Activation | None = None,
        gated: bool = False,
        residual: bool = False,
        quantization_group: int = 0,
        stacked: int = 0,
    ) -> Linear:
        """W is the parts one after another, or with `gated` (gate, up). A group of 0 keeps activations in f32."""
        matrix = self.weights.repack(parts, gated, stacked)
        bits = self.input_bits(quantization_group) if matrix.layout.quantized else 32
        product = Product(matrix, bias, norm, activation, residual, quantization_group if bits < 32 else 0, bits)
        return self.tiled_linear(product, self.load_tiles(product))

    def experts(self, op: Experts, quantization_group: int = 0) -> list[Stack]:
        """A stack for each format, since a model may give only some of its experts fewer bits."""
        formats = defaultdict(list)
        for expert, parts in enumerate(op.weights):
            formats[parts[0].format].append(expert)
        stacks = []
        for members in formats.values():
            linear = self.linear(
                [part for expert in members for part in op.weights[expert]],
                bias=None if op.bias is None else op.bias[members],
                activation=op.activation,
                gated=op.gated,
                quantization_group=quantization_group,
                stacked=len(members),
            )
            stacks.append(Stack(self.device, linear, members, len(op.weights), self.sizes.lanes(256)))
        return stacks

    def embedding(self, weight: Weight) -> Embedding:
        return Embedding(self.device, self.weights.repack([weight]), self.sizes.lanes(256))

    def norm(self, spec: NormSpec, width: int) -> Norm:
        return Norm(self.device, spec, width, self.sizes.most_lanes)

    def append(self, formats: Sequence[PageFormat], layouts: Sequence[HeadLayout]) -> Append:
        return Append(self.page_programs, formats, layouts)

    def load_tiles(self, product: Product) -> dict[RowClass, Tile]:
        """What the tuner stored. A tile that is no longer a candidate gives way to the default."""
        stored = json.loads(self.device.cache.read("tuning", self.tuning_key(product)) or "{}")
        pairs = {rows: (tuple(stored.get(rows, ())), self.tiles(rows)) for rows in get_args(RowClass)}
        return {rows: tile if tile in candidates else candidates[0] for rows, (tile, candidates) in pairs.items()}

    def store_tiles(self, product: Product, tiles: Mapping[RowClass, Tile]) -> bool:
        """Returns whether the cache folder took them."""
        return self.device.cache.write("tuning", self.tuning_key(product), json.dumps(tiles).encode())

    def tuning_key(self, product: Product) -> str:
        """The same for products that one set of tiles suits."""
        matrix = product.matrix
        shape = (matrix.layout, matrix.strips, matrix.gated, product.quantization_group, product.input_bits)
        return f"{self.name} {self.device.info.compute_units} {shape}"
