"""Chooses the primitive that computes each node."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import prod

import pyopencl as cl

from ovkv.device.binding import Binding
from ovkv.errors import UnsupportedModelError
from ovkv.graph import ops
from ovkv.graph.analysis.fusion import Group
from ovkv.graph.analysis.packable import attention_bias
from ovkv.graph.dims import Expr, static
from ovkv.graph.ir import Node
from ovkv.kernels.attention.paged import AttentionSpec
from ovkv.kernels.families.family import KernelFamily
from ovkv.kernels.general.dense_attention import CrossAttention, DenseAttention
from ovkv.kernels.general.elementwise import Concat, Elementwise
from ovkv.kernels.general.primitives import AlongAxis, Gather, Halve, MatMul
from ovkv.kernels.general.recurrent import Recurrent
from ovkv.kernels.linear.embedding import Embedding
from ovkv.kernels.linear.norm import Norm
from ovkv.kernels.primitive import Command, Frame, Primitive
from ovkv.plan.loop import LoopResult
from ovkv.state.encoding import PageFormat


def create_primitive(
    node: Node, group: Group, family: KernelFamily, formats: Mapping[str, PageFormat], quantization_group: int
) -> Primitive:
    match op := node.op:
        case ops.Linear():
            return LinearPrimitive(node, op, family, quantization_group)
        case ops.Experts():
            return ExpertsPrimitive(node, op, family, quantization_group)
        case ops.Embedding():
            return _RowPrimitive(node, family.embedding(op.weight))
        case ops.Norm():
            return _RowPrimitive(node, family.norm(op.spec, static(node.shape[-1])))
        case ops.PagedAttention():
            return _AttentionPrimitive(node, op, group, family, formats)
        case ops.DenseAttention():
            return DenseAttention(family, node, op, group)
        case ops.CrossAttention():
            return CrossAttention(family, node, op, group)
        case ops.Recurrent():
            return Recurrent(family, node, op)
        case ops.LoopResult():
            return LoopResult(family.device, node, op)
        case ops.Reduce() | ops.CumSum() | ops.TopIndices() | ops.Scatter():
            return AlongAxis(family, node, op)
        case ops.Gather():
            return Gather(family, node, op)
        case ops.Halve():
            return Halve(family, node)
        case ops.MatMul():
            return MatMul(family, node)
        case ops.Concat():
            return Concat(family, node, op, group)
    assert group.views or group.functions, node
    return Elementwise(family, node, group)


class LinearPrimitive:
    def __init__(self, node: Node, op: ops.Linear, family: KernelFamily, quantization_group: int) -> None:
        self._node = node
        self.linear = family.linear(
            op.weights,
            bias=op.bias,
            norm=op.norm,
            activation=op.activation,
            gated=op.gated,
            residual=len(node.inputs) > 1,
            quantization_group=quantization_group,
        )
        self.weight_kind = self.linear.product.matrix.layout.name
        self.workspace_bytes = self.linear.workspace_bytes

    def commands(self, frame: Frame) -> Iterable[Command]:
        data, *residual = (frame.buffers[source] for source in self._node.inputs)
        rows, output = prod(frame.shape(self._node)[:-1]), frame.buffers[self._node]
        return self.linear.launches(data, output, rows, residual[0] if residual else None, frame.workspace)


class ExpertsPrimitive:
    def __init__(self, node: Node, op: ops.Experts, family: KernelFamily, quantization_group: int) -> None:
        self._node = node
        self.stacks = family.experts(op, quantization_group)
        self.weight_kind = " and ".join(dict.fromkeys(x.linear.product.matrix.layout.name for x in self.stacks))

    def workspace_bytes(self, pairs: int) -> int:
        return max(stack.workspace_bytes(pairs) for stack in self.stacks)

    def commands(self, frame: Frame) -> Iterator[Command]:
        node, (data, choices) = self._node, self._node.inputs
        rows, slots = frame.shape(choices)
        buffers = frame.buffers[data], frame.buffers[choices], frame.buffers[node]
        for stack in self.stacks:
            yield from stack.launches(*buffers, rows, slots, slots // static(data.shape[1]), frame.workspace)


class _RowPrimitive:
    def __init__(self, node: Node, launcher: Embedding | Norm) -> None:
        self._node = node
        self._launcher = launcher

    def commands(self, frame: Frame) -> Iterable[Command]:
        node = self._node
        return self._launcher.launches(frame.buffers[node.inputs[0]], frame.buffers[node], prod(frame.shape(node)[:-1]))


class _AttentionPrimitive:
    def __init__(
        self, node: Node, op: ops.PagedAttention, group: Group, family: KernelFamily, formats: Mapping[str, PageFormat]
    ) -> None:
        self._node = node
        self._key, self._value = op.append.key, op.append.value
        self._queries = node.inputs[1 : 1 + op.layout.operands]
        self._bias = attention_bias(node)
        bias_heads = self._bias.shape[1] if self._bias else 0
        if isinstance(bias_heads, Expr):
            raise UnsupportedModelError(f"An attention mask with a dynamic number of heads (node {node.origin!r})")
        pair = formats[self._key], formats[self._value]
        self._appends, self._key_operands = node.inputs[0] in group.functions, op.append.key_layout.operands
        append = family.append(pair, (op.append.key_layout, op.append.value_layout))
        spec = AttentionSpec(op.layout, op.scale, op.visibility, bias_heads, op.sink_logits, op.soft_cap)
        self._attention = family.attention(pair, spec, append)

    def commands(self, frame: Frame) -> Iterator[Command]:
        new = [frame.buffers[source] for source in self._node.inputs[0].inputs] if self._appends else []
        queries, count = [frame.buffers[source] for source in self._queries], self._key_operands
        self._attention.set_operands(queries, frame.buffers[self._node], new[:count], new[count:])
        yield partial(self._enqueue, frame.buffers.get(self._bias) if self._bias else None)

    def _enqueue(self, bias: cl.Buffer | None, binding: Binding) -> None:
        assert binding.tables is not None
        if self._bias and self._bias in binding.packed_biases:
            bias = binding.packed_biases[self._bias]
        key, value = binding.paged[self._key], binding.paged[self._value]
        self._attention.enqueue(binding.tables, key, value, bias, self._appends)
