"""Keeps weights as they are stored: takes decompression into the matmul or lookup that uses it."""

from math import prod
from typing import cast

import numpy as np

from ovkv.graph.dims import static
from ovkv.graph.host import compute
from ovkv.graph.ir import F32, I32, Node, Stored
from ovkv.graph.rewrites.engine import Pass, either_order
from ovkv.graph.specs import LinearSpec
from ovkv.graph.weight import Weight, WeightKind

_CODE_RANGES = {"u8": (0, 255), "i8": (-128, 127), "u4": (0, 15), "i4": (-8, 7)}


class WeightRules:
    """Remembers each constant's Weight, so that a tied embedding and projection share one."""

    def __init__(self) -> None:
        self._weights: dict[tuple[Node, bool], Weight] = {}

    def __call__(self, rewrite: Pass, node: Node, old: Node) -> Node | None:
        if node.dtype != F32:
            return None
        if node.op == "matmul":
            return self._linear(rewrite, node)
        return self._embedding(rewrite, node) if node.op == "gather" else None

    def _linear(self, rewrite: Pass, node: Node) -> Node | None:
        """matmul(x, constant [K, N])  ->  linear(x)"""
        data, matrix = node.inputs
        if not matrix.constant or matrix.rank != 2 or 0 in matrix.shape:
            return None
        swapped = matrix.op == "transpose"
        weight = self._weight(matrix.inputs[0] if swapped else matrix, transposed=not swapped)
        return rewrite.build.node("linear", [data], F32, node.shape, spec=LinearSpec((weight,)))

    def _embedding(self, rewrite: Pass, node: Node) -> Node | None:
        """gather(constant [N, K], checked indices)  ->  embedding(indices)"""
        table, indices = node.inputs
        if not table.constant or table.rank != 2 or node["axis"] or indices.op != "check_indices":
            return None
        ids = rewrite.build.convert(indices, I32)
        return rewrite.build.node("embedding", [ids], F32, node.shape, weight=self._weight(table, transposed=False))

    def _weight(self, matrix: Node, transposed: bool) -> Weight:
        if (matrix, transposed) not in self._weights:
            self._weights[matrix, transposed] = _quantized(matrix, transposed) or _floating(matrix, transposed)
        return self._weights[matrix, transposed]


def _bytes(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _floating(matrix: Node, transposed: bool) -> Weight:
    shape = tuple(map(static, matrix.shape))
    if matrix.op == "constant" and matrix["stored"].kind in ("f16", "bf16"):
        kind, values = matrix["stored"].kind, _bytes(matrix["stored"].data).view(np.uint16).reshape(shape)
    else:
        kind, values = "f32", compute(matrix)
    values = values.T if transposed else values
    return Weight(kind, values.shape[0], values.shape[1], _bytes(values))


def _codes(node: Node) -> Stored | None:
    if node.applies("convert") and node.inputs[0].op == "constant" and node.inputs[0]["stored"].kind in _CODE_RANGES:
        return node.inputs[0]["stored"]
    return None


def _quantized(matrix: Node, transposed: bool) -> Weight | None:
    """reshape?((convert(codes) - zero points?) * scales), with codes [N, K], [N, groups, size] or transposed."""
    scaled = matrix.inputs[0] if matrix.op == "reshape" else matrix
    for shifted, scales in either_order(scaled, "multiply"):
        converted, zero_points = shifted.inputs if shifted.applies("subtract") else (shifted, None)
        codes = _codes(converted)
        if codes is not None and codes.shape == scaled.shape:
            return _grouped(matrix, transposed, codes, scales, zero_points)
    return None


def _grouped(matrix: Node, transposed: bool, codes: Stored, scales: Node, zero_points: Node | None) -> Weight | None:
    outputs, inputs = map(static, matrix.shape[:: -1 if transposed else 1])
    rank = len(codes.shape)
    if rank not in (2, 3) or codes.shape[-1 if transposed else 0] != outputs:
        return None
    group_axis = -2 if transposed else -1

    def per_group(node: Node) -> np.ndarray | None:
        values = compute(node)
        values = values.reshape((1,) * (rank - values.ndim) + values.shape)
        if values.shape[group_axis] != 1:
            return None
        values = np.broadcast_to(values.squeeze(group_axis), tuple(np.delete(codes.shape, group_axis)))
        return np.ascontiguousarray(values.reshape(-1, outputs).T if transposed else values.reshape(outputs, -1))

    group_scales = per_group(scales)
    group_zeros = None if zero_points is None else per_group(zero_points)
    if group_scales is None or (zero_points is not None and group_zeros is None):
        return None
    low, high = _CODE_RANGES[codes.kind]
    if group_zeros is not None and not np.array_equal(group_zeros, np.rint(group_zeros).clip(low, high)):
        return None
    data = _transposed_codes(codes, inputs) if transposed else _bytes(codes.data)
    return Weight(cast(WeightKind, codes.kind), outputs, inputs, data, group_scales, group_zeros)


def _transposed_codes(codes: Stored, inputs: int) -> np.ndarray:
    flat = _bytes(codes.unpack().reshape(inputs, -1).T)
    if codes.kind in ("u8", "i8"):
        return flat
    pairs = np.pad(flat & 15, (0, prod(codes.shape) % 2)).reshape(-1, 2)
    return pairs[:, 0] | pairs[:, 1] << 4
