"""Makes a graph read and write its dense and write-once variables in slots, and takes their initializers out of it."""

from dataclasses import replace
from typing import NamedTuple

from ovkv.graph import dims, ops
from ovkv.graph.analysis.stacking import differs_between_steps
from ovkv.graph.analysis.views import view_of
from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, Expr, is_static, static, volume, with_axis
from ovkv.graph.ir import BEAM_IDX, F32, U8, Graph, Node, Port, Variable, VariableKind
from ovkv.graph.ops import Column, StoredHeads
from ovkv.graph.rewrites.engine import Rewriter, apply_rules
from ovkv.graph.rewrites.reshapes import slice_operands, undo_concat


class SlotGraphs(NamedTuple):
    """Both have only paged variables, and an output for each Store."""

    step: Graph  # it finds every variable set
    initializers: Graph | None
    picked: frozenset[str]  # the variables that it loads in the order of beam_idx


def use_slots(graph: Graph) -> SlotGraphs:
    build, columns = Builder(), dict[str, Column]()
    for kind in (VariableKind.DENSE, VariableKind.WRITE_ONCE):
        names = [variable.name for variable in graph.variables if variable.kind is kind]
        columns |= {name: Column(name, kind, index, len(names)) for index, name in enumerate(names)}
    picked = frozenset(name for name in columns if _is_only_picked(graph, name))
    return SlotGraphs(_step(graph, build, columns, picked), _initializers(graph, build, columns), picked)


def _is_only_picked(graph: Graph, name: str) -> bool:
    """Whether nothing but gather(read, beam_idx) sees the variable."""
    read = next(variable.read for variable in graph.variables if variable.name == name)
    exposed = [port.node for port in graph.outputs] + [x.assigned for x in graph.variables if x.name != name]
    if read is None or read in exposed or len(graph.users[read]) != 1:
        return False
    match graph.users[read][0]:
        case Node(ops.Gather(0, 0), [_, Node(ops.CheckIndices(), [beams])]):
            return beams.op == ops.Input(BEAM_IDX) and beams.shape == (graph.batch,)
    return False


def _with_stores(graph: Graph, stores: list[Node], outputs: tuple[Port, ...] = ()) -> Graph:
    """Each store is computed as early as it can be, so that its value soon leaves scratch memory."""
    paged, depths = tuple(variable for variable in graph.variables if variable.paged), dict[Node, int]()
    for node in replace(graph, outputs=tuple(Port("", U8, store) for store in stores), variables=()).nodes:
        depths[node] = 1 + max(map(depths.__getitem__, node.inputs), default=0)
    ports = tuple(Port("", U8, store) for store in sorted(stores, key=depths.__getitem__))
    return replace(graph, outputs=ports + outputs, variables=paged)


