"""Each request owns its variables and its shape predictor. Nothing here is shared, unless fork() was asked for."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from ovkv.errors import StateError
from ovkv.graph import ir
from ovkv.graph.ir import Variable, VariableKind
from ovkv.graph.sizes import describe, fits
from ovkv.runtime.engine import Engine, device_errors
from ovkv.runtime.past import Past
from ovkv.runtime.storage.swap import Swapped
from ovkv.runtime.variables.dense import DenseVariables, WriteOnceVariables
from ovkv.runtime.variables.interface import Variables
from ovkv.runtime.variables.paged import PagedVariables
from ovkv.state.checkpoints import Checkpoint
from ovkv.state.encoding import StoredVariable, pages_for
from ovkv.state.predictor import ShapePredictor
from ovkv.state.record import Record
from ovkv.state.sequences import Sequences, check_rewind
from ovkv.state.window import Window, evicted

_UNPAGED = {VariableKind.DENSE: DenseVariables, VariableKind.WRITE_ONCE: WriteOnceVariables}


class RequestState:
    """Not for two threads at once: the request above it sees to that.

    Its variables may be on disk, or lag behind its record, which then "owes" the rest. Only `length`, fork(), trim(),
    reset() and close() work in that case; api/access.py brings it up to date for the others.
    """

    def __init__(self, engine: Engine, scope: Hashable | None, is_expendable: bool = False) -> None:
        """An expendable state may be dropped while it is idle, and is then computed again."""
        self.engine = engine
        self.predictor = ShapePredictor(next(iter(engine.variables), ""), bool(engine.formats))
        self.paged = PagedVariables(engine, self.predictor, scope)
        self.unpaged = [
            holder(engine, self.predictor, declared)
            for kind, holder in _UNPAGED.items()
            if (declared := engine.variables_of[kind])
        ]
        self.kinds: list[Variables] = [self.paged, *self.unpaged]
        self.dense = self.unpaged[0] if engine.variables_of[VariableKind.DENSE] else None
        is_recorded = engine.token_axes is not None and bool(self.dense or engine.disk or is_expendable)
        self.past = Past(engine, self.dense) if is_recorded else None
        self.swapped: Swapped | None = None
        self.is_expendable = is_expendable
        self.is_generating = False  # No other state that is generating takes its room.
        self.is_in_use = False
        self.uses = 0

    @property
    def sequences(self) -> Sequences:
        """Of the tokens that are computed."""
        return self.paged.tables.sequences

    @property
    def owes(self) -> bool:
        return self.past is not None and self.past.record.end > self.sequences.length

    @property
    def length(self) -> int:
        """By the record where there is one, since another thread may drop the variables at any time."""
        return self.past.record.end if self.past is not None and self.paged.is_settled else self.paged.length

    @property
    def draftable_length(self) -> int:
        """Up to this length a step may have drafts: they can be taken back, and change no bit of earlier tokens."""
        plan = self.engine.plan
        can_rewind = self.past is not None if self.dense else bool(self.paged.declared)
        return plan.cuts.independent_tokens if can_rewind and plan.has_token_rows else 0

    def settle(self) -> None:
        if not self.paged.is_settled:
            self.paged.settle()
            self.restart_record()

    def restart_record(self) -> None:
        """After a change that no step would repeat."""
        if self.past is not None:
            with self.engine.pool.locked():
                self.past.restart(Record(self.sequences.length, is_whole=False))

    def forgive(self) -> None:
        """Forgets owed tokens that the caller can just as well feed with its next step."""
        with self.engine.pool.locked():
            if self.past is not None and self.owes:
                manners = [stretch.manner for stretch in self.past.record.after(self.sequences.length)]
                if all(not x.step_tokens and [column.name for column in x.columns] == [ir.INPUT_IDS] for x in manners):
                    self.past.share(self.past, self.sequences.length)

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
        self._was_set(name)

    def _was_set(self, name: str) -> None:
        if name not in self.paged.declared:
            with self.engine.pool.locked():
                self.paged.tables.hold(replace(self.sequences, token_ids=None))
                self.restart_record()

    def _token_axis(self, variable: Variable) -> int | None:
        assert variable.assigned is not None
        tokens, pairs = self.engine.graph.tokens, zip(variable.shape, variable.assigned.shape, strict=True)
        return next((axis for axis, (old, new) in enumerate(pairs) if tokens != 1 and old + tokens == new), None)

    def reset_variable(self, name: str) -> None:
        self.kind_of(name).reset(name)
        if all(kind.is_reset() for kind in self.kinds):
            self.reset()
        else:
            self._was_set(name)

    def reset(self) -> None:
        _despite_ctrl_c(self._empty)
        self.predictor.clear()

    def close(self) -> None:
        self._empty()
        self.paged.close()
        with self.engine.pool.locked():
            pass  # entering runs what close() deferred

    def _empty(self) -> None:
        with self.engine.pool.locked():
            self.uses += 1
            self.set_swapped(None)
            if self.past is not None:
                self.past.restart(Record())
            for kind in self.kinds:
                kind.reset()

    def set_swapped(self, swapped: Swapped | None) -> None:
        """Called with the pool locked."""
        was_swapped, self.swapped = self.swapped is not None, swapped
        (self.engine.swapped.discard if swapped is None else self.engine.swapped.add)(self)
        if was_swapped and self.engine.disk is not None:
            self.engine.disk.store.tidy_later()

    def fork(self, length: int | None) -> "RequestState":
        self.settle()
        fork = RequestState(self.engine, self.paged.tables.scope, self.is_expendable)
        try:
            self._share(fork, self.length if length is None else length)
        except StateError:
            fork.close()
            raise
        return fork

    def trim(self, tokens: int) -> None:
        self.settle()
        if tokens:
            self._share(self, self.length - tokens)

    def needs_values_to_cut(self, length: int) -> bool:
        """Whether feeding only so many tokens again would give other keys than cutting those of all does."""
        return self.dense is None and self.past is not None and self.past.record.splits_a_step(length)

    def _share(self, target: "RequestState", length: int) -> None:
        with self.engine.pool.locked():
            check_rewind(self.sequences.window, self.length, length)
            self._share_values(target, min(length, self.sequences.length))
            if self.past is not None and target.past is not None:
                self.past.share(target.past, length)

    @property
    def is_droppable(self) -> bool:
        """Whether drop() would free anything."""
        if self.past is None or (start := self.past.record.start) >= self.sequences.length:
            return False
        gone = evicted(self.sequences.window, self.sequences.length)
        return not (gone and start > gone.start) and (self.dense is None or self.past.can_start_again)

    def drop(self) -> None:
        """Owes all that the record can give again. Called with the pool locked."""
        assert self.past is not None
        self._share_values(self, self.past.record.start)
        self.past.roll_back(self.past.record.start)

    def _share_values(self, target: "RequestState", length: int) -> None:
        """Of the first `length` tokens; but dense variables go back to a checkpoint, and the others with them."""
        checkpoint, rewound = None, self.dense if length < self.sequences.length else None
        if rewound is not None:
            if self.past is None:
                raise StateError(
                    f"Cannot go back to {length} of {self.sequences.length} tokens: variable "
                    f"{next(iter(rewound.declared))!r} is dense, and the model's steps are not tokens that could be "
                    "fed again. Fork before the step instead"
                )
            checkpoint = self.past.checkpoint_before(length)
            length = checkpoint.length if checkpoint else 0
        swapped = self.swapped
        if swapped is not None and length < self.sequences.length:
            values = (None, *swapped.values[1:]) if rewound else swapped.values
            swapped = Swapped(swapped.pages[:, : pages_for(length)].copy(), values) if length or any(values) else None
        _despite_ctrl_c(partial(self._hand_over, target, length, rewound, checkpoint, swapped))

    def _hand_over(
        self,
        target: "RequestState",
        length: int,
        rewound: DenseVariables | None,
        checkpoint: Checkpoint | None,
        swapped: Swapped | None,
    ) -> None:
        self.paged.fork(target.paged, length)
        for kind, other in zip(self.unpaged, target.unpaged, strict=True):
            if kind is not rewound:
                kind.fork(other, length)
            elif checkpoint is None:
                other.reset()
            else:
                other.restore(checkpoint.values)
        target.set_swapped(swapped)

    def check_window(self) -> None:
        if not self.paged.declared or not self.engine.plan.causal:
            raise StateError("A window needs a paged KV cache under a causal mask, which this model does not have")

    def set_window(self, window: Window) -> None:
        self.check_window()
        self.settle()
        is_new = window != self.sequences.window
        self.paged.set_window(window)
        if is_new and evicted(window, self.sequences.length):  # Earlier tokens have seen more than they would now.
            self.restart_record()


def _despite_ctrl_c(change: Callable[[], None]) -> None:
    """For a change that may be made twice, and that would leave the kinds of variables at odds if cut short."""
    try:
        change()
    except KeyboardInterrupt:
        change()
        raise
