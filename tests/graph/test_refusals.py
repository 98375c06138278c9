"""What ovkv cannot run is refused when it is compiled, and inputs that do not fit when they are given."""

import numpy as np
import openvino.opset15 as ops
import pytest

import ovkv
from tests.graph.trials import Trial, assert_matches_openvino, compile_on_device, imported, ints


def listed(t):
    return ops.non_zero(t.flags(t.size()))


UNSUPPORTED = {
    "GRN.*ReorgYolo": lambda t: [ops.reorg_yolo(ops.grn(t.real(1, 4, 2, 2), 1.0), [2])],
    "Interpolate whose scales depend on data": lambda t: [
        ops.interpolate(t.real(1, 4), t.real(2, low=1), "nearest", "scales")
    ],
    "Interpolate of int32 in mode 'cubic'": lambda t: [ops.interpolate(t.whole(4, 4), ints(2, 2), "cubic", "sizes")],
    "ConvolutionBackpropData with negative padding": lambda t: [
        ops.convolution_backprop_data(t.real(1, 2, 4), t.weights(2, 2, 3), [1], None, [-1], [0])
    ],
    "Fourier transform takes 1 to 4096 points": lambda t: [ops.rdft(t.real(5000), ints(0))],
    "output 1 of AdaptiveMaxPool": lambda t: [ops.adaptive_max_pool(t.real(1, 1, 4), ints(2))],
    "Reshape whose input 1 depends on data": lambda t: [ops.reshape(t.real(6), t.whole(2), False)],
    "Range whose": lambda t: [ops.range(np.float32(0), t.real(), np.float32(1), "f32")],
    "Squeeze without axes": lambda t: [ops.squeeze(t.real(t.size(), 2))],
    "output 1 of MaxPool": lambda t: [ops.max_pool(t.real(1, 1, 4), [1], [1], [0], [0], [2])],
    "more than 8 dimensions": lambda t: [ops.add(t.real(*[2] * 9), t.real(*[2, 1] * 4))],
    "NonZero runs only": lambda t: [listed(t)],
    "NonZero runs only where": lambda t: [ops.reduce_sum(listed(t), ints(1), False)],
    "NonZero runs only where its": lambda t: [ops.shape_of(listed(t))],
    "NonZero runs only where its entries": lambda t: [ops.gather(listed(t), ints(0), np.int64(1))],
}


@pytest.mark.parametrize("message", UNSUPPORTED)
def test_unsupported_models(message):
    with pytest.raises(ovkv.UnsupportedModelError, match=f"{message}.*node"):
        compile_on_device(Trial(UNSUPPORTED[message]))


MISFITS = {
    "do not broadcast": (lambda t: [ops.add(t.real(t.size()), t.real(t.size()))], [(2,), (3,)]),
    "must be equal": (lambda t: [ops.matmul(t.real(2, t.size()), t.real(t.size(), 2), False, False)], [(2, 3), (4, 2)]),
    "cannot be reshaped": (lambda t: [ops.reshape(t.real(t.size()), ints(-1, 4), False)], [(6,)]),
    "cannot be resized": (lambda t: [ops.interpolate(t.real(t.size()), ints(3), "nearest", "sizes")], [(0,)]),
    "cannot be pooled": (lambda t: [ops.adaptive_avg_pool(t.real(1, 1, t.size()), ints(3))], [(1, 1, 0)]),
    "shorter than a window": (
        lambda t: [ops.convolution(t.real(1, 2, t.size()), t.weights(2, 2, 3), [1], [0], [0], [1])],
        [(1, 2, 2)],
    ),
}


@pytest.mark.parametrize("message", MISFITS)
def test_inputs_that_do_not_fit(message):
    case, shapes = MISFITS[message]
    with pytest.raises(ovkv.InputError, match=message):
        compile_on_device(Trial(case))([np.ones(shape, np.float32) for shape in shapes])


def test_outputs_that_need_no_kernel():
    def case(t):
        x = t.real(t.size(), 3)
        yield from (x, x, t.weights(2, 2), ops.shape_of(x), ops.reshape(x, ints(-1), False))

    assert_matches_openvino(case)


def test_sizes_do_not_grow_with_depth():
    """Each layer broadcasts two unrelated sizes, and divides by a third."""

    def case(t):
        x = t.real(t.size(), t.size(), 8)
        for _ in range(40):
            other = t.real(t.size(), t.size(), 8)
            rows = ops.gather(ops.shape_of(other), ints(0), np.int64(0))
            x = ops.add(x, ops.reshape(ops.add(x, other), ops.concat([rows, ints(-1, 8)], 0), False))
        yield x

    assert len(str(imported(Trial(case).model()).outputs[0].node.shape)) < 1000