def _initializers(graph: Graph, build: Builder, columns: dict[str, Column]) -> Graph | None:
    """read(initial)  ->  load(store(initial)). A variable that is set is in the slot already, and its store is idle."""
    stores = []

    def initialize(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if not isinstance(node.op, ops.Read):
            return None
        initial = node.inputs[0] if node.inputs else build.broadcast(build.constant(0, node.dtype), node.shape)
        stores.append(build.node(ops.Store(columns[node.op.variable]), [initial], U8, ()))
        return build.like(node, stores[-1:], ops.Load(columns[node.op.variable]))

    reads = tuple(replace(variable, assigned=None) for variable in graph.variables)
    apply_rules(replace(graph, outputs=(), variables=reads), build, initialize)
    return _with_stores(graph, stores) if stores else None


def _step(graph: Graph, build: Builder, columns: dict[str, Column], picked: frozenset[str]) -> Graph:
    loads: dict[str, Node] = {}

    def load(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        """read(initial), and gather(read(initial), beam_idx)  ->  load"""
        read = old.inputs[0] if isinstance(old.op, ops.Gather) else old
        if not isinstance(read.op, ops.Read) or (read is not old and read.op.variable not in picked):
            return None
        loads[read.op.variable] = build.like(node, (), ops.Load(columns[read.op.variable]))
        return loads[read.op.variable]

    def attend_in_place(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        return _cross_attention(build, node, graph.batch)

    kinds = {variable.name: variable.kind for variable in graph.variables}
    loaded = apply_rules(graph, build, load, undo_concat, slice_operands, attend_in_place, _spread_over_batch)

    def store(variable: Variable) -> Node:
        """A first step reads and writes one slot, so the load must come first."""
        assert variable.assigned is not None
        return build.node(ops.Store(columns[variable.name]), [variable.assigned, loads[variable.name]], U8, ())

    stores = [store(variable) for variable in loaded.variables if kinds[variable.name] is VariableKind.DENSE]
    return _with_stores(loaded, stores, loaded.outputs)


def _cross_attention(build: Builder, node: Node, batch: dims.Dim) -> Node | None:
    """dense_attention(q, load, load, bias from the host)  ->  cross_attention(q, bias)"""
    if not isinstance(node.op, ops.DenseAttention) or node.op.reach is not None or node.shape[0] != batch:
        return None
    query, key, value, *biases = node.inputs
    keys, values = (_stored_heads(operand, batch, key.shape[2]) for operand in (key, value))
    if keys is None or values is None or any(bias.on_device or bias.shape[0] not in (1, batch) for bias in biases):
        return None
    for index, bias in enumerate(biases):
        source = bias.behind(ops.Broadcast)
        shape = ((1,) * 4 + source.shape)[-4:]
        heads, queries = (wanted if dim != 1 else 1 for dim, wanted in zip(shape[1:], node.shape[2:0:-1], strict=False))
        biases[index] = build.node(ops.Broadcast(), [source], F32, (batch, heads, queries, key.shape[2]))
    return build.like(node, [query, *biases], ops.CrossAttention(node.op.scale, keys, values))


def _stored_heads(operand: Node, batch: dims.Dim, length: dims.Dim) -> StoredHeads | None:
    """If it is a view of a write-once variable in which only the number of keys may differ between requests."""
    source, start, (between, head, row, channel) = view_of(operand, lambda node: node.on_device)
    if not isinstance(source.op, ops.Load) or source.op.column.kind is not VariableKind.WRITE_ONCE:
        return None
    size = volume(source.shape[1:])
    if source.shape[:1] != (batch,) or operand.shape[::2] != (batch, length) or (batch != 1 and between != size):
        return None
    head = 0 if operand.shape[1] == 1 else head
    per_key, head_per_key = dims.floor_divide(size, length), dims.floor_divide(head, length) * isinstance(head, Expr)
    numbers = (start, head - head_per_key * length, head_per_key, row, per_key)
    if channel != 1 or not is_static(numbers) or per_key * length != size or not per_key:
        return None
    return StoredHeads(source.op.column, source.dtype, *map(static, numbers))


def _spread_over_batch(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
    """f(x, y)  ->  f(x, y for each sequence), if y is one for the batch but not for all steps, as a position's is"""
    if not isinstance(node.op, ops.Map) or not node.on_device or BATCH not in node.shape:
        return None
    build, axis, inputs = rewrite.build, node.shape.index(BATCH), list(node.inputs)
    for index, source in enumerate(inputs):
        shape = (1,) * (node.rank - source.rank) + source.shape
        if set(shape[: axis + 1]) == {1} and BATCH not in dims.parts_of(shape) and (spread := _spread(build, source)):
            inputs[index] = build.reshape(spread, with_axis(shape, axis, BATCH))
    return build.like(node, inputs)


def _spread(build: Builder, node: Node) -> Node | None:
    """With a new first axis for the batch. None if that would gain nothing, or cannot be done."""
    if not node.on_device:
        return build.broadcast(node, (BATCH, *node.shape)) if differs_between_steps(node) else None
    varying = [source for source in node.inputs if not source.constant]
    is_rowwise = isinstance(node.op, ops.Embedding | ops.Linear | ops.Norm | ops.Reshape)
    is_alike = isinstance(node.op, ops.Map) and all(source.rank == node.rank for source in varying)
    spread = [_spread(build, source) for source in varying] if is_rowwise or is_alike else []
    if not spread or None in spread or any(BATCH in dims.parts_of(source.shape) for source in varying):
        return None
    new = dict(zip(varying, spread, strict=True))
    return build.node(node.op, [new.get(x) or x for x in node.inputs], node.dtype, (BATCH, *node.shape))
