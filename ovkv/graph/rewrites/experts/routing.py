"""Rewrites a sum over experts as a sum over each token's own choices.

Exporters multiply by all experts and weigh most with 0, or list each expert's tokens, or sort the tokens by expert. All
of these only move rows between the same products and functions. So this makes up some choices, finds the rows that each
token's sum takes, and follows them back. What is computed on the way is built again, on [tokens, slots, width].
"""

from itertools import count

import numpy as np

from ovkv.errors import InputError
from ovkv.graph import ops
from ovkv.graph.analysis.routes import Routes
from ovkv.graph.builder import Builder
from ovkv.graph.dims import is_static, static, volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.host import compute, scalar
from ovkv.graph.ir import F32, I32, Graph, Node, ordered
from ovkv.graph.rewrites.engine import Rewriter, Rule, either_order
from ovkv.graph.rewrites.experts.places import Place, Places, Tracker, Unsure, gathered
from ovkv.graph.rewrites.weights import WeightRules

_MOST_STEPS = 256  # through the functions and products of one layer's expert


def route_experts(graph: Graph, weights: WeightRules) -> Rule:
    """sum over experts e of f(x, matrices[e], routing weights)  ->  sum over slots of f(experts(x, choices))"""

    def route(rewrite: Rewriter, node: Node, old: Node) -> Node | None:
        if not _is_sum(node) or any(_adds_rows(user) and user.inputs[0] is old for user in graph.users[old]):
            return None
        routes = Routes.behind(node, volume(node.shape[:-1]))
        try:
            return _Rebuilder(rewrite.build, routes, weights).sum(node) if routes else None
        except (Unsure, InputError):  # the made-up step may be longer than a table of positions
            return None

    return route


def _adds_rows(node: Node) -> bool:
    return node.op == ops.Scatter(Fold.SUM, node.rank - 2) and volume(node.shape[:-2]) == 1


def _is_sum(node: Node) -> bool:
    if not node.on_device or node.dtype != F32 or not is_static(node.shape[-1:]) or volume(node.shape[-1:]) in (0, 1):
        return False
    is_reduced = isinstance(node.op, ops.Reduce) and node.op.fold is Fold.SUM and len(node.op.axes) == 1
    return is_reduced or _adds_rows(node)


def _width(node: Node) -> int:
    if not is_static(node.shape[-1:]):
        raise Unsure
    return static(volume(node.shape[-1:]))


def _works_along_rows(node: Node) -> bool:
    last = node.rank - 1
    is_along = node.op == ops.Concat(last) or (isinstance(node.op, ops.Reduce) and node.op.axes == (last,))
    is_along |= isinstance(node.op, ops.Slice) and set(node.op.strides[:-1]) <= {1} and not node.op.dims
    return is_along and all(source.shape[:-1] == node.shape[:-1] for source in node.inputs)


