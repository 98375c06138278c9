"""One call of infer(), from its checked inputs to its commit."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ovkv.errors import Error, InputError
from ovkv.graph.dims import SELECTED, evaluate, evaluate_shape
from ovkv.graph.ir import Graph, Node
from ovkv.runtime.dense import DenseState, DenseValue
from ovkv.runtime.plan import Plan
from ovkv.runtime.tables import DeviceTables
from ovkv.state.extension import Extension
from ovkv.state.history import RowHistory
from ovkv.state.paged import PagedState

PASS_ROWS = 256  # bounds scratch memory, and how long a prompt keeps others waiting


class Cancelled(Error):
    def __init__(self, message: str = "Infer Request was canceled") -> None:
        super().__init__(message)


def as_ovkv_error(error: Exception, what: str = "The step failed") -> Error:
    if isinstance(error, Error):
        return error
    wrapped = Error(f"{what}: {error!r}")
    wrapped.__cause__ = error
    return wrapped


@dataclass(frozen=True)
class StepInputs:
    """Complete and checked."""

    arrays: Mapping[str, np.ndarray]
    sizes: dict[str, int]
    beams: np.ndarray
    histories: tuple[RowHistory, ...]
    token_ids: bytes | None  # if the prefix cache may see this step
    last_logits_only: bool


class Step:
    """Holds its pages from creation until end(), which is called once: by the scheduler if the step is queued."""

    def __init__(self, graph: Graph, plan: Plan, paged: PagedState, dense: DenseState, inputs: StepInputs) -> None:
        self._graph = graph
        self._paged = paged
        self.dense = dense
        self.last_logits_only = inputs.last_logits_only
        self.batch, self.tokens = evaluate(graph.batch, inputs.sizes), evaluate(graph.tokens, inputs.sizes)
        logit_tokens = 1 if self.last_logits_only else self.tokens
        self.sizes = inputs.sizes | {"selected": self.batch * logit_tokens}
        self.feeds: list[np.ndarray] = []
        self.outputs: list[np.ndarray] = []
        self.dense_shapes = {
            variable.name: evaluate_shape(variable.assigned.shape, self.sizes)
            for variable in graph.variables
            if variable.assigned and (variable.assigned is not variable.read or variable.name not in dense.values)
        }
        self.dense_capacities = {
            variable.name: paged.predictor._dense_capacity(variable.name, shape, variable.assigned.dtype.itemsize)
            for variable in graph.variables
            if variable.assigned and (shape := self.dense_shapes.get(variable.name)) is not None
        }
        self.dense_written: dict[str, DenseValue] = {}
        self.passes: list[tuple[DeviceTables, slice]] = []
        self.profile: dict[Node, float] = {}
        self.queued = False
        self.cancelled = False
        self.error: BaseException | None = None
        self.ended = threading.Event()
        self.on_end: Callable[[], None] | None = None  # must not raise
        chunk_tokens = max(1, PASS_ROWS // self.batch) if plan.chunkable else None
        # Computing the feeds checks the token ids. A short step does it before it takes pages, so a bad one is named as
        # such and evicts nothing. A long one that cannot fit is refused before any work that grows with it.
        is_short = self.batch * self.tokens <= PASS_ROWS
        if is_short:
            self._compute_feeds(plan, inputs)
        with paged.pool.locked():
            self.extension = Extension(
                paged, self.tokens, inputs.beams, inputs.histories, inputs.token_ids, chunk_tokens
            )
        try:
            if not is_short:
                self._compute_feeds(plan, inputs)
        except BaseException as error:
            self.end(error)
            raise

    def _compute_feeds(self, plan: Plan, inputs: StepInputs) -> None:
        """And makes room for the outputs."""
        try:
            self.feeds = plan.host.run(self.sizes, inputs.arrays)
            for port in self._graph.outputs:
                shape = evaluate_shape(port.node.shape, self.sizes)
                if SELECTED in port.node.shape:
                    shape = (self.batch, self.sizes["selected"] // self.batch, shape[2])
                self.outputs.append(np.empty(shape, port.node.dtype))
        except MemoryError as error:
            raise InputError(f"The step's inputs and outputs do not fit in memory: {error}") from error

    @property
    def remaining_tokens(self) -> int:
        return self.extension.end - self.extension.length

    def advance(self, tokens: int) -> None:
        with self._paged.pool.locked():
            self.extension.advance(tokens)

    def end(self, error: BaseException | None = None) -> None:
        """Commits, unless there is an error. A failure here becomes the step's error: the scheduler must go on."""
        self.error, self.feeds = error, []
        on_end, self.on_end = self.on_end, None
        before = self._paged.sequences
        try:
            with self._paged.pool.locked():
                try:
                    if error is None and self._graph.variables:
                        self._commit()
                finally:
                    if self._paged.sequences is before:
                        self.extension.release()
                self._paged.reserve_ahead()
        except Exception as failure:
            what = "The step failed" if self._paged.sequences is before else "The step was committed, but then failed"
            self.error = error or as_ovkv_error(failure, what)
        finally:
            if on_end is not None:
                on_end()
            self.ended.set()

    def forget(self) -> None:
        """Lets go of all memory, once ended."""
        self.outputs, self.passes, self.dense, self.dense_written = [], [], DenseState(), {}

    def _commit(self) -> None:
        self.extension.commit()
        self.dense.commit(self.dense_written)
        sequences, first = self._paged.sequences, self._graph.variables[0]
        shapes = self.dense_shapes
        if first.paged:
            shape = evaluate_shape(first.shape, {"rows": sequences.rows, "past": sequences.kept_length})
            shapes = {first.name: shape, **shapes}
        blocks = sequences.pages.shape[1]
        self._paged.predictor._record(shapes, self.dense_capacities, blocks, sequences.length, sequences.window)


class Member(NamedTuple):
    """The part of a step that one pass computes: the next `tokens` of each of its rows."""

    step: Step
    tokens: int

    @property
    def rows(self) -> int:
        return self.step.batch * self.tokens

    @property
    def first(self) -> int:
        """Among the step's tokens."""
        return self.step.tokens - self.step.remaining_tokens

    @property
    def logit_tokens(self) -> int:
        return int(self.tokens == self.step.remaining_tokens) if self.step.last_logits_only else self.tokens
