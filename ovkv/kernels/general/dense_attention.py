"""Attention over keys that are not paged, read in place through their strides."""

import ctypes
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ovkv.device.binding import Binding
from ovkv.device.device import Kernel, Launch
from ovkv.device.slot_tables import Place
from ovkv.device.source import Source
from ovkv.device.structs import Long, kernel_struct
from ovkv.graph import ops
from ovkv.graph.analysis.fusion import Group
from ovkv.graph.analysis.packable import host_bias
from ovkv.graph.analysis.views import View, broadcast_view
from ovkv.graph.dims import Dim, evaluate_shape
from ovkv.graph.ir import F16, Node
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.primitive import Command, Frame, halvings, set_arguments

_MOST_LANES = 64


@kernel_struct
class Strides(ctypes.Structure):
    start: Long
    batch: Long
    head: Long
    row: Long


@kernel_struct
class Operands(ctypes.Structure):
    queries: Strides
    keys: Strides
    values: Strides
    bias: Strides
    query_count: int
    key_count: int
    reach: int
    has_bias: bool
    scale: float
    columns: int
    key_column: int
    value_column: int
    bytes_per_key: int


def _kernel(family: KernelFamily, query: Node, node: Node, types: Sequence[np.dtype]) -> tuple[Kernel, int]:
    """And the lanes of its work-groups."""
    defines = {"KEY_SIZE": query.shape[3], "VALUE_SIZE": node.shape[3], "TILE": family.sizes.attention_queries}
    key, value = ("half" if dtype == F16 else "float" for dtype in types)
    file, lanes = f"general/dense_attention_{family.name}", halvings(family.sizes.lanes(_MOST_LANES))
    sources = {
        n: Source(file, {**defines, "KEY_TYPE": key, "VALUE_TYPE": value, "LANES": n}, [Operands, Place]) for n in lanes
    }
    return family.device.first_fitting(sources, "dense_attention", linkable=True)


def _view(group: Group, operand: Node, node: Node, rows: Dim) -> View:
    return broadcast_view(group.views[operand], operand.shape, (node.shape[0], node.shape[2], rows, operand.shape[3]))


def _strides(view: View, frame: Frame) -> Strides:
    return Strides(*evaluate_shape((view.start, *view.strides[:3]), frame.sizes))


class DenseAttention:
    def __init__(self, family: KernelFamily, node: Node, op: ops.DenseAttention, group: Group) -> None:
        self._node, self._scale, self._tile = node, op.scale, family.sizes.attention_queries
        queries, (query, key, value, *_) = node.shape[1], node.inputs
        rows = [queries, key.shape[2], key.shape[2], queries]
        views = [_view(group, operand, node, count) for operand, count in zip(node.inputs, rows, strict=False)]
        self._views = [*views, views[0]][:4]  # without a bias the queries stand in, and are not read
        self._counts = queries, key.shape[2], key.shape[2] if op.reach is None else op.reach
        self._kernel, self._lanes = _kernel(family, query, node, (key.dtype, value.dtype))

    def commands(self, frame: Frame) -> Iterator[Launch]:
        node, (query, key, value, bias) = self._node, (frame.buffers[view.source] for view in self._views)
        strides, counts = [_strides(view, frame) for view in self._views], evaluate_shape(self._counts, frame.sizes)
        operands: Any = *strides, *counts, len(node.inputs) > 3, self._scale, 0, 0, 0, 0
        set_arguments(self._kernel, [key, value, None, bias, frame.buffers[node], query, Operands(*operands)])
        batch, queries, heads, _ = frame.shape(node)
        yield Launch(self._kernel, (-(-queries // self._tile) * self._lanes, heads, batch), (self._lanes, 1, 1))


class CrossAttention:
    """Reads write-once keys and values in the running requests' slots, which are bound each pass."""

    def __init__(self, family: KernelFamily, node: Node, op: ops.CrossAttention, group: Group) -> None:
        self._node, self._op, self._device, self._tile = node, op, family.device, family.sizes.attention_queries
        self._query, self._bias = _view(group, node.inputs[0], node, node.shape[1]), host_bias(node)
        self._kernel, self._lanes = _kernel(family, node.inputs[0], node, (op.keys.dtype, op.values.dtype))

    def commands(self, frame: Frame) -> Iterator[Command]:
        op, (_, queries, heads, _) = self._op, frame.shape(self._node)
        keys, values = (Strides(each.start, each.head_per_key, each.head, each.row) for each in (op.keys, op.values))
        own_heads, own_rows = evaluate_shape(self._bias.shape[1:3], frame.sizes) if self._bias else (0, 0)
        bias = Strides(0, own_heads * own_rows, own_rows * (own_heads > 1), own_rows > 1)
        columns = 2 * op.keys.column.variables, op.keys.column.place, op.values.column.place
        query, counts = _strides(self._query, frame), (queries, 0, 0, self._bias is not None)
        key_bytes = op.keys.per_key * op.keys.dtype.itemsize
        operands = Operands(query, keys, values, bias, *counts, op.scale, *columns, key_bytes)
        set_arguments(self._kernel, [frame.buffers[self._node], frame.buffers[self._query.source], operands], 4)
        yield partial(self._enqueue, -(-queries // self._tile) * self._lanes, heads)

    def _enqueue(self, items: int, heads: int, binding: Binding) -> None:
        for slots, _, places, sequences in binding.slots[self._op.keys.column.kind]:
            buffers = slots, slots, places, binding.packed_biases[self._bias] if self._bias else slots
            self._device.enqueue(self._kernel, (items, heads, sequences), (self._lanes, 1, 1), buffers)
