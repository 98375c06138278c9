"""Generates conversations for any model, from its inputs' names, types and shapes.

Floats are standard normal. Integers that index a table span it, and other integers are 0 or 1.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import openvino as ov

from ovkv.errors import InputError
from ovkv.graph import ir
from ovkv.graph.analysis.chunk_inputs import cache_positions
from ovkv.graph.importing.model import port_name, position_sections
from ovkv.runtime.engine import Engine

Feed = dict[int, np.ndarray]  # by index, since an input may have no name
Shapes = Mapping[str, tuple[int, ...]]

# 51 tokens. Ends inside the second page, reaches its end token by token, and starts the next two.
STEP_TOKENS = (30, 1, 1, 1, 17, 1)
_STATELESS_STEPS = 2
_FREE_SIZE = 24  # of a dynamic axis that is neither the batch nor the tokens
_PADDING_TOKENS = 7
# T5 does not scale its scores. At 1, a last bit of these states moves OpenVINO's own logits by 0.03.
_ENCODER_DEVIATION = 0.1
_TOKEN_SOURCES = (ir.INPUT_IDS, ir.INPUTS_EMBEDS)
_PER_TOKEN = (*_TOKEN_SOURCES, ir.POSITION_IDS, ir.TOKEN_TYPE_IDS, ir.PER_LAYER_INPUTS)
_IMAGE_MARKS = (ir.TOKEN_TYPE_IDS, "visual_pos_masks")
_PER_CONVERSATION = (ir.ENCODER_STATES, ir.ENCODER_MASK)
_KEEPING_VALUES = frozenset({"Convert", "Reshape", "Squeeze", "Unsqueeze", "Transpose"})


@dataclass(frozen=True)
class Step:
    feed: Feed
    real: np.ndarray | None  # [batch, tokens], False at padding; None if the step has none
    batch_size: int = 1

    def sequence(self, model: ov.Model, number: int) -> "Step":
        feed = {}
        for index, values in self.feed.items():
            name = port_name(model.inputs[index], index)
            axis = int(bool(position_sections(name, model.inputs[index].get_partial_shape())))
            is_batch = name != ir.CACHE_POSITION and values.shape[axis : axis + 1] == (self.batch_size,)
            feed[index] = values.take([0 if name == ir.BEAM_IDX else number], axis) if is_batch else values
        return Step(feed, None)


Conversation = Sequence[Step]


class InputGenerator:
    def __init__(self, model: ov.Model, shapes: Shapes, seed: int, engine: Engine | None = None) -> None:
        """`shapes` fixes the shapes of some inputs. `engine` has what ovkv has worked out about the others."""
        self._seed = seed
        self._mask_covers_past = engine is None or engine.graph.mask_covers_past
        self._prompt_slots = engine.plan.cuts.prompt_slots if engine else 0
        self._ports = {port_name(port, index): port for index, port in enumerate(model.inputs)}
        self._shapes = {name: _shape_for_filters(port) for name, port in self._ports.items()}
        for port in engine.graph.inputs if engine else ():
            for axis, dim in enumerate(port.node.shape if port.name in _PER_TOKEN else ()):
                if isinstance(dim, int):
                    self._shapes[port.name][axis] = ov.Dimension(dim)
        for name, shape in shapes.items():
            if name not in self._shapes:
                raise InputError(f"The model has no input {name!r}; it has {', '.join(map(repr, self._shapes))}")
            if not self._shapes[name].compatible(ov.PartialShape(list(shape))):
                raise InputError(f"Input {name!r} takes shape {self._shapes[name]}, not {list(shape)}")
            self._shapes[name] = ov.PartialShape(list(shape))
        self._index_limits = {name: _table_rows(port) or 2 for name, port in self._ports.items()}
        self.stateful = bool(model.get_variables())
        source = next((self._shapes[name] for name in _TOKEN_SOURCES if len(self._shapes.get(name, ())) >= 2), None)
        self._has_tokens = source is not None
        leading = [shape[0] for name, shape in self._shapes.items() if len(shape) and name != ir.CACHE_POSITION]
        self._batch_dim = source[0] if source is not None else next(iter(leading), ov.Dimension(1))
        self._tokens_dim = source[1] if source is not None else ov.Dimension(1)

    @property
    def can_be_recut(self) -> bool:
        """Whether a step has any number of tokens, and no input that belongs to the step as a whole."""
        known = {*_PER_TOKEN, *_PER_CONVERSATION, ir.ATTENTION_MASK, ir.BEAM_IDX, ir.CACHE_POSITION}
        return self._mask_covers_past and self._tokens_dim == ov.Dimension() and self._shapes.keys() <= known

    @property
    def takes_batches(self) -> bool:
        return self._tokens_dim == self._batch_dim == ov.Dimension()

    @property
    def takes_padding(self) -> bool:
        return self.takes_batches and ir.ATTENTION_MASK in self._shapes

    def conversation(self, number: int, step_tokens: Sequence[int] = STEP_TOKENS, batch: bool = False) -> Conversation:
        """Each number has other values. Those of one number are the same tokens, however they are cut into steps."""
        batch_size = 2 if batch else _within(self._batch_dim, 1)
        counts = [
            _within(self._tokens_dim, count) for count in step_tokens[: None if self.stateful else _STATELESS_STEPS]
        ]
        if self.stateful and not self._mask_covers_past:  # Such exports take a prompt, then one token at a time.
            counts[1:] = [1] * len(counts[1:])
        mask = np.ones((batch_size, sum(counts)), np.int64)
        if batch and self.takes_padding:
            # A decoder is padded on the left, an encoder on the right.
            mask[1, slice(_PADDING_TOKENS) if self.stateful else slice(counts[0] - _PADDING_TOKENS, counts[0])] = 0
        steps = []
        for index, end in enumerate(np.cumsum(counts)):
            start = end - counts[index]
            seen = mask[:, 0 if self.stateful else start : end]
            feed = {
                position: self._values(name, (self._seed, number, position), index, seen, counts[index])
                for position, name in enumerate(self._ports)
            }
            real = mask[:, start:end] == 1
            steps.append(Step(feed, None if real.all() else real, batch_size if batch else 1))
        return steps

    def _values(self, name: str, seed: tuple[int, ...], step: int, mask: np.ndarray, tokens: int) -> np.ndarray:
        """`mask` covers the past and the step's tokens."""
        batch_size, end = mask.shape
        declared, dtype = self._shapes[name], self._ports[name].get_element_type().to_dtype()
        shape = [_within(dim, _FREE_SIZE if axis else batch_size) for axis, dim in enumerate(declared)]
        if name == ir.BEAM_IDX:
            return np.arange(shape[0], dtype=dtype)
        if self._has_tokens and name == ir.CACHE_POSITION:
            return cache_positions(end - tokens, tokens, self._prompt_slots).astype(dtype)
        if self._has_tokens and name == ir.POSITION_IDS and (len(shape) == 2 or position_sections(name, declared)):
            positions = np.where(mask, mask.cumsum(1) - 1, 1)[:, -tokens:].astype(dtype)
            return positions if len(shape) == 2 else np.stack([positions + section for section in range(shape[0])])
        if self._has_tokens and self.stateful and len(shape) == 2 and name in _IMAGE_MARKS:
            return np.zeros((batch_size, tokens), dtype)  # Others may mark an image, whose tokens see ahead.
        if self._has_tokens and len(shape) == 2 and name == ir.ATTENTION_MASK and declared[1].is_dynamic:
            return mask[:, 0 if self._mask_covers_past else -tokens :].astype(dtype)
        if name in (ir.ATTENTION_MASK, ir.ENCODER_MASK):
            return np.ones(shape, dtype)
        if self._has_tokens and len(shape) >= 2 and name in _PER_TOKEN:
            # A stateless model starts again at each step, and should not get the same tokens again.
            seed = (*seed, 0 if self.stateful else step)
            one_token = [batch_size, *shape[2:]]
            return np.stack([self._random(name, (*seed, at), one_token, dtype) for at in range(end - tokens, end)], 1)
        return self._random(name, (*seed, 0 if name in _PER_CONVERSATION else step), shape, dtype)

    def _random(self, name: str, seed: tuple[int, ...], shape: list[int], dtype: np.dtype) -> np.ndarray:
        random = np.random.default_rng(seed)
        if dtype.kind == "f":
            return random.normal(0, _ENCODER_DEVIATION if name == ir.ENCODER_STATES else 1, shape).astype(dtype)
        return random.integers(0, self._index_limits[name], shape).astype(dtype)


