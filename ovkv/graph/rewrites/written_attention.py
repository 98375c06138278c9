"""Recognises attention that a model writes out as MatMul, Softmax, MatMul."""

from typing import NamedTuple

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import scalar
from ovkv.graph.ir import F32, Node
from ovkv.graph.rewrites.engine import Rewriter, either_order, folded_along_rows
from ovkv.graph.specs import HIDING_BIAS

_MAX_DEPTH = 12


class _Scores(NamedTuple):
    """product * scale + bias, as far as a softmax can tell. With a cap, cap * tanh(product * scale / cap) + bias."""

    product: Node
    scale: float
    bias: Node | None
    cap: float = 0


def recognise_attention(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """softmax(q @ k.T, scaled, capped and masked in any order) @ v  ->  attention(q, k, v, mask)"""
    if not isinstance(node.op, ops.MatMul) or node.dtype != F32 or node.rank not in (3, 4):
        return None
    build, (weights, value) = rewrite.build, node.inputs
    logits = _softmax_input(weights.inputs[0] if _keeps_rows(weights) else weights)
    scores = None if logits is None else _scores(build, logits, 0)
    if logits is None or scores is None or not rewrite.used_once(weights):
        return None
    query, transposed = scores.product.inputs
    scale = scores.scale
    for unscaled, factor in either_order(transposed, Fn.MULTIPLY):
        if (number := scalar(factor)) is not None and factor.rank <= unscaled.rank:
            transposed, scale = unscaled, scale * number
    operands = [query, build.swap_last_axes(transposed), value]
    leading, product = node.shape[:-2], scores.product
    if node.rank == 3 and isinstance(value.op, ops.Reshape) and value.inputs[0].shape[2:] == value.shape[1:]:
        leading = value.inputs[0].shape[:2]
    if weights.shape[-2:] != product.shape[-2:]:
        return None
    if any(operand.rank != len(leading) + 2 for operand in operands):
        # The model folded batch and heads into one axis, for one product or for both.
        if any(operand.shape[:-2] not in (leading, (volume(leading),)) for operand in (*operands, weights, product)):
            return None
        operands = [build.reshape(operand, (*leading, *operand.shape[-2:])) for operand in operands]
    elif weights.shape != product.shape:
        return None
    bias = scores.bias
    if bias is not None and (logits.shape != weights.shape or leading != node.shape[:-2]):
        if volume(logits.shape[:-2]) != volume(leading):
            return None
        bias = build.reshape(build.broadcast(bias, logits.shape), (*leading, *logits.shape[-2:]))
    inputs = [*operands, bias] if bias else operands
    result = build.node(ops.Attention(scale, soft_cap=scores.cap), inputs, F32, (*leading, *node.shape[-2:]))
    return build.reshape(result, node.shape)


def _keeps_rows(node: Node) -> bool:
    return isinstance(node.op, ops.Reshape) and node.inputs[0].shape[-2:] == node.shape[-2:]


def _softmax_input(node: Node) -> Node | None:
    """x, if the node is what Builder.softmax makes of it along the last axis."""
    match node:
        case Node(ops.Map(Fn.DIVIDE), [Node(ops.Map(Fn.EXP), [Node(ops.Map(Fn.SUBTRACT), [x, top])]) as powers, total]):
            return x if folded_along_rows(top, Fold.MAX) is x and folded_along_rows(total, Fold.SUM) is powers else None
    return None


def _hides(node: Node) -> bool:
    value = scalar(node.behind(ops.Broadcast, ops.Reshape))
    return value is not None and value <= HIDING_BIAS


def _scores(build: Builder, node: Node, depth: int) -> _Scores | None:
    if isinstance(node.op, ops.MatMul):
        return _Scores(node, 1.0, None)
    if depth > _MAX_DEPTH or not (isinstance(node.op, ops.Map) or _keeps_rows(node)):
        return None
    for index, source in enumerate(node.inputs):
        if source.on_device and (isinstance(node.op, ops.Reshape) or source.shape == node.shape):
            inner = _scores(build, source, depth + 1)
            if inner is not None:
                return _after(build, node, index, inner)
    return None


def _after(build: Builder, node: Node, index: int, scores: _Scores) -> _Scores | None:
    """The scores after `node`, whose input `index` they were."""
    bias, other = scores.bias, node.inputs[index - 1]
    if isinstance(node.op, ops.Reshape):
        return scores._replace(bias=bias and build.reshape(build.broadcast(bias, other.shape), node.shape))
    if node.op.applies(Fn.ADD):
        return scores._replace(bias=other if bias is None else bias + other)
    if node.op.applies(Fn.MULTIPLY) or (node.op.applies(Fn.DIVIDE) and index == 0):
        number = scalar(other)
        if number is None or number <= 0:
            return None
        factor = number if node.op.applies(Fn.MULTIPLY) else 1 / number
        return _Scores(scores.product, scores.scale * factor, bias and bias * factor, scores.cap * factor)
    if node.op.applies(Fn.TANH) and bias is None and not scores.cap:
        return scores._replace(cap=1.0)
    if node.op.applies(Fn.MAXIMUM) and _hides(other):
        return scores._replace(bias=bias and bias.map(Fn.MAXIMUM, other))
    if node.op.applies(Fn.SELECT) and index > 0 and _hides(node.inputs[3 - index]):
        operands = list(node.inputs)
        operands[index] = bias or build.constant(0, F32)
        return scores._replace(bias=build.map(Fn.SELECT, *operands))
    return None
