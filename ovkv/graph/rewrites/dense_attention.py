"""Attention whose keys are not paged."""

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, is_static, static
from ovkv.graph.functions import Fn
from ovkv.graph.ir import F32, Node, ordered
from ovkv.graph.rewrites.attention import MAX_HEAD_SIZE, masks_of
from ovkv.graph.rewrites.engine import Rewriter
from ovkv.graph.rewrites.masks import as_bias


def fuse_dense_attention(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """attention(q, k, v, mask)  ->  dense_attention(q, k, v, bias), or its formula where that kernel cannot serve"""
    if not isinstance(node.op, ops.Attention):
        return None
    build, (query, key, value, *_) = rewrite.build, node.inputs
    biases = [as_bias(build, mask) for mask in masks_of(node, node.op)]
    reach = _causal_reach(query, key) if node.op.causal else None
    head_sizes = (query.shape[-1], value.shape[-1])
    fits_kernel = is_static(head_sizes) and all(0 < static(size) <= MAX_HEAD_SIZE for size in head_sizes)
    if node.rank > 4 or node.op.has_sink or node.op.soft_cap or not fits_kernel:
        return _spelled_out(build, node, node.op, biases, reach)
    operands = [build.reshape(x, (1,) * (4 - x.rank) + x.shape) for x in (query, key, value, *biases)]
    operands[3:] = [build.broadcast(bias, (key.shape[-2],)) for bias in operands[3:]]
    batch, heads, queries, size = (1,) * (4 - node.rank) + node.shape
    result = build.node(ops.DenseAttention(node.op.scale, reach), operands, F32, (batch, queries, heads, size))
    return build.reshape(build.transpose(result, (0, 2, 1, 3)), node.shape)


def _causal_reach(query: Node, key: Node) -> Dim:
    """Over a cache the last query sees every key, as in OpenVINO's CPU plugin."""
    growth = ordered([key], lambda node: not isinstance(node.op, ops.Reshape | ops.Broadcast | ops.Concat | ops.Gather))
    return key.shape[-2] - query.shape[-2] + 1 if any(isinstance(node.op, ops.Read) for node in growth) else 1


def _spelled_out(build: Builder, node: Node, op: ops.Attention, biases: list[Node], reach: Dim | None) -> Node:
    query, key, value, *_ = node.inputs
    scores = build.matmul(query, build.swap_last_axes(key)) * op.scale
    if op.soft_cap:
        scores = (scores / op.soft_cap).map(Fn.TANH) * op.soft_cap
    if reach is not None:
        queries, keys = scores.shape[-2:]
        ends = build.reshape(build.range(reach, queries), (queries, 1))
        biases = [as_bias(build, build.range(0, keys) < ends)]
    for bias in biases:
        scores += bias
    last, keys = scores.rank - 1, scores.shape[-1]
    if op.has_sink:
        sink = build.broadcast(node.inputs[-1], (*scores.shape[:-1], 1))
        scores = build.concat([build.broadcast(scores, (*sink.shape[:-1], keys)), sink], last)
    return build.matmul(build.slice(build.softmax(scores, last), {last: (0, keys, 1)}), value)
