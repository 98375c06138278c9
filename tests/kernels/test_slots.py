"""The kernels that reach variables through a table of slots, against numpy."""

from types import SimpleNamespace

import numpy as np
import pyopencl as cl
import pytest

from ovkv.device.binding import Binding
from ovkv.device.slot_tables import SlotTable, SlotUse, build_places
from ovkv.graph import ops
from ovkv.graph.analysis.stacking import Join, Stacking
from ovkv.graph.builder import Builder
from ovkv.graph.functions import Fold
from ovkv.graph.ir import F16, F32, U8, Graph, Port, VariableKind
from ovkv.kernels.primitive import enqueue
from ovkv.plan.routine import Kernels, Routine
from tests.support.graphs import random_array

pytestmark = pytest.mark.oclgrind

KIND = VariableKind.DENSE
GAP_BYTES = 64


def column(place, columns):
    return ops.Column(str(place), KIND, place, columns)


def in_slots(device, requests):
    """Each request has one sequence, and a list of arrays. All but the second lie in one buffer, with NaN between.

    They are written to the same places in buffers of their own, which start as NaN.
    """
    memories, uses, buffers = [bytearray(), bytearray()], [], []
    for index, arrays in enumerate(requests):
        memory, extents = memories[index == 1], []
        start = len(memory)
        for array in arrays:
            memory += b"\xff" * (GAP_BYTES + -len(memory) % GAP_BYTES)
            extents.append((len(memory) - start, array.nbytes))
            memory += array.tobytes()
        memory += b"\xff" * (-len(memory) % GAP_BYTES)
        slots = (SimpleNamespace(address=lambda n=(index == 1) + 2 * x, at=start: (buffers[n], at)) for x in (0, 1))
        uses.append(SlotUse(KIND, *slots, np.array([2 * extents])))
    buffers += [device.upload(np.frombuffer(memory, np.uint8)) for memory in memories]
    buffers += [device.upload(np.full(len(memory), 255, np.uint8)) for memory in memories]
    return {KIND: [SlotTable(*pair, device.upload(x), len(x)) for pair, x in build_places(uses).items()]}


def contents(device, buffer, dtype):
    cl.enqueue_copy(device.queue, array := np.empty(buffer.size, np.uint8), buffer)
    return array.view(dtype)


def run(family, nodes, slots, arrays=None, biases=None, joins=None, batch=1, launches=None):
    """Returns the last node's value."""
    graph, queue = Graph((), tuple(Port("", node.dtype, node) for node in nodes), (), batch=batch), family.device.queue
    routine = Routine(graph, Kernels(family, {}, 0, ()), stacking=Stacking(frozenset(), joins or {}, frozenset()))
    program, actual = routine.program({}), np.empty(nodes[-1].shape, nodes[-1].dtype)
    assert launches in (None, len(program.commands))
    for feed, values in zip(routine.feeds, routine.host.run({}, arrays or {}), strict=True):
        cl.enqueue_copy(queue, program.frame.buffers[feed], values)
    for _, command in program.commands:
        enqueue(family.device, command, Binding(None, {}, slots, biases or {}))
    cl.enqueue_copy(queue, actual, program.frame.buffers[nodes[-1]])
    return actual


@pytest.mark.parametrize(("dtype", "outer", "inner"), [(F32, 1, 1100), (U8, 3, 7)])
def test_a_value_goes_from_slots_to_slots(family, dtype, outer, inner):
    values = [(100 * random_array((outer, n, inner), seed=at) % 100).astype(dtype) for at, n in enumerate((2, 1, 3))]
    slots = in_slots(family.device, [[np.float32([]), each] for each in values])
    build, expected = Builder(), np.concatenate(values, 1)
    load = build.node(ops.Load(column(1, 2)), (), dtype, expected.shape)
    store, joins = build.node(ops.Store(column(1, 2)), [load], U8, ()), {load: Join(outer)}
    np.testing.assert_array_equal(run(family, [store, load], slots, joins=joins), expected)
    for table in slots[KIND]:
        np.testing.assert_array_equal(*(contents(family.device, buffer, U8) for buffer in table[:2]))


def test_a_loop_carries_a_variable_from_slots_to_slots(family):
    build, states, given = Builder(), random_array((3, 5, 11)), random_array((2, 3, 5, 1), seed=1)
    slots = in_slots(family.device, [[state] for state in states])
    x, state = inner = [build.node(ops.LoopInput(), (), F32, shape) for shape in (given.shape[1:], states.shape)]
    results = state * 0.5 + x, build.reduce(Fold.SUM, state, [1])
    body = Graph(*[tuple(Port("", F32, node) for node in nodes) for nodes in (inner, results)], ())
    op, load = ops.Loop(body, 2, 1, 1, 1), build.node(ops.Load(column(0, 1)), (), F32, states.shape)
    loop = build.node(op, [build.node(ops.Input("x"), (), F32, given.shape), load], U8, op.offsets[-1:])
    last, sums = (build.node(ops.LoopResult(op.offsets[at]), [loop], F32, op.shapes[at]) for at in (0, 1))
    store = build.node(ops.Store(column(0, 1)), [last, load], U8, ())
    between = 0.5 * states + given[0]
    actual = run(family, [store, sums], slots, {"x": given}, batch=3, launches=2)
    np.testing.assert_allclose(actual[:, :, 0], [states.sum(1), between.sum(1)], atol=1e-5)
    written = np.concatenate([contents(family.device, table.targets, F32) for table in slots[KIND]])
    np.testing.assert_array_equal(written[~np.isnan(written)], (0.5 * between + given[1])[[0, 2, 1]].ravel())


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
    actual = run(family, [node], in_slots(family.device, states), {"q": asked}, packed)
    for own, q, (k, v), added in zip(actual, asked.astype(np.float64), states, biases, strict=True):
        weights = np.exp(0.3 * q @ k.swapaxes(1, 2) + added)
        expected = weights / weights.sum(-1, keepdims=True) @ v
        np.testing.assert_allclose(own, expected.swapaxes(0, 1), rtol=1e-5, atol=1e-5)  # a few roundings of f32
