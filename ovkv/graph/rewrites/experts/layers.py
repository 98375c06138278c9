"""Makes a product of experts where each row names its matrix, and folds what surrounds such a product into it."""

from dataclasses import replace

import numpy as np

from ovkv.graph import ops
from ovkv.graph.dims import static, volume
from ovkv.graph.functions import Fn
from ovkv.graph.host import compute
from ovkv.graph.ir import F32, I32, I64, Node
from ovkv.graph.rewrites.engine import Rewriter, Rule, channel_vector, either_order
from ovkv.graph.rewrites.linears import ACTIVATIONS
from ovkv.graph.rewrites.weights import WeightRules


def gathered_matrices(weights: WeightRules) -> Rule:
    """matmul(x [rows, 1, K], gather(constant [E, K, N], choices [rows]))  ->  experts(x, choices)"""

    def rule(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        match node:
            case Node(ops.MatMul(), [data, Node(ops.Gather(0, 0), [stack, numbers]) as matrices]):
                is_stack = stack.constant and stack.rank == 3 and 0 not in stack.shape and not matrices.constant
                if not is_stack or node.dtype != F32 or data.shape[:-1] != (*numbers.shape, 1):
                    return None
                if (count := static(stack.shape[0])) > ops.MOST_EXPERTS:
                    return None
                build, rows = rewrite.build, volume(numbers.shape)
                numbers = build.convert(build.reshape(numbers, (rows, 1)), I64)
                numbers = (numbers < 0).select(numbers + count, numbers)
                op = ops.Experts(tuple((weight,) for weight in weights.stack(build, stack)))
                inputs = build.reshape(data, (rows, 1, data.shape[-1])), build.convert(numbers, I32)
                products = build.node(op, inputs, F32, (rows, 1, node.shape[-1]))
                exists = build.with_trailing_axes((numbers >= 0) & (numbers < count), 1)
                return build.reshape(exists.select(products, 0), node.shape)
        return None

    return rule


def _plain(node: Node) -> ops.Experts | None:
    return node.op if isinstance(node.op, ops.Experts) and not node.op.gated else None


def fuse_bias(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """experts(x, choices) + gather(constant [E, N], choices)  ->  experts(x, choices)"""
    for experts, other in either_order(node, Fn.ADD):
        if (op := _plain(experts)) and op.bias is None and rewrite.used_once(experts):
            shape, bias = (len(op.weights), static(experts.shape[-1])), channel_vector(other, experts)
            if other.op == ops.Gather(0, 0) and other.inputs[1] is experts.inputs[1]:
                table = other.inputs[0]
                bias = compute(table) if table.constant and table.shape == shape else None
            if bias is not None:
                return rewrite.build.like(experts, experts.inputs, replace(op, bias=np.broadcast_to(bias, shape)))
    return None


def fuse_gate(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """activation(experts(x)) * experts(x)  ->  gated experts(x); the two may be the halves of one product"""
    for activated, up in either_order(node, Fn.MULTIPLY):
        if not isinstance(activated.op, ops.Map) or activated.op.function not in ACTIVATIONS:
            continue
        gate = activated.inputs[0]
        if gate.shape != up.shape or not all(map(rewrite.used_once, (activated, gate, up))):
            continue
        sources = [x.inputs[0] if isinstance(x.op, ops.Slice) else x for x in (gate, up)]
        if sources[0].inputs != sources[1].inputs or any(rewrite.uses[x] != sources.count(x) for x in sources):
            continue
        if not (gate_op := _own_product(gate)) or not (up_op := _own_product(up)):
            continue
        weights = tuple(a + b for a, b in zip(gate_op.weights, up_op.weights, strict=True))
        if all(a.format == b.format for a, b in weights):
            zeros = np.zeros((len(weights), static(gate.shape[-1])), F32)
            biases = [zeros if op.bias is None else op.bias for op in (gate_op, up_op)]
            bias = None if gate_op.bias is None and up_op.bias is None else np.concatenate(biases, 1)
            op = ops.Experts(weights, bias, ACTIVATIONS[activated.op.function], gated=True)
            return rewrite.build.like(node, sources[0].inputs, op)
    return None


def _own_product(node: Node) -> ops.Experts | None:
    """What would compute just this node, if it is a plain product or some neighbouring outputs of one."""
    if not isinstance(node.op, ops.Slice):
        return _plain(node)
    whole, op = node.inputs[0], _plain(node.inputs[0])
    if op is None or node.op.dims or set(node.op.strides) != {1} or node.shape[:-1] != whole.shape[:-1]:
        return None
    first, count = static(node.op.starts[-1]), static(node.shape[-1])
    if not all(weight.starts_on_a_byte(first) for (weight,) in op.weights):
        return None
    weights = tuple((weight.rows(first, count),) for (weight,) in op.weights)
    return ops.Experts(weights, None if op.bias is None else op.bias[:, first : first + count])
