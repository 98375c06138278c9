"""Reads an OpenVINO model into ovkv's graph. OpenVINO parses; it computes nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, permutations
from typing import Any

import numpy as np
import openvino as ov

from ovkv.errors import UnsupportedModelError
from ovkv.graph import dims, ir, ops
from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, ENCODED, MASK_LENGTH, PAST, SEQUENCES, TOKENS, Dim, Expr, Shape
from ovkv.graph.functions import Fn
from ovkv.graph.host import compute
from ovkv.graph.importing.branches import import_if
from ovkv.graph.importing.loops import LOOPS, LoopImporter
from ovkv.graph.ir import Graph, Guard, Node, Port, Stored, Variable
from ovkv.graph.lowering import LOWERINGS
from ovkv.graph.lowering.operation import Operation
from ovkv.graph.lowering.selection import refuse_escaping_selections

_STRUCTURAL = frozenset({"Parameter", "Constant", "Result", "ReadValue", "Assign", "If"}) | LOOPS
# What may stand between a cache and its attention: the ops that repeat, scale or transpose key heads.
_HEAD_REPEATS = frozenset({"Unsqueeze", "Broadcast", "Reshape", "Multiply", "Tile", "Convert", "Transpose"})
_TOKEN_INPUTS = (ir.INPUT_IDS, ir.INPUTS_EMBEDS, ir.POSITION_IDS, ir.TOKEN_TYPE_IDS, ir.PER_LAYER_INPUTS)


def _named(ports: list[Any]) -> dict[str, Any]:
    """All names differ, although OpenVINO lets ports share one: the graph knows an input by its name alone."""
    named: dict[str, Any] = {}
    for index, port in enumerate(ports):
        name = port_name(port, index)
        while name in named:
            name += f"#{index}"
        named[name] = port
    return named


def port_name(port: Any, index: int) -> str:
    """The decoder contract's name where the port has one; exporters add others beside it."""
    names = port.get_names()
    contract = {ir.INPUT_IDS, ir.INPUTS_EMBEDS, ir.ATTENTION_MASK, ir.POSITION_IDS, ir.BEAM_IDX, ir.LOGITS}
    contract |= {ir.TOKEN_TYPE_IDS, ir.ENCODER_STATES, ir.ENCODER_MASK}
    return min(names & contract or names or {f"#{index}"})


def position_sections(name: str, shape: ov.PartialShape) -> int | None:
    """Multimodal RoPE takes several positions for each token, as [sections, batch, tokens]."""
    has_sections = name == ir.POSITION_IDS and shape.rank.same_scheme(ov.Dimension(3)) and shape[0].is_static
    return shape[0].get_length() if has_sections and shape[0].get_length() > 1 else None


def import_model(model: ov.Model, build: Builder) -> Graph:
    graph = _Importer(model, build).graph()
    covers_past = not (graph.variables and not _can_continue(build.guards) and _masks_only_the_step(model))
    widths = _token_widths(graph, build.guards)
    if widths or not covers_past:
        build.guards.clear()
        graph = _Importer(model, build, covers_past, widths).graph()
    return graph


def _token_widths(graph: Graph, guards: Iterable[Guard]) -> dict[tuple[str, int], Dim]:
    """By input and axis, the sizes of a token's embeddings that a decoder leaves open, but its weights fix."""
    ports = [port for port in graph.inputs if graph.variables and port.name in (ir.INPUTS_EMBEDS, ir.PER_LAYER_INPUTS)]
    places = {dim: (port.name, axis) for port in ports for axis, dim in enumerate(port.node.shape[2:], 2)}
    return {
        places[dim]: size
        for guard in guards
        for dim, size in permutations(guard.dims, 2)
        if isinstance(dim, Expr) and dim in places and isinstance(size, int) and size > 1
        if dims.names_in([guard.holds]) == {dim.name}
        if [dims.evaluate(guard.holds, {dim.name: size + step}) != 0 for step in (0, 1)] == [True, False]
    }


def _masks_only_the_step(model: ov.Model) -> bool:
    """Recurrent layers, as in Mamba, may be exported with a mask that leaves the past out."""
    build = Builder()
    try:
        _Importer(model, build, mask_covers_past=False).graph()
    except UnsupportedModelError:
        return False
    return _can_continue(build.guards)


