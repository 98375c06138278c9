"""Folds what surrounds a linear layer into it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ovkv.graph.dims import static
from ovkv.graph.ir import F32, Graph, Node
from ovkv.graph.rewrites.engine import Pass, channel_vector, either_order
from ovkv.graph.specs import LinearSpec

_ACTIVATIONS = ("silu", "gelu", "gelu_tanh", "relu")


def _is_plain(node: Node) -> bool:
    return node.op == "linear" and len(node.inputs) == 1 and node["spec"].activation is None


def _family(node: Node) -> tuple[object, ...]:
    """Linears of one family can be computed as one."""
    weight = node["spec"].weights[0]
    return node.inputs[0], node["spec"].norm, weight.kind, weight.group_size, weight.zero_points is None


def _joined(linears: Sequence[Node]) -> LinearSpec:
    specs = [linear["spec"] for linear in linears]
    biases = [
        np.zeros(static(linear.shape[-1]), F32) if linear["spec"].bias is None else linear["spec"].bias
        for linear in linears
    ]
    bias = None if all(spec.bias is None for spec in specs) else np.concatenate(biases)
    return replace(specs[0], weights=tuple(weight for spec in specs for weight in spec.weights), bias=bias)


def fuse_bias(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """linear(x) + constant vector  ->  linear(x)"""
    for linear, other in either_order(node, "add"):
        if _is_plain(linear) and linear["spec"].bias is None and rewrite.used_once(linear):
            bias = channel_vector(other, linear)
            if bias is not None:
                return rewrite.build.like(linear, linear.inputs, spec=replace(linear["spec"], bias=bias))
    return None


def fuse_activation(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """activation(linear(x))  ->  linear(x)"""
    if not node.applies(*_ACTIVATIONS):
        return None
    (linear,) = node.inputs
    if not _is_plain(linear) or not rewrite.used_once(linear):
        return None
    return rewrite.build.like(linear, linear.inputs, spec=replace(linear["spec"], activation=node["function"]))


def fuse_gate(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """activated linear(x) * linear(x)  ->  gated linear(x)"""
    for gate, up in either_order(node, "multiply"):
        if gate.op != "linear" or not gate["spec"].activation or gate["spec"].gated or not _is_plain(up):
            continue
        if _family(gate) == _family(up) and gate.shape == up.shape and all(map(rewrite.used_once, (gate, up))):
            return rewrite.build.like(gate, gate.inputs, spec=replace(_joined([gate, up]), gated=True))
    return None


class MergeSiblings:
    """linear(x), linear(x), ...  ->  slices of one linear(x), as for queries, keys and values"""

    def __init__(self, graph: Graph) -> None:
        self._families: dict[tuple[object, ...], list[Node]] = defaultdict(list)
        self._specs: dict[tuple[object, ...], LinearSpec] = {}
        for node in filter(_is_plain, graph.nodes):
            self._families[_family(node)].append(node)

    def __call__(self, rewrite: Pass, node: Node, old: Node) -> Node | None:
        siblings = self._families[_family(old)] if _is_plain(old) else []
        if len(siblings) < 2:
            return None
        spec = self._specs.setdefault(_family(old), _joined(siblings))
        widths = [sibling.shape[-1] for sibling in siblings]
        merged = rewrite.build.node("linear", node.inputs, F32, (*node.shape[:-1], sum(widths)), spec=spec)
        return rewrite.build.slice(merged, {node.rank - 1: (sum(widths[: siblings.index(old)]), node.shape[-1], 1)})


def fuse_input_norm(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """linear(norm(x))  ->  linear(x)"""
    if node.op != "linear" or node["spec"].norm is not None:
        return None
    norm, *residual = node.inputs
    if norm.op != "norm" or not rewrite.used_once(norm):
        return None
    return rewrite.build.like(node, [*norm.inputs, *residual], spec=replace(node["spec"], norm=norm["spec"]))


def fuse_residual(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """linear(x) + y  ->  linear(x, y)"""
    for linear, other in either_order(node, "add"):
        if _is_plain(linear) and rewrite.used_once(linear) and other.on_device and other.shape == linear.shape:
            return rewrite.build.like(linear, [linear.inputs[0], other])
    return None
