"""Imports Loop and TensorIterator, where the number of turns follows from sizes alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ovkv.graph import dims, ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import Dim, Shape
from ovkv.graph.ir import COMPUTE_TYPES, U8, Graph, Node, Port
from ovkv.graph.shape_values import shape_value

LOOPS = frozenset({"Loop", "TensorIterator"})
_MOST_FUNCTIONS = 2  # applied to an outer product

# (a body, the values of its parameters by their index) -> the value at any of its ports
Translate = Callable[[Any, Mapping[int, Node]], Callable[[Any], Node]]


class _Filling(NamedTuple):
    """A carried tensor of which each turn writes its own place, as exporters collect outputs."""

    axis: int
    part: Any  # the body's port


class LoopImporter:
    def __init__(self, build: Builder, operation: Any, inputs: Sequence[Node]) -> None:
        self._build, self._operation, self._inputs = build, operation, inputs
        self._body = operation.get_function()
        self._is_counted = operation.get_type_name() == "Loop"
        special: list[int] = operation.get_special_body_ports() if self._is_counted else [-1, -1]
        self._counter, self._condition = special  # the body's parameter and result, or -1
        self._parameters: dict[int, Node] = {}
        self._given: dict[Node, Node] = {}  # each of the body's inputs, and the value outside
        self._fillings: dict[int, _Filling] = {}  # by the body's result
        self._wishes = sorted(operation.get_output_descriptions(), key=lambda each: each.output_index)

    def results(self, translate: Translate) -> list[Node]:
        build, origin = self._build, self._build.origin
        described = self._operation.get_input_descriptions()
        sliced = [each for each in described if _is_sliced(each)]
        turns = self._turns([self._parts(each, self._inputs[each.input_index]).shape[0] for each in sliced])
        self._take_sliced(sliced, turns)
        sliced_count = len(self._given)
        carried = self._take_others([each for each in described if not _is_sliced(each)], turns)

        value_at = translate(self._body, self._parameters)
        build.origin = origin
        values = [value_at(result.input_value(0)) for result in self._body.get_results()]
        unchanged = {}
        for index, (inner, outer) in zip(carried, list(self._given.items())[sliced_count:], strict=False):
            build.require(values[index].rank == outer.rank, "a loop that changes the rank of a value")
            build.same_axes(outer.shape, values[index].shape, "a loop's turn changes a size from {} to {}")
            if values[index] is inner:
                unchanged[inner] = outer
        if self._condition >= 0:
            self._require_true(unchanged.get(values[self._condition], values[self._condition]))

        stacked, last = dict[int, Node](), dict[int, Node]()  # wanted from every turn, and from the last; by output
        for wish in self._wishes:
            index = wish.body_value_index
            build.require(getattr(wish, "iteration", -1) == -1, "a loop's value from a turn other than the last")
            if index in self._fillings:
                stacked[wish.output_index] = value_at(self._fillings[index].part)
            elif _is_sliced(wish):
                stacked[wish.output_index] = values[index]
            elif index not in carried:
                last[wish.output_index] = values[index]
        if last:
            build.require(dims.less(0, turns), "a loop of {} turns has no last value", turns)
        outputs = [*(values[index] for index in carried), *stacked.values(), *last.values()]
        body = Graph(_ports(self._given), _ports(outputs), ())
        results = self._results_of(ops.Loop(body, turns, sliced_count, len(carried), len(stacked)))
        others = dict(zip([*stacked, *last], results[len(carried) :], strict=True))
        results = [others.get(x.output_index) or results[carried.index(x.body_value_index)] for x in self._wishes]
        return list(map(self._arranged, results, self._wishes))

    def _arranged(self, result: Node, wish: Any) -> Node:
        """[turns, ...] as one tensor with the turns along an axis, if the wish is for every turn."""
        build, filling = self._build, self._fillings.get(wish.body_value_index)
        if not filling and not _is_sliced(wish):
            return result
        turns, *shape = result.shape
        axis = (filling or wish).axis % len(shape)
        shape[axis] *= turns
        parts = result if filling or wish.stride >= 0 else _reversed(build, result)
        return build.reshape(build.move_axis(parts, 0, axis), shape)

    def _results_of(self, op: ops.Loop) -> list[Node]:
        *offsets, size = op.offsets
        loop = self._build.node(op, list(self._given.values()), U8, (size,))
        return [
            self._build.node(ops.LoopResult(offset), [loop], port.dtype, shape)
            for port, shape, offset in zip(op.body.outputs, op.shapes, offsets, strict=True)
        ]

    def _take(self, outer: Node, shape: Shape) -> Node:
        inner = self._build.node(ops.LoopInput(), (), outer.dtype, shape)
        self._given[inner] = outer
        return inner

    def _take_others(self, described: list[Any], turns: Dim) -> list[int]:
        """Returns the body's result that feeds each carried input."""
        carried = []
        for each in sorted(described, key=lambda each: not _is_merged(each)):
            outer = self._inputs[each.input_index]
            filling = self._filling(each, turns) if _is_merged(each) else None
            if filling:
                self._fillings[each.body_value_index] = filling
            elif _is_merged(each):
                carried.append(each.body_value_index)
            # Weights and sizes go straight into the body, where rewrites and shapes need their values.
            if filling or not (_is_merged(each) or outer.sources or outer.on_device):
                self._parameters[each.body_parameter_index] = outer
            else:
                self._parameters[each.body_parameter_index] = self._take(outer, outer.shape)
        return carried

    def _take_sliced(self, described: list[Any], turns: Dim) -> None:
        build = self._build
        for each in described:
            self._parameters[each.body_parameter_index] = self._take_part(each, self._inputs[each.input_index], turns)
        if self._counter >= 0:
            declared = self._body.get_parameters()[self._counter].output(0)
            shape = (1,) * declared.get_partial_shape().rank.get_length()
            numbers = build.convert(build.range(0, turns), COMPUTE_TYPES[declared.get_element_type().get_type_name()])
            self._parameters[self._counter] = self._take(numbers, shape)

    def _take_part(self, sliced: Any, data: Node, turns: Dim) -> Node:
        """An outer product is made in the body. Outside, a scan's would take a whole state's memory for each token."""
        if isinstance(data.op, ops.Map) and _is_outer_product(data, sliced.axis % data.rank):
            operands = [x if x.constant else self._take_part(sliced, x, turns) for x in data.inputs]
            return self._build.node(
                data.op, operands, data.dtype, self._build.broadcast_shape(*(x.shape for x in operands))
            )
        parts = self._parts(sliced, data)
        return self._take(self._build.slice(parts, {0: (0, turns, 1)}), parts.shape[1:])

    def _parts(self, sliced: Any, data: Node) -> Node:
        """[parts, ...], in the order in which the turns take them."""
        build, size = self._build, sliced.part_size
        axis = sliced.axis % data.rank
        build.require(abs(sliced.stride) == size, "a loop over parts that overlap or leave gaps")
        ends = [end + (data.shape[axis] + 1) * (end < 0) for end in (sliced.start, sliced.end)]
        low, high = ends if sliced.stride > 0 else ends[::-1]
        is_inside = dims.less(-1, low) * dims.less(low - 1, high) * dims.less(high - 1, data.shape[axis])
        build.require(is_inside, "a loop goes from {} to {} on an axis of {}", low, high, data.shape[axis])
        count = dims.floor_divide(high - low, size)
        data = build.slice(data, {axis: (low if sliced.stride > 0 else high - count * size, count * size, 1)})
        parts = build.move_axis(build.reshape(data, dims.with_axis(data.shape, axis, count, size)), axis, 0)
        return parts if sliced.stride > 0 else _reversed(build, parts)

    def _turns(self, part_counts: list[Dim]) -> Dim:
        build, turns = self._build, part_counts[0] if part_counts else -1
        if self._is_counted:
            self._require_true(self._inputs[1])
            limit = shape_value(self._inputs[0])
            if limit is None:
                raise build.refuse("a Loop whose number of turns depends on data")
            turns = turns if limit.item() == -1 else limit.item()
        build.require(dims.less(-1, turns), "a loop of {} turns never ends", turns)
        for count in part_counts:
            build.require(dims.less(turns - 1, count), "a loop of {} turns has only {} parts to take", turns, count)
        return turns

    def _filling(self, merged: Any, turns: Dim) -> _Filling | None:
        """Run as it is written, that would copy the whole tensor in every turn."""
        parameters, index = self._body.get_parameters(), merged.body_value_index
        scatter = self._body.get_results()[index].input_value(0).get_node()
        if scatter.get_type_name() != "ScatterUpdate" or self._counter < 0:
            return None
        whole, place, _, axis = (port.get_node() for port in scatter.input_values())
        while place.get_type_name() in ("Unsqueeze", "Reshape", "Convert"):
            place = place.input_value(0).get_node()
        described = self._operation.get_input_descriptions()
        fills = (
            whole.get_instance_id() == parameters[merged.body_parameter_index].get_instance_id()
            and place.get_instance_id() == parameters[self._counter].get_instance_id()
            and scatter.get_input_partial_shape(1).rank.get_length() == 1
            and axis.get_type_name() == "Constant"
            and self._inputs[merged.input_index].shape[axis.data.item()] == turns
            and all(len(node.output(0).get_target_inputs()) == 1 for node in (whole, scatter))
            and not any(_is_sliced(wish) and wish.body_value_index == index for wish in self._wishes)
            and sum(_is_merged(x) and x.body_value_index == index for x in described) == 1
        )
        return _Filling(axis.data.item(), scatter.input_value(2)) if fills else None

    def _require_true(self, condition: Node) -> None:
        value = shape_value(condition)
        self._build.require(value is not None and value.item() == 1, "a Loop that ends on a condition")


def _is_outer_product(node: Node, axis: int, depth: int = 0) -> bool:
    """Whether it is a function of smaller tensors, each of which has this axis or is a constant without it."""
    if not isinstance(node.op, ops.Map) or not node.on_device or depth > _MOST_FUNCTIONS:
        return False
    for source in node.inputs:
        length = ((1,) * (node.rank - source.rank) + source.shape)[axis]
        if not (length == 1 if source.constant else (source.rank, length) == (node.rank, node.shape[axis])):
            return False
    return all(x.constant or x.shape != node.shape or _is_outer_product(x, axis, depth + 1) for x in node.inputs)


def _is_sliced(description: Any) -> bool:
    return hasattr(description, "part_size")


def _is_merged(description: Any) -> bool:
    return hasattr(description, "body_value_index")


def _ports(nodes: Iterable[Node]) -> tuple[Port, ...]:
    return tuple(Port(f"#{index}", node.dtype, node) for index, node in enumerate(nodes))


def _reversed(build: Builder, parts: Node) -> Node:
    return build.slice(parts, {0: (parts.shape[0] - 1, parts.shape[0], -1)})