class _Rebuilder:
    def __init__(self, build: Builder, routes: Routes, weights: WeightRules) -> None:
        self._build, self._routes, self._weights = build, routes, weights
        self._tracker = Tracker(routes)
        self._choices = build.convert(build.reshape(routes.choices, (routes.rows, routes.slots)), I32)
        self._pairs = np.arange(routes.draws.size).reshape(routes.draws.shape)
        self._products: dict[object, Node] = {}
        self._steps = count()

    def sum(self, root: Node) -> Node:
        build, routes, width = self._build, self._routes, _width(root)
        places, start, counts = self._scattered(root) if _adds_rows(root) else self._reduced(root)
        terms, weights = self._rebuilt(places, width), build.constant(np.ones((routes.slots, 1)), F32)
        if not self._products or _width(terms) != width:
            raise Unsure
        for rows, factor in either_order(terms, Fn.MULTIPLY):
            if (rows.shape, factor.shape) == (terms.shape, (routes.rows, routes.slots, 1)):
                terms, weights = rows, factor
        weights = weights if counts is None else counts.select(weights, 0)
        total = build.reshape(build.matmul(build.swap_last_axes(weights), terms), root.shape)
        return total if start is None else start + total

    def _reduced(self, root: Node) -> tuple[Places, None, Node | None]:
        """Over the slots; or over all experts, of which the unchosen must give 0. Also gives the slots that count."""
        assert isinstance(root.op, ops.Reduce)
        routes, width, (data,), (axis,) = self._routes, _width(root), root.inputs, root.op.axes
        if data.shape[axis] not in (routes.experts, routes.slots):
            raise Unsure
        rows = np.moveaxis(self._tracker.numbers(data, width), axis, -1).reshape(-1, static(data.shape[axis]))
        rows = np.broadcast_to(rows, (len(routes.draws), *rows.shape))
        if data.shape[axis] != routes.experts:
            return {data: Place(self._pairs.reshape(-1), rows.reshape(-1))}, None, None
        is_idle = np.ones(rows.shape, bool)
        np.put_along_axis(is_idle, routes.draws, False, 2)
        idle = Place(np.broadcast_to(self._pairs[..., :1], rows.shape)[is_idle], rows[is_idle])
        if len(idle.rows) and self._value({data: idle}, width) != 0:
            raise Unsure
        is_last = ~np.triu(routes.draws[..., None] == routes.draws[..., None, :], 1).any(-1)
        place = Place(self._pairs[is_last], np.take_along_axis(rows, routes.draws, 2)[is_last])
        return {data: place}, None, None if routes.are_distinct else self._is_last_of_its_expert()

    def _is_last_of_its_expert(self) -> Node:
        """[tokens, slots, 1]: an expert that is chosen twice counts once."""
        build, slots = self._build, self._routes.slots
        own, other = (
            build.with_trailing_axes(self._choices, 1),
            build.reshape(self._choices, (self._routes.rows, 1, slots)),
        )
        returns = own.map(Fn.EQUAL, other) & build.constant(np.triu(np.ones((slots, slots)), 1), np.dtype(bool))
        return build.reduce(Fold.MAX, returns, [2]).map(Fn.NOT)

    def _scattered(self, root: Node) -> tuple[Places, Node | None, None]:
        """Scatters that add up each token's rows, expert after expert. Also gives what they start from, unless 0."""
        routes, width, start = self._routes, _width(root), root
        scatters: list[Node] = []
        while _adds_rows(start):
            scatters.insert(0, start)
            start = start.inputs[0]
        tokens, found = routes.draws.shape[1], []
        for number, scatter in enumerate(scatters):
            if (indices := self._tracker.indices(scatter.inputs[1], width)) is None:
                raise Unsure
            targets = np.stack(indices).reshape(len(indices), -1)
            draw, row = np.nonzero((targets >= -tokens) & (targets < tokens))
            found.append([draw * tokens + targets[draw, row] % tokens, np.full(len(row), number), row])
        token, numbers, rows = np.concatenate(found, 1)
        order = np.argsort(token, stable=True)
        if not np.array_equal(token[order], self._pairs.reshape(-1) // routes.slots):
            raise Unsure
        pairs = np.empty_like(order)
        pairs[order] = np.take_along_axis(self._pairs, routes.draws.argsort(stable=True), 2).reshape(-1)
        parts = (
            (x.inputs[2], Place(pairs[numbers == number], rows[numbers == number])) for number, x in enumerate(scatters)
        )
        return (
            gathered(parts),
            None if scalar(start.behind(ops.Broadcast, ops.Reshape, Fn.CONVERT)) == 0 else start,
            None,
        )

    def _take_a_step(self) -> None:
        if next(self._steps) > _MOST_STEPS:
            raise Unsure

    def _value(self, places: Places, width: int) -> float | None:
        """What all these rows are filled with. 0 times anything counts as 0."""
        self._take_a_step()
        *_, ends = self._tracker.trail(places, width)
        values = {self._node_value(node, place, width) for node, place in ends.items()}
        return values.pop() if len(values) == 1 else None

    def _node_value(self, node: Node, place: Place, width: int) -> float | None:
        if node.constant or node.dtype != F32:
            if (known := self._routes.values(node)) is None:
                return None
            tables = np.stack(known).reshape(len(known), -1, width)
            values = tables if node.is_scalar else tables[self._tracker.draw_of(place.pairs), place.rows]
            is_fixed = node.constant or values.flat[0] in (0, 1)  # a larger number may be a size of the made-up step
            return float(values.flat[0]) if is_fixed and (values == values.flat[0]).all() else None
        if volume(node.shape) == self._routes.rows * width:  # the token's own
            return None
        if isinstance(node.op, ops.Map):
            operands = [self._value(*self._operand({node: place}, at, width)) for at in range(len(node.inputs))]
            if None in operands:
                return 0.0 if node.op.applies(Fn.MULTIPLY) and 0 in operands else None
            given = {x: np.array(value, x.dtype) for x, value in zip(node.inputs, operands, strict=True)}
            return float(compute(node, given=given))
        if isinstance(node.op, ops.MatMul | ops.Slice) and width == _width(node) > 1:
            is_linear = isinstance(node.op, ops.MatMul) or _works_along_rows(node)
            return 0.0 if is_linear and self._value(*self._operand({node: place}, 0, width)) == 0 else None
        return None

    def _operand(self, places: Places, index: int, width: int) -> tuple[Places, int]:
        """Its places and its width."""
        widths = {1 if width == 1 else _width(node.inputs[index]) for node in places}
        if len(widths) > 1:
            raise Unsure
        return self._tracker.operand(places, index, width), widths.pop()

    def _rebuilt(self, places: Places, width: int) -> Node:
        """A node that broadcasts to [tokens, slots, width], and holds each pair's row."""
        self._take_a_step()
        trail = list(self._tracker.trail(places, width))
        if routed := next(filter(None, (self._from_the_router(each, width) for each in reversed(trail))), None):
            return routed
        build, places = self._build, trail[-1]
        node, *others = places
        if all(each.constant for each in places):
            return self._constant(places, width)
        if any(each.dtype != F32 for each in node.inputs) and (value := self._value(places, width)) is not None:
            return build.constant(value, node.dtype)
        if any((other.op, len(other.inputs)) != (node.op, len(node.inputs)) for other in others):
            raise Unsure
        if isinstance(node.op, ops.Map):
            operands = [self._rebuilt(*self._operand(places, at, width)) for at in range(len(node.inputs))]
            shape = build.broadcast_shape(*(operand.shape for operand in operands))
            return build.node(node.op, operands, node.dtype, shape)
        if any(_width(each) != width for each in places):
            raise Unsure
        if isinstance(node.op, ops.MatMul) and node.dtype == F32 and width > 1:
            return self._product(places, width)
        if all(map(_works_along_rows, places)):
            return self._along_rows(places, width)
        raise Unsure

    def _rows(self, places: Places, width: int) -> Node:
        """[tokens, slots or 1, width]"""
        return self._build.broadcast(self._rebuilt(places, width), (self._routes.rows, 1, width))

    def _along_rows(self, places: Places, width: int) -> Node:
        build, node = self._build, next(iter(places))
        if any(_width(a) != _width(b) for each in places for a, b in zip(each.inputs, node.inputs, strict=True)):
            raise Unsure
        operands = [
            self._rows(gathered((each.inputs[at], place) for each, place in places.items()), _width(source))
            for at, source in enumerate(node.inputs)
        ]
        if isinstance(node.op, ops.Slice):
            return build.slice(operands[0], {2: (node.op.starts[-1], width, node.op.strides[-1])})
        if isinstance(node.op, ops.Reduce):
            return build.reduce(node.op.fold, operands[0], [2])
        return build.concat([build.broadcast(x, (self._routes.slots, 1)) for x in operands], 2)

    def _from_the_router(self, places: Places, width: int) -> Node | None:
        """What needs no following: a token's row, or a number for each of its slots or for each expert."""
        (node, (pairs, rows)), *others = places.items()
        if others or node.constant:
            return None
        build, routes = self._build, self._routes
        own, size = pairs % routes.draws[0].size, volume(node.shape)
        token = own // routes.slots
        if size == routes.rows * width and (rows == token).all():
            if routes.slots == 1 < width and routes.choices in ordered([node], lambda x: x is routes.choices):
                return None  # with one slot, an expert's results lie as the tokens do
            return build.reshape(node, (routes.rows, 1, width))
        if width == 1 and size == routes.rows * routes.slots and (rows == own).all():
            return build.reshape(node, (routes.rows, routes.slots, 1))
        chosen = token * routes.experts + routes.draws.flat[pairs]
        if width == 1 and size == routes.rows * routes.experts and (rows == chosen).all():
            table = build.reshape(node, (routes.rows, routes.experts))
            return build.with_trailing_axes(build.gather(table, self._choices, 1, 1), 1)
        return None

    def _by_expert(self, places: Places) -> list[tuple[Node, int]]:
        """The one row that all of an expert's pairs take."""
        found: dict[int, tuple[Node, int]] = {}
        for node, (pairs, rows) in places.items():
            for number in np.unique(rows * self._routes.experts + self._routes.draws.flat[pairs]).tolist():
                row, expert = divmod(number, self._routes.experts)
                if found.setdefault(expert, (node, row)) != (node, row):
                    raise Unsure
        return [found[expert] for expert in range(self._routes.experts)]

    def _constant(self, places: Places, width: int) -> Node:
        values = {node: compute(node).reshape(-1, width) for node in places}
        table, dtype = np.stack([values[node][row] for node, row in self._by_expert(places)]), next(iter(places)).dtype
        if (table == table[0]).all():
            return self._build.constant(table[0], dtype)
        return self._build.gather(self._build.constant(table, dtype), self._choices, 0)

    def _product(self, places: Places, width: int) -> Node:
        data = self._rows(*self._operand(places, 0, width))
        matrices = self._by_expert(gathered(self._matrices(node, place, width) for node, place in places.items()))
        if len(set(matrices)) == 1 and matrices[0][0].rank == 2:
            return self._build.matmul(data, matrices[0][0])
        key = (data, *matrices)
        if key not in self._products:
            op = ops.Experts(tuple((self._weights.stack(self._build, stack)[index],) for stack, index in matrices))
            shape = (self._routes.rows, self._routes.slots, width)
            self._products[key] = self._build.node(op, [data, self._choices], F32, shape)
        return self._products[key]

    def _matrices(self, product: Node, place: Place, width: int) -> tuple[Node, Place]:
        """A constant stack, and which of its matrices each pair meets."""
        stack, shape = product.inputs[1], self._tracker.shape(product, width)
        leading = self._tracker.shape(stack, width)[:-2]
        numbers = np.broadcast_to(np.arange(np.prod(leading, dtype=int)).reshape(*leading, 1, 1), shape).flat[
            place.rows
        ]
        if stack.op == ops.Gather(0, 0) and stack.inputs[0].rank == 3 and not stack.constant:
            stack, indices = stack.inputs[0], self._routes.values(stack.inputs[1])
            if indices is None or not stack.constant:
                raise Unsure
            numbers = np.stack(indices).reshape(len(indices), -1)[self._tracker.draw_of(place.pairs), numbers]
            if numbers.min() < 0 or numbers.max() >= static(stack.shape[0]):
                raise Unsure
        if not stack.constant or 0 in stack.shape:
            raise Unsure
        return stack, Place(place.pairs, numbers.astype(int))
