"""Evaluates the small subgraphs that stay on the host: constants, shapes, masks and positions."""

from collections.abc import Callable, Iterable, Mapping
from math import prod

import numpy as np

from ovkv.errors import InputError
from ovkv.graph.dims import Sizes, evaluate, evaluate_shape
from ovkv.graph.functions import FUNCTIONS, REDUCTIONS, identity
from ovkv.graph.ir import Node, ordered

Evaluator = Callable[..., np.ndarray]


def _slice(node: Node, sizes: Sizes, data: np.ndarray) -> np.ndarray:
    ranges = []
    for start, step, count in zip(node["starts"], node["steps"], evaluate_shape(node.shape, sizes), strict=True):
        first = evaluate(start, sizes)
        stop = first + count * step
        ranges.append(slice(first, stop if stop >= 0 else None, step) if count else slice(0, 0))
    return data[tuple(ranges)]


def _gather(node: Node, sizes: Sizes, data: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """An index out of range gives zeros, as in OpenVINO."""
    axis, batch_dims = node["axis"], node["batch_dims"]
    shape = evaluate_shape(node.shape, sizes)
    length, batch = data.shape[axis], prod(data.shape[:batch_dims])
    if not length or not prod(shape):
        return np.zeros(shape, data.dtype)
    if not batch_dims and -length <= indices.min() and indices.max() < length:
        return data.take(indices.astype(np.int64, copy=False), axis)
    data = data.reshape(batch, prod(data.shape[batch_dims:axis]), length, -1)
    indices = indices.astype(np.int64, copy=False).reshape(batch, 1, -1, 1)
    inside = (indices >= -length) & (indices < length)
    if inside.all():
        return np.take_along_axis(data, indices, 2).reshape(shape)
    taken = np.take_along_axis(data, np.where(inside, indices, 0), 2)
    return np.where(inside, taken, np.zeros((), data.dtype)).reshape(shape)


def _check_indices(node: Node, sizes: Sizes, indices: np.ndarray) -> np.ndarray:
    least, limit = evaluate(node["least"], sizes), evaluate(node["limit"], sizes)
    low, high = (indices.item(),) * 2 if indices.size == 1 else (indices.min(initial=0), indices.max(initial=-1))
    if low < least or high >= limit:
        wrong = indices[(indices < least) | (indices >= limit)][0]
        source = " and ".join(sorted(node.sources)) or "the number of tokens"
        raise InputError(
            f"{source}: {wrong} is out of range for the model's table of {limit} entries, {least} to {limit - 1} "
            f"(node {node.origin!r})"
        )
    return indices


def _reduce(node: Node, sizes: Sizes, data: np.ndarray) -> np.ndarray:
    function = node["function"]
    fold = FUNCTIONS[REDUCTIONS[function]].host
    total = fold.reduce(data, node["axes"], keepdims=True, initial=identity(function, node.dtype))  # type: ignore[attr-defined]
    return total / max(prod(data.shape[axis] for axis in node["axes"]), 1) if function == "mean" else total


def _cumsum(node: Node, sizes: Sizes, data: np.ndarray) -> np.ndarray:
    data = np.moveaxis(data, node["axis"], 0)[:: -1 if node["reverse"] else 1]
    if node["exclusive"]:
        data = np.concatenate([np.zeros_like(data[:1]), data[:-1]])
    return np.moveaxis(np.cumsum(data, 0)[:: -1 if node["reverse"] else 1], 0, node["axis"])


def _scatter(node: Node, sizes: Sizes, data: np.ndarray, indices: np.ndarray, updates: np.ndarray) -> np.ndarray:
    """An index out of range is skipped."""
    result, axis, indices = data.copy(), node["axis"], indices.astype(np.int64, copy=False)
    inside = (indices >= -data.shape[axis]) & (indices < data.shape[axis])
    places = list(np.nonzero(inside))
    places[axis] = indices[inside]
    if node["function"] == "replace":
        result[tuple(places)] = updates[inside]
    else:
        FUNCTIONS[REDUCTIONS[node["function"]]].host.at(result, tuple(places), updates[inside])  # type: ignore[attr-defined]
    return result


def _top_indices(node: Node, sizes: Sizes, data: np.ndarray) -> np.ndarray:
    keys = data if node["function"] == "min" else -data if data.dtype.kind == "f" else ~data
    count = evaluate(node.shape[node["axis"]], sizes)
    return np.argsort(keys, node["axis"], stable=True).take(range(count), node["axis"])


def _windows(node: Node, sizes: Sizes, data: np.ndarray) -> np.ndarray:
    shape, axis = evaluate_shape(node.shape, sizes), node["axis"]
    places = np.arange(shape[axis])[:, None] * node["step"] + np.arange(shape[-1]) * node["dilation"]
    return np.moveaxis(data.take(places, axis), axis + 1, -1)


def _range(node: Node, sizes: Sizes) -> np.ndarray:
    return evaluate(node["start"], sizes) + evaluate(node["step"], sizes) * np.arange(evaluate(node.shape[0], sizes))


EVALUATORS: dict[str, Evaluator] = {
    "constant": lambda node, sizes: node["stored"].unpack(),
    "sizes": lambda node, sizes: np.array(evaluate_shape(node["values"], sizes)).reshape(node.shape),
    "map": lambda node, sizes, *operands: FUNCTIONS[node["function"]].host(*operands),
    "reshape": lambda node, sizes, data: data.reshape(evaluate_shape(node.shape, sizes)),
    "broadcast": lambda node, sizes, data: np.broadcast_to(data, evaluate_shape(node.shape, sizes)),
    "transpose": lambda node, sizes, data: data.transpose(node["order"]),
    "concat": lambda node, sizes, *parts: np.concatenate(parts, node["axis"]),
    "slice": _slice,
    "gather": _gather,
    "check_indices": _check_indices,
    "reduce": _reduce,
    "cumsum": _cumsum,
    "scatter": _scatter,
    "top_indices": _top_indices,
    "windows": _windows,
    "range": _range,
}
# These only move elements, so they work on arrays of any type.
MOVEMENTS = frozenset({"reshape", "broadcast", "transpose", "concat", "slice", "gather"})


def _run(nodes: Iterable[Node], sizes: Sizes, values: dict[Node, np.ndarray]) -> None:
    with np.errstate(all="ignore"):
        for node in nodes:
            value = EVALUATORS[node.op](node, sizes, *[values[source] for source in node.inputs])
            values[node] = np.asarray(value).astype(node.dtype, copy=False)


def compute(root: Node, sizes: Sizes | None = None, given: Mapping[Node, np.ndarray] | None = None) -> np.ndarray:
    """The value of one node, from the values of some that it depends on."""
    values = dict(given or {})
    _run([node for node in ordered([root], values.__contains__) if node not in values], sizes or {}, values)
    return values[root]


class HostProgram:
    """Computes the same nodes step after step; their constant parts are computed once."""

    def __init__(self, roots: Iterable[Node]) -> None:
        self._roots = list(roots)
        nodes = ordered(self._roots, lambda node: node.constant)
        # Copies, because a constant may be a view of the model's file.
        self._constants = {node: compute(node).copy() for node in nodes if node.constant}
        self._inputs = [node for node in nodes if node.op == "input"]
        self._nodes = [node for node in nodes if not node.constant and node.op != "input"]

    def run(self, sizes: Sizes, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        values = self._constants | {node: inputs[node["name"]].astype(node.dtype, copy=False) for node in self._inputs}
        _run(self._nodes, sizes, values)
        return [values[root] for root in self._roots]
