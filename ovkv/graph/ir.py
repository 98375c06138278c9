"""The graph: immutable single-output nodes with symbolic shapes. Their operations are in ops.py."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum, auto
from functools import cached_property
from math import prod
from typing import Any, ClassVar, Literal, Protocol, TypeVar, dataclass_transform

import numpy as np

from ovkv.graph.dims import Dim, Expr, Shape, symbolic_in
from ovkv.graph.functions import Fn

F16 = np.dtype(np.float16)
F32 = np.dtype(np.float32)
I8 = np.dtype(np.int8)
U8 = np.dtype(np.uint8)
I32 = np.dtype(np.int32)
I64 = np.dtype(np.int64)
BOOL = np.dtype(np.bool_)

# OpenVINO's names of element types.
ElementKind = Literal[
    "boolean", "f16", "bf16", "f32", "f64", "i4", "i8", "i16", "i32", "i64", "u4", "u8", "u16", "u32", "u64"
]
COMPUTE_TYPES: dict[ElementKind, np.dtype] = {"boolean": BOOL, "f32": F32, "f16": F32, "bf16": F32, "f64": F32}
COMPUTE_TYPES |= {"i8": I8, "i4": I8, "i16": np.dtype("int16"), "i32": I32, "i64": I64}
COMPUTE_TYPES |= {"u8": U8, "u4": U8, "u16": np.dtype("uint16"), "u32": np.dtype("uint32"), "u64": np.dtype("uint64")}
ELEMENT_KINDS = {dtype: kind for kind, dtype in reversed(COMPUTE_TYPES.items())}  # the first kind of each type

# The inputs of a stateful decoder, as OpenVINO's exporters and clients name them.
INPUT_IDS = "input_ids"
INPUTS_EMBEDS = "inputs_embeds"
ATTENTION_MASK = "attention_mask"
POSITION_IDS = "position_ids"
BEAM_IDX = "beam_idx"
LOGITS = "logits"
TOKEN_TYPE_IDS = "token_type_ids"
PER_LAYER_INPUTS = "per_layer_inputs"
CACHE_POSITION = "cache_position"
ENCODER_STATES = "encoder_hidden_states"
ENCODER_MASK = "encoder_attention_mask"
# ovkv's own, in a model that reads images: rows that replace the embeddings of the tokens that the mask marks.
IMAGE_ROWS = "image_rows"
IMAGE_ROWS_MASK = "image_rows_mask"
POSITIONAL_INPUTS = frozenset({ATTENTION_MASK, POSITION_IDS})
SELECTED_ROWS = "<selected rows>"  # an input that the runtime feeds
STATE = "<state>"  # among a node's sources: a variable, or what a loop hands to its body


@dataclass(frozen=True, eq=False)
class Stored:
    """A constant as its file holds it."""

    kind: ElementKind
    shape: tuple[int, ...]
    data: np.ndarray

    def decode(self) -> np.ndarray:
        if self.kind in ("u4", "i4"):
            pairs = self.data.reshape(-1).view(np.uint8)
            codes = np.stack([pairs & 15, pairs >> 4], -1).reshape(-1)[: prod(self.shape)].reshape(self.shape)
            return codes if self.kind == "u4" else (codes ^ 8).view(np.int8) - np.int8(8)
        if self.kind == "bf16":  # not by ml_dtypes, whose import would slow every start
            return (self.data.view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(self.shape)
        return self.data.reshape(self.shape).astype(COMPUTE_TYPES[self.kind], copy=False)


@dataclass_transform(frozen_default=True)
class Op:
    """What a node does to its inputs. Nodes with equal operations, inputs, types and shapes are one node.

    Each subclass is a frozen dataclass. Without `eq`, no two of its instances are equal.
    """

    type_name: ClassVar[str]  # as profiles and explain() show it

    def __init_subclass__(cls, type_name: str = "", eq: bool = True) -> None:
        cls.type_name = type_name
        dataclass(frozen=True, eq=eq)(cls)

    def __str__(self) -> str:
        return self.type_name

    @property
    def dims(self) -> list[Expr]:
        """The symbolic sizes among its fields."""
        return symbolic_in(vars(self).values())

    def applies(self, *functions: Fn) -> bool:
        """Whether it is a Map of one of these."""
        return False


_OpT = TypeVar("_OpT", bound=Op)


class _Builder(Protocol):
    def map(self, function: Fn, *operands: "Node | float") -> "Node": ...


def _operator(function: Fn) -> Callable[["Node", "Node | float"], "Node"]:
    return lambda node, other: node.map(function, other)


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """One value. Every float is computed as f32, whatever type the model gives it.

    While its builder lives, operators make elementwise nodes; but `==` compares nodes, and `/` truncates integers.
    """

    op: Op
    inputs: tuple["Node", ...]
    dtype: np.dtype
    shape: Shape
    origin: str  # the model's node that this came from; for messages only
    sources: frozenset[str]  # the inputs and variables that it depends on
    constant: bool  # the same in every step
    on_device: bool
    builder: _Builder  # a weak proxy, or the graph would keep alive all that the rewrites replaced

    __add__, __sub__, __mul__ = _operator(Fn.ADD), _operator(Fn.SUBTRACT), _operator(Fn.MULTIPLY)
    __truediv__, __and__, __or__ = _operator(Fn.DIVIDE), _operator(Fn.AND), _operator(Fn.OR)
    __lt__, __gt__, __ge__ = _operator(Fn.LESS), _operator(Fn.GREATER), _operator(Fn.GREATER_EQUAL)

    def __rsub__(self, other: float) -> "Node":
        return self.builder.map(Fn.SUBTRACT, other, self)

    def map(self, function: Fn, *others: "Node | float") -> "Node":
        return self.builder.map(function, self, *others)

    def select(self, chosen: "Node | float", otherwise: "Node | float") -> "Node":
        return self.map(Fn.SELECT, chosen, otherwise)

    def __repr__(self) -> str:
        return f"{self.op}{list(self.shape)}"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_scalar(self) -> bool:
        """Whether it is one constant number."""
        return self.constant and all(dim == 1 for dim in self.shape)

    def behind(self, *skipped: type[Op] | Fn) -> "Node":
        """The nearest node along first inputs that is none of these operations and functions."""
        is_skipped = any(self.op.applies(x) if isinstance(x, Fn) else isinstance(self.op, x) for x in skipped)
        return self.inputs[0].behind(*skipped) if is_skipped else self


@dataclass(frozen=True)
class Port:
    name: str
    dtype: np.dtype  # as the caller sees it
    node: Node


class Role(StrEnum):
    """What attention takes a variable for."""

    KEY = auto()
    VALUE = auto()


class VariableKind(StrEnum):
    PAGED = "paged"
    WRITE_ONCE = "write-once"
    DENSE = "dense"


@dataclass(frozen=True)
class Variable:
    """A variable of the model. A paged one is [batch, heads, past, head size] and has no nodes of its own."""

    name: str
    dtype: np.dtype
    shape: Shape
    read: Node | None
    assigned: Node | None
    role: Role | None = None  # if paged

    @property
    def paged(self) -> bool:
        return self.role is not None

    @property
    def kind(self) -> VariableKind:
        if self.paged:
            return VariableKind.PAGED
        return VariableKind.WRITE_ONCE if self.assigned is self.read else VariableKind.DENSE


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
    tokens: Dim = 1  # a step's new tokens in each sequence; a model without tokens counts its steps

    def __reduce__(self) -> tuple[object, ...]:
        """The nodes go first, in order, or pickle would recurse through all the layers."""
        return _after, (self.nodes, *(getattr(self, each.name) for each in fields(self)))

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node that an output or a variable needs, inputs first."""
        return ordered(self.roots)

    def nodes_of(self, kind: type[_OpT]) -> dict[Node, _OpT]:
        return {node: node.op for node in self.nodes if isinstance(node.op, kind)}

    @cached_property
    def mask_covers_past(self) -> bool:
        """If not, attention_mask has a column for each of the step's tokens and no others."""
        return not any(port.name == ATTENTION_MASK and port.node.shape[1:] == (self.tokens,) for port in self.inputs)

    @cached_property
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


def _after(nodes: list[Node], *values: Any) -> Graph:
    return Graph(*values)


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
