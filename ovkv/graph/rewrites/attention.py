"""Turns a growing KV cache and its attention into paged variables."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import PAST, Dim, evaluate_shape, is_static, less, probe_sizes, static
from ovkv.graph.functions import Fn
from ovkv.graph.host import can_apply, compute
from ovkv.graph.ir import BEAM_IDX, F32, Graph, Node, Role, Variable, ordered
from ovkv.graph.rewrites.engine import Rewriter, apply_rules
from ovkv.graph.rewrites.heads import head_operand
from ovkv.graph.rewrites.masks import as_bias, classify_mask
from ovkv.graph.specs import MaskKind, Visibility

MAX_HEAD_SIZE = 1024


class _Cache(NamedTuple):
    variable: Variable
    grown: Node  # concat(past, new)
    follows_beams: bool
    nodes: frozenset[Node]  # from the variable to one attention


_Matches = dict[Node, tuple[_Cache, _Cache]]  # each attention's key and value


def masks_of(attention: Node, op: ops.Attention) -> tuple[Node, ...]:
    return attention.inputs[3 : len(attention.inputs) - op.has_sink]


def page_caches(graph: Graph, build: Builder) -> Graph:
    """read -> gather(beam_idx) -> concat(new) -> assign, and attention over it  ->  append, paged_attention"""
    assigned = {variable.assigned: variable for variable in graph.variables if variable.assigned}
    has_beams = any(port.name == BEAM_IDX for port in graph.inputs)
    matches: _Matches = {}
    for node, op in graph.nodes_of(ops.Attention).items():
        if node.rank == 4 and is_static(node.inputs[0].shape[1::2]):
            key, value = (_cache(assigned, node, index) for index in (1, 2))
            if key and value and _can_page(node, op, key, value, has_beams):
                matches[node] = key, value
    matches = _exclusive(graph, matches)
    if not matches:
        return graph

    batch, _, tokens, _ = next(iter(matches.values()))[0].grown.inputs[1].shape
    paged = {
        cache.variable.name: replace(cache.variable, read=None, assigned=None, role=role)
        for pair in matches.values()
        for cache, role in zip(pair, Role, strict=True)
    }
    dense = [variable for variable in graph.variables if variable.name not in paged]
    appended: dict[Node, Node] = {}
    visibilities: dict[tuple[Node, bool], Visibility] = {}

    def rule(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if isinstance(old.op, ops.Concat) and old in assigned:
            appended[old] = node.inputs[-1]
        if old not in matches or not isinstance(node.op, ops.Attention):
            return None
        new, queries = {cache.variable.name: appended[cache.grown] for cache in matches[old]}, node.inputs[0].shape[2]
        for operand in (node.inputs[0], *new.values()):
            build.same(operand.shape[0], batch)
        for operand in new.values():
            build.same(operand.shape[2], tokens)
        build.require(less(queries, tokens + 1), "{} queries are more than the {} new keys", queries, tokens)
        visibility = Visibility(MaskKind.CAUSAL if node.op.causal else MaskKind.ALL)
        for mask in masks_of(node, node.op):
            use = mask, node.op.has_sink
            visibility = visibilities[use] = visibilities.get(use) or classify_mask(*use)
        if visibility.most_keys:
            problem = f"the model's mask takes at most {visibility.most_keys} tokens, not {{}}"
            build.require(less(PAST + tokens, visibility.most_keys + 1), problem, PAST + tokens, first=True)
        return _paged_attention(build, node, node.op, new, visibility, tokens)

    graph = apply_rules(replace(graph, variables=(*paged.values(), *dense)), build, rule)
    return replace(graph, batch=batch, tokens=tokens)


def _paged_attention(
    build: Builder, node: Node, op: ops.Attention, new: dict[str, Node], visibility: Visibility, tokens: Dim
) -> Node:
    """`new` has the keys and the values to append, by their variables' names."""
    batch, heads, queries, value_size = node.shape

    def for_each_token(operand: Node) -> Node:
        """The kernel takes a query for each new key. Fewer queries are the last ones; the first fills the gap."""
        if queries == tokens:
            return operand
        return build.gather(operand, build.range(queries - tokens, tokens).map(Fn.MAXIMUM, 0), 2)

    query, key, value = (head_operand(build, operand) for operand in (for_each_token(node.inputs[0]), *new.values()))
    key_name, value_name = new
    append = ops.Append(key_name, value_name, key.layout, value.layout)
    inputs = [build.node(append, [*key.inputs, *value.inputs], F32, (0,)), *query.inputs]
    if visibility.kind is MaskKind.BIAS:
        bias = as_bias(build, node.inputs[3])
        inputs.append(for_each_token(build.broadcast(bias, (batch, 1, queries, node.inputs[1].shape[2]))))
    sink_logits = tuple(compute(node.inputs[-1]).ravel().tolist()) if op.has_sink else None
    paged = ops.PagedAttention(append, query.layout, op.scale, visibility, sink_logits, op.soft_cap)
    result = build.node(paged, inputs, F32, (batch, tokens, heads, value_size))
    return build.transpose(build.slice(result, {1: (tokens - queries, queries, 1)}), (0, 2, 1, 3))


