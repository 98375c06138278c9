"""Decides which values a pass stores. Elementwise functions are fused into one launch, and views take none."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ovkv.graph import ops
from ovkv.graph.analysis.packable import host_bias
from ovkv.graph.analysis.views import View, broadcast_view, stored_view, view_of
from ovkv.graph.ir import Graph, Node, ordered

# Of one launch of opencl/general/elementwise.cl.
MAX_LOADS = 6
MAX_REGISTERS = 16


class Group(NamedTuple):
    """What one primitive computes."""

    operands: tuple[Node, ...]  # the stored values that it reads
    views: dict[Node, View]  # of the inputs that it reads through strides
    functions: tuple[Node, ...] = ()  # what is fused, inputs first


def group_nodes(graph: Graph, roots: Sequence[Node], is_fed_whole: Callable[[Node], bool]) -> dict[Node, Group]:
    """Each node that the device computes and stores, in the order of their launches.

    A broadcast on the host is read through strides, unless it `is_fed_whole`.
    """
    groups: dict[Node, Group] = {}
    needed = set(roots)
    for node in reversed(graph.nodes):
        if node in needed and node.on_device and not isinstance(node.op, ops.Input | ops.LoopInput):
            if isinstance(node.op, ops.Reshape):
                needed.update(node.inputs)
            else:
                groups[node] = _group(graph, node, is_fed_whole)
                needed.update(groups[node].operands)
    return dict(reversed(groups.items()))


def _group(graph: Graph, node: Node, is_fed_whole: Callable[[Node], bool]) -> Group:
    def view(value: Node) -> View:
        return view_of(value, lambda x: x.on_device or (isinstance(x.op, ops.Broadcast) and not is_fed_whole(x)))

    functions: tuple[Node, ...] = ()
    inputs = node.inputs[:-1] if host_bias(node) else node.inputs
    if isinstance(node.op, ops.Map):
        functions = _fused(graph, node)
        views = {x: broadcast_view(view(x), x.shape, node.shape) for x in _leaves(functions) if not x.is_scalar}
    elif isinstance(node.op, ops.View):
        views = {node: view(node)}
    elif isinstance(node.op, ops.Concat):
        views = {part: view(part) for part in node.inputs}
    elif isinstance(node.op, ops.DenseAttention | ops.CrossAttention):  # which read whole rows
        views = {x: view(x) if view(x).strides[-1] == 1 else stored_view(x) for x in inputs}
    elif isinstance(node.op, ops.Store):
        is_dense = view(inputs[0]).strides == stored_view(inputs[0]).strides
        views = {inputs[0]: view(inputs[0]) if is_dense else stored_view(inputs[0])}
    elif isinstance(node.op, ops.PagedAttention):  # the first to read a pair of variables appends to them
        append, *operands = inputs
        if graph.users[append][0] is node:
            return Group((*append.inputs, *operands), {}, (append, node))
        return Group(tuple(operands), {})
    else:
        return Group(node.inputs, {})
    return Group(tuple(each.source for each in views.values()), views, functions)


def _fused(graph: Graph, root: Node) -> tuple[Node, ...]:
    """The functions that it can take in without repeating any work."""
    functions = [root]
    for source in (source for each in functions for source in each.inputs):
        is_alike = isinstance(source.op, ops.Map) and source.on_device and source.shape == root.shape
        is_private = source not in graph.roots and all(user in functions for user in graph.users[source])
        if is_alike and is_private and source not in functions and _fits([*functions, source]):
            functions.append(source)
    return tuple(node for node in ordered([root], lambda node: node not in functions) if node in functions)


def _leaves(functions: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(source for each in functions for source in each.inputs if source not in functions))


def _fits(functions: list[Node]) -> bool:
    leaves = _leaves(functions)
    return len(functions) + len(leaves) <= MAX_REGISTERS and sum(not leaf.is_scalar for leaf in leaves) <= MAX_LOADS
