"""Matrix products, and what is made of them."""

from itertools import product

import numpy as np
import openvino.opset15 as ops
from openvino.opset17 import grouped_matmul
from openvino.utils.node_factory import NodeFactory

from tests.graph.cases.registry import device_case
from tests.graph.trials import Size, ints


@device_case
def products(t):
    a, b, rows, depth, columns = t.sizes(5)
    for flip_a, flip_b in product([False, True], repeat=2):
        left, right = [rows, depth][:: -1 if flip_a else 1], [depth, columns][:: -1 if flip_b else 1]
        yield ops.matmul(t.real(a, 1, *left), t.real(b, *right), flip_a, flip_b)
    vector = t.real(depth)
    yield from (ops.matmul(vector, vector, False, False), ops.matmul(vector, t.real(a, depth, 300), True, False))
    yield ops.matmul(t.real(rows, depth), vector, False, True)
    yield ops.matmul(t.real(rows, 1), t.real(1, columns), False, False)
    yield ops.matmul(t.whole(rows, depth), t.whole(depth, columns), False, False)


@device_case
def products_with_weights(t):
    x = t.real(3, t.size(), 10)
    yield from (ops.matmul(x, t.weights(10, 7), False, False), ops.matmul(x, t.weights(70, 10), False, True))
    yield from (ops.matmul(x, t.weights(3, 10, 7), False, False), ops.matmul(x, t.weights(3, 5, 10), False, True))
    yield from (ops.matmul(x, t.weights(10), False, False), ops.matmul(t.weights(4, 10), x, False, True))
    yield from (
        ops.matmul(x, t.weights(1, 10, 7), False, False),
        ops.matmul(t.real(10), t.weights(10, 3), False, False),
    )
    yield ops.matmul(t.weights(2, 3), t.weights(3, 4), False, False)


@device_case
def grouped_products(t):
    x, matrices = t.real(9, 10), t.weights(4, 6, 10)
    ends = ops.concat([ops.cum_sum(t.whole(3, low=0, high=3), np.int64(0)), ops.constant(np.int32([9]))], 0)
    yield grouped_matmul(x, matrices, ends)
    yield grouped_matmul(t.real(4, t.size(), 10), matrices)


@device_case
def einsums(t):
    sizes = dict(zip("abcdA", t.sizes(5, least=2, most=4), strict=True)) | {"x": 3, "1": 1, "?": Size(1)}

    def einsum(equation, *shapes):
        shapes = shapes or equation.partition("->")[0].split(",")
        return ops.einsum([t.real(*map(sizes.get, shape), low=-1, high=1) for shape in shapes], equation)

    yield from map(einsum, ["ab->ba", "abc->b", "ab->", "bAa", "aa->a", "aba->b", "abaa->ba", "aa->", "a,a"])
    yield einsum("...,a->a", "", "a")
    yield from map(einsum, ["a,b->ba", "ab,ab->ab", "ab,bc", "abcd,aAcd->acbA", "abx,xcb->c", "aab,bc->ca"])
    yield from map(einsum, ["ab,cd,bc->da", "ab,ab,ab->a", "a,b,c,abcd->d"])
    yield from (einsum("...ab,...bc->...ac", "d1ab", "Abc"), einsum("a...b,b...", "acdb", "bd"))
    yield from (einsum("...a,a...->...", "a", "a"), einsum("a...->...a", "abc"), einsum("ab,bc->...ac", "ab", "bc"))
    for one in "1?":
        yield from (einsum("ab,bc->ac", f"a{one}", "bc"), einsum("ab,bc->ac", "ab", f"{one}c"))
        yield from (einsum("ab,ab->a", f"{one}b", "ab"), einsum("ab,bc->ca", f"{one}b", "bc"))
    yield ops.einsum([t.whole(sizes["a"], 3), t.whole(3, sizes["b"])], "ab,bc->ca")


@device_case
def einsums_with_weights(t):
    x = t.real(*t.sizes(2), 2, 5)
    yield ops.einsum([x, t.weights(2, 5, 7)], "bshd,hde->bse")
    yield ops.einsum([t.weights(7, 5, 2), x], "edh,bshd->bes")
    yield ops.einsum([x, t.weights(2, 5, 7)], "bshd,hde->bshe")
    yield ops.einsum([x, t.weights(3, 5), t.weights(3, 7)], "...d,rd,re->...e")


@device_case
def fourier_transforms(t):
    real, pairs = t.real(*t.sizes(3, least=3), low=-1, high=1), t.real(*t.sizes(3, least=3), 2, low=-1, high=1)
    for axes, lengths in [([-1], None), ([2, 0], None), ([1], [3]), ([0, 1, 2], [2, 3, 2])]:
        arguments = [ints(*axes)] + ([ints(*lengths)] if lengths else [])
        yield from (ops.dft(pairs, *arguments), ops.idft(pairs, *arguments))
        yield ops.irdft(pairs, *arguments[: 1 + (len(axes) == 1)])  # the CPU plugin cannot resize several axes
        yield ops.rdft(real, *arguments)
    yield ops.dft(pairs, ints(0, 1), ints(-1, 8))


@device_case
def attention(t):
    batch, queries, keys = t.size(1, 3), t.size(15, 40), t.size(60, 1100)
    q, k, v = t.real(batch, 3, queries, 12), t.real(batch, 3, keys, 12), t.real(batch, 3, keys, 12)
    attend = ops.scaled_dot_product_attention
    yield from (attend(q, k, v), attend(q, q, ops.negative(q), causal=True))
    yield attend(q, k, v, t.real(batch, 1, queries, keys), ops.constant(np.float32(0.1)))
    yield attend(q, k, v, t.flags(batch, 3, queries, keys))
    yield attend(q, k, v, t.real(1, 1, 1, keys), t.real(low=0.1, high=0.3))
    yield attend(t.real(batch, queries, 12), t.real(batch, 5, 12), t.real(batch, 5, 12))
    yield attend(q, t.real(batch, 1, 9, 12), t.real(batch, 1, 9, 12))
    for sink in (t.real(1, 3, 1, 1), t.real(batch, 3, queries, 1)):
        inputs = [q, k, v, t.real(batch, 1, queries, keys), ops.constant(np.float32(0.1)), sink]
        yield NodeFactory("opset13").create("ScaledDotProductAttention", inputs, {"causal": False})
    size = t.size()
    yield attend(t.real(2, 2, 4, size), t.real(2, 2, 4, size), t.real(2, 2, 4, size), causal=True)
