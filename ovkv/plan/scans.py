"""Chooses the loops that run as one launch, and lets them carry variables from slot to slot without a copy."""

from ovkv.graph import ops
from ovkv.graph.analysis.columns import find_columns
from ovkv.graph.analysis.fusion import Group
from ovkv.graph.dims import BATCH
from ovkv.graph.ir import Graph, Node
from ovkv.kernels.general.scan import ScanSource


def fuse_scans(graph: Graph, groups: dict[Node, Group], width: int, is_stacked: bool) -> dict[Node, ScanSource]:
    """Takes the loads and stores that they replace out of `groups`."""
    # A launch walks the slots along the batch of tokens. Without one, stacked steps lie along some other axis.
    sources, reaches_slots = {}, not is_stacked or graph.batch == BATCH
    for node, loop in graph.nodes_of(ops.Loop).items():
        if node not in groups or (columns := find_columns(loop)) is None:
            continue
        for stores in (_carried_variables(graph, node, loop) if reaches_slots else {}, {}):
            in_slots = {index: store.op.column for index, store in stores.items() if isinstance(store.op, ops.Store)}
            if (source := ScanSource(loop, columns, width, in_slots)).fits:
                sources[node] = source
                groups[node] = Group(tuple(x for index, x in enumerate(node.inputs) if index not in stores), {})
                for store in stores.values():
                    del groups[store], groups[store.inputs[1]]
                    groups.pop(store.inputs[0], None)
                break
    return sources


def _carried_variables(graph: Graph, node: Node, loop: ops.Loop) -> dict[int, Node]:
    """store(result(loop(load))), where nothing else sees either value: the store, by the loop's input"""
    stores = {}
    for index, offset in enumerate(loop.offsets[: loop.carried], loop.sliced):
        load = node.inputs[index]
        if not isinstance(load.op, ops.Load) or load.shape[:1] != (graph.batch,) or len(graph.users[load]) != 2:
            continue
        store = graph.users[load][1]
        if store.op != ops.Store(load.op.column) or (result := store.inputs[0]).op != ops.LoopResult(offset):
            continue
        is_private = graph.users[result] == [store] and not {load, result}.intersection(graph.roots)
        if is_private and result.inputs == (node,) and result.shape == load.shape:
            stores[index] = store
    return stores
