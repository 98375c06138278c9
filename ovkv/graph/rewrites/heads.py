"""Finds how attention's operands come from a projection, by following each element through the graph.

Between a projection and attention stand reshapes, slices and, for RoPE, products with position tables and a
sum. However that is spelled (halves or pairs, whole or partial), every element ends as at most two terms
`factor * x[source] * table[entry]`. Tracing those at one small size gives a HeadLayout and two tables.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, TOKENS, evaluate_shape, is_static, static, volume
from ovkv.graph.functions import Fn
from ovkv.graph.host import apply, compute
from ovkv.graph.ir import F32, I64, POSITIONAL_INPUTS, Node
from ovkv.graph.rewrites.engine import either_order
from ovkv.graph.specs import HeadLayout

_BATCH, _TOKENS = 2, 3
_SIZES = {BATCH.name: _BATCH, TOKENS.name: _TOKENS}
_MAX_DEPTH = 24
# `table` numbers the position tables from 1; 0 is none. A factor of 0 marks an element that the term lacks.
_TERM = np.dtype([("factor", np.float32), ("source", np.int64), ("table", np.int64), ("entry", np.int64)])
_WHOLE = np.dtype(f"V{_TERM.itemsize}")  # NumPy copies a record field by field, which is many times slower


class Operand(NamedTuple):
    layout: HeadLayout
    inputs: tuple[Node, ...]


class _Declined(Exception):
    pass


def _expect(holds: object) -> None:
    if not holds:
        raise _Declined


def head_operand(build: Builder, node: Node) -> Operand:
    """`node` is [batch, heads, tokens, head size]. What cannot be traced is computed by general kernels."""
    heads, head_size = static(node.shape[1]), static(node.shape[3])
    if (node.shape[0], node.shape[2]) == (BATCH, TOKENS):
        with suppress(_Declined, KeyError):  # KeyError: a shape on the way depends on more than batch and tokens
            return _Tracer(build).operand(node)
    layout = HeadLayout(heads, head_size, heads * head_size, 0, head_size)
    return Operand(layout, (build.transpose(node, (0, 2, 1, 3)),))


def _token_major(build: Builder, node: Node) -> Node:
    """The node as [batch, tokens, ...]."""
    if TOKENS not in node.shape:
        _expect(node.shape[:1] == (BATCH * TOKENS,))
        node = build.reshape(node, (BATCH, TOKENS, *node.shape[1:]))
    if node.shape[0] not in (BATCH, 1):
        node = build.reshape(node, (1, *node.shape))
    node = build.move_axis(node, node.shape.index(TOKENS), 1)
    _expect(is_static(node.shape[2:]))
    return node


def _element_numbers(build: Builder, node: Node) -> np.ndarray:
    """For each element of the node, its flat index in the node's token-major form."""
    arranged = _token_major(build, node)
    shape = evaluate_shape(node.shape, _SIZES)
    numbers = np.arange(np.prod(shape))
    if TOKENS not in node.shape:
        return numbers.reshape(shape)
    axis = node.shape.index(TOKENS)
    before = int(np.prod(shape[:axis])) // (_BATCH if arranged.shape[0] == BATCH else 1)
    return numbers.reshape(-1, _TOKENS, before, int(np.prod(shape[axis + 1 :]))).swapaxes(1, 2).reshape(shape)


def _is_table(node: Node) -> bool:
    return node.sources <= POSITIONAL_INPUTS


