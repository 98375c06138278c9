"""Operations that compute."""

from ovkv.graph import ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import Expr
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import scalar
from ovkv.graph.ir import BOOL, F32, I64, Node
from ovkv.graph.lowering.operation import Operation, lowers
from ovkv.graph.shape_values import shape_value

_FUNCTIONS = {
    **{kind: Fn[kind.upper()] for kind in ("Add", "Subtract", "Multiply", "Mod", "Maximum", "Minimum", "Negative")},
    **{kind: Fn[kind.upper()] for kind in ("Abs", "Sign", "Relu", "Floor", "Ceiling", "Sqrt", "Exp", "Log", "Erf")},
    **{kind: Fn[kind.upper()] for kind in ("Sin", "Cos", "Tanh", "Sigmoid", "SoftPlus", "Equal", "Less", "Greater")},
    **{kind: Fn[kind.upper()] for kind in ("Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Asinh", "Acosh", "Atanh")},
    "FloorMod": Fn.FLOOR_MOD,
    "NotEqual": Fn.NOT_EQUAL,
    "LessEqual": Fn.LESS_EQUAL,
    "GreaterEqual": Fn.GREATER_EQUAL,
    "LogicalAnd": Fn.AND,
    "LogicalOr": Fn.OR,
    "LogicalXor": Fn.XOR,
    "LogicalNot": Fn.NOT,
}
_REDUCTIONS = {
    "ReduceSum": Fold.SUM,
    "ReduceL1": Fold.SUM,
    "ReduceL2": Fold.SUM,
    "ReduceMean": Fold.MEAN,
    "ReduceProd": Fold.PRODUCT,
    "ReduceMax": Fold.MAX,
    "ReduceMin": Fold.MIN,
    "ReduceLogicalOr": Fold.MAX,
    "ReduceLogicalAnd": Fold.MIN,
}
_BITWISE = {  # of booleans, and of whole numbers
    "BitwiseAnd": (Fn.AND, Fn.BITWISE_AND),
    "BitwiseOr": (Fn.OR, Fn.BITWISE_OR),
    "BitwiseXor": (Fn.XOR, Fn.BITWISE_XOR),
    "BitwiseNot": (Fn.NOT, Fn.BITWISE_NOT),
}


@lowers(*_FUNCTIONS, *_BITWISE)
def _elementwise(build: Builder, op: Operation, *operands: Node) -> Node:
    return build.map(_FUNCTIONS.get(op.kind) or _BITWISE[op.kind][op.dtype != BOOL], *operands)


@lowers("Select")
def _select(build: Builder, op: Operation, condition: Node, chosen: Node, otherwise: Node) -> Node:
    """A size may have an alternative that depends on data but is never chosen, as in PyTorch's `one_hot`."""
    if op.dtype.kind == "i" and all(node.rank == 0 for node in op.inputs):
        value = shape_value(condition)
        if value is not None and not isinstance(value.item(), Expr):
            return chosen if value.item() else otherwise
    return condition.select(chosen, otherwise)


@lowers("Convert", "ConvertLike", "Identity")
def _convert(build: Builder, op: Operation, data: Node, *_: Node) -> Node:
    return build.convert(data, op.dtype)


@lowers("Divide")
def _divide(build: Builder, op: Operation, a: Node, b: Node) -> Node:
    return a.map(Fn.FLOOR_DIVIDE, b) if op.dtype != F32 and op.attributes.get("m_pythondiv", True) else a / b


@lowers("Power")
def _power(build: Builder, op: Operation, base: Node, exponent: Node) -> Node:
    value = scalar(exponent) if exponent.rank <= base.rank else None
    if value == 2:
        return base * base
    if value in (0.5, -0.5, -1) and op.dtype == F32:
        root = base if value == -1 else base.map(Fn.SQRT)
        return root if value == 0.5 else build.map(Fn.DIVIDE, 1, root)
    return base.map(Fn.POWER, exponent)


@lowers("Round")
def _round(build: Builder, op: Operation, data: Node) -> Node:
    return data.map(Fn.ROUND_EVEN if op.attributes["mode"] == "half_to_even" else Fn.ROUND_AWAY)


