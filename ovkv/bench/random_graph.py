"""A Llama's graph over random weights, as the importer would give it, but made without OpenVINO.

Nothing here is fused: the usual rewrites do that, so the plan and the kernels are those of a real model.
"""

from functools import cache

import numpy as np

from ovkv.bench.random_weights import Matrix, RandomWeights
from ovkv.bench.shapes import NORM_EPSILON, ROPE_BASE
from ovkv.graph import dims, ir, ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, PAST, SEQUENCES, TOKENS, static
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import BOOL, F32, I32, I64, U8, Graph, Node, Port, Stored, Variable


def decompressed(build: Builder, matrix: Matrix) -> Node:
    outputs, groups, group_bytes = matrix.codes.shape
    size = group_bytes * 8 // matrix.bits

    def constant(kind: ir.ElementKind, width: int, data: np.ndarray) -> Node:
        stored = Stored(kind, (outputs, groups, width), data)
        return build.convert(build.stored(stored, F32 if kind == "f16" else U8), F32)

    shifted = constant("u4" if matrix.bits == 4 else "u8", size, matrix.codes) - constant("u8", 1, matrix.zero_points)
    return build.reshape(shifted * constant("f16", 1, matrix.scales), (outputs, groups * size))


class RandomLlama:
    def __init__(self, weights: RandomWeights, build: Builder) -> None:
        self._weights, self._shape, self._build = weights, weights.shape, build
        declared: dict[str, tuple[np.dtype, dims.Shape]] = {
            ir.INPUT_IDS: (I64, (BATCH, TOKENS)),
            ir.ATTENTION_MASK: (I64, (BATCH, PAST + TOKENS)),
            ir.POSITION_IDS: (I64, (BATCH, TOKENS)),
            ir.BEAM_IDX: (I32, (BATCH,)),
        }
        self._inputs = {name: build.node(ops.Input(name), (), *form) for name, form in declared.items()}
        self._variables: list[Variable] = []
        self._matrix = cache(lambda name: decompressed(build, weights.matrices[name]))  # a tied head is one node

    def graph(self) -> Graph:
        build, shape = self._build, self._shape
        ids = build.check_indices(self._inputs[ir.INPUT_IDS], shape.vocabulary)
        hidden = build.gather(self._matrix("embeddings"), ids, 0)
        for layer in range(shape.layers):
            build.origin = f"layer {layer}"
            hidden += self._linear(self._attention(self._norm(hidden, 2 * layer), layer), f"{layer}.output")
            hidden += self.feed_forward(self._norm(hidden, 2 * layer + 1), layer)
        logits = Port(ir.LOGITS, F32, self._linear(self._norm(hidden, -1), shape.head))
        inputs = tuple(Port(name, node.dtype, node) for name, node in self._inputs.items())
        return Graph(inputs, (logits,), tuple(self._variables), batch=BATCH, tokens=TOKENS)

    def feed_forward(self, x: Node, layer: int) -> Node:
        gated = self._linear(x, f"{layer}.gate").map(Fn.SILU) * self._linear(x, f"{layer}.up")
        return self._linear(gated, f"{layer}.down")

    def _linear(self, x: Node, name: str) -> Node:
        return self._build.matmul(x, self._build.swap_last_axes(self._matrix(name)))

    def _norm(self, x: Node, index: int) -> Node:
        root = (self._build.reduce(Fold.MEAN, x * x, [2]) + NORM_EPSILON).map(Fn.SQRT)
        return x / root * self._build.constant(self._weights.gains[index], F32)

    def _attention(self, x: Node, layer: int) -> Node:
        build, heads, size = self._build, self._shape.heads, self._shape.head_size
        query, key, value = (self._heads(self._linear(x, f"{layer}.{name}")) for name in ("query", "key", "value"))
        keys, values = self._cached(self._rotated(key), f"{layer}.key"), self._cached(value, f"{layer}.value")
        operands = self._rotated(query), keys, values, self._mask()
        mixed = build.node(ops.Attention(size**-0.5), operands, F32, query.shape)
        return build.reshape(build.transpose(mixed, (0, 2, 1, 3)), (BATCH, TOKENS, heads * size))

    def _heads(self, x: Node) -> Node:
        size = self._shape.head_size
        split = self._build.reshape(x, (BATCH, TOKENS, static(x.shape[2]) // size, size))
        return self._build.transpose(split, (0, 2, 1, 3))

    def _rotated(self, heads: Node) -> Node:
        build, half = self._build, self._shape.head_size // 2
        positions = build.reshape(build.convert(self._inputs[ir.POSITION_IDS], F32), (BATCH, 1, TOKENS, 1))
        angles = build.concat([positions * build.constant(ROPE_BASE ** -(np.arange(half) / half), F32)] * 2, 3)
        first, second = (build.slice(heads, {3: (start, half, 1)}) for start in (0, half))
        return heads * angles.map(Fn.COS) + build.concat([second * -1, first], 3) * angles.map(Fn.SIN)

    def _cached(self, new: Node, name: str) -> Node:
        """A variable that grows by `new`, with a head for each of the queries'."""
        build, heads, kv_heads, size = self._build, self._shape.heads, self._shape.kv_heads, self._shape.head_size
        read = build.node(ops.Read(name), (), F32, (SEQUENCES, kv_heads, PAST, size))
        beams = build.check_indices(self._inputs[ir.BEAM_IDX], SEQUENCES)
        grown = build.concat([build.gather(read, beams, 0), new], 2)
        self._variables.append(Variable(name, F32, read.shape, read, grown))
        apart = build.reshape(grown, (BATCH, kv_heads, 1, PAST + TOKENS, size))
        return build.reshape(build.broadcast(apart, (heads // kv_heads, 1, 1)), (BATCH, heads, PAST + TOKENS, size))

    def _mask(self) -> Node:
        build = self._build
        causal = build.with_trailing_axes(build.range(PAST, TOKENS), 1) >= build.range(0, PAST + TOKENS)
        present = build.convert(self._inputs[ir.ATTENTION_MASK], BOOL)
        return causal & build.reshape(present, (BATCH, 1, 1, PAST + TOKENS))
