"""The graph's operations. Each docstring starts with the node's inputs."""

from enum import StrEnum, auto
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ovkv.graph.dims import Dim, Shape, volume
from ovkv.graph.functions import Fn, Fold
from ovkv.graph.ir import Graph, Op, Stored, VariableKind
from ovkv.graph.specs import HeadLayout, Visibility
from ovkv.graph.weight import NormSpec, Weight


class DeviceOp(Op, eq=False):
    """The host has no way to compute it, whatever its inputs."""


class Input(Op, type_name="input"):
    name: str
    is_table: bool = False  # whose rows the host picks for the step's tokens


class Constant(Op, type_name="constant"):
    stored: Stored


class Sizes(Op, type_name="sizes"):
    values: Shape  # flat


class Range(Op, type_name="range"):
    start: Dim
    stride: Dim


class Read(DeviceOp, type_name="read"):
    """(initial value, if any)"""

    variable: str


class Map(Op, type_name="map"):
    """(operands, which broadcast)"""

    function: Fn

    def __str__(self) -> str:
        return str(self.function)

    def applies(self, *functions: Fn) -> bool:
        return self.function in functions


class Reshape(Op, type_name="reshape"):
    """(data)"""


class Broadcast(Op, type_name="broadcast"):
    """(data)"""


class Transpose(Op, type_name="transpose"):
    """(data)"""

    order: tuple[int, ...]


class Slice(Op, type_name="slice"):
    """(data)"""

    starts: Shape
    strides: tuple[int, ...]


class Windows(Op, type_name="windows"):
    """(data). A new last axis walks each window."""

    axis: int
    stride: int
    dilation: int


class Concat(Op, type_name="concat"):
    """(parts)"""

    axis: int


class Gather(Op, type_name="gather"):
    """(data, indices)"""

    axis: int
    batch_dims: int


class CheckIndices(Op, type_name="check_indices"):
    """(indices), which must lie in [least, limit)."""

    least: Dim
    limit: Dim


class Folding(Op):
    fold: Fold

    def __str__(self) -> str:
        return self.fold


class Reduce(Folding, type_name="reduce"):
    """(data). The axes are kept, with size 1."""

    axes: tuple[int, ...]


class TopIndices(Folding, type_name="top_indices"):
    """(data). The fold is MAX or MIN."""

    axis: int


class Scatter(Folding, type_name="scatter"):
    """(data, indices, updates). The last two have one shape."""

    axis: int


class CumSum(Op, type_name="cumsum"):
    """(data)"""

    axis: int
    exclusive: bool = False
    reverse: bool = False


class MatMul(DeviceOp, type_name="matmul"):
    """(a, b)"""


class Cell(StrEnum):
    RNN = auto()
    GRU = auto()
    GRU_LINEAR_BEFORE_RESET = auto()
    LSTM = auto()


GATE_ACTIVATIONS = (Fn.SIGMOID, Fn.TANH, Fn.RELU)


class Recurrent(DeviceOp, type_name="recurrent"):
    """(projected inputs, initial states, lengths, weights, bias)"""

    cell: Cell
    activations: tuple[Fn, ...]
    clip: float  # of what each activation is given; infinite for none
    reverse: bool


class Loop(DeviceOp, type_name="loop", eq=False):
    """(`sliced` inputs, `carried` ones, those that never change), which are the body's too.

    A sliced input is [turns, ...]. The body's first `carried` outputs are its next turn's inputs; of the others,
    the first `stacked` are kept for every turn and the rest for the last. The loop's value is the bytes of them all.
    """

    body: Graph
    turns: Dim
    sliced: int
    carried: int
    stacked: int

    @property
    def shapes(self) -> list[Shape]:
        stacked = range(self.carried, self.carried + self.stacked)
        return [(self.turns,) * (index in stacked) + port.node.shape for index, port in enumerate(self.body.outputs)]

    @property
    def offsets(self) -> list[Dim]:
        """Of each result, and of their end."""
        pairs = zip(self.shapes, self.body.outputs, strict=True)
        return list(accumulate((volume(shape) * port.dtype.itemsize for shape, port in pairs), initial=0))