@lowers("FakeQuantize")
def _fake_quantize(build: Builder, op: Operation, data: Node, low: Node, high: Node, bottom: Node, top: Node) -> Node:
    build.require(op.dtype == F32, f"FakeQuantize of {op.dtype}")
    intervals = op.attributes["levels"] - 1
    level = ((data - low) / (high - low) * intervals).map(Fn.ROUND_EVEN)
    result = level * ((top - bottom) / intervals) + bottom
    result = (data > low.map(Fn.MAXIMUM, high)).select(top, result)
    return data.map(Fn.LESS_EQUAL, low.map(Fn.MINIMUM, high)).select(bottom, result)


@lowers(*_REDUCTIONS)
def _reduce(build: Builder, op: Operation, data: Node, _: Node) -> Node:
    axes = sorted(set(op.axes(1, data.rank))) if data.rank else []
    if op.kind in ("ReduceL1", "ReduceL2"):
        data = data.map(Fn.ABS) if op.kind == "ReduceL1" else data * data
    result = build.reduce(_REDUCTIONS[op.kind], data, axes)
    if op.kind == "ReduceL2":
        result = result.map(Fn.SQRT)
    return result if op.attributes["keep_dims"] else build.without_axes(result, axes)


@lowers("CumSum")
def _cumsum(build: Builder, op: Operation, data: Node, *given_axis: Node) -> Node:
    (axis,) = op.axes(1, data.rank) if given_axis else (0,)
    return build.like(data, [data], ops.CumSum(axis, op.attributes["exclusive"], op.attributes["reverse"]))


@lowers("MatMul")
def _matmul(build: Builder, op: Operation, left: Node, right: Node) -> Node:
    a = build.reshape(left, (1, *left.shape)) if left.rank == 1 else left
    b = build.reshape(right, (*right.shape, 1)) if right.rank == 1 else right
    if op.attributes["transpose_a"] and left.rank > 1:
        a = build.swap_last_axes(a)
    if op.attributes["transpose_b"] and right.rank > 1:
        b = build.swap_last_axes(b)
    product = build.matmul(a, b)
    *batch, rows, columns = product.shape
    return build.reshape(product, batch + [rows] * (left.rank > 1) + [columns] * (right.rank > 1))


@lowers("GroupedMatMul")
def _grouped_matmul(build: Builder, op: Operation, data: Node, matrices: Node, *ends: Node) -> Node:
    """Each group has a matrix, and either a batch of its own or the rows up to its end."""
    matrices = build.swap_last_axes(matrices)
    if not ends:
        return build.matmul(data, matrices)
    is_past = build.coordinates(data.shape, 0) >= build.convert(ends[0], I64)
    groups = build.without_axes(build.reduce(Fold.SUM, build.convert(is_past, I64), [1]), [1])
    rows = build.reshape(data, (data.shape[0], 1, data.shape[1]))
    return build.without_axes(build.matmul(rows, build.gather(matrices, groups, 0)), [1])


@lowers("ScaledDotProductAttention")
def _attention(build: Builder, op: Operation, query: Node, key: Node, value: Node, *rest: Node) -> Node:
    """The rest are a mask, a scale and sink logits."""
    head_size = build.same(query.shape[-1], key.shape[-1])
    build.same(key.shape[-2], value.shape[-2])
    if len(rest) >= 2:
        scale = scalar(rest[1])
        if scale is None:
            query, scale = query * rest[1], 1.0
    elif isinstance(head_size, Expr):
        query, scale = query / build.size(head_size, F32).map(Fn.SQRT), 1.0
    else:
        scale = head_size**-0.5
    causal, sinks = op.attributes["causal"], rest[2:]
    masks = () if causal or not rest or (rest[0].rank == 0 and rest[0].dtype != BOOL) else rest[:1]
    queries = (*build.broadcast_shape(query.shape[:-2], key.shape[:-2], value.shape[:-2]), query.shape[-2])
    for mask in masks:
        build.stretches(mask.shape, (*queries, key.shape[-2]))
    for sink in sinks:
        build.stretches(sink.shape, (*queries, 1))
    attention = ops.Attention(scale, causal, bool(sinks))
    return build.node(attention, [query, key, value, *masks, *sinks], F32, (*queries, value.shape[-1]))
