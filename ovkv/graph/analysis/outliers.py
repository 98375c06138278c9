"""Finds the keys, values and activations that 8 bits would spoil.

A head of a token, like a block of activations, has one grid. So a few large channels leave the others few levels, and
a large bias leaves even f16 few. The answers follow from the weights: no request or text changes them.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from ovkv.errors import InputError
from ovkv.graph import ops
from ovkv.graph.analysis.made_up import MadeUpActivations
from ovkv.graph.ir import Graph, Node, Role, VariableKind
from ovkv.graph.weight import NormSpec, Weight

# The most rounding noise in any head, as a multiple of u8's on even channels. docs/performance.md has the measurements.
_MOST_U8_NOISE = {Role.KEY: 2.0, Role.VALUE: 1.75}
_MOST_F16_NOISE = 1.0
_KEY_SIGNAL_SPREAD = 3  # the most by which a few strong channels may raise the signal over the median channel's
_COLUMN_SPREAD = 2  # the columns of an output projection may differ so much, and count alike
_F16_ROUNDING = 2.1e-4  # root mean square, of a value's size
_LARGEST_FOR_F16 = 4000  # real text reaches many times what the noise does
_MOST_UNEVEN = 24  # the largest channel of a product's input over the median one
_UNKNOWN = (InputError, KeyError, ValueError)  # the operands cannot be made up


class Outliers:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        # Such a decoder's cache is short and its passes are of one request, so 8 bits would save it little.
        self._has_encoder = {VariableKind.PAGED, VariableKind.WRITE_ONCE} <= {v.kind for v in graph.variables}

    @cached_property
    def _made_up(self) -> MadeUpActivations:
        return MadeUpActivations(self._graph)

    def paged_precisions(self, least: Mapping[str, str], may_widen: Collection[str]) -> dict[str, str]:
        """By variable. `least` is by role, and only the roles in `may_widen` get more."""
        chosen = {variable.name: least[variable.role] for variable in self._graph.variables if variable.role}
        if self._has_encoder:
            chosen |= {v.name: "f16" for v in self._graph.variables if v.role in may_widen and chosen[v.name] == "u8"}
        for node, op in self._graph.nodes_of(ops.PagedAttention).items():
            for role, name in ((Role.KEY, op.append.key), (Role.VALUE, op.append.value)):
                if role in may_widen and chosen[name] != "f32":
                    with suppress(*_UNKNOWN), np.errstate(all="ignore"):
                        heads = self._appended_heads(node.inputs[0], op.append, role)
                        weights = self._key_weights(node, op) if role is Role.KEY else self._value_weights(node, op)
                        chosen[name] = _narrowest(chosen[name], role, heads, weights)
        return chosen

    def _appended_heads(self, append: Node, op: ops.Append, role: Role) -> np.ndarray:
        first, layout = (0, op.key_layout) if role is Role.KEY else (op.key_layout.operands, op.value_layout)
        return self._made_up.paged_heads(append.inputs[first:], layout)

    def _key_weights(self, attention: Node, op: ops.PagedAttention) -> np.ndarray:
        """[query heads, head size]: a key's channel counts as much as the queries that it meets."""
        return (self._made_up.paged_heads(attention.inputs[1:], op.layout) ** 2).mean(0)

    def _value_weights(self, attention: Node, op: ops.PagedAttention) -> np.ndarray:
        """[query heads, head size]: 1, or more for a channel that the output projection magnifies."""
        count, size = op.layout.heads, op.append.value_layout.head_size
        reader = attention
        while not isinstance(reader.op, ops.Linear) and len(self._graph.users[reader]) == 1:
            (reader,) = self._graph.users[reader]
        if not isinstance(reader.op, ops.Linear) or reader.op.weights[0].inputs != count * size:
            return np.ones((count, size))
        squares = sum(np.einsum("nk,nk->k", rows, rows) for rows in reader.op.weights[0].decoded_rows())
        squares = np.reshape(squares, (count, size))
        return np.fmax(squares / (_COLUMN_SPREAD**2 * np.median(squares, 1, keepdims=True)), 1)

    def suits_f16(self, initial: Node, attention: Node, role: Role) -> bool:
        """For the keys or values of a dense attention, which `initial` computes."""
        with suppress(*_UNKNOWN), np.errstate(all="ignore"):
            queries = self._made_up.dense_heads(attention.inputs[0]) if role is Role.KEY else None
            heads = self._made_up.dense_heads(initial)
            weights = np.ones(heads.shape[1:]) if queries is None else (queries**2).mean(0)
            return _narrowest("f16", role, heads, weights) == "f16"
        return True

    def precise_products(self) -> set[Node]:
        """The products whose inputs need more than 8 bits."""
        norms = {node: op.norm for node, op in self._graph.nodes_of(ops.Linear).items()}
        norms |= dict.fromkeys(self._graph.nodes_of(ops.Experts))
        return {node for node, norm in norms.items() if self._has_encoder or self._is_uneven(node, norm)}

    def _is_uneven(self, linear: Node, norm: NormSpec | None) -> bool:
        with suppress(*_UNKNOWN), np.errstate(all="ignore"):
            sizes = self._input_sizes(linear, norm)
            return sizes is not None and sizes.max() > _MOST_UNEVEN * np.median(sizes)
        return False

    def _input_sizes(self, linear: Node, own_norm: NormSpec | None) -> np.ndarray | None:
        """Of each channel, up to a common factor."""
        source = linear.inputs[0]
        while isinstance(source.op, ops.Reshape | ops.Transpose | ops.Gather) and source.on_device:
            source = source.inputs[0]
        if norm := own_norm or (isinstance(source.op, ops.Norm) and source.op.spec):
            return np.hypot(1 if norm.gain is None else norm.gain, 0 if norm.bias is None else norm.bias)
        if isinstance(source.op, ops.PagedAttention):
            values = self._appended_heads(source.inputs[0], source.op.append, Role.VALUE)
            return np.sqrt((values**2).mean(0))
        if isinstance(source.op, ops.Linear):
            return _output_sizes(source.op.weights, source.op.gated)
        if isinstance(source.op, ops.Experts):
            experts = (_output_sizes(weights, source.op.gated) for weights in source.op.weights)
            relative = [sizes / np.median(sizes) for sizes in experts if sizes is not None]
            return np.concatenate(relative) if relative else None
        return None


