"""The least that a device must read and multiply for some steps, and so how near its limits a time is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ovkv.graph import ops
from ovkv.graph.dims import SELECTED, static
from ovkv.graph.ir import Node
from ovkv.plan.primitives import ExpertsPrimitive, LinearPrimitive
from ovkv.runtime.engine import Engine
from ovkv.state.encoding import PAGE_TOKENS


class Load(NamedTuple):
    """One step of each of some requests, with the logits of its last token."""

    requests: int
    tokens: int
    past: int


@dataclass(frozen=True)
class Share:
    """Of the limit that the work is nearest to."""

    fraction: float
    of: Literal["bandwidth", "peak"]


@dataclass(frozen=True)
class Limits:
    bytes_per_second: float
    products_per_second: float

    def share(self, engine: Engine, nodes: Iterable[Node], load: Load, seconds: float) -> Share | None:
        """None for nodes that are neither matrix products nor attention."""
        costs = [cost for node in nodes if (cost := node_cost(engine, node, load))]
        if not costs or not seconds:
            return None
        reading = sum(cost.nbytes for cost in costs) / self.bytes_per_second
        multiplying = sum(cost.products for cost in costs) / self.products_per_second
        return Share(max(reading, multiplying) / seconds, "bandwidth" if reading >= multiplying else "peak")


class Cost(NamedTuple):
    nbytes: int  # of weights, keys and values, each read once
    products: int


def node_cost(engine: Engine, node: Node, load: Load) -> Cost | None:
    primitive, op = engine.plan.primitives[node], node.op
    if isinstance(primitive, LinearPrimitive):
        matrix = primitive.linear.product.matrix
        rows = load.requests * (1 if SELECTED in node.shape else load.tokens)
        return Cost(matrix.nbytes, rows * matrix.layout.inputs * matrix.outputs * (1 + matrix.gated))
    if isinstance(primitive, ExpertsPrimitive) and isinstance(op, ops.Experts):
        matrices = [stack.linear.product.matrix for stack in primitive.stacks]
        rows, slots, matrix = load.requests * load.tokens, static(node.shape[1]), matrices[0]
        chosen = 1 - (1 - slots / len(op.weights)) ** rows  # the share of the experts, if rows choose at random
        nbytes = round(chosen * sum(each.nbytes for each in matrices))
        return Cost(nbytes, rows * slots * matrix.layout.inputs * matrix.outputs * (1 + matrix.gated))
    if isinstance(op, ops.PagedAttention):
        end = load.past + load.tokens
        window = op.visibility.window or end
        page_bytes = sum(sum(engine.formats[name].part_bytes) for name in (op.append.key, op.append.value))
        pairs = sum(min(keys, window) for keys in range(load.past + 1, end + 1))
        nbytes = page_bytes * min(end, window + load.tokens - 1) // PAGE_TOKENS
        return Cost(load.requests * nbytes, load.requests * pairs * 2 * op.layout.heads * op.layout.head_size)
    return None