def _within(dim: ov.Dimension, wanted: int) -> int:
    size = max(wanted, dim.get_min_length())
    return size if dim.get_max_length() < 0 else min(size, dim.get_max_length())


def _shape_for_filters(port: Any) -> ov.PartialShape:
    """An export may leave open the channels that its first convolution fixes."""
    shape = ov.PartialShape(port.get_partial_shape())
    for target in port.get_target_inputs():
        node = target.get_node()
        if node.get_type_name() == "Convolution" and target.get_index() == 0 and shape[1].is_dynamic:
            shape[1] = node.get_input_partial_shape(1)[1]
    return shape


def _table_rows(output: Any) -> int | None:
    """The size of the smallest table that these values index, if any."""
    sizes = []
    for target in output.get_target_inputs():
        node = target.get_node()
        if node.get_type_name() == "Gather" and target.get_index() == 1:
            table, axis = node.get_input_partial_shape(0), node.input_value(2).get_node()
            if axis.get_type_name() == "Constant" and table.rank.is_static:
                dim = table[int(axis.data.item()) % len(table)]
                sizes.append(dim.get_length() if dim.is_static else None)
        elif node.get_type_name() in _KEEPING_VALUES and target.get_index() == 0:
            sizes.append(_table_rows(node.output(0)))
    return min(filter(None, sizes), default=None)