def _can_continue(guards: Iterable[Guard]) -> bool:
    """Whether a second token fits the model, as far as the lengths of the step, the past and the mask decide that."""
    sizes = dims.step_sizes(past=1, tokens=1)
    return all(dims.evaluate(guard.holds, sizes) for guard in guards if dims.names_in([guard.holds]) <= sizes.keys())


def _fixed_or(declared: Iterable[ov.Dimension], axis: int, name: Dim) -> Dim:
    """A size has a name only where an input leaves it open, since that is what gives the name its value."""
    return next((dim.get_length() for at, dim in enumerate(declared) if at == axis and dim.is_static), name)


def _consumers(operation: Any) -> list[Any]:
    return [target.get_node() for target in operation.output(0).get_target_inputs()]


def _is_cache(operation: Any, readers: set[str], reached_concat: bool = False, depth: int = 0) -> bool:
    """Whether a ReadValue grows by a Concat that attention reads. Its length is then the model's `past`."""
    for consumer in _consumers(operation) if depth < 8 else []:
        kind = consumer.get_type_name()
        if kind in readers and reached_concat:
            return True
        if kind == "Concat" and not reached_concat:
            onward = consumer.get_attributes()["axis"] in (2, -2)
        else:
            onward = kind in _HEAD_REPEATS if reached_concat else kind in ("Gather", "Convert")
        if onward and _is_cache(consumer, readers, reached_concat or kind == "Concat", depth + 1):
            return True
    return False


def _is_only_indexed(port: Any) -> bool:
    """As are the rows of an image that some decoders add to their first layers' results."""
    uses = [(target.get_node().get_type_name(), target.get_index()) for target in port.get_target_inputs()]
    return port.get_element_type().is_real() and set(uses) == {("Gather", 0)}


def _unpacks_filters(convert: Any) -> bool:
    """OpenVINO works a convolution's compressed filters out in f16, and only a matrix product's in f32."""
    source = convert.input_value(0)
    if source.get_element_type() != ov.Type.f16 or source.get_node().get_type_name() == "Constant":
        return False
    is_marked = "decompression_0" in convert.get_rt_info()
    return is_marked and all("Convolution" in user.get_type_name() for user in _consumers(convert))


def _with_bodies(operations: list[Any]) -> Iterator[Any]:
    for operation in operations:
        yield operation
        if operation.get_type_name() in LOOPS:
            yield from _with_bodies(operation.get_function().get_ordered_ops())
        elif operation.get_type_name() == "If":
            for body in (operation.get_then_body(), operation.get_else_body()):
                yield from _with_bodies(body.get_ordered_ops())


