"""Recognises RMS and layer norms over the last axis."""

from dataclasses import replace

from ovkv.graph.dims import is_static
from ovkv.graph.ir import F32, Node
from ovkv.graph.rewrites.engine import Pass, channel_vector, either_order, scalar
from ovkv.graph.weight import NormSpec


def _row_mean_of(node: Node) -> Node | None:
    is_mean = node.op == "reduce" and node["function"] == "mean" and node["axes"] == (node.rank - 1,)
    return node.inputs[0] if is_mean else None


def _quotients(node: Node) -> list[tuple[Node, Node]]:
    """x / y, or x * (1 / y)."""
    if node.applies("divide"):
        return [(node.inputs[0], node.inputs[1])]
    pairs = either_order(node, "multiply")
    return [
        (x, inverse.inputs[1]) for x, inverse in pairs if inverse.applies("divide") and scalar(inverse.inputs[0]) == 1
    ]


def fuse_norm(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """x / sqrt(mean(x * x) + epsilon)  ->  norm(x), centered if x is y - mean(y)"""
    if node.op != "map" or not node.on_device or node.dtype != F32 or not is_static(node.shape[-1:]):
        return None
    for data, root in _quotients(node):
        for mean, offset in either_order(root.inputs[0], "add") if root.applies("sqrt") else []:
            square, epsilon = _row_mean_of(mean), scalar(offset)
            if square is None or epsilon is None or data.shape != node.shape:
                continue
            if square.applies("multiply") and square.inputs == (data, data):
                centered = data.applies("subtract") and _row_mean_of(data.inputs[1]) is data.inputs[0]
                source = data.inputs[0] if centered else data
                return rewrite.build.node("norm", [source], F32, node.shape, spec=NormSpec(centered, epsilon))
    return None


def fuse_norm_affine(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """norm(x) * gain + bias  ->  norm(x)"""
    for function, field in (("multiply", "gain"), ("add", "bias")):
        for norm, other in either_order(node, function):
            if norm.op != "norm" or not rewrite.used_once(norm):
                continue
            spec, vector = norm["spec"], channel_vector(other, norm)
            if vector is not None and spec.bias is None and getattr(spec, field) is None:
                return rewrite.build.like(norm, norm.inputs, spec=replace(spec, **{field: vector}))
    return None
