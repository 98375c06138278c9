"""Einsum, as one matrix product for each pair of operands."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, Expr, volume
from ovkv.graph.functions import Fold
from ovkv.graph.ir import Node
from ovkv.graph.lowering.operation import Operation, lowers

_ELLIPSIS = "..."
_TYPICAL_SIZE = 256  # of a dynamic axis, when choosing the order of products


class _Term(NamedTuple):
    node: Node
    labels: list[str]  # one for each axis

    def sizes(self, labels: Sequence[str]) -> list[Dim]:
        return [self.node.shape[self.labels.index(label)] for label in labels]

    def arranged(self, build: Builder, labels: Sequence[str]) -> Node:
        return build.transpose(self.node, [self.labels.index(label) for label in labels])


def _labels(subscript: str, hidden: int) -> list[str]:
    """An ellipsis has `hidden` axes. They are numbered from the right, which is how they broadcast."""
    before, ellipsis, after = subscript.partition(_ELLIPSIS)
    return [*before, *(str(number) for number in range(hidden if ellipsis else 0, 0, -1)), *after]


def _parse(equation: str, ranks: Sequence[int]) -> tuple[list[list[str]], list[str]]:
    """The labels of each operand, and of the result."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    subscripts = left.split(",")
    hidden = [rank - len(subscript.replace(_ELLIPSIS, "")) for subscript, rank in zip(subscripts, ranks, strict=True)]
    if not arrow:
        right = _ELLIPSIS + "".join(sorted(label for label in left if label.isalpha() and left.count(label) == 1))
    return list(map(_labels, subscripts, hidden)), _labels(right, max(hidden))


def _diagonal(build: Builder, term: _Term, label: str) -> _Term:
    others = [axis for axis, other in enumerate(term.labels) if other != label]
    repeated = [axis for axis, other in enumerate(term.labels) if other == label]
    size, outer = term.node.shape[repeated[0]], [term.node.shape[axis] for axis in others]
    for axis in repeated[1:]:
        size = build.same(size, term.node.shape[axis])
    flat = build.reshape(build.transpose(term.node, others + repeated), [*outer, volume([size] * len(repeated))])
    stride = sum(volume([size] * power) for power in range(len(repeated)))
    labels = [term.labels[axis] for axis in others]
    return _Term(build.gather(flat, build.range(0, size, stride), len(outer)), [*labels, label])


def _operand(build: Builder, node: Node, labels: Sequence[str]) -> _Term:
    """Without repeated labels, and without axes of size 1, which then broadcast by being absent."""
    kept = [axis for axis, dim in enumerate(node.shape) if dim != 1]
    term = _Term(build.reshape(node, [node.shape[axis] for axis in kept]), [labels[axis] for axis in kept])
    for label in dict.fromkeys(labels):
        if term.labels.count(label) > 1:
            term = _diagonal(build, term, label)
    return term


def _summed(build: Builder, term: _Term, needed: Collection[str]) -> _Term:
    kept = [label for label in term.labels if label in needed]
    total = build.reduce(Fold.SUM, term.node, [axis for axis, label in enumerate(term.labels) if label not in needed])
    return _Term(build.reshape(total, term.sizes(kept)), kept)


def _product(build: Builder, a: _Term, b: _Term, needed: Collection[str]) -> _Term:
    if a.node.constant and not b.node.constant:
        a, b = b, a  # only a constant on the right becomes a linear layer
    a, b = _summed(build, a, {*needed, *b.labels}), _summed(build, b, {*needed, *a.labels})
    batch = [label for label in b.labels if label in a.labels and label in needed]
    inner = [label for label in b.labels if label not in needed]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    depths = build.broadcast_shape(tuple(a.sizes(inner)), tuple(b.sizes(inner)))

    def matrix(term: _Term, outer: list[str], shape: Sequence[Dim]) -> Node:
        stretched = build.broadcast(term.arranged(build, batch + outer + inner), depths)
        return build.reshape(stretched, [*term.sizes(batch), *shape, volume(depths)])

    left = matrix(a, rows, a.sizes(rows) if rows and not batch else [volume(a.sizes(rows))])
    width = volume(b.sizes(columns))
    # A weight stays compressed only if no more than its last two axes are swapped.
    if b.labels == batch + inner + columns and tuple(b.sizes(inner)) == depths:
        right = build.reshape(b.node, [*b.sizes(batch), volume(depths), width])
    else:
        right = build.swap_last_axes(matrix(b, columns, [width]))
    product = build.matmul(left, right)
    shape = [*product.shape[: len(batch)], *a.sizes(rows), *b.sizes(columns)]
    return _Term(build.reshape(product, shape), batch + rows + columns)


def _needed(terms: Sequence[_Term], pair: tuple[int, int], result: Sequence[str]) -> set[str]:
    """The labels that outlive the product of a pair."""
    return set(result).union(*(term.labels for index, term in enumerate(terms) if index not in pair))


def _smallest_pair(terms: Sequence[_Term], result: Sequence[str]) -> tuple[int, int]:
    def elements(pair: tuple[int, int]) -> int:
        sizes = {label: dim for i in pair for label, dim in zip(terms[i].labels, terms[i].node.shape, strict=True)}
        kept = [sizes[label] for label in sizes.keys() & _needed(terms, pair, result)]
        return prod(_TYPICAL_SIZE if isinstance(dim, Expr) else dim for dim in kept)

    return min(combinations(range(len(terms)), 2), key=elements)


@lowers("Einsum")
def _einsum(build: Builder, op: Operation, *inputs: Node) -> Node:
    return einsum(build, inputs, *_parse(op.attributes["equation"], [node.rank for node in inputs]))


def einsum(build: Builder, inputs: Sequence[Node], operands: Sequence[Sequence[str]], result: Sequence[str]) -> Node:
    """`operands` and `result` have a label for each axis."""
    terms = [_operand(build, node, labels) for node, labels in zip(inputs, operands, strict=True)]
    while len(terms) > 1:
        first, second = pair = _smallest_pair(terms, result)
        terms[first] = _product(build, terms[first], terms[second], _needed(terms, pair, result))
        del terms[second]
    term = _summed(build, terms[0], result)
    shape = [term.sizes([label])[0] if label in term.labels else 1 for label in result]
    return build.reshape(term.arranged(build, [label for label in result if label in term.labels]), shape)
