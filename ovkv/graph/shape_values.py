"""Resolves shape arithmetic: the value of a small integer tensor as an array of symbolic sizes."""

from functools import reduce

import numpy as np

from ovkv.graph.dims import Expr, evaluate_shape, is_static
from ovkv.graph.functions import FUNCTIONS, REDUCTIONS
from ovkv.graph.host import EVALUATORS, MOVEMENTS, compute
from ovkv.graph.ir import Node, ordered


def shape_value(root: Node) -> np.ndarray | None:
    """An object array of Dims, or None if the value depends on more than sizes."""
    if root.sources or root.on_device:
        return None
    values: dict[Node, np.ndarray] = {}
    for node in ordered([root], lambda node: node.constant):
        value = _resolve(node, [] if node.constant else [values[source] for source in node.inputs])
        if value is None:
            return None
        values[node] = np.asarray(value, object)
    return values[root]


def _resolve(node: Node, operands: list[np.ndarray]) -> np.ndarray | None:
    if node.constant:
        value = compute(node)
        if value.dtype.kind == "f" and not (np.isfinite(value).all() and (value == np.rint(value)).all()):
            return None
        return value.astype(np.int64).astype(object)
    if not is_static(node.shape):
        return None
    if node.op == "sizes":
        return np.array(node["values"], object).reshape(evaluate_shape(node.shape, {}))
    if node.op == "map":
        symbolic = FUNCTIONS[node["function"]].symbolic
        inexact = node.dtype.kind == "f" and node.applies("divide")
        return None if symbolic is None or inexact else np.frompyfunc(symbolic, len(operands), 1)(*operands)
    if node.op == "reduce" and node["function"] != "mean":
        fold = FUNCTIONS[REDUCTIONS[node["function"]]].symbolic
        assert fold is not None
        pairwise = np.frompyfunc(fold, 2, 1)
        return reduce(lambda data, axis: pairwise.reduce(data, axis, keepdims=True), node["axes"], operands[0])
    if node.op in ("gather", "scatter") and any(isinstance(index, Expr) for index in operands[1].flat):
        return None
    if node.op == "slice" and not is_static(node["starts"]):
        return None
    return EVALUATORS[node.op](node, {}, *operands) if node.op in MOVEMENTS | {"scatter"} else None
