"""The graph: immutable single-output nodes with symbolic shapes.

op               inputs                     attributes
input                                       name
constant                                    stored (a Stored)
sizes                                       values (Dims, flat)
read             initial value, if any      variable
map              operands, broadcast        function
reshape          data
broadcast        data
transpose        data                       order
slice            data                       starts, steps
windows          data                       axis, step, dilation (a new last axis walks each window)
concat           parts                      axis
gather           data, indices              axis, batch_dims
check_indices    indices                    least, limit
reduce           data                       function, axes (kept, with size 1)
range                                       start, step
cumsum           data                       axis, exclusive, reverse
top_indices      data                       function (max or min), axis
scatter          data, indices, updates     function, axis (indices and updates have one shape)
matmul           a, b
recurrent        projected, initial, lengths, weights, bias     spec
loop             its body's inputs          spec (a LoopSpec)
loop_input                                  number
unpack           loop                       offset (in bytes)
attention        q, k, v, mask if any, sink logits if any     scale, causal, has_sink

Rewrites make these:
norm             data                       spec
embedding        ids                        weight
linear           data, residual if any      spec
dense_attention  q, k, v, bias if any       scale, reach (query i sees the keys before i + reach; None is all)
halve            data                       (as f16, which only a read and dense_attention take)
append           key operand, values        key, value (variables), key_layout, value_layout
paged_attention  append, query operand, bias if any     layout, scale, visibility, sink_logits
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ovkv.graph.dims import Dim, Shape

F16 = np.dtype(np.float16)
F32 = np.dtype(np.float32)
I32 = np.dtype(np.int32)
I64 = np.dtype(np.int64)
BOOL = np.dtype(np.bool_)

# The inputs of a stateful decoder, as OpenVINO's exporters and clients name them.
INPUT_IDS = "input_ids"
INPUTS_EMBEDS = "inputs_embeds"
ATTENTION_MASK = "attention_mask"
POSITION_IDS = "position_ids"
BEAM_IDX = "beam_idx"
LOGITS = "logits"
TOKEN_TYPE_IDS = "token_type_ids"
CACHE_POSITION = "cache_position"
ENCODER_STATES = "encoder_hidden_states"
ENCODER_MASK = "encoder_attention_mask"
POSITIONAL_INPUTS = frozenset({ATTENTION_MASK, POSITION_IDS})
SELECTED_ROWS = "<selected rows>"  # an input that the runtime feeds


@dataclass(frozen=True, eq=False)
class Stored:
    """A constant as its file holds it. `kind` is OpenVINO's name of the element type."""

    kind: str
    shape: tuple[int, ...]
    data: np.ndarray

    def unpack(self) -> np.ndarray:
        if self.kind in ("u4", "i4"):
            pairs = self.data.reshape(-1).view(np.uint8)
            codes = np.stack([pairs & 15, pairs >> 4], -1).reshape(-1)[: prod(self.shape)].reshape(self.shape)
            return codes if self.kind == "u4" else (codes ^ 8).view(np.int8) - np.int8(8)
        if self.kind == "bf16":
            return (self.data.view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(self.shape)
        values = self.data.reshape(self.shape)
        return values.astype(F32, copy=False) if values.dtype.kind == "f" else values


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """One value. Every float is computed as f32, whatever type the model gives it."""

    op: str
    inputs: tuple["Node", ...]
    attributes: Mapping[str, Any]
    dtype: np.dtype
    shape: Shape
    origin: str  # the model's node that this came from; for messages only
    sources: frozenset[str]  # the inputs and variables that it depends on
    constant: bool  # the same in every step
    on_device: bool

    def __getitem__(self, attribute: str) -> Any:
        return self.attributes[attribute]

    def __repr__(self) -> str:
        return f"{self.attributes.get('function', self.op)}{list(self.shape)}"

    @property
    def rank(self) -> int:
        return len(self.shape)

    def applies(self, *functions: str) -> bool:
        return self.op == "map" and self["function"] in functions


@dataclass(frozen=True)
class Port:
    name: str
    dtype: np.dtype  # as the caller sees it
    node: Node


@dataclass(frozen=True)
class Variable:
    """A variable of the model. A paged one is [batch, heads, past, head size] and has no nodes of its own."""

    name: str
    dtype: np.dtype
    shape: Shape
    read: Node | None
    assigned: Node | None
    role: str | None = None  # "key" or "value" if paged

    @property
    def paged(self) -> bool:
        return self.role is not None

    @property
    def kind(self) -> str:
        return "paged" if self.paged else "write-once" if self.assigned is self.read else "dense"


@dataclass(frozen=True)
class Guard:
    """What a step's sizes must satisfy: `holds` is not 0. `problem` has a {} for each of `dims`."""

    holds: Dim
    origin: str = field(compare=False)
    problem: str = field(compare=False)
    dims: Shape = field(compare=False)


@dataclass(frozen=True)
class Graph:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    variables: tuple[Variable, ...]
    guards: tuple[Guard, ...] = ()
    batch: Dim = 1
    tokens: Dim = 1  # a step's new tokens in each row; a model without tokens counts its steps

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node that an output or a variable needs, inputs first."""
        return ordered(self.roots)

    @cached_property
    def mask_covers_past(self) -> bool:
        """If not, attention_mask has a column for each of the step's tokens and no others."""
        return not any(port.name == ATTENTION_MASK and port.node.shape[1:] == (self.tokens,) for port in self.inputs)

    @property
    def roots(self) -> list[Node]:
        state = [node for variable in self.variables for node in (variable.assigned, variable.read) if node]
        return [port.node for port in self.outputs] + state

    @cached_property
    def users(self) -> dict[Node, list[Node]]:
        users: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for node in self.nodes:
            for source in node.inputs:
                users[source].append(node)
        return users


def ordered(roots: Iterable[Node], is_leaf: Callable[[Node], bool] = lambda node: False) -> list[Node]:
    """The roots and what they need, inputs first. Iterative, because a model is thousands of nodes deep."""
    result: list[Node] = []
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            result.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            if not is_leaf(node):
                stack.extend((source, False) for source in reversed(node.inputs))
    return result
