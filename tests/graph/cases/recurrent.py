"""Recurrent layers."""

import numpy as np
import openvino.opset15 as ops

from tests.graph.cases.registry import device_case


@device_case
def recurrent_cells(t):
    batch = t.size()
    x, hidden, memory = t.real(batch, 5), t.real(batch, 19), t.real(batch, 19)

    def parameters(gates, biases=None):
        return t.weights(gates * 19, 5), t.weights(gates * 19, 19), t.weights((biases or gates) * 19)

    yield ops.lstm_cell(x, hidden, memory, *parameters(4), 19)
    yield ops.lstm_cell(x, hidden, memory, *parameters(4), 19, ["tanh", "sigmoid", "relu"], clip=0.7)
    yield from (ops.gru_cell(x, hidden, *parameters(3), 19), ops.gru_cell(x, hidden, *parameters(3), 19, clip=0.5))
    yield ops.gru_cell(x, hidden, *parameters(3, 4), 19, linear_before_reset=True)
    yield from (ops.rnn_cell(x, hidden, *parameters(1), 19, [name], [], []) for name in ("tanh", "relu"))


@device_case
def recurrent_sequences(t):
    x = t.real(3, 6, 5)
    for direction, lengths in [("forward", [6, 6, 6]), ("reverse", [6, 2, 5]), ("bidirectional", [1, 6, 3])]:
        count, lengths = 1 + (direction == "bidirectional"), t.given(np.array(lengths, np.int32))
        hidden, memory = t.real(3, count, 19), t.real(3, count, 19)

        def parameters(gates, biases, count=count):
            return (
                t.weights(count, gates * 19, 5),
                t.weights(count, gates * 19, 19, scale=0.2),
                t.weights(count, biases * 19),
            )

        yield ops.lstm_sequence(x, hidden, memory, lengths, *parameters(4, 4), 19, direction)
        yield ops.gru_sequence(x, hidden, lengths, *parameters(3, 3), 19, direction)
        yield ops.gru_sequence(x, hidden, lengths, *parameters(3, 4), 19, direction, linear_before_reset=True)
        yield ops.rnn_sequence(x, hidden, lengths, *parameters(1, 1), 19, direction)
