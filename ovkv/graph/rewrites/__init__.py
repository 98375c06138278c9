"""The rewrites, in the order in which they run. Each matches structure, never a name, and declines when unsure."""

from dataclasses import replace

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.ir import Graph, Node
from ovkv.graph.rewrites import linears
from ovkv.graph.rewrites.attention import page_caches
from ovkv.graph.rewrites.dense_attention import fuse_dense_attention
from ovkv.graph.rewrites.engine import Rewriter, apply_rules
from ovkv.graph.rewrites.experts import layers
from ovkv.graph.rewrites.experts.routing import route_experts
from ovkv.graph.rewrites.logits import select_logit_rows
from ovkv.graph.rewrites.norms import fuse_norm, fuse_norm_affine
from ovkv.graph.rewrites.products import compute_picked_rows, contract_products
from ovkv.graph.rewrites.reshapes import sink_flattening, unflatten_gather
from ovkv.graph.rewrites.weights import WeightRules
from ovkv.graph.rewrites.written_attention import recognise_attention


def optimize(graph: Graph, build: Builder) -> Graph:
    def optimize_body(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if not isinstance(node.op, ops.Loop):
            return None
        return build.like(node, node.inputs, replace(node.op, body=optimize(node.op.body, build)))

    weights = WeightRules()
    if graph.nodes_of(ops.TopIndices):
        graph = apply_rules(graph, build, route_experts(graph, weights))
        graph = apply_rules(graph, build, layers.fuse_bias, layers.fuse_gate)
    gathered_matrices = layers.gathered_matrices(weights)
    graph = apply_rules(graph, build, optimize_body, weights, gathered_matrices, fuse_norm, recognise_attention)
    graph = apply_rules(graph, build, sink_flattening, unflatten_gather, contract_products, compute_picked_rows)
    graph = apply_rules(graph, build, fuse_norm_affine, linears.fuse_bias, linears.fuse_activation, linears.fuse_gate)
    graph = apply_rules(graph, build, linears.merge_siblings(graph))
    graph = apply_rules(page_caches(graph, build), build, fuse_dense_attention)
    graph = apply_rules(graph, build, linears.fuse_input_norm, linears.fuse_residual)
    return replace(select_logit_rows(graph, build), guards=tuple(build.guards))
