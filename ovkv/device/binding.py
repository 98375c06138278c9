"""Every execution rebinds the outputs that write state to the memory of the requests that are running.

Primitives are shared by all requests, so they keep no pointer to state. For each pass, the running requests' variables
say where they lie (PassMemory); the executor makes a Binding of that, whether or not anything grew; and a primitive
that touches state takes its buffers from the Binding as it is enqueued.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyopencl as cl

from ovkv.device.slot_tables import SlotTable, SlotUse
from ovkv.device.tables import DeviceTables, Span
from ovkv.graph.ir import Node, VariableKind


@dataclass
class PassMemory:
    spans: list[Span] = field(default_factory=list)  # each sequence's new tokens and its page table
    pages: list[np.ndarray] = field(default_factory=list)  # all that the running steps hold
    page_copies: list[np.ndarray] = field(default_factory=list)  # sources and targets, to copy before any append
    slots: list[SlotUse] = field(default_factory=list)
    # A chunk that finds variables unset first runs their initializers, on a slot that `fills` give the others' values.
    initial_slots: list[SlotUse] = field(default_factory=list)
    fills: list[Callable[[], None]] = field(default_factory=list)


class Output(NamedTuple):
    """A pool buffer, and the slots in it that the running requests' new tokens take."""

    buffer: cl.Buffer | None
    slots: cl.Buffer | None


class VariableOutputs(NamedTuple):
    codes: Output
    scales: Output = Output(None, None)
    zero_points: Output = Output(None, None)


class Binding(NamedTuple):
    """Lives for one pass. Primitives are handed it and keep nothing of it."""

    tables: DeviceTables | None
    paged: Mapping[str, VariableOutputs]
    slots: Mapping[VariableKind, Sequence[SlotTable]]
    packed_biases: Mapping[Node, cl.Buffer]


def bind_pages(buffers: Mapping[str, list[cl.Buffer]], tables: DeviceTables) -> dict[str, VariableOutputs]:
    slots = tables.slots
    return {name: VariableOutputs(*[Output(part, slots) for part in parts]) for name, parts in buffers.items()}
