"""Each request owns its variables and its shape predictor. Nothing here is shared, unless fork() was asked for."""

from collections.abc import Hashable, Iterable

import numpy as np

from ovkv.errors import StateError
from ovkv.graph.ir import Variable, VariableKind
from ovkv.graph.sizes import describe, fits
from ovkv.runtime.engine import Engine, device_errors
from ovkv.runtime.variables.dense import DenseVariables, WriteOnceVariables
from ovkv.runtime.variables.interface import Variables
from ovkv.runtime.variables.paged import PagedVariables
from ovkv.state.encoding import StoredVariable
from ovkv.state.predictor import ShapePredictor
from ovkv.state.sequences import Sequences
from ovkv.state.window import Window

_UNPAGED = {VariableKind.DENSE: DenseVariables, VariableKind.WRITE_ONCE: WriteOnceVariables}


class RequestState:
    """Not for two threads at once: the request above it sees to that."""

    def __init__(self, engine: Engine, scope: Hashable | None) -> None:
        self.engine = engine
        self.predictor = ShapePredictor(next(iter(engine.variables), ""), bool(engine.formats))
        self.paged = PagedVariables(engine, self.predictor, scope)
        self.unpaged = [
            holder(engine, self.predictor, declared)
            for kind, holder in _UNPAGED.items()
            if (declared := engine.variables_of[kind])
        ]
        self.kinds: list[Variables] = [self.paged, *self.unpaged]

    @property
    def sequences(self) -> Sequences:
        return self.paged.tables.sequences

    @property
    def length(self) -> int:
        return self.paged.length

    @property
    def draftable_length(self) -> int:
        """Up to this length a step may have drafts: they can be taken back, and change no bit of earlier tokens."""
        plan = self.engine.plan
        can_rewind = bool(self.paged.declared) and all(kind.can_rewind for kind in self.kinds)
        return plan.cuts.independent_tokens if can_rewind and plan.has_token_rows else 0

    def dense_shapes(self) -> dict[str, tuple[int, ...]]:
        """Of the variables that are set and not paged; during a step, as its chunks so far have left them."""
        return {name: shape for kind in self.unpaged for name, shape in kind.latest.layout.shapes.items()}

    def kind_of(self, name: str) -> Variables:
        return next(kind for kind in self.kinds if name in kind.declared)

    def read(self, names: Iterable[str]) -> dict[str, StoredVariable]:
        """No pass writes what is committed, so this waits for none."""
        with device_errors():
            return {name: self.kind_of(name).read(name) for name in names}

    def write(self, name: str, values: np.ndarray) -> None:
        variable = self.engine.variables[name]
        if not fits(values.shape, variable.shape):
            raise StateError(f"Variable {name!r} takes shape {describe(variable.shape)}, not {describe(values.shape)}")
        with self.engine.between_passes():
            self.kind_of(name).write(name, values)
        # With no paged variable to count the tokens, a dense one that grows by each step's tokens does.
        if not self.paged.declared and (axis := self._token_axis(variable)) is not None:
            self.paged.set_length(values.shape[0] if axis else 1, values.shape[axis])

    def _token_axis(self, variable: Variable) -> int | None:
        assert variable.assigned is not None
        tokens, pairs = self.engine.graph.tokens, zip(variable.shape, variable.assigned.shape, strict=True)
        return next((axis for axis, (old, new) in enumerate(pairs) if tokens != 1 and old + tokens == new), None)

    def reset_variable(self, name: str) -> None:
        self.kind_of(name).reset(name)
        if all(kind.is_reset() for kind in self.kinds):
            self.reset()

    def reset(self) -> None:
        for kind in self.kinds:
            kind.reset()
        self.predictor.clear()

    def close(self) -> None:
        for kind in self.kinds:
            kind.reset()
        self.paged.close()
        with self.engine.pool.locked():
            pass  # entering runs what close() deferred

    def fork(self, length: int | None) -> "RequestState":
        self.paged.settle()
        fork = RequestState(self.engine, self.paged.tables.scope)
        try:
            self._share(fork, self.sequences.length if length is None else length)
        except StateError:
            fork.close()
            raise
        return fork

    def trim(self, tokens: int) -> None:
        self.paged.settle()
        if tokens:
            self._share(self, self.sequences.length - tokens)

    def _share(self, target: "RequestState", length: int) -> None:
        for kind in self.kinds:
            if length != self.sequences.length and not kind.can_rewind:
                raise StateError(
                    f"Cannot go back to {length} of {self.sequences.length} tokens: variable "
                    f"{next(iter(kind.declared))!r} is dense and keeps no earlier values. Fork before the step instead"
                )
        for kind, other in zip(self.kinds, target.kinds, strict=True):
            kind.fork(other, length)

    def check_window(self) -> None:
        if not self.paged.declared or not self.engine.plan.causal:
            raise StateError("A window needs a paged KV cache under a causal mask, which this model does not have")

    def set_window(self, window: Window) -> None:
        self.check_window()
        self.paged.settle()
        self.paged.set_window(window)
