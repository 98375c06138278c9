"""One call of infer(), from its checked inputs to its commit."""

import threading
from collections.abc import Callable
from traceback import clear_frames
from typing import NamedTuple

import numpy as np

from ovkv.device.tables import DeviceTables
from ovkv.errors import as_ovkv_error
from ovkv.graph.dims import SELECTED, evaluate, evaluate_shape
from ovkv.graph.ir import Node
from ovkv.runtime.chunks import PASS_ROWS, Chunker, ChunkInputs, StepInputs
from ovkv.runtime.request_state import RequestState
from ovkv.runtime.variables.interface import Variables
from ovkv.state.predictor import Usage
from ovkv.state.record import Stretch

# Takes the logits `[rows, vocabulary]` of each chunk, after its pass. It must not raise.
LogitReader = Callable[[np.ndarray], None]


class Step:
    """Holds memory from creation until end(), which is called once: by the scheduler if the step is queued.

    A step with a driver stays open after its last pass. The driver then reads its logits, and commits or ends it.
    """

    def __init__(
        self, state: RequestState, inputs: StepInputs, logit_reader: LogitReader | None = None, is_thrifty: bool = False
    ) -> None:
        """With a reader, its outputs hold no logits. A thrifty step has no prefix hit, and no stop for a checkpoint."""
        engine, graph = state.engine, state.engine.graph
        self._state: RequestState | None = state  # until the end, so that a step keeps no request's memory alive
        self._pool = engine.pool
        self._chunker = chunker = Chunker(graph, engine.plan, state.sequences, inputs)
        self._chunk: ChunkInputs | None = None
        self._past, self._is_replay, self._is_put_off = state.past, state.owes, False
        self._stretch: Stretch | None = None
        self.variables: list[Variables] = []  # those that hold memory for this step
        self.batch, self.tokens, self.drafts = chunker.batch, chunker.tokens, inputs.drafts
        self.logit_tokens, self.logit_reader = chunker.logit_tokens, logit_reader
        self.unread_logits: np.ndarray | None = None  # for the reader, from the running pass
        self.output_shapes = [self._output_shape(port.node, inputs.sizes) for port in graph.outputs]
        self.outputs: list[np.ndarray] = []  # the caller's to provide, before it submits the step
        self.passes: list[tuple[DeviceTables, slice]] = []
        self.profile: dict[Node, float] = {}
        self.queued = False
        self.driver: Callable[[], None] | None = None  # called on the scheduler's thread, once `computed`
        self.computed = False  # or failed, with `error`
        self.cancelled = False
        self.error: BaseException | None = None
        self.ended = threading.Event()
        self.on_end: Callable[[], None] | None = None  # must not raise
        # Computing the feeds checks the token ids. A short step does it before it takes pages, so a bad one is named as
        # such and evicts nothing. A long one that cannot fit is refused before any work that grows with it.
        is_short = self.batch * self.tokens <= PASS_ROWS
        if is_short:
            self._prepare()
        try:
            with self._pool.locked():
                self._reserve(state, is_thrifty)
            if not is_short:
                self._prepare()
            if self._past is not None and not self._is_replay:
                self._stretch = self._past.stretch(chunker, state.sequences)
        except BaseException as error:
            self.end(error)
            raise

    def _reserve(self, state: RequestState, is_thrifty: bool) -> None:
        state.paged.reserve(self._chunker, may_hit=not is_thrifty)
        self.variables.append(state.paged)
        self._pages = pages = state.paged.transaction
        self._chunker.is_shortened = pages.chunk_tokens < self.tokens
        if self._past is not None:
            self._past.begin(self._chunker, pages, may_stop=not is_thrifty)
        for kind in state.unpaged:
            kind.reserve(self._chunker)
            self.variables.append(kind)
        if state.dense is not None and pages.checkpoint is not None:
            state.dense.restore(pages.checkpoint.values)
            pages.unpin()

    def _output_shape(self, output: Node, sizes: dict[str, int]) -> tuple[int, ...]:
        if SELECTED in output.shape:
            return self.batch, 0 if self.logit_reader else self.logit_tokens, evaluate(output.shape[2], sizes)
        return evaluate_shape(output.shape, sizes)

    def allocate_outputs(self) -> None:
        assert self._state is not None
        ports = self._state.engine.graph.outputs
        self.outputs = [np.empty(shape, port.node.dtype) for shape, port in zip(self.output_shapes, ports, strict=True)]

    def _prepare(self) -> None:
        """Computes what it can on the caller's thread."""
        self._chunker.check()
        if self._chunker.fits_one_chunk:
            self._inputs(0, self.tokens)

    @property
    def remaining_tokens(self) -> int:
        return self._pages.end - self._pages.length

    @property
    def done_tokens(self) -> int:
        return self.tokens - self.remaining_tokens

    @property
    def is_decoding(self) -> bool:
        return self.remaining_tokens <= 1 + self.drafts

    @property
    def takes_in_encoding(self) -> bool:
        """Whether its next pass sets write-once variables."""
        return any(kind.awaits_encoding for kind in self.variables)

    @property
    def uncut_tokens(self) -> int:
        """The least that its next pass must take."""
        return self._chunker.uncut_tokens - self.done_tokens

    @property
    def chunk_tokens(self) -> int:
        """The most that its next pass may take."""
        most = min(self.remaining_tokens, self._pages.chunk_tokens, self._chunker.most_tokens(self.done_tokens))
        for stop in self._chunker.stops:
            if stop > self._pages.length:
                most = min(most, stop - self._pages.length)
        return max(most, self.uncut_tokens)

    def prepare_cut(self) -> bool:
        """Whether its next pass may take fewer than `chunk_tokens`."""
        with self._pool.locked():
            return all(kind.prepare_cut() for kind in self.variables)

    def next_inputs(self, tokens: int) -> ChunkInputs:
        """For the next `tokens` of each sequence."""
        return self._inputs(self.done_tokens, tokens)

    def _inputs(self, first: int, tokens: int) -> ChunkInputs:
        if self._chunk is None or (self._chunk.first, self._chunk.tokens) != (first, tokens):
            assert self._state is not None
            self._chunk = self._chunker.chunk(first, tokens, self._state.dense_shapes())
        return self._chunk

    def advance(self, tokens: int) -> None:
        with self._pool.locked():
            for kind in self.variables:
                kind.advance(tokens)
            if self._past is not None:
                self._past.advance(self._chunker, self._pages, tokens)
        if self.logit_reader is not None and (logits := self.unread_logits) is not None:
            self.unread_logits = None
            self.logit_reader(logits)

    def commit(self, accepted: int) -> None:
        """Ends the step as if it had had only its first `accepted` drafts."""
        if (rejected := self.drafts - accepted) and self._state is not None:
            if (stretch := self._stretch) is not None:
                self._stretch = stretch.part(stretch.first, stretch.end - rejected)
            # Dense variables have taken in the drafts, so they stay as they were, and owe the accepted tokens.
            self._is_put_off = self._state.dense is not None
            with self._pool.locked():
                self._pages.take_back(rejected)
        self.end()

    def end(self, error: BaseException | None = None) -> None:
        """Commits, unless there is an error. A failure here becomes the step's error: the scheduler must go on."""
        self.error = error
        for each in (error, error and error.__cause__):
            clear_frames(each.__traceback__ if each else None)  # or a stored error would keep variables alive
        state, on_end, pending = self._state, self.on_end, self.variables
        assert state is not None
        before = state.sequences
        try:
            with self._pool.locked():
                try:
                    if error is None and state.engine.variables:
                        self._commit(state, pending)
                finally:
                    for kind in pending:
                        kind.roll_back()
                    if pending and self._past is not None:
                        self._past.roll_back(state.sequences.length)
                state.paged.reserve_ahead()
        except Exception as failure:
            what = "The step failed" if state.sequences is before else "The step was committed, but then failed"
            self.error = error or as_ovkv_error(failure, what)
        finally:
            self._chunker.release()
            self._state = self._chunk = self.on_end = self.driver = self.logit_reader = self.unread_logits = None
            self.variables, self.outputs, self._past, self._stretch = [], [], None, None
            del state, pending
            if on_end is not None:
                on_end()
            self.ended.set()

    def _commit(self, state: RequestState, pending: list[Variables]) -> None:
        """Takes the variables that it has committed off `pending`."""
        usage, past = dict[str, Usage](), self._past
        while pending and not self._is_put_off:
            usage |= pending[0].commit()
            del pending[0]
        if past is not None and self._stretch is None and not self._is_replay:
            state.restart_record()
        elif past is not None:
            past.record = past.record if self._stretch is None else past.record.extended(self._stretch)
            if not self._is_put_off:
                past.commit(self._chunker, self._pages, state.paged.tables.scope)
        state.predictor.record(usage)


class Chunk(NamedTuple):
    """The part of a step that one pass computes: the next `tokens` of each of its sequences."""

    step: Step
    tokens: int

    @property
    def rows(self) -> int:
        return self.step.batch * self.tokens

    @property
    def logits(self) -> range:
        """Which of the step's logits it computes. They are those of its last tokens."""
        end = self.step.logit_tokens - (self.step.remaining_tokens - self.tokens)
        return range(max(end - self.tokens, 0), max(end, 0))
