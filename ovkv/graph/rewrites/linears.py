"""Folds what surrounds a linear layer into it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ovkv.graph import ops
from ovkv.graph.functions import Fn
from ovkv.graph.ir import F32, Graph, Node
from ovkv.graph.rewrites.engine import Rewriter, Rule, channel_vector, either_order

ACTIVATIONS = {Fn[activation.name]: activation for activation in ops.Activation}


def _plain(node: Node) -> ops.Linear | None:
    """Its operation, if it is a linear layer with no activation and no residual."""
    return node.op if isinstance(node.op, ops.Linear) and len(node.inputs) == 1 and node.op.activation is None else None


def _family(node: Node, op: ops.Linear) -> tuple[object, ...]:
    """Linears of one family can be computed as one."""
    return node.inputs[0], op.norm, op.weights[0].format


def _joined(*linears: ops.Linear) -> ops.Linear:
    biases = [np.zeros(sum(w.outputs for w in op.weights), F32) if op.bias is None else op.bias for op in linears]
    bias = None if all(op.bias is None for op in linears) else np.concatenate(biases)
    return replace(linears[0], weights=tuple(weight for op in linears for weight in op.weights), bias=bias)


def fuse_bias(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """linear(x) + constant vector  ->  linear(x)"""
    for linear, other in either_order(node, Fn.ADD):
        if (op := _plain(linear)) and op.bias is None and rewrite.used_once(linear):
            bias = channel_vector(other, linear)
            if bias is not None:
                return rewrite.build.like(linear, linear.inputs, replace(op, bias=bias))
    return None


def fuse_activation(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """activation(linear(x))  ->  linear(x)"""
    match node:
        case Node(ops.Map(function), [linear]) if function in ACTIVATIONS and rewrite.used_once(linear):
            if op := _plain(linear):
                return rewrite.build.like(linear, linear.inputs, replace(op, activation=ACTIVATIONS[function]))
    return None


def fuse_gate(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """activated linear(x) * linear(x)  ->  gated linear(x)"""
    for gate, up in either_order(node, Fn.MULTIPLY):
        if not isinstance(gate.op, ops.Linear) or not gate.op.activation or gate.op.gated or not (up_op := _plain(up)):
            continue
        is_pair = _family(gate, gate.op) == _family(up, up_op) and gate.shape == up.shape
        if is_pair and all(map(rewrite.used_once, (gate, up))):
            return rewrite.build.like(gate, gate.inputs, replace(_joined(gate.op, up_op), gated=True))
    return None


def merge_siblings(graph: Graph) -> Rule:
    """linear(x), linear(x), ...  ->  slices of one linear(x), as for queries, keys and values"""
    families: dict[tuple[object, ...], dict[Node, ops.Linear]] = defaultdict(dict)
    for node in graph.nodes:
        if op := _plain(node):
            families[_family(node, op)][node] = op
    joined = {key: _joined(*family.values()) for key, family in families.items() if len(family) > 1}

    def merge(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if not (op := _plain(old)) or (key := _family(old, op)) not in joined:
            return None
        widths, index = [sibling.shape[-1] for sibling in families[key]], list(families[key]).index(old)
        merged = rewrite.build.node(joined[key], node.inputs, F32, (*node.shape[:-1], sum(widths)))
        return rewrite.build.slice(merged, {node.rank - 1: (sum(widths[:index]), node.shape[-1], 1)})

    return merge


def fuse_input_norm(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """linear(norm(x))  ->  linear(x)"""
    match node:
        case Node(ops.Linear(norm=None) as op, [Node(ops.Norm(spec)) as norm, *residual]) if rewrite.used_once(norm):
            return rewrite.build.like(node, [*norm.inputs, *residual], replace(op, norm=spec))
    return None


def fuse_residual(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """linear(x) + y  ->  linear(x, y)"""
    for linear, other in either_order(node, Fn.ADD):
        if _plain(linear) and rewrite.used_once(linear) and other.on_device and other.shape == linear.shape:
            return rewrite.build.like(linear, [linear.inputs[0], other])
    return None
