"""Many sensors' streams take turns on one compiled LSTM, then on one GRU. Each request holds one stream's state."""

import numpy as np
import openvino.opset13 as ops
from openvino.passes import LowLatency2, Manager

import ovkv

STREAMS, FRAMES, CHUNK_FRAMES, FEATURES, UNITS = 100, 40, 5, 8, 32
random = np.random.default_rng(0)


def recurrent_model(kind: str) -> ovkv.Model:
    """With random weights. One that OpenVINO read from a file is made stateful in the same way."""
    layer, gates, num_states = {"LSTM": (ops.lstm_sequence, 4, 2), "GRU": (ops.gru_sequence, 3, 1)}[kind]
    frames = ops.parameter([1, -1, FEATURES], np.float32)
    initial = [ops.constant(np.zeros((1, 1, UNITS), np.float32)) for _ in range(num_states)]
    lengths = ops.gather(ops.shape_of(frames), np.int64([1]), np.int64(0))
    shapes = [(1, gates * UNITS, FEATURES), (1, gates * UNITS, UNITS), (1, gates * UNITS)]
    weights = [ops.constant(0.3 * random.standard_normal(shape, np.float32)) for shape in shapes]
    hidden = layer(frames, *initial, lengths, *weights, UNITS, "forward").output(0)
    model = ovkv.Model([ops.squeeze(hidden, np.int64([1]))], [frames])
    manager = Manager()
    manager.register_pass(LowLatency2())  # The initial states become variables.
    manager.run_passes(model)
    return model


signals = random.standard_normal((STREAMS, 1, FRAMES, FEATURES), np.float32)
for kind in ("LSTM", "GRU"):
    compiled = ovkv.compile_model(recurrent_model(kind))
    requests = [compiled.create_infer_request() for _ in signals]
    outputs = [[] for _ in signals]
    for start in range(0, FRAMES, CHUNK_FRAMES):
        for stream in random.permutation(STREAMS):
            outputs[stream].append(requests[stream].infer(signals[stream, :, start : start + CHUNK_FRAMES])[0])

    equal = sum(
        np.array_equal(np.concatenate(chunks, axis=1), compiled.infer_new_request(signal)[0])
        for chunks, signal in zip(outputs, signals, strict=True)
    )
    state_bytes = sum(state.nbytes for state in requests[0].query_state())
    print(f"{kind}: {equal} of {STREAMS} streams of {state_bytes} bytes of state equal a run whole and alone")