class _Importer:
    def __init__(
        self, model: ov.Model, build: Builder, mask_covers_past: bool = True, widths: Mapping[tuple[str, int], Dim] = {}
    ) -> None:
        self._model, self._build, self._mask_covers_past, self._widths = model, build, mask_covers_past, widths
        self._operations = model.get_ordered_ops()
        self._values: dict[int, list[Node]] = {}
        self._reads: dict[str, Variable] = {}
        self._assigned: dict[str, Node] = {}
        self._symbols = (dims.symbol(f"size{index}") for index in count())
        self._state_sizes: dict[Dim, Dim] = {}
        has_softmax = any(operation.get_type_name() == "Softmax" for operation in self._operations)
        readers = {"ScaledDotProductAttention", "MatMul"} if has_softmax else {"ScaledDotProductAttention"}
        self._caches = {
            operation.get_instance_id()
            for operation in self._operations
            if operation.get_type_name() == "ReadValue"
            and operation.get_output_partial_shape(0).rank.same_scheme(ov.Dimension(4))
            and _is_cache(operation, readers)
        }

    def graph(self) -> Graph:
        self._refuse_missing_operations()
        inputs = self._inputs()
        for operation in self._operations:
            self._import(operation)
        named = _named(self._model.outputs).items()
        outputs = tuple(Port(name, self._public_type(port), self._value_at(port)) for name, port in named)
        variables = tuple(replace(x, assigned=self._assigned.get(x.name, x.read)) for x in self._reads.values())
        shapes = (port.node.shape for port in inputs if port.name in (ir.INPUT_IDS, ir.INPUTS_EMBEDS))
        batch, tokens = next((shape[:2] for shape in shapes if len(shape) >= 2), (1, 1))
        for variable in variables:  # or a step could leave a value that no snapshot and no setter takes back
            self._build.origin = variable.name
            assigned = variable.assigned.shape if variable.assigned else ()
            for declared, dim in zip(variable.shape, assigned, strict=False):
                if isinstance(declared, int):
                    self._build.same(dim, declared)
        graph = Graph(inputs, outputs, variables, batch=batch, tokens=tokens)
        refuse_escaping_selections(graph, self._build)
        return graph

    def _refuse_missing_operations(self) -> None:
        missing: dict[str, str] = {}
        for operation in _with_bodies(self._operations):
            kind = operation.get_type_name()
            if kind not in LOWERINGS and kind not in _STRUCTURAL:
                missing.setdefault(kind, operation.get_friendly_name())
        if missing:
            listed = ", ".join(f"{kind} (node {name!r})" for kind, name in sorted(missing.items()))
            raise UnsupportedModelError(f"The model needs operations that ovkv lacks: {listed}")

    def _inputs(self) -> tuple[Port, ...]:
        named = _named(self._model.inputs).items()
        known = self._contract_shapes({name: port.get_partial_shape() for name, port in named})
        ports = []
        for name, port in named:
            self._build.origin = name
            leading = known.get(name, ())
            if name in ir.POSITIONAL_INPUTS and not port.get_partial_shape().rank.same_scheme(ov.Dimension(2)):
                sections = position_sections(name, port.get_partial_shape())
                leading = (sections, *leading) if sections and leading else ()
            widths = {axis: size for (owner, axis), size in self._widths.items() if owner == name}
            shape = self._shape(port.get_partial_shape(), dict(enumerate(leading)) | widths)
            self._build.same_axes(shape, leading)
            is_table = bool(known and self._caches) and name not in known and _is_only_indexed(port)
            node = self._build.node(ops.Input(name, is_table), (), self._compute_type(port), shape)
            self._values[port.get_node().get_instance_id()] = [node]
            ports.append(Port(name, self._public_type(port), node))
        return tuple(ports)

    def _contract_shapes(self, declared: Mapping[str, ov.PartialShape]) -> dict[str, Shape]:
        """The leading axes of a language model's inputs."""
        source = next((declared[name] for name in (ir.INPUT_IDS, ir.INPUTS_EMBEDS) if name in declared), None)
        if source is None:
            return {}
        batch, tokens = _fixed_or(source, 0, BATCH), _fixed_or(source, 1, TOKENS)
        encoded = _fixed_or(declared.get(ir.ENCODER_MASK, ()), 1, ENCODED)
        known: dict[str, Shape] = dict.fromkeys(_TOKEN_INPUTS, (batch, tokens))
        known |= dict.fromkeys((ir.IMAGE_ROWS, ir.IMAGE_ROWS_MASK), (batch, tokens))
        known |= {ir.BEAM_IDX: (batch,), ir.ENCODER_STATES: (batch,), ir.ENCODER_MASK: (batch, encoded)}
        is_encoder = not self._model.get_variables() and declared.keys() <= {*_TOKEN_INPUTS, ir.ATTENTION_MASK}
        if is_encoder or not self._mask_covers_past:
            return known | {ir.ATTENTION_MASK: (batch, tokens)}
        return known | {ir.ATTENTION_MASK: (batch, PAST + tokens if self._caches else MASK_LENGTH)}

    def _shape(self, partial: ov.PartialShape, known: dict[int, Dim]) -> Shape:
        self._build.require(partial.rank.is_static, "an input or a variable of unknown rank")
        return tuple(
            dim.get_length() if dim.is_static else known.get(axis) or next(self._symbols)
            for axis, dim in enumerate(partial)
        )

    def _compute_type(self, port: Any) -> np.dtype:
        name = port.get_element_type().get_type_name()
        self._build.require(name in ir.COMPUTE_TYPES, f"element type {name}")
        return ir.COMPUTE_TYPES[name]

    def _public_type(self, port: Any) -> np.dtype:
        name = port.get_element_type().get_type_name()
        self._build.require(name not in ("bf16", "u4", "i4"), f"an input, output or variable of type {name}")
        return np.dtype(port.get_element_type().to_dtype())

    def _import(self, operation: Any) -> None:
        self._build.origin = operation.get_friendly_name()
        if operation.get_type_name() != "Parameter":
            self._values[operation.get_instance_id()] = self._translate(operation)

    def _translate_body(self, body: Any, parameters: Mapping[int, Node]) -> Callable[[Any], Node]:
        operations = body.get_ordered_ops()
        selections = len(self._build.selections)
        if any(operation.get_type_name() in ("ReadValue", "Assign") for operation in operations):
            raise self._build.refuse("a variable inside a loop or an If")
        for index, parameter in enumerate(body.get_parameters()):
            if index in parameters:
                self._values[parameter.get_instance_id()] = [parameters[index]]
            elif _consumers(parameter):
                raise self._build.refuse(f"a body whose parameter {index} is given no value")
        for operation in operations:
            self._import(operation)
            if len(self._build.selections) > selections:
                raise self._build.refuse("a size that depends on data, inside a loop or an If")
        return self._value_at

    def _value_at(self, port: Any) -> Node:
        return self._values[port.get_node().get_instance_id()][port.get_index()]

    def _translate(self, operation: Any) -> list[Node]:
        kind = operation.get_type_name()
        inputs = list(map(self._value_at, operation.input_values()))
        if kind in LOOPS:
            return LoopImporter(self._build, operation, inputs).results(self._translate_body)
        if kind == "If":
            return import_if(self._build, operation, inputs, self._translate_body)
        output = operation.output(0)
        dtype = self._compute_type(output)
        if kind == "Constant":
            stored = Stored(output.get_element_type().get_type_name(), tuple(output.get_shape()), operation.data)
            return [self._build.stored(stored, dtype)]
        if kind == "Convert" and inputs[0].constant and _unpacks_filters(operation):
            with np.errstate(over="ignore"):
                halves = compute(inputs[0]).astype(ir.F16)
            return [self._build.stored(Stored("f16", halves.shape, halves), dtype)]
        if kind == "ReadValue":
            return [self._read(operation, inputs, dtype)]
        if kind == "Assign":
            self._assigned[operation.get_variable_id()] = inputs[0]
        if kind in ("Assign", "Result"):
            return inputs
        attributes = operation.get_attributes()
        if attributes.get("auto_broadcast", "numpy") not in ("numpy", "none", "explicit"):
            raise self._build.refuse(f"{kind} with {attributes['auto_broadcast']} broadcasting")
        version = operation.get_type_info().version_id.removeprefix("opset")
        outer = self._build.may_be_discarded
        self._build.may_be_discarded |= all(user.get_type_name() == "Select" for user in _consumers(operation))
        op = Operation(self._build, kind, int(version) if version.isdigit() else 0, inputs, attributes, dtype)
        result = LOWERINGS[kind](self._build, op, *inputs)
        self._build.may_be_discarded = outer
        results = result if isinstance(result, list) else [result]
        for index in range(len(results), operation.get_output_size()):
            self._build.require(not operation.output(index).get_target_inputs(), f"output {index} of {kind}")
        return [self._rounded(node, port) for node, port in zip(results, operation.outputs(), strict=False)]

    def _rounded(self, node: Node, port: Any) -> Node:
        """bf16 cannot tell positions past 256 apart, and a model that counts in it was trained that way."""
        if node.on_device or node.constant or port.get_element_type() != ov.Type.bf16:
            return node
        return node.map(Fn.ROUND_TO_BF16)

    def _read(self, operation: Any, initial: list[Node], dtype: np.dtype) -> Node:
        name = operation.get_variable_id()
        is_cache = operation.get_instance_id() in self._caches
        known: dict[int, Dim] = {0: SEQUENCES, 2: PAST} if is_cache else {}
        assignments = [user for user in _consumers(operation) if user.get_type_name() == "Assign"]
        if initial and any(assignment.get_variable_id() == name for assignment in assignments):
            # A write-once value may be older than this step's inputs. It has their batch, but lengths of its own.
            known = {
                axis: dim if dim == BATCH else self._state_sizes.setdefault(dim, next(self._symbols))
                for axis, dim in enumerate(initial[0].shape)
            }
        shape = self._shape(operation.get_output_partial_shape(0), known)
        node = self._build.node(ops.Read(name), initial, dtype, shape)
        self._reads[name] = Variable(name, self._public_type(operation.output(0)), shape, node, None)
        return node
