"""Variables that are not paged: a slot for the committed values, and a spare that the next step writes."""

import weakref
from collections.abc import Iterable, Mapping
from functools import partial
from math import prod
from typing import Self

import numpy as np

from ovkv.device.binding import PassMemory
from ovkv.device.slot_tables import SlotUse
from ovkv.errors import CacheFullError, InputError
from ovkv.graph.dims import Sizes, evaluate_shape, names_in
from ovkv.graph.host import compute
from ovkv.graph.ir import Variable, VariableKind
from ovkv.graph.sizes import empty_shape
from ovkv.runtime.chunks import Chunker, ChunkInputs
from ovkv.runtime.engine import Engine
from ovkv.runtime.storage.slot_buffers import Slot
from ovkv.runtime.variables.interface import Variables
from ovkv.runtime.variables.slots import UNSET, Kept, Layout, Values
from ovkv.state.encoding import StoredVariable
from ovkv.state.pool import Charge
from ovkv.state.predictor import KNOWN_SHAPES, ShapePredictor, Usage


class DenseVariables(Variables):
    _kind = VariableKind.DENSE

    def __init__(self, engine: Engine, predictor: ShapePredictor, declared: Mapping[str, Variable]) -> None:
        self._engine, self._device, self._pool, self._predictor = engine, engine.device, engine.pool, predictor
        self.declared = declared
        self._dtypes = {name: variable.read.dtype for name, variable in declared.items() if variable.read}
        self._assigned = {name: variable.assigned.shape for name, variable in declared.items() if variable.assigned}
        self._size_names = sorted(names_in(self._assigned.values()))
        self._is_picked = np.array([name in engine.plan.picked for name in declared])
        shapes = [*(variable.shape for variable in declared.values()), *self._assigned.values()]
        self._has_rows = np.array([shape[:1] == (engine.graph.batch,) for shape in shapes])
        self._has_rows[: len(declared)] |= self._is_picked
        self._last_extents: tuple[Layout, Layout, list[int], np.ndarray] | None = None
        self.values = UNSET
        self.latest = UNSET  # during a step, as its chunks so far have left them
        self._written = UNSET
        self._spares: list[Slot] = []
        self._step: Chunker | None = None
        self._done_tokens = self._bound_tokens = 0
        self._planned: tuple[list[int], Layout] | None = None  # the last layout, and the sizes that it was made for
        self._repeats = 0  # the steps in a row that committed one layout
        self.charges: set[Charge] = set()
        weakref.finalize(self, self._pool.defer, partial(self._pool.charge, self.charges, set()))

    def _hold(self, spares: list[Slot], values: Iterable[Values], must: bool = False) -> None:
        wanted = {slot.charge for slot in spares}.union(*[each.charges for each in values])
        if wanted != self.charges:
            self._pool.charge(self.charges, wanted, may_overdraw=must)
        self._spares = spares

    @property
    def _is_set(self) -> bool:
        return len(self.latest.layout.shapes) == len(self.declared)

    @property
    def _writes(self) -> bool:
        return True

    def reserve(self, step: Chunker) -> None:
        if self._writes:
            self._make_spares(self._layout(step.inputs.sizes), self._spares_for(step))
        self._step, self._done_tokens = step, 0

    def _spares_for(self, step: Chunker) -> int:
        """The chunks of a long step write two in turn."""
        return 1 if step.fits_one_chunk else 2

    def _layout(self, sizes: Sizes) -> Layout:
        """Of the values that a chunk of these sizes leaves."""
        key = [sizes[name] for name in self._size_names]
        if self._planned is None or self._planned[0] != key:
            shapes = {name: evaluate_shape(shape, sizes) for name, shape in self._assigned.items()}
            capacity = self._predictor.dense_capacity
            capacities = {name: capacity(name, shape, self._dtypes[name].itemsize) for name, shape in shapes.items()}
            self._planned = key, Layout(shapes, self._dtypes, capacities)
        return self._planned[1]

    def _make_spares(self, layout: Layout, count: int) -> None:
        fitting = [x for x in self._spares if x.charge.nbytes == layout.slot_bytes[0] and _fits(layout, x)][:count]
        self._hold(
            fitting + [Slot(*layout.slot_bytes) for _ in range(count - len(fitting))], [self.values, self.latest]
        )

    def bind(self, chunk: ChunkInputs, memory: PassMemory) -> None:
        self._bound_tokens = chunk.first + chunk.tokens
        if self._writes:
            layout = self._layout(chunk.sizes)
            if not (self._spares and _fits(layout, self._spares[0])):
                self._make_spares(layout, 1)  # the step was cut finer than planned, or a variable shrinks in it
            self._written = Values(self._spares[0], layout)
        assert self._step is not None
        in_order = list(range(self._step.batch))
        beams = self._step.inputs.beams.tolist() if self._engine.plan.picked and not chunk.first else in_order
        read = self.latest if self._is_set else self._bind_initializers(chunk.sizes, beams == in_order, memory)
        written = self._written if self._writes else read
        assert read.slot is not None and written.slot is not None
        extents = self._extents(read.layout, written.layout, beams)
        memory.slots.append(SlotUse(self._kind, read.slot, written.slot, extents))

    def _bind_initializers(self, sizes: Sizes, is_in_order: bool, memory: PassMemory) -> Values:
        """The values that they leave, beside copies of the variables that are set.

        They lie in the spare if each is written over itself, or else in a slot that lasts for the pass.
        """
        shapes, given = {name: evaluate_shape(x.shape, sizes) for name, x in self.declared.items()}, self.latest
        is_in_place = shapes == self._written.layout.shapes and (is_in_order or self._kind is not VariableKind.DENSE)
        start = self._written if is_in_place else self._room_for(shapes)
        assert start.slot is not None
        unset = start.layout.extents * [[1, name not in given.layout.shapes] for name in self.declared]
        memory.fills += [partial(start.copy_from, self._device, name, given) for name in given.layout.shapes]
        extents = np.concatenate([start.layout.extents, unset])[None]
        memory.initial_slots.append(SlotUse(self._kind, start.slot, start.slot, extents))
        return start

    def _extents(self, read: Layout, written: Layout, beams: list[int]) -> np.ndarray:
        """For each sequence. A picked variable's rows are read by the beams, and all others stay in their order."""
        if self._last_extents is None or self._last_extents[:3] != (read, written, beams):
            held = np.array([(*layout.shapes[name], 1)[0] for layout in (read, written) for name in self.declared])
            is_picked, own = np.pad(self._is_picked, (0, len(self.declared))), np.arange(len(beams))[:, None]
            if max(beams) >= (least := held.min(where=is_picked, initial=max(beams) + 1)):
                raise InputError(f"beam_idx: {max(beams)} is out of range; the state has {least} sequences")
            offsets, nbytes = np.concatenate([read.extents, written.extents]).T
            row_bytes = np.where(self._has_rows, nbytes // np.maximum(held, 1), nbytes * (own == 0))
            rows = np.where(is_picked, np.array(beams)[:, None], own)
            self._last_extents = read, written, beams, np.stack([offsets + rows * row_bytes, row_bytes], -1)
        return self._last_extents[3]

    def advance(self, tokens: int) -> None:
        self._done_tokens = self._bound_tokens
        if self._written.slot:
            del self._spares[0]
            if self._is_between_chunks and self.latest.slot and not self.latest.slot.shared:
                self._spares.append(self.latest.slot)
            self.latest, self._written = self._written, UNSET

    @property
    def _is_between_chunks(self) -> bool:
        return self.latest is not self.values

    def commit(self) -> Mapping[str, Usage]:
        old, new, self._step = self.values, self.latest, None
        self.values = new
        is_spare = old.slot is not new.slot and self._writes
        self._hold([old.slot] if is_spare and old.slot and not old.slot.shared else [], [new])
        self._repeats = self._repeats + 1 if new.layout is old.layout else 0
        if new is old or self._repeats > KNOWN_SHAPES:  # the predictor would learn nothing
            return {}
        return {name: Usage(shape, new.layout.capacities[name]) for name, shape in new.layout.shapes.items()}

    def roll_back(self) -> None:
        self.replace(self.values)

    def replace(self, values: Values, must: bool = False) -> None:
        """Unless it `must`, this raises CacheFullError past the budget and changes nothing."""
        with self._pool.locked():
            self._hold([], [values], must)
        self.values = self.latest = values
        self._written, self._step, self._planned, self._repeats = UNSET, None, None, 0

    def fork(self, target: Self, length: int) -> None:
        target.replace(self.values.share())

    def keep(self) -> Kept | None:
        """The latest values, not copied. None if the running step would then lack a spare, and there is no room."""
        if self._is_between_chunks and not self._ensure_spares(2):  # their slot would have become a spare
            return None
        return Kept(self._pool, self._device, self.latest)

    def prepare_cut(self) -> bool:
        is_reused = self._is_between_chunks and self.latest.slot is not None and not self.latest.slot.shared
        return self._kind is not VariableKind.DENSE or self._ensure_spares(2 - is_reused)

    def _ensure_spares(self, count: int) -> bool:
        """For the rest of the running step, if there is room."""
        step = self._step
        if step and self._writes and len(self._spares) < (count := min(count, step.tokens - self._done_tokens)):
            try:
                self._make_spares(self._layout(step.inputs.sizes), count)
            except CacheFullError:
                return False
        return True

    def restore(self, kept: Kept) -> None:
        """Right after reserve(), they are what the step starts from, and what is committed stays."""
        if self._step is None:
            self.replace(kept.values)
        else:
            self._hold(self._spares, [self.values, kept.values])
            self.latest = kept.values

    def kept_from(self, variables: Mapping[str, StoredVariable]) -> Kept:
        """Of those that are of this kind. Called between passes; raises CacheFullError if there is no room."""
        arrays = {name: variables[name].parts[0] for name in self.declared if name in variables}
        kept = Kept(self._pool, self._device, self._room_for({name: array.shape for name, array in arrays.items()}))
        try:
            self._fill(kept.values, arrays)
        except BaseException:
            kept.release()
            raise
        return kept

    def _room_for(self, shapes: Mapping[str, tuple[int, ...]]) -> Values:
        capacities = {name: prod(shape) * self._dtypes[name].itemsize for name, shape in shapes.items()}
        layout = Layout(shapes, self._dtypes, capacities)
        return Values(Slot(*layout.slot_bytes), layout) if shapes else UNSET

    def _fill(self, values: Values, arrays: Mapping[str, np.ndarray]) -> None:
        """The variables that `arrays` lacks come from the committed values."""
        self._engine.slots.cover([values.slot] if values.slot else [])
        try:
            for name in values.layout.shapes:
                if name in arrays:
                    values.upload(self._device, name, arrays[name])
                else:
                    values.copy_from(self._device, name, self.values)
        finally:
            self._device.queue.finish()

    def uploaded(self, arrays: Mapping[str, np.ndarray], others: Mapping[str, tuple[int, ...]]) -> Values:
        """For replace(): these arrays, and the committed values of the `others`. Called between passes."""
        values = self._room_for({**others, **{name: array.shape for name, array in arrays.items()}})
        self._fill(values, arrays)
        return values

    def read(self, name: str) -> StoredVariable:
        if name in self.values.layout.shapes:
            return self.values.read(self._device, name)
        variable = self.declared[name]
        if variable.read and variable.read.inputs and variable.read.inputs[0].constant:
            return StoredVariable.unpaged(compute(variable.read.inputs[0]).copy())
        return StoredVariable.unpaged(np.zeros(empty_shape(variable), self._dtypes[name]))

    def write(self, name: str, values: np.ndarray) -> None:
        slot, layout = self.values
        if slot and not slot.shared and layout.shapes.get(name) == values.shape:
            self.values.upload(self._device, name, values)
        else:
            self.replace(self.uploaded({name: values}, layout.shapes))

    def size(self, name: str) -> int:
        layout = self.values.layout
        return layout.nbytes(name) if name in layout.shapes else self.read(name).nbytes

    def reset(self, name: str | None = None) -> None:
        slot, layout = self.values
        shapes = {key: shape for key, shape in layout.shapes.items() if name not in (None, key)}
        self.replace(Values(slot, Layout(shapes, layout.dtypes, layout.capacities)) if shapes else UNSET)

    def is_reset(self) -> bool:
        return self.values.slot is None


class WriteOnceVariables(DenseVariables):
    """Their initializers run only while they are unset. Later steps and forks read them in place."""

    _kind = VariableKind.WRITE_ONCE

    @property
    def _writes(self) -> bool:
        return not self._is_set

    @property
    def awaits_encoding(self) -> bool:
        return not self._is_set

    def _spares_for(self, step: Chunker) -> int:
        return 1


def _fits(layout: Layout, slot: Slot) -> bool:
    return layout.slot_bytes[0] <= slot.charge.nbytes and layout.slot_bytes[1] <= slot.span_bytes
