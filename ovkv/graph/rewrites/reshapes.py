"""Moves a flattening of the leading axes past row-wise work, where it would keep that work from being fused."""

from ovkv.graph.ir import Node
from ovkv.graph.rewrites.engine import Pass


def _flattens_rows(node: Node) -> bool:
    is_matrix = node.op == "reshape" and node.on_device and node.rank == 2
    return is_matrix and node.inputs[0].rank > 2 and node.inputs[0].shape[-1] == node.shape[-1]


def sink_flattening(rewrite: Pass, node: Node, old: Node) -> Node | None:
    """f(reshape(x, [rows, width]))  ->  reshape(f(x)), for a linear, a norm or an elementwise function"""
    if node.op not in ("linear", "norm", "map") or node.rank != 2:
        return None
    varying = [source for source in node.inputs if not (source.constant and source.shape[:-1] in ((), (1,)))]
    if not all(map(_flattens_rows, varying)) or len({source.inputs[0].shape for source in varying}) != 1:
        return None
    inputs = [source.inputs[0] if source in varying else source for source in node.inputs]
    shape = (*varying[0].inputs[0].shape[:-1], node.shape[-1])
    return rewrite.build.reshape(rewrite.build.node(node.op, inputs, node.dtype, shape, **node.attributes), node.shape)
