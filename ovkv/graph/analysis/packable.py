"""Decides whether the tokens of many requests can be the rows of one matrix."""

from ovkv.graph import ops
from ovkv.graph.dims import BATCH, SELECTED, TOKENS, Dim, Expr, Shape, is_static, volume
from ovkv.graph.ir import Graph, Node, Port
from ovkv.graph.specs import MaskKind


def packing_obstacle(graph: Graph) -> str | None:
    """Why the graph is not packable, or None if it is.

    A packable graph gives the same result for each token when run as one sequence of all tokens of a pass.
    """
    for variable in graph.variables:
        if not variable.paged:
            return f"variable {variable.name!r} is {variable.kind}"
    if not graph.variables or (graph.batch, graph.tokens) != (BATCH, TOKENS):
        return "the model has no paged cache over a dynamic batch of tokens"
    for port in graph.outputs:
        if not has_token_rows(graph, port):
            return f"output {port.name!r} is not one row for each token"
    for node in graph.nodes:
        fed = (source.shape for source in _varying_inputs(node) if not source.on_device)
        if node.on_device and not (all(map(is_token_major, fed)) and acts_token_by_token(node)):
            return f"node {node.origin!r} ({node!r}) is not computed token by token"
    return None


def has_token_rows(graph: Graph, output: Port) -> bool:
    shape = output.node.shape
    return is_token_major(shape) and (shape[0] != 1 or graph.batch == 1 or SELECTED in shape)


def is_causal(graph: Graph) -> bool:
    """Whether no token sees a later one in the paged variables."""
    return all(op.visibility.kind is MaskKind.CAUSAL for op in graph.nodes_of(ops.PagedAttention).values())


def attention_bias(node: Node) -> Node | None:
    """[batch, heads or 1, tokens, keys]"""
    has_bias = isinstance(node.op, ops.PagedAttention) and node.op.visibility.kind is MaskKind.BIAS
    return node.inputs[-1] if has_bias else None


def host_bias(node: Node) -> Node | None:
    """Its size is each chunk's own, so a pass brings these one after another, and tables say where."""
    has_bias = attention_bias(node) or (isinstance(node.op, ops.CrossAttention) and len(node.inputs) > 1)
    return node.inputs[-1] if has_bias and not node.inputs[-1].on_device else None


def token_axis(shape: Shape) -> int | None:
    """The one axis that counts tokens, if every other is static or a batch before it."""
    dynamic = _dynamic(shape)
    counts = tuple(dim for _, dim in dynamic)
    return dynamic[-1][0] if counts in ((BATCH, TOKENS), (TOKENS,), (BATCH * TOKENS,), (SELECTED,)) else None


def is_token_major(shape: Shape) -> bool:
    """Whether each token's elements lie together, in the order of the tokens."""
    axis = token_axis(shape)
    return axis is not None and _copies_before(shape, axis) == 1


def _copies_before(shape: Shape, axis: int) -> Dim:
    return volume(dim for dim in shape[:axis] if dim != BATCH)


def _places(shape: Shape) -> tuple[Dim, Dim]:
    """A reshape that keeps these moves no element to another sequence or token."""
    dynamic = _dynamic(shape)
    return _copies_before(shape, dynamic[0][0]), _copies_before(shape, dynamic[-1][0])


def _varying_inputs(node: Node) -> list[Node]:
    inputs = node.inputs[:-1] if host_bias(node) else node.inputs
    return [source for source in inputs if not source.constant and not isinstance(source.op, ops.Append)]


def acts_token_by_token(node: Node) -> bool:
    varying = _varying_inputs(node)
    if any(token_axis(source.shape) is None for source in varying):
        return False
    if isinstance(node.op, ops.Append):
        return True
    axis = token_axis(node.shape)
    if axis is None:
        return False
    is_aligned = all(token_axis(source.shape) == axis - node.rank + source.rank for source in varying)
    match op := node.op:
        case ops.Input():
            return is_token_major(node.shape)
        case ops.Map() | ops.Broadcast():
            return is_aligned
        case ops.Reshape():
            return _places(varying[0].shape) == _places(node.shape)
        case ops.Gather():
            data, indices = node.inputs
            if indices.shape == (SELECTED,):
                return True
            if op.batch_dims:
                return axis < op.batch_dims and token_axis(data.shape) == token_axis(indices.shape) == axis
            return data.constant or (indices.constant and is_static([data.shape[op.axis]]))
        case ops.Scatter():
            return all(token_axis(x.shape) == axis and is_static([x.shape[op.axis]]) for x in node.inputs)
        case ops.MatMul():
            return is_aligned and is_static((node.inputs[0].shape[-1], *node.inputs[1].shape[-2:]))
        case ops.Slice():
            unmoved = all(op.strides[at] == 1 for at, _ in _dynamic(node.shape))
            return unmoved and is_static(op.starts) and _dynamic(node.shape) == _dynamic(varying[0].shape)
        case ops.Reduce():
            return is_static(varying[0].shape[at] for at in op.axes)
        case ops.CumSum() | ops.TopIndices():
            return is_static([varying[0].shape[op.axis]])
        case ops.Concat():
            return len(varying) == len(node.inputs) and is_static([node.shape[op.axis]])
    return isinstance(op, ops.Linear | ops.Experts | ops.Norm | ops.Embedding | ops.Transpose | ops.PagedAttention)


def _dynamic(shape: Shape) -> list[tuple[int, Dim]]:
    return [(axis, dim) for axis, dim in enumerate(shape) if isinstance(dim, Expr)]
