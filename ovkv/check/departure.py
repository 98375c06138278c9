"""Finds the first node at which ovkv departs from OpenVINO, by bisecting the graph."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import openvino as ov

from ovkv.check.difference import Difference
from ovkv.check.inputs import Conversation
from ovkv.check.running import run_alone, run_reference
from ovkv.errors import Error

Value = tuple[int, int]  # a node's place among the ordered ops, and one of its outputs


@dataclass(frozen=True)
class Departure:
    node: str
    operation: str
    difference: Difference


def first_departure(
    model: ov.Model,
    compile_model: Callable[[ov.Model], Any],
    conversation: Conversation,
    output: int,
    difference: Difference,
    departs: Callable[[Difference], bool],
) -> Departure:
    """`output` differs by `difference` in the last step. The node returned departs, and none that feeds it is seen to.

    Each trial makes one more value an output. All at once would undo every fusion, and with it a fused kernel's fault.
    """
    model = model.clone()  # The trials are clones too, so all order their nodes alike.
    nodes = model.get_ordered_ops()
    places = {node.get_instance_id(): place for place, node in enumerate(nodes)}

    def value_of(port: Any) -> Value:
        return places[port.get_node().get_instance_id()], port.get_index()

    sources = {place: [value_of(port) for port in node.input_values()] for place, node in enumerate(nodes)}
    varying = _varying(nodes, sources)
    culprit = value_of(model.get_results()[output].input_value(0))
    suspects = {value for value in _feeding(culprit, sources) if value[0] in varying}
    while suspects:
        value = sorted(suspects)[len(suspects) // 2]
        seen = _observe(model, value, compile_model, conversation)
        suspects.remove(value)
        if seen is not None and departs(seen):
            culprit, difference = value, seen
            suspects &= _feeding(value, sources)
        elif seen is not None:
            suspects -= _feeding(value, sources)
    node = nodes[culprit[0]]
    return Departure(node.get_friendly_name(), node.get_type_name(), difference)


def _varying(nodes: Iterable[Any], sources: Mapping[int, list[Value]]) -> set[int]:
    """The nodes that compute on the inputs' or the state's values, rather than on shapes and weights alone."""
    found: set[int] = set()
    for place, node in enumerate(nodes):
        kind = node.get_type_name()
        if kind in ("Parameter", "ReadValue") or (kind != "ShapeOf" and any(at in found for at, _ in sources[place])):
            found.add(place)
    return found


def _feeding(value: Value, sources: Mapping[int, list[Value]]) -> set[Value]:
    found: set[Value] = set()
    waiting = list(sources[value[0]])
    while waiting:
        source = waiting.pop()
        if source not in found:
            found.add(source)
            waiting += sources[source[0]]
    return found


def _observe(
    model: ov.Model, value: Value, compile_model: Callable[[ov.Model], Any], conversation: Conversation
) -> Difference | None:
    """None where either runtime cannot give the value as an output."""
    trial = model.clone()
    trial.add_results([ov.op.Result(trial.get_ordered_ops()[value[0]].output(value[1]))])
    try:
        actual, expected = run_alone(compile_model(trial), conversation), run_reference(trial, conversation)
    except Error:
        return None
    return Difference.between(actual[-1][-1], expected[-1][-1], conversation[-1])
