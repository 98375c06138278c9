"""The two primitives of a paged variable: append writes new tokens into pages, attention reads them in place."""

from collections.abc import Sequence

import numpy as np
import pyopencl as cl

from ovkv.device.device import Device
from ovkv.graph.specs import HeadLayout, Visibility
from ovkv.runtime.binding import Output, VariableOutputs
from ovkv.runtime.primitive import set_arguments
from ovkv.runtime.tables import DeviceTables
from ovkv.state.encoding import PAGE_TOKENS, PageFormat, StoredVariable, pages_for


def format_defines(key: PageFormat, value: PageFormat) -> dict[str, object]:
    return {
        "KV_HEADS": key.heads,
        "KEY_SIZE": key.head_size,
        "KEY_TYPE": key.precision.upper(),
        "VALUE_SIZE": value.head_size,
        "VALUE_TYPE": value.precision.upper(),
    }


def layout_defines(prefix: str, layout: HeadLayout) -> dict[str, object]:
    return {
        f"{prefix}_ROW_WIDTH": layout.row_width,
        f"{prefix}_OFFSET": layout.offset,
        f"{prefix}_HEAD_STRIDE": layout.head_stride,
        f"{prefix}_ROTARY": layout.partners is not None,
        f"{prefix}_PARTNERS": ", ".join(map(str, layout.partners or [0])),
    }


def with_tables(operand: Sequence[cl.Buffer]) -> list[cl.Buffer]:
    """The matrix, cosines and sines. Without RoPE the matrix stands in for the tables, which are not read."""
    return [*operand, operand[0], operand[0]][:3]


class Append:
    _STATE_ARGUMENTS = 12

    def __init__(self, device: Device, formats: Sequence[PageFormat], layouts: Sequence[HeadLayout]) -> None:
        """Both sequences are (key, value)."""
        defines = format_defines(*formats) | layout_defines("KEY", layouts[0]) | layout_defines("VALUE", layouts[1])
        self._kernel = device.kernel(device.program(["kv_format", "append"], defines), "append")
        self._queue = device.queue
        self._heads = formats[0].heads

    def set_operands(self, key: Sequence[cl.Buffer], value: Sequence[cl.Buffer]) -> None:
        set_arguments(self._kernel, with_tables(key) + with_tables(value), self._STATE_ARGUMENTS)

    def enqueue(self, rows: int, *variables: VariableOutputs) -> None:
        """Binds every output of the key and of the value, if one is given, and launches."""
        set_arguments(
            self._kernel,
            [buffer for outputs in (variables[0], variables[-1]) for output in outputs for buffer in output],
        )
        cl.enqueue_nd_range_kernel(self._queue, self._kernel, (rows, self._heads, len(variables)), (1, 1, 1))


def attention_defines(
    formats: Sequence[PageFormat], layout: HeadLayout, scale: float, visibility: Visibility, bias_heads: int
) -> dict[str, object]:
    return {
        **format_defines(*formats),
        **layout_defines("QUERY", layout),
        "GROUP": layout.heads // formats[0].heads,
        "SCALE": f"{float(np.float32(scale)).hex()}f",
        "CAUSAL": visibility.kind == "causal",
        "WINDOW": visibility.window or 0,
        "PADDING": visibility.padding,
        "BIAS_HEADS": bias_heads,
    }


class Attention:
    _STATE_ARGUMENTS = 9

    def __init__(
        self,
        device: Device,
        formats: Sequence[PageFormat],
        layout: HeadLayout,
        scale: float,
        visibility: Visibility,
        bias_heads: int = 0,
    ) -> None:
        defines = attention_defines(formats, layout, scale, visibility, bias_heads)
        self._kernel = device.kernel(device.program(["kv_format", "attention"], defines), "attention")
        self._queue = device.queue
        self._heads = formats[0].heads

    def set_operands(self, query: Sequence[cl.Buffer], bias: cl.Buffer | None, output: cl.Buffer, tokens: int) -> None:
        set_arguments(self._kernel, [*with_tables(query), bias, output, np.int32(tokens)], self._STATE_ARGUMENTS)

    def enqueue(self, tables: DeviceTables, key: VariableOutputs, value: VariableOutputs) -> None:
        set_arguments(
            self._kernel, [*(output.buffer for output in key + value), tables.rows, tables.blocks, tables.tiles]
        )
        cl.enqueue_nd_range_kernel(self._queue, self._kernel, (self._heads, tables.tile_count), (1, 1))


def encode(device: Device, page: PageFormat, values: np.ndarray) -> StoredVariable:
    """What the append kernel stores for f32 values [rows, heads, tokens, head size]."""
    rows, heads, tokens, head_size = values.shape
    if not values.size:
        return page.empty(rows)
    as_key = PageFormat("key", page.precision, heads, head_size)
    layout = HeadLayout(heads, head_size, heads * head_size, 0, head_size)
    append = Append(device, (as_key, as_key), (layout, layout))
    matrix = device.upload(values.transpose(0, 2, 1, 3))
    append.set_operands([matrix], [matrix])
    blocks = pages_for(tokens)
    slots = device.upload((np.arange(rows)[:, None] * blocks * PAGE_TOKENS + np.arange(tokens)).astype(np.int32))
    parts = [np.empty(rows * blocks * page_bytes, np.uint8) for page_bytes in page.part_bytes]
    buffers = [device.allocate(part.nbytes) for part in parts]
    append.enqueue(rows * tokens, VariableOutputs(*[Output(buffer, slots) for buffer in buffers]))
    for part, buffer in zip(parts, buffers, strict=True):
        cl.enqueue_copy(device.queue, part, buffer)
    return as_key.from_pages(parts, rows, np.arange(tokens))