class LoopInput(DeviceOp, type_name="loop_input", eq=False):
    """An input of a loop's body. No two are equal."""


class LoopResult(DeviceOp, type_name="loop_result"):
    """(loop)"""

    offset: Dim  # in bytes


class Attention(DeviceOp, type_name="attention"):
    """(queries, keys, values, mask if any, sink logits if any). Rewrites leave none of these."""

    scale: float
    causal: bool = False
    has_sink: bool = False
    soft_cap: float = 0  # if any, a score s becomes soft_cap * tanh(s / soft_cap) before the mask


# Only rewrites make the operations below.


class Norm(DeviceOp, type_name="norm"):
    """(data)"""

    spec: NormSpec


class Embedding(DeviceOp, type_name="embedding"):
    """(ids)"""

    weight: Weight


class Activation(StrEnum):
    """The functions that a linear layer can end with."""

    SILU = auto()
    GELU = auto()
    GELU_TANH = auto()
    RELU = auto()


class Linear(DeviceOp, type_name="linear", eq=False):
    """(x, residual if any): activation(norm(x) @ weights + bias) + residual.

    Gated: the first weight's activation times the second's product.
    """

    weights: tuple[Weight, ...]
    bias: np.ndarray | None = None
    norm: NormSpec | None = None
    activation: Activation | None = None
    gated: bool = False


MOST_EXPERTS = 2048  # a kernel counts each one's rows in local memory


class Experts(DeviceOp, type_name="experts", eq=False):
    """(x [rows, slots or 1, inputs], choices [rows, slots]): in each slot, the linear layer of the expert chosen there.

    No other expert is read. A slot whose choice is no expert's number holds anything.
    """

    weights: tuple[tuple[Weight, ...], ...]  # each expert's, as a Linear has them
    bias: np.ndarray | None = None  # [experts, the weights' outputs]
    activation: Activation | None = None
    gated: bool = False


class DenseAttention(DeviceOp, type_name="dense_attention"):
    """(queries, keys, values, bias if any)"""

    scale: float
    reach: Dim | None  # query i sees the keys before i + reach; None is all


class Halve(DeviceOp, type_name="halve"):
    """(data), as f16, which only variables and attention take."""


class Append(DeviceOp, type_name="append"):
    """(the keys' operands, the values' operands), for the paged variables of these names."""

    key: str
    value: str
    key_layout: HeadLayout
    value_layout: HeadLayout


class PagedAttention(DeviceOp, type_name="paged_attention"):
    """(the node of `append`, the queries' operands, bias if any)"""

    append: Append
    layout: HeadLayout
    scale: float
    visibility: Visibility
    sink_logits: tuple[float, ...] | None
    soft_cap: float = 0


class Column(NamedTuple):
    """A variable's place in the table of its kind's slots."""

    name: str
    kind: VariableKind
    place: int
    variables: int


class Load(DeviceOp, type_name="load"):
    """(a Store that must come first, if any): a variable, from the slots."""

    column: Column


class Store(DeviceOp, type_name="store"):
    """(value, a Load that must come first, if any), to the slots. It has no value."""

    column: Column


class StoredHeads(NamedTuple):
    """Key k of head h starts at element start + h * (head + head_per_key * keys) + k * row of a sequence's value."""

    column: Column
    dtype: np.dtype
    start: int
    head: int
    head_per_key: int
    row: int
    per_key: int  # the value's elements, divided by its keys


class CrossAttention(DeviceOp, type_name="cross_attention"):
    """(queries, bias from the host if any), over write-once variables where they lie in the slots."""

    scale: float
    keys: StoredHeads
    values: StoredHeads


View = Transpose | Slice | Broadcast | Windows  # strides can stand for these
Movement = Reshape | Broadcast | Transpose | Concat | Slice | Gather  # these work on arrays of any type
