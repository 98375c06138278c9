"""The programs that the GPU family would build on a large card, collected from its own launchers."""

from typing import NamedTuple, get_args

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from ovkv.device.device import Device
from ovkv.device.discovery import select_device
from ovkv.device.source import Source
from ovkv.graph.builder import Builder
from ovkv.graph.importing.model import import_model
from ovkv.graph.ops import Activation, Experts
from ovkv.graph.rewrites import optimize
from ovkv.graph.specs import Alibi, HeadLayout, MaskKind, Visibility
from ovkv.graph.weight import CODE_BITS, Factors, NormSpec, Weight
from ovkv.kernels.attention.page_copy import PageCopy
from ovkv.kernels.attention.paged import AttentionSpec
from ovkv.kernels.families.gpu import GpuFamily
from ovkv.kernels.general.primitives import Halve
from ovkv.kernels.gpu_features import GpuFeatures
from ovkv.kernels.linear.product import RowClass
from ovkv.plan.plan import Plan
from ovkv.state.encoding import PageFormat

INPUTS = 256
# Codes' bits, group size, and whether scales have two levels, and offsets.
WEIGHTS = {
    "int4": (4, 128, False),
    "int8": (8, INPUTS, False),
    "f16": (16, 0, False),
    "Q4_K": (4, 32, True),
    "Q5_K": (5, 32, True),
    "Q6_K": (6, 16, True),
    "f32": (32, 0, False),
}
# Precision, head size, and query heads for each key head.
CACHES = [("u8", 128, 4), ("u8", 64, 1), ("f16", 128, 7), ("u4", 80, 2), ("f32", 256, 2), ("u8", 128, 8), ("u8", 64, 8)]
USUAL = 2  # of each list, without --all


class Program(NamedTuple):
    label: str
    source: Source
    is_hot: bool


class _Unbuilt:
    def set_arg(self, index: int, value: object) -> None:
        pass

    def set_scalar_arg_dtypes(self, types: object) -> None:
        pass


class _Card(Device):
    """Keeps weights on a real device, but only notes the programs."""

    def __init__(self) -> None:
        super().__init__(select_device("AUTO"))
        self.max_group_size, self.local_memory_bytes = 256, 48 << 10
        self.sources: list[Source] = []

    def kernel(self, source, name):
        self.sources.append(source)
        return _Unbuilt()

    def most_lanes(self, kernel, wanted):
        return wanted

    def fits(self, kernel, lanes):
        return True