def _output_sizes(weights: Sequence[Weight], gated: bool) -> np.ndarray | None:
    """A row's scales stand for its size. Decoding these, the largest matrices, would slow every start."""
    rows = [np.sqrt((weight.scales.decoded() ** 2).mean(1)) for weight in weights if weight.scales]
    if len(rows) < len(weights):
        return None
    return np.prod(rows, 0) if gated else np.concatenate(rows)


def _narrowest(least: str, role: Role, heads: np.ndarray, weights: np.ndarray) -> str:
    """`heads` are [samples, heads, head size], and `weights` [query heads, head size]."""
    _, count, size = heads.shape
    heads = heads.astype(np.float64)
    weights = weights.reshape(count, -1, size).mean(1)
    signals = weights * heads.var(0)
    signal = np.median(signals, 1)
    if role is Role.KEY:
        signal = np.minimum(signals.mean(1), _KEY_SIGNAL_SPREAD**2 * signal)
    even_range = 1.7 * np.sqrt(2 * np.log(max(size, 2)))  # of so many standard normal values
    usual = (even_range / 255) ** 2 / 12 * np.where(signal > 0, signal, np.inf)
    u8_noise = ((np.ptp(heads, axis=2) / 255) ** 2).mean(0) / 12 * weights.mean(1)
    if least == "u8" and not (u8_noise > _MOST_U8_NOISE[role] ** 2 * usual).any():
        return "u8"
    is_coarse = (_F16_ROUNDING**2 * (weights * (heads**2).mean(0)).mean(1) > _MOST_F16_NOISE**2 * usual).any()
    return "f32" if is_coarse or np.abs(heads).max() > _LARGEST_FOR_F16 else "f16"
