"""Weights on the device: repacked once, in their stored precision or, if asked, f32 as f16."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyopencl as cl

from ovkv.device.arena import HostArena
from ovkv.device.device import Device
from ovkv.device.system.file_pages import FilePages
from ovkv.device.system.memory import OutOfMemory
from ovkv.device.system.threads import for_each, thread_count
from ovkv.errors import DeviceError
from ovkv.graph.weight import Weight
from ovkv.kernels.linear.layout import Layout, PanelForm, ceil_div, round_up
from ovkv.kernels.linear.panels import write_panels

_FEWEST_HALVED = 1 << 17  # a smaller matrix takes no time to read
_PIECE_BYTES = 8 << 20  # what a thread holds twice at most: in the file's pages, and repacked


@dataclass(frozen=True)
class Shard:
    """Strips [first_strip, first_strip + strips) of a matrix, in one buffer."""

    buffer: cl.Buffer
    first_strip: int
    strips: int


@dataclass(frozen=True)
class RepackedMatrix:
    layout: Layout
    outputs: int
    gated: bool
    shards: tuple[Shard, ...]
    stacked: int = 0  # for experts: how many matrices of these outputs follow each other, each in whole strips

    @property
    def strips(self) -> int:
        return sum(shard.strips for shard in self.shards)

    @property
    def nbytes(self) -> int:
        return self.strips * 2 * self.layout.panel_bytes


class WeightStore:
    """Owns the repacked weights, which last as long as it does. It keeps no Weight alive."""

    def __init__(self, device: Device, form: PanelForm, half_weights: bool = False) -> None:
        self.device, self.form = device, form
        self._half_weights = half_weights
        self._arena = HostArena(device.queue) if device.info.runs_on_host else None
        self._matrices: dict[tuple[bool, int, tuple[weakref.ref[Weight], ...]], RepackedMatrix] = {}

    @property
    def nbytes(self) -> int:
        return sum(matrix.nbytes for matrix in self._matrices.values())

    def repack(self, parts: Sequence[Weight], gated: bool = False, stacked: int = 0) -> RepackedMatrix:
        """The parts one after another, or (gate, up) in alternate panels. The same objects give the same matrix.

        With `stacked`, they are the parts of so many matrices in turn.
        """
        key = (gated, stacked, tuple(weakref.ref(part) for part in parts))
        if key not in self._matrices:
            self._matrices[key] = self._repack(parts, gated, stacked)
        return self._matrices[key]

    def _repack(self, parts: Sequence[Weight], gated: bool, stacked: int) -> RepackedMatrix:
        each = len(parts) // (stacked or 1)
        stack = [parts[first : first + each] for first in range(0, len(parts), each)]
        assert not gated or (each == 2 and parts[0].outputs == parts[1].outputs), "gated needs (gate, up)"
        layout = Layout.of(parts, self.form)
        if self._half_weights and all(map(_is_worth_halving, parts)):  # one matrix has one type
            layout = replace(layout, kind="f16", code_bits=16)
        outputs = parts[0].outputs if gated else sum(part.outputs for part in stack[0])
        matrix_strips = ceil_div(outputs, layout.columns * (1 if gated else 2))
        strips = len(stack) * matrix_strips
        info, total = self.device.info, self.nbytes + strips * 2 * layout.panel_bytes
        if not info.runs_on_host and total > info.memory_bytes:  # its driver may say so only at the first step
            raise OutOfMemory(f"The weights take over {total:,} bytes, and {info.name} has {info.memory_bytes:,}.")
        # A single strip past the limit is refused when its buffer is made.
        shard_strips = max(1, self.device.max_allocation_bytes // (2 * layout.panel_bytes))
        pages = FilePages(array for part in parts for array in part.arrays)

        def write_strips(panels: np.ndarray, first_strip: int) -> None:
            while len(panels):
                matrix, start = divmod(first_strip, matrix_strips)
                own, panels = np.split(panels, [2 * (matrix_strips - start)])
                first_strip += len(own) // 2
                if gated:
                    for side, part in enumerate(stack[matrix]):
                        write_panels(own[side::2], layout, [part], start * layout.columns)
                else:
                    write_panels(own, layout, stack[matrix], start * 2 * layout.columns)
            pages.drop()

        shards = tuple(
            self._repack_shard(layout, first, min(shard_strips, strips - first), write_strips)
            for first in range(0, strips, shard_strips)
        )
        return RepackedMatrix(layout, outputs, gated, shards, stacked)

    def _repack_shard(
        self, layout: Layout, first_strip: int, strips: int, write_strips: Callable[[np.ndarray, int], None]
    ) -> Shard:
        nbytes = strips * 2 * layout.panel_bytes
        try:
            memory = self._arena.take(nbytes) if self._arena else np.zeros(nbytes, np.uint8)
        except (MemoryError, OSError) as error:
            raise DeviceError(f"Cannot allocate {nbytes:,} bytes for weights: {error}") from error
        threads = thread_count(nbytes)
        piece_strips = ceil_div(strips, round_up(ceil_div(nbytes, _PIECE_BYTES), threads))

        def write_piece(start: int) -> None:
            panels = memory.reshape(-1, layout.panel_bytes)[2 * start : 2 * (start + piece_strips)]
            write_strips(panels, first_strip + start)

        for_each(write_piece, range(0, strips, piece_strips), threads)
        return Shard(self.device.wrap(memory) if self._arena else self.device.upload(memory), first_strip, strips)


def _is_worth_halving(weight: Weight) -> bool:
    """Not if f16 would overflow, or hold the largest value of a row or a column with under 8 bits."""
    if weight.kind != "f32" or weight.outputs * weight.inputs < _FEWEST_HALVED:
        return False
    values = weight.data.view(np.float32).reshape(weight.inputs if weight.columns else weight.outputs, -1)
    values = values[:, weight.columns.start : weight.columns.stop] if weight.columns else values
    largest = np.concatenate([np.maximum(values.max(axis), -values.min(axis)) for axis in (0, 1)])
    return bool(((largest == 0) | ((largest >= 2.0**-16) & (largest <= np.finfo(np.float16).max))).all())