def collect(features: GpuFeatures, everything: bool, tiles: bool) -> list[Program]:
    card, programs = _Card(), dict[str, Program]()
    family = GpuFamily(card, features=features)

    def note(label: str, is_hot: bool = True) -> None:
        for source in card.sources:
            sizes = ("LANES", "ROWS", "GROUP_ROWS", "PANELS", "QUERIES")
            shown = [f"{name.lower()}={source.defines[name]}" for name in sizes if name in source.defines]
            name = " ".join([source.file.split("/")[-1], *filter(None, [label]), *shown])
            programs.setdefault(source.text(), Program(name, source, is_hot or "attention" in source.file))
        card.sources.clear()

    count = None if everything else USUAL
    for name, form in list(WEIGHTS.items())[:count]:
        for outputs, norm in ((2048, None), (4096, NormSpec(False, 1e-6)), (8192, NormSpec(everything, 1e-6))):
            for group in (0, 32):
                linear = family.linear([_weight(outputs, *form)], norm=norm, quantization_group=group)
                for rows in get_args(RowClass) if tiles else ():
                    for tile in family.tiles(rows):
                        family.tiled_linear(linear.product, {rows: tile})
                note(f"{name} x {'i8' if linear.product.input_bits == 8 else 'f32'}")
        for group in (0, 32):
            (stack,) = family.experts(Experts(((_weight(1024, *form),) * 2,) * 2, None, Activation.SILU, True), group)
            note(f"experts {name} x {'i8' if stack.linear.product.input_bits == 8 else 'f32'}")
        family.embedding(_weight(32, *form))
        note(name, is_hot=False)
    for precision, size, group in CACHES[:count]:
        formats = [PageFormat(role, precision, 8, size) for role in ("key", "value")]
        partners = tuple(np.roll(np.arange(size), size // 2).tolist())
        layouts = [HeadLayout(heads, size, 8 * size * (group + 2), 0, size, partners) for heads in (8, 8, 8 * group)]
        visibility = Visibility(MaskKind.CAUSAL, padding=True)
        spec = AttentionSpec(layouts[2], 0.1, visibility)
        if precision == "u4":
            visibility = Visibility(MaskKind.CAUSAL, 4096, True, Alibi((0.5,), skips_hidden=True))
            spec = AttentionSpec(layouts[2], 0.1, visibility, sink_logits=[0.0] * 8 * group, soft_cap=50.0)
        family.attention(formats, spec, family.append(formats, layouts[:2]))
        note(f"{precision} size={size} group={group}")
    if everything:
        build = Builder()
        graph = optimize(import_model(_general_model(), build), build)
        Plan(graph, family, {}, 0)
        Halve(family, graph.outputs[0].node)
        PageCopy(family.page_programs)
        measuring = features.defines | {"LANES": 256, "TURN_STEPS": 48, "STREAMS": 4}
        card.sources += [
            Source("bench/read", measuring | {"VECTOR": "uint4"}),
            Source("bench/multiply", measuring | {"VECTOR": "float"}),
            Source("gpu_probe", features.defines | {"LANES": 32}),
        ]
        note("", is_hot=False)
    return list(programs.values())


def _weight(outputs: int, bits: int, group: int, two_levels: bool) -> Weight:
    kind = {4: "u4", 16: "f16", 32: "f32"}.get(bits, "u8")
    data = np.full(outputs * INPUTS * CODE_BITS[kind] // 8, min(2**bits, 256) - 1, np.uint8)
    if not group:
        return Weight(kind, outputs, INPUTS, data)
    ones = np.ones((outputs, INPUTS // group), np.int8)
    if not two_levels:
        return Weight(kind, outputs, INPUTS, data, Factors(ones.astype(np.float16)), ones)
    factors = Factors(ones, np.ones((outputs, 1), np.float16))
    return Weight(kind, outputs, INPUTS, data, factors, 0, factors if bits < 6 else None)


def _general_model() -> ov.Model:
    """An operation for each general kernel."""
    x, ids = ops.parameter([1, 4, 64, 64], np.float32), ops.parameter([2], np.int32)
    y, axis = ops.tanh(x), np.int64(3)
    whole = ops.convert(y, np.int32)
    frames, state, weights = ops.squeeze(y, np.int64(0)), np.zeros((4, 1, 8), np.float32), np.ones((1, 8, 64), "f4")
    recurrent = ops.rnn_sequence(
        frames, state, np.full(4, 64), weights, weights[..., :8].copy(), weights[..., 0].copy(), 8, "forward"
    )
    held, loop = ops.read_value(y, "held", ov.Type.f32, y.get_output_partial_shape(0)), ops.tensor_iterator()
    row, carried = ops.parameter([1, 4, 1, 64], np.float32), ops.parameter([1, 4, 64, 64], np.float32)
    updated = ops.result(carried + row * ops.reduce_sum(carried, np.int64([2]), True))
    loop.set_body(ov.Model([updated], [row, carried]))
    loop.set_sliced_input(row, y.output(0), 0, 1, 1, -1, 2)
    loop.set_merged_input(carried, held.output(0), updated.output(0))
    last = loop.get_iter_value(updated.output(0), -1)
    loop.validate_and_infer_types()
    results = [
        ops.scaled_dot_product_attention(y, y, y),
        ops.matmul(y, y, False, False),
        ops.matmul(whole, whole, False, False),
        ops.cum_sum(y, axis),
        ops.gather(y, ids, axis),
        ops.mvn(y, np.array([3]), True, 1e-6, "inside_sqrt"),
        recurrent,
    ]
    return ov.Model([result.output(0) for result in results], [ops.assign(last.get_node(), "held")], [x, ids])
