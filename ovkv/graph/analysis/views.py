"""Describes transposes, slices, broadcasts and windows as strides over a stored value, so nothing is copied."""

from collections.abc import Callable
from operator import mul
from typing import NamedTuple

from ovkv.graph import dims, ops
from ovkv.graph.dims import Dim, Shape, dense_strides, with_axis
from ovkv.graph.ir import Node


class View(NamedTuple):
    """Element (i, j, ...) of a value is element start + i * strides[0] + j * strides[1] + ... of `source`."""

    source: Node
    start: Dim
    strides: Shape


def stored_view(node: Node) -> View:
    return View(node, 0, dense_strides(node.shape))


def view_of(node: Node, may_look_through: Callable[[Node], bool]) -> View:
    if isinstance(node.op, ops.LoopResult) and (start := _in_elements(node.op.offset, node)) is not None:
        return View(node.inputs[0], start, dense_strides(node.shape))
    if not isinstance(node.op, ops.View | ops.Reshape) or not may_look_through(node):
        return stored_view(node)
    (data,) = node.inputs
    source, start, strides = inner = view_of(data, may_look_through)
    match node.op:
        case ops.Transpose(order):
            return View(source, start, tuple(strides[axis] for axis in order))
        case ops.Slice(starts, own):
            return View(source, sum(map(mul, starts, strides), start), tuple(map(mul, own, strides)))
        case ops.Broadcast():
            return broadcast_view(inner, data.shape, node.shape)
        case ops.Windows(axis, stride, dilation):
            return View(source, start, (*with_axis(strides, axis, strides[axis] * stride), strides[axis] * dilation))
    reshaped = _reshaped_strides(data.shape, strides, node.shape)
    return stored_view(node) if reshaped is None else View(source, start, reshaped)


def _in_elements(nbytes: Dim, node: Node) -> Dim | None:
    count = dims.floor_divide(nbytes, node.dtype.itemsize)
    return count if count * node.dtype.itemsize == nbytes else None


def broadcast_view(view: View, shape: Shape, target: Shape) -> View:
    """A dynamic axis that differs from the target's may turn out to be 1."""
    missing = len(target) - len(shape)
    strides = [
        stride if dim == wanted else stride * (1 - dims.equal(dim, 1))
        for dim, stride, wanted in zip(shape, view.strides, target[missing:], strict=True)
    ]
    return view._replace(strides=(0,) * missing + tuple(strides))


def _reshaped_strides(shape: Shape, strides: Shape, target: Shape) -> Shape | None:
    """None unless each run of evenly spaced elements is split into whole axes of the target."""
    runs: list[tuple[Dim, Dim]] = []  # (size, stride), innermost first
    for dim, stride in zip(shape[::-1], strides[::-1], strict=True):
        if runs and stride == runs[-1][0] * runs[-1][1]:
            runs[-1] = (runs[-1][0] * dim, runs[-1][1])
        elif dim != 1:
            runs.append((dim, stride))
    result: list[Dim] = []
    taken: Dim = 1
    for dim in target[::-1]:
        if not runs and dim != 1:
            return None
        result.append(runs[0][1] * taken if runs else 0)
        taken = taken * dim
        if runs and taken == runs[0][0]:
            runs, taken = runs[1:], 1
    return None if runs else tuple(result[::-1])