class _Tracer:
    def __init__(self, build: Builder) -> None:
        self._build = build
        self._source: Node | None = None
        self._tables: list[Node] = []
        self._traced: dict[Node, list[np.ndarray]] = {}

    def operand(self, node: Node) -> Operand:
        """A factor for each token after RoPE, by which some models sharpen far queries, joins RoPE's tables."""
        for data, table in either_order(node, Fn.MULTIPLY):
            is_per_token = _is_table(table) and TOKENS in table.shape and set(table.shape) <= {1, BATCH, TOKENS}
            if is_per_token and data.shape == node.shape and table.shape[-2:] == (TOKENS, 1):
                layout, (matrix, *tables) = _Tracer(self._build)._traced_operand(data)
                if tables:
                    return Operand(layout, (matrix, *(each * self._table_rows(table) for each in tables)))
        return self._traced_operand(node)

    def _traced_operand(self, node: Node) -> Operand:
        terms = np.stack([term.view(_WHOLE).swapaxes(1, 2) for term in self._terms(node, 0)]).view(_TERM)
        assert self._source is not None
        matrix = _token_major(self._build, self._source)
        _expect(matrix.shape[0] == BATCH)
        width = static(volume(matrix.shape[2:]))
        _, _, _, heads, head_size = terms.shape  # after term, batch and token
        present = terms["factor"] != 0
        columns = terms["source"] - np.arange(_BATCH * _TOKENS).reshape(_BATCH, _TOKENS, 1, 1) * width
        _expect(present.any(0).all())
        starts = np.where(present, columns, width).min((0, 1, 2, 4))
        stride = int(starts[1] - starts[0]) if heads > 1 else head_size
        channels = np.where(present, columns - (starts[0] + stride * np.arange(heads))[:, None], 0)
        last = starts[0] + stride * (heads - 1) + head_size
        _expect(min(starts[0], stride, channels.min()) >= 0 and last <= width and channels.max() < head_size)
        terms["source"] = channels
        terms["entry"] = self._table_columns(terms)
        terms[~present] = 0
        _expect((terms == terms[:, :1, :1, :1]).all())
        own, crossed = _own_and_crossed(terms[:, 0, 0, 0])
        layout = HeadLayout(heads, head_size, width, int(starts[0]), stride)
        if (own["factor"] == 1).all() and not own["table"].any() and not crossed["factor"].any():
            return Operand(layout, (matrix,))
        partners = np.where(crossed["factor"] != 0, crossed["source"], np.arange(head_size))
        layout = replace(layout, partners=tuple(partners.tolist()))
        return Operand(layout, (matrix, self._coefficients(own), self._coefficients(crossed)))

    def _table_rows(self, table: Node) -> Node:
        arranged = _token_major(self._build, table)
        return self._build.reshape(arranged, (*arranged.shape[:2], volume(arranged.shape[2:])))

    def _table_columns(self, terms: np.ndarray) -> np.ndarray:
        """Each entry's column within its own token's row of its table."""
        columns = np.zeros(terms.shape, np.int64)
        for number, table in enumerate(self._tables, 1):
            batch, _, width = evaluate_shape(self._table_rows(table).shape, _SIZES)
            within = terms["entry"] - np.arange(batch * _TOKENS).reshape(batch, _TOKENS, 1, 1) * width
            used = terms["table"] == number
            _expect((~used | ((within >= 0) & (within < width))).all())
            columns = np.where(used, within, columns)
        return columns

    def _coefficients(self, term: np.ndarray) -> Node:
        """[batch, tokens, head size]: what multiplies x in this term."""
        build = self._build
        parts, columns = list[Node](), np.zeros(len(term), np.int64)
        for number in np.unique(term["table"]):
            rows = self._table_rows(self._tables[number - 1]) if number else build.constant([1], F32)
            used = term["table"] == number
            columns[used] = term["entry"][used] + sum(static(part.shape[2]) for part in parts)
            parts.append(build.broadcast(rows, (BATCH, TOKENS, 1)))
        result = build.concat(parts, 2)
        if not np.array_equal(columns, np.arange(static(result.shape[2]))):
            result = build.gather(result, build.constant(columns, I64), 2)
        return result * build.constant(term["factor"], F32) if (term["factor"] != 1).any() else result

    def _terms(self, node: Node, depth: int) -> list[np.ndarray]:
        if node not in self._traced:
            _expect(depth <= _MAX_DEPTH)
            self._traced[node] = self._follow(node, depth + 1) or self._start(node)
        return self._traced[node]

    def _start(self, node: Node) -> list[np.ndarray]:
        _expect(self._source is None and not _is_table(node) and node.dtype == F32)
        self._source = node
        numbers = _element_numbers(self._build, node)
        term = np.zeros(numbers.shape, _TERM)
        term["factor"], term["source"] = 1, numbers
        return [term]

    def _follow(self, node: Node, depth: int) -> list[np.ndarray] | None:
        """The node's terms, or None if it is the source itself."""
        shape = evaluate_shape(node.shape, _SIZES)
        if isinstance(node.op, ops.Gather):
            if not node.inputs[1].constant:
                return None
            indices = compute(node.inputs[1])
            return [apply(node, _SIZES, term, indices) for term in self._terms(node.inputs[0], depth)]
        if isinstance(node.op, ops.Movement):
            parts = [self._terms(source, depth) for source in node.inputs]
            count = max(map(len, parts))
            padded = [terms + [np.zeros(terms[0].shape, _TERM) for _ in range(count - len(terms))] for terms in parts]
            return [
                apply(node, _SIZES, *[term.view(_WHOLE) for term in terms]).view(_TERM)
                for terms in zip(*padded, strict=True)
            ]
        if node.op.applies(Fn.NEGATIVE):
            return _scaled(self._terms(node.inputs[0], depth), -1, shape)
        if node.op.applies(Fn.ADD, Fn.SUBTRACT) and all(map(_is_product, node.inputs)):
            first, second = (self._terms(source, depth) for source in node.inputs)
            return _scaled(first, 1, shape) + _scaled(second, 1 if node.op.applies(Fn.ADD) else -1, shape)
        for data, table in either_order(node, Fn.MULTIPLY):
            if table.constant:
                return _scaled(self._terms(data, depth), compute(table), shape)
            if _is_table(table):
                return self._times_table(_scaled(self._terms(data, depth), 1, shape), table)
        return None

    def _times_table(self, terms: list[np.ndarray], table: Node) -> list[np.ndarray]:
        self._tables.append(table)
        for term in terms:
            _expect(not term["table"].any())
            term["table"], term["entry"] = len(self._tables), _element_numbers(self._build, table)
        return terms


def _scaled(terms: list[np.ndarray], factor: np.ndarray | int, shape: tuple[int, ...]) -> list[np.ndarray]:
    copies = [np.broadcast_to(term.view(_WHOLE), shape).copy().view(_TERM) for term in terms]
    for term in copies:
        term["factor"] *= factor
    return copies


def _is_product(node: Node) -> bool:
    return any(_is_table(table) and not table.constant for _, table in either_order(node, Fn.MULTIPLY))


def _own_and_crossed(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorts [term, channel] into the term that reads each channel itself and the one that reads another."""
    channels = np.arange(terms.shape[1])
    present = terms["factor"] != 0
    is_own = terms["source"] == channels
    result = []
    for chosen in (present & is_own, present & ~is_own):
        _expect(chosen.sum(0).max() <= 1)
        term = terms[chosen.argmax(0), channels]
        term[~chosen.any(0)] = 0
        result.append(term)
    return result[0], result[1]
