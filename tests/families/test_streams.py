"""Recurrent and convolutional models, made stateful by OpenVINO's own passes."""

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest
from openvino.passes import LowLatency2, MakeStateful, Manager

from tests.support.compiling import compile_exact
from tests.support.graphs import parameter, random_array, result
from tests.support.reference import assert_close, reference_request

INPUTS, UNITS = 6, 20


def weights(*shape):
    return ops.constant(0.3 * random_array(shape, seed=sum(shape)))


def transformed(model, transformation):
    manager = Manager()
    manager.register_pass(transformation)
    manager.run_passes(model)
    return model


def sequence(gates, x, states):
    lengths = ops.gather(ops.shape_of(x), np.int64([1]), np.int64(0))
    parameters = weights(1, gates * UNITS, INPUTS), weights(1, gates * UNITS, UNITS), weights(1, gates * UNITS)
    return (ops.lstm_sequence if gates == 4 else ops.gru_sequence)(x, *states, lengths, *parameters, UNITS, "forward")


def low_latency(gates):
    x = parameter("x", [1, -1, INPUTS])
    layer = sequence(gates, x, [weights(1, 1, UNITS) for _ in range(gates - 2)])
    return transformed(ov.Model([result("y", ops.relu(layer.output(0)))], [x]), LowLatency2())


def made_stateful(x, y, states, updated):
    results = [ops.result(port) for port in updated]
    model = ov.Model([result("y", y), *results], [x, *states])
    return transformed(model, MakeStateful(list(zip(states, results, strict=True))))


def stateful_sequence(gates):
    x, states = parameter("x", [1, -1, INPUTS]), [parameter(f"state{i}", [1, 1, UNITS]) for i in range(gates - 2)]
    outputs, *updated = sequence(gates, x, states).outputs()
    return made_stateful(x, ops.relu(outputs), states, updated)


def streaming_convolution():
    x, history = parameter("x", [1, -1, INPUTS]), parameter("history", [1, INPUTS, 4])
    window = ops.concat([history, ops.transpose(x, np.int64([0, 2, 1]))], 2)
    y = ops.transpose(ops.convolution(window, weights(UNITS, INPUTS, 3), [1], [0], [0], [2]), np.int64([0, 2, 1]))
    return made_stateful(
        x, y, [history], [ops.slice(window, *(np.int64([n]) for n in (-4, 2**31 - 1, 1, 2))).output(0)]
    )


def iterated_cell():
    """LowLatency2 unrolls a TensorIterator of one step."""
    x, hidden, memory = parameter("step", [1, 1, INPUTS]), parameter("h", [1, UNITS]), parameter("c", [1, UNITS])
    parameters = weights(4 * UNITS, INPUTS), weights(4 * UNITS, UNITS), weights(4 * UNITS)
    cell = ops.lstm_cell(ops.squeeze(x, np.int64([1])), hidden, memory, *parameters, UNITS)
    results = [ops.result(port) for port in (*cell.outputs(), ops.unsqueeze(cell.output(0), np.int64([1])))]
    iterator, frames = ops.tensor_iterator(), parameter("x", [1, 1, INPUTS])
    iterator.set_body(ov.Model(results, [x, hidden, memory]))
    iterator.set_sliced_input(x, frames.output(0), 0, 1, 1, -1, 1)
    for state, updated in zip((hidden, memory), results, strict=False):
        iterator.set_merged_input(state, weights(1, UNITS).output(0), updated.output(0))
    y = ops.relu(iterator.get_concatenated_slices(results[2].output(0), 0, 1, 1, -1, 1))
    return transformed(ov.Model([result("y", y)], [frames]), LowLatency2())


MODELS = {
    "lstm by LowLatency2": lambda: low_latency(4),
    "gru by LowLatency2": lambda: low_latency(3),
    "lstm by MakeStateful": lambda: stateful_sequence(4),
    "gru by MakeStateful": lambda: stateful_sequence(3),
    "convolution": streaming_convolution,
    "iterated cell": iterated_cell,
}


@pytest.mark.parametrize("name", MODELS)
def test_interleaved_streams_each_follow_openvino(name):
    compiled = compile_exact(MODELS[name])
    streams = [(compiled.create_infer_request(), reference_request(MODELS[name])) for _ in range(3)]
    assert streams[0][0].query_state()
    for turn in range(12):
        ours, reference = streams[turn % 3]
        if turn == 7:
            ours.reset_state()
            reference.reset_state()
        frames = random_array((1, 1 if name == "iterated cell" else 1 + turn % 4, INPUTS), turn)
        assert_close(ours.infer([frames])[0], reference.infer([frames])[0], 1e-5)


@pytest.mark.parametrize("name", list(MODELS)[:-1])
def test_a_stream_gives_the_same_bits_whole_and_in_pieces(name):
    compiled, frames = compile_exact(MODELS[name]), random_array((1, 30, INPUTS))
    request = compiled.create_infer_request()
    pieces = [request.infer([piece])[0] for piece in np.split(frames, [1, 2, 19], axis=1)]
    np.testing.assert_array_equal(np.concatenate(pieces, axis=-2), compiled.infer_new_request([frames])[0])
