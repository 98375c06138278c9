"""The primitive that reads a key and a value variable in place, from their pages."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.binding import VariableOutputs
from ovkv.device.device import Kernel
from ovkv.device.source import Source
from ovkv.device.structs import kernel_struct
from ovkv.device.tables import Block, DeviceTables, Row
from ovkv.graph.specs import HeadLayout, MaskKind, Visibility
from ovkv.kernels.attention.append import Append
from ovkv.kernels.attention.programs import PagePrograms, layout_defines, with_tables
from ovkv.kernels.primitive import set_arguments
from ovkv.state.encoding import PageFormat

PASS_ARGUMENTS = 16


class AttentionSpec(NamedTuple):
    layout: HeadLayout  # the queries'
    scale: float
    visibility: Visibility
    bias_heads: int = 0
    sink_logits: Sequence[float] | None = None
    soft_cap: float = 0


@kernel_struct
class HeadTerms(ctypes.Structure):
    slope: float
    sink_logit: float


def _literal(value: float) -> str:
    return f"{float(np.float32(value)).hex()}f"


class Attention:
    """One work-item for each key head and tile."""

    def __init__(
        self, programs: PagePrograms, formats: Sequence[PageFormat], spec: AttentionSpec, append: Append
    ) -> None:
        """`formats` is (key, value), which `append` writes."""
        layout, scale, visibility, bias_heads, sink_logits, soft_cap = spec
        self._programs, self._formats, self._append = programs, formats, append
        self._device = device = programs.device
        self._heads, self._group = formats[0].heads, layout.heads // formats[0].heads
        self._defines = {
            **append.defines,
            **layout_defines("QUERY", layout),
            "GROUP": self._group,
            "SCALE": _literal(scale),
            "CAPPED": bool(soft_cap),
            "SOFT_CAP": _literal(soft_cap or 1),
            "CAUSAL": visibility.kind is MaskKind.CAUSAL,
            "WINDOW": visibility.window or 0,
            "PADDING": visibility.padding,
            "ALIBI": visibility.alibi is not None,
            "SKIPS_HIDDEN": visibility.alibi is not None and visibility.alibi.skips_hidden,
            "SINK_LOGITS": sink_logits is not None,
            "BIAS_HEADS": bias_heads,
        }
        terms = np.zeros(layout.heads, np.dtype(HeadTerms))  # in a buffer, so that all layers share one program
        terms["slope"], terms["sink_logit"] = visibility.alibi.slopes if visibility.alibi else 0, sink_logits or 0
        self._terms = device.upload(terms) if visibility.alibi or sink_logits else None
        self._build()

    def _source(self, **defines: int) -> Source:
        return self._programs.source("paged", self._formats, self._defines | defines, [Row, Block, HeadTerms])

    def _build(self) -> None:
        self._kernels: list[Kernel] = [self._device.linkable_kernel(self._source(), "attention")]
        self._can_append = True

    def set_operands(
        self, query: Sequence[cl.Buffer], output: cl.Buffer, key: Sequence[cl.Buffer], value: Sequence[cl.Buffer]
    ) -> None:
        """`key` and `value` are the new tokens', and empty unless this layer appends."""
        new: Sequence[cl.Buffer | None] = (None,) * 6
        if key:
            self._append.set_operands(key, value)
            new = with_tables(key) + with_tables(value)
        for kernel in self._kernels:
            set_arguments(kernel, [self._terms, *with_tables(query), output, *new], PASS_ARGUMENTS)

    def enqueue(
        self, tables: DeviceTables, key: VariableOutputs, value: VariableOutputs, bias: cl.Buffer | None, appends: bool
    ) -> None:
        """A row that decodes reads no other row's key, so if all do, this one launch can also append."""
        state = [buffer for output in key + value for buffer in output]
        if not (appends and self._can_append and tables.tallest_tile == 1):
            if appends:
                self._append.enqueue(tables.row_count, key, value)
            state[1::2] = [None] * 6
        self._launch(tables, [*state, tables.rows, tables.blocks, tables.tiles, bias])

    def _launch(self, tables: DeviceTables, buffers: Sequence[cl.Buffer | None]) -> None:
        self._device.enqueue(self._kernels[0], (self._heads, tables.tile_count), (1, 1), buffers)
