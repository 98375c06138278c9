"""Runs one pass on the device: the next tokens of some steps, as the rows of one matrix or as one batch."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import accumulate
from time import perf_counter

import numpy as np
import pyopencl as cl

from ovkv.device.binding import Binding, PassMemory, bind_pages
from ovkv.device.slot_tables import SlotTable, build_places
from ovkv.device.system.memory import OutOfMemory, require_address_space
from ovkv.device.tables import DeviceTables, build_tables
from ovkv.errors import DeviceError
from ovkv.graph.dims import BATCH, SELECTED, TOKENS, evaluate
from ovkv.graph.ir import Node, VariableKind
from ovkv.kernels.primitive import Frame, enqueue
from ovkv.plan.program import Program
from ovkv.plan.routine import Routine
from ovkv.runtime.chunks import ChunkInputs
from ovkv.runtime.engine import Engine
from ovkv.runtime.step import Chunk


class Executor:
    """Used only by whoever holds the engine's device lock. A pass commits nothing, so it can be run again."""

    def __init__(self, engine: Engine) -> None:
        self._plan, self._device, self._slots = engine.plan, engine.device, engine.slots
        self._pool, self._buffers, self.profiling = engine.pool, engine.buffers, engine.config.profiling
        self._transfers: list[cl.Event] = []  # dropping the event of a running copy would block

    def run(self, chunks: Sequence[Chunk]) -> None:
        """Several need a packable plan, or a stackable one and equal keys."""
        try:
            require_address_space(0, "a step")
            tables = self._run(chunks)
        except (OutOfMemory, MemoryError, cl.MemoryError) as error:
            with suppress(cl.Error):
                self._device.queue.finish()
            self._plan.release_scratch()  # it grew for this pass, and shorter ones may fit without it
            if isinstance(error, cl.Error):  # a card's driver may allocate only at a buffer's first use
                raise OutOfMemory(f"The device ran out of memory in a step: {error}") from error
            raise
        except cl.Error as error:
            raise DeviceError(f"The device failed while running a step: {error}") from error
        finally:
            # Even after a failure, nothing may still write to pages that are about to be given back.
            with suppress(cl.Error):
                self._device.queue.finish()
            self._device.megakernel.end_pass()
            self._transfers.clear()
        if tables is not None:
            tables.keep_only_rows()
            for chunk, end in zip(chunks, accumulate(chunk.rows for chunk in chunks), strict=True):
                chunk.step.passes.append((tables, slice(end - chunk.rows, end)))

    def _run(self, chunks: Sequence[Chunk]) -> DeviceTables | None:
        plan, inputs, memory = self._plan, [step.next_inputs(tokens) for step, tokens in chunks], PassMemory()
        starting = self._bind(chunks, inputs, memory)
        for chunk, coming, own in starting:
            self._initialize(chunk, coming, own)
        tables = self._upload_tables(plan, memory) if self._buffers.formats else None
        selected = _selected_rows(chunks)
        if plan.packable:
            sizes = {BATCH.name: 1, TOKENS.name: sum(chunk.rows for chunk in chunks)}
        else:
            sizes = plan.stack.sizes([x.sizes for x in inputs]) if plan.stack and len(inputs) > 1 else inputs[0].sizes
        program = plan.program(sizes | {SELECTED.name: len(selected)})
        with self._device.queue_held() if plan.has_megakernel and not self.profiling else nullcontext():
            self._upload_feeds(inputs, selected, program.frame)
            self._enqueue(program, self._binding(plan, tables, memory, [x.biases for x in inputs]), chunks)
            self.read_outputs(chunks, program.frame)
        self._device.queue.finish()
        return tables

    def _bind(
        self, chunks: Sequence[Chunk], inputs: Sequence[ChunkInputs], memory: PassMemory
    ) -> list[tuple[Chunk, ChunkInputs, PassMemory]]:
        """Gives every page and slot its memory. Returns the chunks that find a variable unset, with their parts."""
        starting = []
        with self._pool.locked():
            for chunk, coming in zip(chunks, inputs, strict=True):
                spans, slots = len(memory.spans), len(memory.slots)
                for kind in chunk.step.variables:
                    kind.bind(coming, memory)
                if memory.initial_slots:
                    uses = {use.kind: use.only_reading() for use in memory.slots[slots:]}
                    uses |= {use.kind: use for use in memory.initial_slots}
                    own = PassMemory(memory.spans[spans:], slots=[*uses.values()], fills=memory.fills)
                    starting.append((chunk, coming, own))
                    memory.initial_slots, memory.fills = [], []
        if memory.slots:
            self._slots.cover(slot for use in memory.slots for slot in (use.source, use.target))
            self._slots.shrink(self._pool.dense_bytes)
        if self._buffers.formats:
            self._buffers.cover(self._pool, memory.pages)
        if memory.page_copies:
            self._buffers.copy(*np.concatenate(memory.page_copies, 1))
        return starting

    def _initialize(self, chunk: Chunk, inputs: ChunkInputs, memory: PassMemory) -> None:
        """At the chunk's own sizes, so that the others in the pass neither compute it nor need to match it."""
        routine, given = self._plan.initializers, (inputs.sizes, inputs.arrays)
        assert routine is not None
        tables = self._upload_tables(routine, memory) if routine.has_pages else None
        program = routine.program(inputs.sizes)
        for fill in memory.fills:
            fill()
        for node, values in zip(routine.feeds, routine.host.run(*given), strict=True):
            self._write(program.frame.buffers[node], values)
        self._enqueue(program, self._binding(routine, tables, memory, [routine.bias_host.run(*given)]), [chunk])
        self._device.queue.finish()  # the next may replace its scratch memory

    def _upload_tables(self, routine: Routine, memory: PassMemory) -> DeviceTables:
        return DeviceTables(routine.pass_buffers, build_tables(memory.spans, has_bias=bool(self._plan.biases)))

    def _upload_feeds(self, inputs: Sequence[ChunkInputs], selected: np.ndarray, frame: Frame) -> None:
        stack, sizes = self._plan.stack, [chunk.sizes for chunk in inputs]
        for index, node in enumerate(self._plan.feeds):
            parts = [chunk.feeds[index] for chunk in inputs]
            if len(parts) > 1:
                parts[0] = stack.feed(index, parts, sizes) if stack else np.concatenate(parts)
            self._write(frame.buffers[node], parts[0])
        if self._plan.selected_rows is not None:
            self._write(frame.buffers[self._plan.selected_rows], selected)

    def _binding(
        self, routine: Routine, tables: DeviceTables | None, memory: PassMemory, biases: Sequence[list[np.ndarray]]
    ) -> Binding:
        paged = bind_pages(self._buffers.parts, tables) if tables else {}
        return Binding(tables, paged, self._bind_slots(routine, memory), self._upload_biases(routine, biases))

    def _bind_slots(self, routine: Routine, memory: PassMemory) -> dict[VariableKind, list[SlotTable]]:
        tables = defaultdict(list)
        for kind in {use.kind for use in memory.slots}:
            for index, (pair, places) in enumerate(build_places([x for x in memory.slots if x.kind is kind]).items()):
                buffer = routine.pass_buffers.get((kind, index), places.nbytes)
                self._write(buffer, places)
                tables[kind].append(SlotTable(*pair, buffer, len(places)))
        return tables

    def _upload_biases(self, routine: Routine, biases: Sequence[list[np.ndarray]]) -> dict[Node, cl.Buffer]:
        """The chunks' own, one after another."""
        buffers = {}
        for node, parts in zip(routine.packed_biases, zip(*biases, strict=True), strict=True):
            joined = np.concatenate([part.reshape(-1) for part in parts]) if len(parts) > 1 else parts[0]
            buffers[node] = routine.pass_buffers.get(node, joined.nbytes)
            self._write(buffers[node], joined)
        return buffers

    def _write(self, buffer: cl.Buffer, values: np.ndarray) -> None:
        if values.size:
            source = np.ascontiguousarray(values)
            self._transfers.append(cl.enqueue_copy(self._device.queue, buffer, source, is_blocking=False))

    def _enqueue(self, program: Program, binding: Binding, chunks: Sequence[Chunk]) -> None:
        device, awaited = self._device, binding.tables
        for node, command in program.commands:
            started = perf_counter() if self.profiling else 0.0
            device.meter.subject = node
            # What comes before the first state primitive runs beside the tables' upload.
            if awaited is not None and callable(command):
                awaited.wait()
                awaited = None
            enqueue(device, command, binding)
            if self.profiling:
                device.megakernel.flush()
                device.queue.finish()
                for step, _ in chunks:
                    step.profile[node] = step.profile.get(node, 0.0) + perf_counter() - started
        device.megakernel.flush()

    def read_outputs(self, chunks: Sequence[Chunk], frame: Frame) -> None:
        for index, (node, outer) in enumerate(self._plan.outputs):
            targets = [
                x for each in chunks for x in self._targets(each, each.step.outputs[index], SELECTED in node.shape)
            ]
            if len(chunks) > 1 and (count := evaluate(outer, frame.sizes)) > 1:  # the batch is not its first axis
                targets = [row for rows in zip(*[x.reshape(count, -1) for x in targets], strict=True) for row in rows]
            offset, queue, source = 0, self._device.queue, frame.buffers[node]
            for target in targets:
                if target.size:
                    self._transfers.append(cl.enqueue_copy(queue, target, source, src_offset=offset, is_blocking=False))
                    offset += target.nbytes

    def _targets(self, chunk: Chunk, output: np.ndarray, is_logits: bool) -> list[np.ndarray]:
        """The contiguous parts of a step's output that this pass fills, in the order of the pass's rows."""
        step = chunk.step
        if is_logits and step.logit_reader is not None:
            step.unread_logits = np.empty((step.batch * len(chunk.logits), output.shape[2]), output.dtype)
            return [step.unread_logits]
        if chunk.tokens == step.tokens or (is_logits and len(chunk.logits) == step.logit_tokens):
            return [output.reshape(-1)]
        if is_logits:
            return list(output[:, chunk.logits.start : chunk.logits.stop])
        return list(output.reshape(step.batch, step.tokens, -1)[:, step.done_tokens : step.done_tokens + chunk.tokens])


def _selected_rows(chunks: Sequence[Chunk]) -> np.ndarray:
    selected: list[int] = []
    row = 0
    for chunk in chunks:
        wanted = len(chunk.logits)
        for _ in range(chunk.step.batch):
            row += chunk.tokens
            selected += range(row - wanted, row)
    return np.array(selected, np.int32)
