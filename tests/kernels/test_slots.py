"""The kernels that reach variables through a table of slots, against numpy."""

from types import SimpleNamespace

import numpy as np
import pyopencl as cl
import pytest

from ovkv.device.binding import Binding
from ovkv.device.slot_tables import Access, SlotTable, SlotUse, build_places
from ovkv.graph import ops
from ovkv.graph.analysis.stacking import Join, Stacking
from ovkv.graph.builder import Builder
from ovkv.graph.ir import F16, F32, U8, Graph, Port, VariableKind
from ovkv.kernels.primitive import enqueue
from ovkv.plan.routine import Kernels, Routine
from tests.support.graphs import random_array

pytestmark = pytest.mark.oclgrind

KIND = VariableKind.WRITE_ONCE
GAP_BYTES = 64


def column(place, columns):
    return ops.Column(str(place), KIND, place, columns)


def in_slots(device, requests):
    """Each request has one sequence, and a list of arrays. All but the second lie in one buffer, with NaN between."""
    memories, uses = [bytearray(), bytearray()], []
    buffers = []
    for index, arrays in enumerate(requests):
        memory, extents = memories[index == 1], []
        start = len(memory)
        for array in arrays:
            memory += b"\xff" * (GAP_BYTES + -len(memory) % GAP_BYTES)
            extents.append((len(memory) - start, array.nbytes))
            memory += array.tobytes()
        memory += b"\xff" * (-len(memory) % GAP_BYTES)
        slot = SimpleNamespace(address=lambda which=index == 1, start=start: (buffers[which], start))
        uses.append(SlotUse(Access(KIND, False), slot, np.array([extents])))
    buffers += [device.upload(np.frombuffer(memory, np.uint8)) for memory in memories]
    return [SlotTable(slots, device.upload(places), len(places)) for slots, places in build_places(uses)]


def run(family, nodes, slots, arrays=None, biases=None, joins=None):
    """Returns the last node's value."""
    graph, queue = Graph((), tuple(Port("", node.dtype, node) for node in nodes), ()), family.device.queue
    routine = Routine(graph, Kernels(family, {}, 0, ()), stacking=Stacking(frozenset(), joins or {}, frozenset()))
    program, actual = routine.program({}), np.empty(nodes[-1].shape, nodes[-1].dtype)
    for feed, values in zip(routine.feeds, routine.host.run({}, arrays or {}), strict=True):
        cl.enqueue_copy(queue, program.frame.buffers[feed], values)
    for _, command in program.commands:
        enqueue(family.device, command, Binding(None, {}, slots, biases or {}))
    cl.enqueue_copy(queue, actual, program.frame.buffers[nodes[-1]])
    return actual


@pytest.mark.parametrize(("dtype", "outer", "inner"), [(F32, 1, 1100), (U8, 3, 7)])
def test_a_value_goes_from_slots_to_slots(family, dtype, outer, inner):
    values = [(100 * random_array((outer, n, inner), seed=at) % 100).astype(dtype) for at, n in enumerate((2, 1, 3))]
    sources = in_slots(family.device, [[np.float32([1]), each] for each in values])
    targets = in_slots(family.device, [[np.float32([1]), np.zeros_like(each)] for each in values])
    build, expected = Builder(), np.concatenate(values, 1)
    load = build.node(ops.Load(column(1, 2)), (), dtype, expected.shape)
    store, joins = build.node(ops.Store(column(1, 2)), [load], U8, ()), {load: Join(outer)}
    loaded = run(family, [store, load], {Access(KIND, False): sources, Access(KIND, True): targets}, joins=joins)
    np.testing.assert_array_equal(loaded, expected)
    for source, target in zip(sources, targets, strict=True):
        before, after = (np.empty(table.slots.size, np.uint8) for table in (source, target))
        cl.enqueue_copy(family.device.queue, before, source.slots)
        cl.enqueue_copy(family.device.queue, after, target.slots)
        np.testing.assert_array_equal(after, before)


def test_attention_over_slots_of_different_lengths(family):
    heads, queries, size, lengths = 2, 3, 13, (37, 5, 70)
    states = [[random_array((heads, n, size), seed=n + role).astype(F16) for role in (0, 1)] for n in lengths]
    biases = [random_array((1, queries, n), seed=n) for n in lengths]
    build, asked = Builder(), random_array((len(lengths), heads, queries, size))
    query = build.node(ops.Input("q"), (), F32, asked.shape)
    bias = build.broadcast(build.constant(0, F32), (len(lengths), 1, queries, 1))  # the binding has its values
    keys, values = (ops.StoredHeads(column(role, 2), F16, 0, 0, size, size, heads * size) for role in (0, 1))
    node = build.node(ops.CrossAttention(0.3, keys, values), [query, bias], F32, (len(lengths), queries, heads, size))
    packed = {bias: family.device.upload(np.concatenate([each.ravel() for each in biases]))}
    actual = run(family, [node], {Access(KIND, False): in_slots(family.device, states)}, {"q": asked}, packed)
    for own, q, (k, v), added in zip(actual, asked.astype(np.float64), states, biases, strict=True):
        weights = np.exp(0.3 * q @ k.swapaxes(1, 2) + added)
        expected = weights / weights.sum(-1, keepdims=True) @ v
        np.testing.assert_allclose(own, expected.swapaxes(0, 1), rtol=1e-5, atol=1e-5)  # a few roundings of f32
