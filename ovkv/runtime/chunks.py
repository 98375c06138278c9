"""Cuts a step into chunks, one for each pass, and computes the host's part of each."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from ovkv.graph import ir
from ovkv.graph.analysis.chunk_inputs import cache_positions, chunk_of
from ovkv.graph.dims import BATCH, PAST, TOKENS, evaluate
from ovkv.graph.ir import Graph
from ovkv.graph.sizes import Shapes, bind_sizes
from ovkv.plan.plan import Plan
from ovkv.state.history import SequenceHistory
from ovkv.state.sequences import Sequences

PASS_ROWS = 256  # bounds scratch memory, and how long a prompt keeps others waiting
# A bias has an element for each head, token and key, and the host holds several such arrays while it computes one.
_BIAS_ELEMENTS = 1 << 20
_FEWEST_BIAS_TOKENS = 16
_TEXT_INPUTS = (ir.INPUT_IDS, ir.ATTENTION_MASK, ir.POSITION_IDS)


@dataclass(frozen=True)
class StepInputs:
    """Complete and checked."""

    arrays: Mapping[str, np.ndarray]
    sizes: dict[str, int]
    beams: np.ndarray
    histories: tuple[SequenceHistory, ...]
    token_ids: bytes | None  # if the prefix cache may see this step
    logits_to_keep: int  # of each sequence's last tokens; 0 for all
    cut_independent: bool
    one_by_one: bool  # if the graph would take these tokens, given together, for a new prompt
    drafts: int = 0  # the last tokens, of which commit() may take back any number


@dataclass(frozen=True)
class ChunkInputs:
    """A step's tokens [first, first + tokens) in each sequence."""

    first: int
    tokens: int
    sizes: dict[str, int]
    arrays: Mapping[str, np.ndarray]  # the model's inputs, unless the plan is packable
    feeds: list[np.ndarray]  # for plan.feeds; in a packable plan, each is [rows, width]
    biases: list[np.ndarray]  # for plan.packed_biases
    stack_key: Hashable = None  # in a stackable plan, chunks may share a pass if theirs are equal


class Chunker:
    """A chunk is a step of its own to the graph, so only a cut-independent step may have several.

    The exception is a packable plan under causal masks: its feeds are computed for the whole step, and then sliced.
    """

    def __init__(self, graph: Graph, plan: Plan, seen: Sequences, inputs: StepInputs) -> None:
        self._graph, self._plan, self.inputs = graph, plan, inputs
        self._past, self._past_batch = seen.length, seen.count
        self._row_feeds: list[np.ndarray] = []
        self.batch, self.tokens = evaluate(graph.batch, inputs.sizes), evaluate(graph.tokens, inputs.sizes)
        self.logit_tokens = min(inputs.logits_to_keep, self.tokens) or self.tokens
        self.stops: list[int] = []  # lengths of the state at which a chunk ends, ascending
        self.is_shortened = False  # for want of pages for a window
        self.uncut_tokens = self._count_uncut()  # the first chunk has at least so many

    def _count_uncut(self) -> int:
        plan, inputs = self._plan, self.inputs
        if self.tokens == 1 or inputs.one_by_one or (plan.packable and plan.causal):
            return 1
        if not (inputs.cut_independent and plan.has_token_rows):
            return self.tokens
        # Cut-independence is known for text. Other inputs may mark tokens, such as an image's, that see each other.
        last_marked = [
            np.nonzero(inputs.arrays[port.name])[port.node.shape.index(TOKENS)].max(initial=0)
            for port in self._graph.inputs
            if not port.node.on_device and TOKENS in port.node.shape and port.name not in _TEXT_INPUTS
        ]
        return int(max(last_marked, default=0)) + 1

    def most_tokens(self, first: int) -> int:
        """Of a chunk that starts at this token and lies past the uncut ones."""
        if self.inputs.one_by_one:
            return 1
        most = max(1, PASS_ROWS // self.batch)
        if not self._plan.biases:
            return most
        heads = sum(evaluate(bias.shape[1], self.inputs.sizes) for bias in self._plan.biases)
        fitting = _BIAS_ELEMENTS // (self.batch * heads * (self._past + first + most))
        return min(most, max(fitting, _FEWEST_BIAS_TOKENS))

    @property
    def fits_one_chunk(self) -> bool:
        is_cut = self.stops or self.is_shortened
        return not is_cut and max(self.uncut_tokens, self.most_tokens(0)) >= self.tokens

    def check(self) -> None:
        """Computes the feeds of all chunks where that is possible, which checks the token ids."""
        if self._plan.packable:
            self._row_feeds = self._plan.host.run(self.inputs.sizes, self.inputs.arrays)

    def release(self) -> None:
        self._row_feeds = []

    def chunk(self, first: int, tokens: int, dense: Shapes) -> ChunkInputs:
        """`dense` has the shapes that the earlier chunks left."""
        plan, sizes, arrays = self._plan, self.inputs.sizes, self.inputs.arrays
        if tokens < self.tokens and (plan.biases or not plan.packable):
            sizes, arrays = self._as_step(first, tokens, dense)
        biases = plan.bias_host.run(sizes, arrays) if plan.packed_biases else []
        if plan.packable:
            feeds = [self._slice(*pair, first, tokens) for pair in zip(plan.feeds, self._row_feeds, strict=True)]
        else:
            feeds = plan.host.run(sizes, arrays)
        return ChunkInputs(first, tokens, sizes, arrays, feeds, biases, plan.stack and plan.stack.key(sizes, feeds))

    def _as_step(self, first: int, tokens: int, dense: Shapes) -> tuple[dict[str, int], Mapping[str, np.ndarray]]:
        arrays, past = chunk_of(self._graph, self.inputs.arrays, self._past, first, tokens), self._past + first
        if self.inputs.one_by_one and ir.CACHE_POSITION in arrays:
            arrays[ir.CACHE_POSITION] = cache_positions(max(past, 1), 1, self._plan.cuts.prompt_slots)
        sizes = bind_sizes(
            self._graph,
            {name: array.shape for name, array in arrays.items()},
            dense,
            (self.batch if first else self._past_batch, past) if PAST.name in self.inputs.sizes else None,
        )
        return sizes, arrays

    def _slice(self, node: ir.Node, feed: np.ndarray, first: int, tokens: int) -> np.ndarray:
        if self.batch == 1 and tokens == self.tokens:
            return feed.reshape(tokens, -1)
        same_for_all = TOKENS in node.shape and BATCH not in node.shape
        rows = feed.reshape(1 if same_for_all else self.batch, self.tokens, -1)[:, first : first + tokens]
        return np.broadcast_to(rows, (self.batch, *rows.shape[1:])).reshape(self.batch * tokens, -1)
