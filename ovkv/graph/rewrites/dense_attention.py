"""Attention whose keys are not paged."""

from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, is_static, static
from ovkv.graph.ir import F32, Node, ordered
from ovkv.graph.rewrites.attention import MAX_HEAD_SIZE, masks_of
from ovkv.graph.rewrites.engine import Pass
from ovkv.graph.rewrites.masks import as_bias


def fuse_dense_attention(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """attention(q, k, v, mask)  ->  dense_attention(q, k, v, bias), or its formula where that kernel cannot serve"""
    if node.op != "attention":
        return None
    build, (query, key, value, *_) = rewrite.build, node.inputs
    biases = [as_bias(build, mask) for mask in masks_of(node)]
    reach = _causal_reach(query, key) if node["causal"] else None
    head_sizes = (query.shape[-1], value.shape[-1])
    fits_kernel = is_static(head_sizes) and all(0 < static(size) <= MAX_HEAD_SIZE for size in head_sizes)
    if node.rank > 4 or node["has_sink"] or not fits_kernel:
        return _spelled_out(build, node, biases, reach)
    operands = [build.reshape(x, (1,) * (4 - x.rank) + x.shape) for x in (query, key, value, *biases)]
    operands[3:] = [build.broadcast(bias, (key.shape[-2],)) for bias in operands[3:]]
    batch, heads, queries, size = (1,) * (4 - node.rank) + node.shape
    shape = (batch, queries, heads, size)
    result = build.node("dense_attention", operands, F32, shape, scale=node["scale"], reach=reach)
    return build.reshape(build.transpose(result, (0, 2, 1, 3)), node.shape)


def _causal_reach(query: Node, key: Node) -> Dim:
    """Over a cache the last query sees every key, as in OpenVINO's CPU plugin."""
    growth = ordered([key], lambda node: node.op not in ("reshape", "broadcast", "concat", "gather"))
    return key.shape[-2] - query.shape[-2] + 1 if any(node.op == "read" for node in growth) else 1


def _spelled_out(build: Builder, node: Node, biases: list[Node], reach: Dim | None) -> Node:
    query, key, value, *_ = node.inputs
    scores = build.map("multiply", build.matmul(query, build.swap_last_axes(key)), node["scale"])
    if reach is not None:
        queries, keys = scores.shape[-2:]
        ends = build.reshape(build.range(reach, queries), (queries, 1))
        biases = [as_bias(build, build.map("less", build.range(0, keys), ends))]
    for bias in biases:
        scores = build.map("add", scores, bias)
    last, keys = scores.rank - 1, scores.shape[-1]
    if node["has_sink"]:
        sink = build.broadcast(node.inputs[-1], (*scores.shape[:-1], 1))
        scores = build.concat([build.broadcast(scores, (*sink.shape[:-1], keys)), sink], last)
    return build.matmul(build.slice(build.softmax(scores, last), {last: (0, keys, 1)}), value)
