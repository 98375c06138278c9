"""Resolves shape arithmetic: the value of a small integer tensor as an array of symbolic sizes."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from ovkv.graph import ops
from ovkv.graph.dims import Dim, Expr, at_least, evaluate_shape, formula, is_static, static, volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import apply, compute
from ovkv.graph.ir import Node, ordered


def _root(x: np.float32) -> np.float32:
    return x ** np.float32(0.5)


_FORMULAS: dict[Fn, tuple[str, Callable[..., Any]]] = {
    Fn.ADD: ("({} + {})", operator.add),
    Fn.SUBTRACT: ("({} - {})", operator.sub),
    Fn.MULTIPLY: ("({} * {})", operator.mul),
    Fn.DIVIDE: ("({} / {})", operator.truediv),
    Fn.SQRT: ("({} ** f32(0.5))", _root),
    Fn.MINIMUM: ("min({}, {})", min),
    Fn.MAXIMUM: ("max({}, {})", max),
    Fn.CONVERT: ("int({})", int),
    Fn.FLOOR: ("floor({})", math.floor),
    Fn.CEILING: ("ceil({})", math.ceil),
}


@dataclass(frozen=True)
class _Real:
    """A value that need not be whole. Only a formula may take it, never a polynomial."""

    formula: Expr


def _real(number: Any) -> _Real:
    return number if isinstance(number, _Real) else _Real(formula("f32({})", np.float32, number))


def _has_reals(*arrays: np.ndarray) -> bool:
    return any(isinstance(item, _Real) for array in arrays for item in array.flat)


def shape_value(root: Node) -> np.ndarray | None:
    """An object array of Dims, or None if the value depends on more than sizes."""
    if root.sources or root.on_device:
        return None
    values: dict[Node, np.ndarray] = {}
    for node in ordered([root], lambda node: node.constant or _element_of_range(node) is not None):
        value = _element_of_range(node)
        if value is None:
            value = _resolve(node, [] if node.constant else [values[source] for source in node.inputs])
        if value is None:
            return None
        values[node] = np.asarray(value, object)
    return None if _has_reals(values[root]) else values[root]


def _element_of_range(node: Node) -> np.ndarray | None:
    """The first, last or largest of a range whose length is dynamic, as in `cache_position[-1]`."""
    if not isinstance(node.op, ops.Gather | ops.Reduce) or volume(node.shape) != 1:
        return None
    source = node.inputs[0]
    while isinstance(source.op, ops.Reshape) or (source.op.applies(Fn.CONVERT) and source.dtype.kind == "i"):
        source = source.inputs[0]
    if not isinstance(source.op, ops.Range) or is_static(source.shape) or not at_least(source.shape[0], 1):
        return None
    if isinstance(node.op, ops.Gather):
        index = compute(node.inputs[1]).item() if node.inputs[1].constant else None
    else:
        index = {Fold.MIN: 0, Fold.MAX: -1}.get(node.op.fold) if at_least(source.op.stride, 0) else None
    if index not in (0, -1):
        return None
    return np.full((1,) * node.rank, source.op.start - index * (source.shape[0] - 1) * source.op.stride, object)


def _through_floats(function: Fn, is_float: bool, *operands: Dim | _Real) -> Dim | _Real:
    """Sizes that a model scales or divides as floats, with each result rounded to f32."""
    if function == Fn.CONVERT and is_float:
        return operands[0]
    result = formula(*_FORMULAS[function], *(_real(x).formula for x in operands), least=None)
    return result if function in (Fn.CONVERT, Fn.FLOOR, Fn.CEILING) else _Real(result)


def _resolve(node: Node, operands: list[np.ndarray]) -> np.ndarray | None:
    if node.constant:
        value = compute(node)
        if not np.isfinite(value).all():
            return None
        has_fractions = value.dtype.kind == "f" and (value != np.rint(value)).any()
        return np.frompyfunc(_real, 1, 1)(value) if has_fractions else value.astype(np.int64).astype(object)
    if not is_static(node.shape):
        return None
    match op := node.op:
        case ops.Range():
            return np.array([op.start + index * op.stride for index in range(static(node.shape[0]))], object)
        case ops.Sizes():
            return np.array(op.values, object).reshape(evaluate_shape(node.shape, {}))
        case ops.Map(function):
            symbolic: Any = function.value.symbolic
            is_float = node.dtype.kind == "f"
            if (is_float and function in (Fn.DIVIDE, Fn.SQRT)) or _has_reals(*operands):
                symbolic = partial(_through_floats, function, is_float) if function in _FORMULAS else None
            return None if symbolic is None else np.frompyfunc(symbolic, len(operands), 1)(*operands)
        case ops.Reduce(fold, axes) if fold is not Fold.MEAN and operands[0].size and not _has_reals(*operands):
            symbolic = fold.function.value.symbolic
            pairwise = np.frompyfunc(symbolic, 2, 1)
            return reduce(lambda data, axis: pairwise.reduce(data, axis, keepdims=True), axes, operands[0])
        case ops.Scatter(fold):
            is_known = fold is Fold.REPLACE and is_static(operands[1].flat) and not _has_reals(*operands)
        case ops.Gather():
            is_known = is_static(operands[1].flat)
        case _:
            is_known = isinstance(op, ops.Movement) and not op.dims
    return apply(node, {}, *operands) if is_known else None
