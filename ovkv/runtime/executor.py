"""Runs one pass on the device: the next tokens of some steps, as the rows of one matrix."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import accumulate
from time import perf_counter

import numpy as np
import pyopencl as cl

from ovkv.device.binding import Binding, PassMemory, bind_pages
from ovkv.device.system.memory import OutOfMemory, require_address_space
from ovkv.device.tables import DeviceTables, build_tables
from ovkv.errors import DeviceError
from ovkv.graph.dims import BATCH, SELECTED, TOKENS
from ovkv.graph.ir import Node
from ovkv.kernels.primitive import Frame, enqueue
from ovkv.plan.program import Program
from ovkv.runtime.chunks import ChunkInputs
from ovkv.runtime.engine import Engine
from ovkv.runtime.step import Chunk


class Executor:
    """Used only by whoever holds the engine's device lock. A pass commits nothing, so it can be run again."""

    def __init__(self, engine: Engine) -> None:
        self._graph, self._plan, self._device = engine.graph, engine.plan, engine.device
        self._pool, self._buffers, self.profiling = engine.pool, engine.buffers, engine.config.profiling
        self._slots = engine.slots
        self._transfers: list[cl.Event] = []  # dropping the event of a running copy would block

    def run(self, chunks: Sequence[Chunk]) -> None:
        """A plan that is not packable takes one chunk."""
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
        inputs, memory = [step.next_inputs(tokens) for step, tokens in chunks], PassMemory()
        with self._pool.locked():
            for (step, _), coming in zip(chunks, inputs, strict=True):
                for kind in step.variables:
                    kind.bind(coming, memory)
        tables = self._upload_tables(memory) if self._buffers.formats else None
        self._slots.cover(written.slot for _, written in memory.slots if written.slot)
        self._slots.shrink(self._pool.dense_bytes)
        reads = {name: values.where(name) for values, _ in memory.slots for name in values.layout.shapes}
        selected = _selected_rows(chunks)
        sizes = inputs[0].sizes | {SELECTED.name: len(selected)}
        if self._plan.packable:
            sizes = {BATCH.name: 1, TOKENS.name: sum(chunk.rows for chunk in chunks), SELECTED.name: len(selected)}
        program = self._plan.program(sizes, reads)
        with self._device.queue_held() if self._plan.has_megakernel and not self.profiling else nullcontext():
            self._upload_feeds(inputs, selected, program)
            paged = bind_pages(self._buffers.parts, tables) if tables else {}
            self._enqueue(program, Binding(tables, paged, reads, self._upload_biases(inputs)), chunks)
            self._assign(memory, program.frame)
            self.read_outputs(chunks, program.frame)
        self._device.queue.finish()
        return tables

    def _upload_tables(self, memory: PassMemory) -> DeviceTables:
        self._buffers.cover(self._pool, memory.pages)
        tables = DeviceTables(self._plan.pass_buffers, build_tables(memory.spans, has_bias=bool(self._plan.biases)))
        if memory.page_copies:
            self._buffers.copy(*np.concatenate(memory.page_copies, 1))
        return tables

    def _upload_feeds(self, inputs: Sequence[ChunkInputs], selected: np.ndarray, program: Program) -> None:
        frame = program.frame
        for index, node in enumerate(self._plan.feeds):
            if node not in program.skipped:
                parts = [chunk.feeds[index] for chunk in inputs]
                self._write(frame.buffers[node], np.concatenate(parts) if len(parts) > 1 else parts[0])
        if self._plan.selected_rows is not None:
            self._write(frame.buffers[self._plan.selected_rows], selected)

    def _upload_biases(self, inputs: Sequence[ChunkInputs]) -> dict[Node, cl.Buffer]:
        """The chunks' own, one after another."""
        buffers = {}
        for index, node in enumerate(self._plan.packed_biases):
            parts = [chunk.biases[index] for chunk in inputs]
            *offsets, total = accumulate((part.nbytes for part in parts), initial=0)
            buffers[node] = self._plan.pass_buffers.get(node, total)
            for part, offset in zip(parts, offsets, strict=True):
                self._write(buffers[node], part, offset)
        return buffers

    def _write(self, buffer: cl.Buffer, values: np.ndarray, offset: int = 0) -> None:
        if values.size:
            source = np.ascontiguousarray(values)
            self._transfers.append(
                cl.enqueue_copy(self._device.queue, buffer, source, dst_offset=offset, is_blocking=False)
            )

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

    def _assign(self, memory: PassMemory, frame: Frame) -> None:
        for variable in self._graph.variables if memory.slots else ():
            for _, written in memory.slots:
                if variable.assigned and variable.name in written.layout.shapes:
                    written.copy_from(self._device, variable.name, frame.buffers[variable.assigned])

    def read_outputs(self, chunks: Sequence[Chunk], frame: Frame) -> None:
        for index, port in enumerate(self._graph.outputs):
            offset = 0
            for chunk in chunks:
                for target in self._targets(chunk, chunk.step.outputs[index], SELECTED in port.node.shape):
                    if target.size:
                        copy = cl.enqueue_copy(
                            self._device.queue, target, frame.buffers[port.node], src_offset=offset, is_blocking=False
                        )
                        self._transfers.append(copy)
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
