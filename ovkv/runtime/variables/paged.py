"""Keys and values in pages of the model's pool. A step appends past the committed length."""

import weakref
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from ovkv.device.binding import PassMemory
from ovkv.device.tables import Span
from ovkv.errors import StateError
from ovkv.graph.ir import VariableKind
from ovkv.kernels.attention.append import encode
from ovkv.runtime.chunks import Chunker, ChunkInputs
from ovkv.runtime.engine import Engine, device_errors
from ovkv.runtime.variables.interface import Variables
from ovkv.state.encoding import PAGE_TOKENS, StoredVariable, pages_for
from ovkv.state.history import SequenceHistory
from ovkv.state.pool import NO_PAGES, Lease
from ovkv.state.predictor import ShapePredictor, Usage
from ovkv.state.sequences import PageTables, Sequences
from ovkv.state.transaction import PageTransaction
from ovkv.state.window import Window, kept_tokens


class PagedVariables(Variables):
    """They share one page table for each sequence, which also counts the tokens of a model that has none of them.

    The setter changes them one at a time. So a value that was set waits on the host, already encoded, until settle()
    finds all of them at one length.
    """

    transaction: PageTransaction  # of the last step that was reserved

    def __init__(self, engine: Engine, predictor: ShapePredictor, scope: Hashable | None) -> None:
        self._engine = engine
        self._predictor = predictor
        self._staged: dict[str, StoredVariable] = {}
        self._saved_pages = 0
        self.declared = engine.variables_of[VariableKind.PAGED]
        with engine.pool.locked():
            self.tables = PageTables(engine.pool, scope, bool(engine.variables_of[VariableKind.DENSE]))
        self.close = weakref.finalize(self, engine.pool.defer, self.tables.close)

    def reserve(self, step: Chunker, may_hit: bool = True) -> None:
        inputs, chunk_tokens = step.inputs, None if step.uncut_tokens > 1 else step.most_tokens(0)
        # Only a prompt has the disk go through all pages, or a long reply would do so once for each.
        self._saved_pages = self.tables.sequences.length // PAGE_TOKENS if step.tokens <= 1 + inputs.drafts else 0
        self.transaction = PageTransaction(
            self.tables,
            step.tokens,
            inputs.beams,
            inputs.histories,
            inputs.token_ids,
            chunk_tokens,
            step.logit_tokens,
            inputs.drafts,
            may_hit,
        )

    def bind(self, chunk: ChunkInputs, memory: PassMemory) -> None:
        step = self.transaction
        step.cover(chunk.tokens)
        memory.pages += step.page_arrays()
        memory.spans += [
            Span(step.length, chunk.tokens, pages, step.gap, step.window, history.hidden)
            for pages, history in zip(step.pages, step.histories, strict=True)
        ]
        if step.copies.size:
            memory.page_copies.append(step.copies)

    def advance(self, tokens: int) -> None:
        self.transaction.advance(tokens)

    def commit(self) -> Mapping[str, Usage]:
        is_cached, sequences = self.transaction.commit(), self.tables.sequences
        if is_cached and sequences.token_ids and (disk := self._engine.disk_prefixes) is not None:
            disk.save_pages(self.tables.scope, sequences.token_ids, sequences.pages[0], self._saved_pages)
        for name, page in self._engine.formats.items():
            blocks = self._predictor.paged_capacity(sequences.pages.shape[1], sequences.length, sequences.window)
            return {name: Usage((sequences.count, page.heads, sequences.kept_length, page.head_size), blocks)}
        return {}

    def roll_back(self) -> None:
        self.transaction.release()

    def reserve_ahead(self) -> None:
        self.tables.reserve_ahead(self._predictor.reserved_tokens // PAGE_TOKENS)

    def fork(self, target: Self, length: int) -> None:
        target._replace(self.tables.sequences.cut(length))

    def read(self, name: str) -> StoredVariable:
        if name in self._staged:
            return self._staged[name]
        sequences = self.tables.sequences
        return self._engine.buffers.read(name, sequences.pages, sequences.kept_slots())

    def write(self, name: str, values: np.ndarray) -> None:
        if not np.isfinite(values).all():
            raise StateError(f"The state given for variable {name!r} holds NaN or infinity")
        engine = self._engine
        self._staged[name] = encode(engine.family.page_programs, engine.formats[name], values.astype(np.float32))

    def size(self, name: str) -> int:
        if name in self._staged:
            return self._staged[name].nbytes
        sequences = self.tables.sequences
        return sequences.count * sequences.kept_length * sum(self._engine.formats[name].part_bytes) // PAGE_TOKENS

    def reset(self, name: str | None = None) -> None:
        if name is None:
            self._staged = {}
            self._replace(self.tables.sequences.emptied())
        else:
            self._staged[name] = self._engine.formats[name].empty()

    def is_reset(self) -> bool:
        return all(name in self._staged and not self._staged[name].nbytes for name in self.declared)

    @property
    def length(self) -> int:
        shapes = set(self._shapes().values()) if self._staged else set()
        return self._sequences_for(*shapes.pop()).length if len(shapes) == 1 else self.tables.sequences.length

    @property
    def is_settled(self) -> bool:
        return not self._staged

    @property
    def is_stepping(self) -> bool:
        return getattr(self, "transaction", None) in self._engine.pool.transactions

    def page_arrays(self) -> list[np.ndarray]:
        """All that it holds, but for its reservation."""
        return [self.tables.sequences.pages, *(self.transaction.page_arrays() if self.is_stepping else ())]

    def set_length(self, count: int, tokens: int) -> None:
        """For a model that has no pages."""
        self._replace(self._sequences_for(count, tokens))

    def set_window(self, window: Window) -> None:
        self._replace(self.tables.sequences.narrowed(window))

    def _replace(self, sequences: Sequences) -> None:
        with self._engine.pool.locked():
            self.tables.replace(sequences)
        self._predictor.fit(sequences.pages.shape[1])

    def _read_all(self) -> dict[str, StoredVariable]:
        with device_errors():
            return {name: self.read(name) for name in self.declared}

    def _shapes(self) -> dict[str, tuple[int, int]]:
        """Each variable's sequences and tokens."""
        sequences = self.tables.sequences
        shapes = dict.fromkeys(self._engine.formats, (sequences.count, sequences.kept_length))
        shapes |= {name: (staged.shape[0], staged.shape[2]) for name, staged in self._staged.items()}
        return {name: shape if all(shape) else (0, 0) for name, shape in shapes.items()}

    def _sequences_for(self, count: int, tokens: int) -> Sequences:
        """What the request has seen once its variables are set to this shape; padding is kept where it can be."""
        old = self.tables.sequences
        if (count, tokens) == (old.count, old.kept_length):
            return replace(old, token_ids=None)
        # Only a shorter state can be an earlier one of this conversation.
        is_rewind = count == old.count and tokens <= old.length
        histories = (
            tuple(history.cut(tokens) for history in old.histories) if is_rewind else (SequenceHistory(),) * count
        )
        return Sequences(tokens, histories, window=old.window, token_ids=None) if tokens else old.emptied()

    def settle(self) -> None:
        """Moves what the setter left into pages."""
        if not self._staged:
            return
        shapes = self._shapes()
        (first, shape), *_ = shapes.items()
        for name, other in shapes.items():
            if other != shape:
                raise StateError(
                    f"The variables were left at different lengths: {first!r} has {shape[1]} tokens in {shape[0]} "
                    f"sequences, but {name!r} has {other[1]} in {other[0]}. "
                    "Set them all to one length, or call reset_state()"
                )
        old = self.tables.sequences
        if old.kept_length < old.length and shape not in ((0, 0), (old.count, old.kept_length)):
            raise StateError(
                f"The variables were set to {shape[1]} tokens, but tokens have left the window, so their positions "
                "are unknown. Call reset_state() before setting them, or go back with fork() or load_state()"
            )
        sequences = self._sequences_for(*shape)
        variables = self._read_all()
        if sequences.kept_length != shape[1]:
            kept = kept_tokens(sequences.window, sequences.length)
            variables = {
                name: self._engine.formats[name].stored([part[:, :, kept] for part in variable.parts])
                for name, variable in variables.items()
            }
        self.store(sequences, variables)

    def store(self, sequences: Sequences, variables: Mapping[str, StoredVariable]) -> None:
        """Replaces all paged variables, or nothing. Their pages are new, so no fork and no cache sees a change."""
        pool, old = self._engine.pool, self.tables.sequences
        need = sequences.count * (pages_for(sequences.length) - len(sequences.gap)) if variables else 0
        gains_window = bool(sequences.window and not old.window)
        with pool.locked():
            pool.windowed_requests += gains_window  # its extra pages count from now on
            displaces_old = pool.available < need <= pool.available + pool.held_only_by(old.pages)
        try:
            if displaces_old:
                # The two do not fit side by side, so the old state waits on the host in case the device fails.
                self._staged = self._read_all()
                self._replace(replace(old, pages=old.pages[:, :0]))
            self._store(sequences, variables, need)
        finally:
            with pool.locked():
                pool.windowed_requests -= gains_window

    def _store(self, sequences: Sequences, variables: Mapping[str, StoredVariable], need: int) -> None:
        engine, pool, lease = self._engine, self._engine.pool, Lease()
        with engine.between_passes():
            try:
                with pool.locked():
                    pool.take(lease, need, self.tables.reservation)
                engine.buffers.cover(pool, [lease.pages])
                pages = lease.pages.reshape(sequences.count, need // max(sequences.count, 1))
                for name, variable in variables.items() if pages.size else ():
                    engine.buffers.write(name, pages, sequences.kept_slots(), variable)
                self._replace(replace(sequences, pages=pages))
                self._staged = {}
            finally:
                with pool.locked():
                    pool.assign(lease, NO_PAGES)
