"""Keeps weights as they are stored: takes decompression into the matmul or lookup that uses it."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple, cast

import numpy as np

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import PAST, Dim, parts_of, static, volume
from ovkv.graph.functions import Fn
from ovkv.graph.host import apply, compute
from ovkv.graph.ir import F32, I32, Node, Stored
from ovkv.graph.rewrites.engine import Rewriter, either_order
from ovkv.graph.weight import Factors, Weight, WeightKind

_CODE_RANGES = {"u8": (0, 255), "i8": (-128, 127), "u4": (0, 15), "i4": (-8, 7)}


class WeightRules:
    """Remembers each constant's Weight, so that a tied embedding and projection share one."""

    def __init__(self) -> None:
        self._weights: dict[tuple[Node, bool], Weight] = {}
        self._stacks: dict[Node, list[Weight]] = {}

    def __call__(self, rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if node.dtype != F32:
            return None
        if isinstance(node.op, ops.MatMul):
            return self._linear(rewrite, node)
        return self._embedding(rewrite, node) if isinstance(node.op, ops.Gather) and not node.op.axis else None

    def _linear(self, rewrite: Rewriter, node: Node) -> Node | None:
        """matmul(x, constant [K, N])  ->  linear(x)"""
        data, matrix = node.inputs
        if not matrix.constant or 0 in matrix.shape:
            return None
        if matrix.rank == 3 == data.rank:
            return self._stacked(rewrite.build, node)
        if matrix.rank != 2:
            return None
        swapped = isinstance(matrix.op, ops.Transpose)
        weight = self._weight(matrix.inputs[0] if swapped else matrix, transposed=not swapped)
        return rewrite.build.node(ops.Linear((weight,)), [data], F32, node.shape)

    def _stacked(self, build: Builder, node: Node) -> Node | None:
        """matmul(x [E, rows, K], constant [E, K, N])  ->  experts(x), of which each row chooses all"""
        data, matrices = node.inputs
        count, rows, outputs = static(matrices.shape[0]), *node.shape[1:]
        if count != node.shape[0] or count > ops.MOST_EXPERTS or data.shape[0] not in (1, count):
            return None
        op = ops.Experts(tuple((weight,) for weight in self.stack(build, matrices)))
        choices = build.broadcast(build.constant(range(count), I32), (rows, count))
        products = build.node(op, [build.move_axis(data, 0, 1), choices], F32, (rows, count, outputs))
        return build.move_axis(products, 1, 0)

    def _embedding(self, rewrite: Rewriter, node: Node) -> Node | None:
        """gather(constant [N, K], checked indices)  ->  embedding(indices)"""
        table, indices = node.inputs
        if not table.constant or table.rank != 2 or not isinstance(indices.op, ops.CheckIndices):
            return None
        if indices.op.least != 0:
            return None  # the kernel takes no index that counts from the end
        if PAST in parts_of(indices.shape):
            return None  # a bias for each query and key, which the host adds to the mask
        ids = rewrite.build.convert(indices, I32)
        return rewrite.build.node(ops.Embedding(self._weight(table, transposed=False)), [ids], F32, node.shape)

    def stack(self, build: Builder, matrices: Node) -> list[Weight]:
        """One for each matrix of a constant [..., K, N]."""
        if matrices not in self._stacks:
            self._stacks[matrices] = self._stored_stack(build, matrices) or _computed_stack(matrices)
        return self._stacks[matrices]

    def _stored_stack(self, build: Builder, matrices: Node) -> list[Weight] | None:
        """Unless some matrix is no run of neighbouring rows, or columns, of what the file holds."""
        inputs, outputs = map(static, matrices.shape[-2:])
        source, rows = _moved_rows(build.swap_last_axes(matrices))
        if source.op in (ops.Transpose((1, 0)), ops.Transpose((0, 2, 1))):
            (stored,) = source.inputs
            parts = (
                [stored] if stored.rank == 2 else [_entry(build, stored, at) for at in range(static(stored.shape[0]))]
            )
            wholes = [self._weight(part, transposed=True) for part in parts]
        else:
            wholes = [self._weight(build.reshape(source, (volume(source.shape[:-1]), inputs)), transposed=False)]
        indices, places = np.divmod(rows.reshape(-1, outputs), wholes[0].outputs)
        runs = [(wholes[index], first) for index, first in zip(indices[:, 0], places[:, 0].tolist(), strict=True)]
        if (indices != indices[:, :1]).any() or (np.diff(places) != 1).any():
            return None
        return (
            [x.rows(first, outputs) for x, first in runs]
            if all(x.starts_on_a_byte(first) for x, first in runs)
            else None
        )

    def _weight(self, matrix: Node, transposed: bool) -> Weight:
        if (matrix, transposed) not in self._weights:
            self._weights[matrix, transposed] = _quantized(matrix, transposed) or _floating(matrix, transposed)
        return self._weights[matrix, transposed]


def _computed_stack(matrices: Node) -> list[Weight]:
    inputs, outputs = map(static, matrices.shape[-2:])
    values = compute(matrices).reshape(-1, inputs, outputs)
    return [Weight("f32", outputs, inputs, _bytes(matrix.T)) for matrix in values]


def _moved_rows(node: Node) -> tuple[Node, np.ndarray]:
    """The constant whose rows this one only slices and reshapes, and their numbers in it."""
    shape = tuple(map(static, node.shape[:-1]))
    is_moving = isinstance(node.op, ops.Reshape) or (isinstance(node.op, ops.Slice) and node.op.strides[-1] == 1)
    is_moving |= node.op == ops.Gather(0, 0) and node.inputs[0].rank > 1
    if is_moving and node.inputs[0].shape[-1:] == node.shape[-1:]:
        source, rows = _moved_rows(node.inputs[0])
        moved = apply(replace(node, shape=(*shape, 1)), {}, rows + 1, *map(compute, node.inputs[1:]))
        if moved.all():  # a gather gives zeros out of range
            return source, moved - 1
    return node, np.arange(prod(shape)).reshape(*shape, 1)


def _entry(build: Builder, node: Node, index: int) -> Node:
    """node[index] of a constant, as the decompression of just that part of its codes."""
    count, shape = static(node.shape[0]), node.shape[1:]
    if isinstance(node.op, ops.Constant):
        stored = node.op.stored
        if stored.kind not in ("u4", "i4") or prod(stored.shape[1:]) % 2 == 0:
            data = _bytes(stored.data).reshape(count, -1)[index % count].view(stored.data.dtype)
            return build.stored(Stored(stored.kind, stored.shape[1:], data), node.dtype)
    elif isinstance(node.op, ops.Map):
        inputs = [_entry(build, x, index) if x.rank == node.rank else x for x in node.inputs]
        return build.node(node.op, inputs, node.dtype, shape)
    elif isinstance(node.op, ops.Reshape) and node.inputs[0].shape[:1] == (count,):
        return build.reshape(_entry(build, node.inputs[0], index), shape)
    return build.entry(node, 0, index % count)


def _bytes(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _floating(matrix: Node, transposed: bool) -> Weight:
    shape = tuple(map(static, matrix.shape))
    constant = matrix.inputs[0] if isinstance(matrix.op, ops.Reshape) else matrix
    kind: WeightKind
    if isinstance(constant.op, ops.Constant) and constant.op.stored.kind in ("f16", "bf16"):
        kind, values = constant.op.stored.kind, _bytes(constant.op.stored.data).view(np.uint16).reshape(shape)
    else:
        kind, values = "f32", compute(matrix)
    outputs, inputs = shape[:: -1 if transposed else 1]
    return Weight(kind, outputs, inputs, _bytes(values), columns=range(outputs) if transposed else None)


def _codes(node: Node) -> Stored | None:
    source = node.inputs[0].op if node.op.applies(Fn.CONVERT) else None
    return source.stored if isinstance(source, ops.Constant) and source.stored.kind in _CODE_RANGES else None


def _quantized(matrix: Node, transposed: bool) -> Weight | None:
    """reshape?((convert(codes) - zero points?) * scales ± offsets?), with codes [N, K], [N, groups, size] or [K, N]."""
    whole = matrix.inputs[0] if isinstance(matrix.op, ops.Reshape) else matrix
    readings: list[tuple[Node, Node | None]] = [(whole, None), *either_order(whole, Fn.ADD)]
    readings += either_order(whole, Fn.SUBTRACT)[:1]
    for scaled, offsets in readings:
        for shifted, scales in either_order(scaled, Fn.MULTIPLY):
            converted, zero_points = shifted.inputs if shifted.op.applies(Fn.SUBTRACT) else (shifted, None)
            codes = _codes(converted)
            if codes is not None and codes.shape == whole.shape:
                terms = _Terms(scales, zero_points, offsets, whole.op.applies(Fn.SUBTRACT))
                return _grouped(matrix, transposed, codes, terms)
    return None


class _Terms(NamedTuple):
    scales: Node
    zero_points: Node | None
    offsets: Node | None
    offsets_subtracted: bool


def _as_stored(node: Node) -> np.ndarray:
    """Its values; in the file's own type and memory, where widening and reshaping is all that was done to them."""
    source = node
    while isinstance(source.op, ops.Reshape) or (source.op.applies(Fn.CONVERT) and source.dtype == F32):
        source = source.inputs[0]
    if not isinstance(source.op, ops.Constant):
        return compute(node)
    stored = source.op.stored
    return (stored.data if stored.kind == "f16" else stored.decode()).reshape(tuple(map(static, node.shape)))


def _in_two_levels(node: Node, outputs: int, groups: int) -> Factors | None:
    """reshape?(whole numbers [N, sets, groups of a set] * units [N, sets, 1])"""
    product = node.inputs[0] if isinstance(node.op, ops.Reshape) else node
    for values, units in either_order(product, Fn.MULTIPLY):
        fits = values.rank == 3 and units.shape == (outputs, values.shape[1], 1) and values.shape[0] == outputs
        if fits and _codes(values) and node.shape[0] == outputs and volume(node.shape) == outputs * groups:
            return Factors(*(_as_stored(each).reshape(outputs, -1) for each in (values, units)))
    return None


def _grouped(matrix: Node, transposed: bool, codes: Stored, terms: _Terms) -> Weight | None:
    outputs, inputs = map(static, matrix.shape[:: -1 if transposed else 1])
    if transposed and codes.shape[-1] != outputs:
        return None

    def outputs_first(shape: Sequence[Dim]) -> tuple[int, ...]:
        padded = (1,) * (len(codes.shape) - len(shape)) + tuple(map(static, shape))
        return (padded[-1], *padded[:-1]) if transposed else padded

    # A group is the trailing axes along which no term changes.
    shape, shapes = outputs_first(codes.shape), [outputs_first(term.shape) for term in terms[:3] if term]
    split = len(shape)
    while split and inputs % prod(shape[split - 1 :]) == 0 and all(each[split - 1] == 1 for each in shapes):
        split -= 1
    if prod(shape[split:]) == 1 < inputs:
        return None

    def per_group(term: Node) -> np.ndarray:
        values = _as_stored(term)
        values = np.moveaxis(values, -1, 0) if transposed and values.ndim else values
        return np.broadcast_to(values.reshape(outputs_first(term.shape)[:split]), shape[:split]).reshape(outputs, -1)

    def factors(term: Node) -> Factors:
        levels = None if transposed else _in_two_levels(term, outputs, inputs // prod(shape[split:]))
        return levels or Factors(per_group(term))

    zero_points: np.ndarray | int = 0
    if terms.zero_points:
        given, (low, high) = _as_stored(terms.zero_points), _CODE_RANGES[codes.kind]
        if given.min() < low or given.max() > high or (given.dtype.kind == "f" and (given != np.rint(given)).any()):
            return None
        zero_points = int(given.item()) if given.size == 1 else per_group(terms.zero_points)
    offsets = factors(terms.offsets) if terms.offsets else None
    if offsets and terms.offsets_subtracted:
        values, units = offsets
        offsets = (
            Factors(-offsets.decoded())
            if units is None
            else Factors(values, -units.astype(np.result_type(units, "f2")))
        )
    data, columns = (_in_whole_bytes(codes), range(outputs)) if transposed else (_bytes(codes.data), None)
    kind = cast(WeightKind, codes.kind)
    return Weight(kind, outputs, inputs, data, factors(terms.scales), zero_points, offsets, columns)


def _in_whole_bytes(codes: Stored) -> np.ndarray:
    """Its bytes, with each row of the last axis starting on one."""
    if codes.kind in ("u8", "i8") or codes.shape[-1] % 2 == 0:
        return _bytes(codes.data)
    padded = np.pad(codes.decode().reshape(-1, codes.shape[-1]).view(np.uint8) & 15, [(0, 0), (0, 1)])
    return _bytes(padded[:, 0::2] | padded[:, 1::2] << 4)