def _can_page(attention: Node, op: ops.Attention, key: _Cache, value: _Cache, has_beams: bool) -> bool:
    sinks = attention.inputs[-1]
    is_per_head = all(dim == 1 for axis, dim in enumerate(sinks.shape, -sinks.rank) if axis != -3)
    # beam_idx reorders a request's pages for all variables at once, so each must follow it.
    return (
        key.variable is not value.variable
        and key.grown.shape[1] == value.grown.shape[1]
        and attention.shape[1] == attention.inputs[0].shape[1]
        and less(key.grown.inputs[1].shape[2], attention.shape[2]) != 1
        and key.follows_beams == value.follows_beams == has_beams
        and (not op.has_sink or (sinks.constant and is_per_head))
    )


def _cache(assigned: dict[Node, Variable], attention: Node, index: int) -> _Cache | None:
    """The variable that this input of the attention reads."""
    path = [attention.inputs[index]]
    while path[-1] not in assigned:
        sources = [source for source in path[-1].inputs if source.sources]
        if not isinstance(path[-1].op, ops.Reshape | ops.Broadcast | ops.Map) or len(sources) != 1:
            return None
        path.append(sources[0])
    grown, variable = path[-1], assigned[path[-1]]
    if grown.op != ops.Concat(2) or grown.rank != 4 or len(grown.inputs) != 2:
        return None
    past = grown.inputs[0]
    picks = past.inputs[1] if isinstance(past.op, ops.Gather) and past.op.axis == 0 else None
    follows_beams = picks is not None and picks.behind(ops.CheckIndices, Fn.CONVERT).op == ops.Input(BEAM_IDX)
    read = past.inputs[0] if follows_beams else past
    if read is not variable.read or read.shape[2] != PAST or not is_static(read.shape[1::2]):
        return None
    if static(read.shape[3]) > MAX_HEAD_SIZE or any(initial.shape[2] != 0 for initial in read.inputs):
        return None
    if not _repeats_heads(path[0], grown, attention.shape[1]):
        return None
    return _Cache(variable, grown, follows_beams, frozenset({*path, past, read}))


def _exclusive(graph: Graph, matches: _Matches) -> _Matches:
    """Those whose key and value nothing else reads. Several layers may attend to one pair."""
    readers = defaultdict(list)
    for attention, (key, value) in matches.items():
        readers[key.variable.name, value.variable.name].append(attention)

    def is_private(attentions: list[Node], role: int) -> bool:
        nodes = frozenset[Node]().union(*(matches[attention][role].nodes for attention in attentions))
        others = (source for attention in attentions for source in (attention.inputs[0], *attention.inputs[3:]))
        users = {user for node in nodes for user in graph.users[node]}
        is_kept_once = sum(root in nodes for root in graph.roots) == 2  # as the variable's read and assigned
        return users <= nodes.union(attentions) and nodes.isdisjoint(others) and is_kept_once

    private = {each for group in readers.values() if is_private(group, 0) and is_private(group, 1) for each in group}
    return {attention: pair for attention, pair in matches.items() if attention in private}


def _repeats_heads(operand: Node, grown: Node, query_heads: object) -> bool:
    """Whether query head h reads head h // group of the cache, unchanged."""
    if operand is grown:
        return grown.shape[1] in (1, query_heads)
    if any(node is not grown and not can_apply(node) for node in ordered([operand], lambda node: node is grown)):
        return False
    sizes = probe_sizes(past=4, tokens=3, batch=2, others=2)
    probe = np.random.default_rng(0).standard_normal(evaluate_shape(grown.shape, sizes), np.float32) * 1e3
    seen = compute(operand, sizes, {grown: probe})
    return seen.shape[1] == query_heads and np.array_equal(seen, np.repeat(probe, seen.shape[1] // probe.shape[1], 1))
