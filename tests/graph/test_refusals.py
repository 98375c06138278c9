"""What ovkv cannot run is refused when it is compiled, and inputs that do not fit when they are given."""

import numpy as np
import openvino as ov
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


TABLE = np.arange(18, dtype=np.float32).reshape(9, 2)
SOME, STARTS = ops.constant(np.int32([1, 2, 3])), ops.constant(np.int32([0, 2]))
# Each takes three indices, and the first value past their range.
INDEXING = {
    "packed bags": (lambda at: ops.embedding_bag_packed(TABLE, ops.unsqueeze(at, 0), reduction="sum"), 9),
    "bags": (lambda at: ops.embedding_bag_offsets(TABLE, at, STARTS), 9),
    "offsets": (lambda at: ops.embedding_bag_offsets(TABLE, SOME, at, reduction="mean"), 4),
    "default": (lambda at: ops.embedding_bag_offsets(TABLE, SOME, STARTS, ops.gather(at, 2, 0)), 9),
    "segments' indices": (lambda at: ops.embedding_segments_sum(TABLE, at, SOME, ops.constant(np.int32(5))), 9),
    "segments": (lambda at: ops.embedding_segments_sum(TABLE, SOME, at, ops.constant(np.int32(5))), 5),
    "embedding": (lambda at: ops.gather(TABLE, at, 0), 9),
    "elements": (lambda at: ops.gather_elements(TABLE[:, 0], at, 0), 9),
    "coordinates": (lambda at: ops.gather_nd(TABLE.reshape(3, 3, 2), ops.unsqueeze(at, 0)), 2),
    "scattered rows": (lambda at: ops.scatter_update(TABLE, at, TABLE[:3], np.int64(0)), 9),
    "scattered elements": (lambda at: ops.scatter_elements_update(TABLE[:, 0], at, TABLE[:3, 1], np.int64(0)), 9),
}


@pytest.mark.parametrize("name", INDEXING)
def test_an_index_out_of_range_is_an_error(name):
    build, limit = INDEXING[name]
    indices = ops.parameter([3], np.int32, name="indices")
    model = ov.Model([build(indices)], [indices])
    compiled = ovkv.compile_model(model)
    last = np.int32([0, 1, limit - 1 - (name == "offsets")])  # OpenVINO has no empty last bag
    np.testing.assert_array_equal(compiled(last)[0], ov.compile_model(model, "CPU")(last)[0])
    for wrong in (limit, -limit - 1):
        with pytest.raises(ovkv.InputError, match=f"indices: {wrong} is out of range"):
            compiled(np.int32([0, 1, wrong]))


def test_a_bag_is_nan_if_an_index_that_the_device_computes_is_out_of_range():
    x = ops.parameter([2, 2], np.float32)
    model = ov.Model([ops.embedding_bag_packed(TABLE, ops.convert(x, np.int32), reduction="sum")], [x])
    np.testing.assert_array_equal(ovkv.compile_model(model)(np.float32([[0, 8], [0, 9]]))[0], [[16, 18], [np.nan] * 2])


@pytest.mark.parametrize("name", ["cache_position", "position_ids"])
def test_a_write_past_the_end_of_a_cache_of_fixed_length_is_an_error(name):
    at, rows = ops.parameter([-1], np.int64, name=name), ops.parameter([-1, 2], np.float32)
    compiled = ovkv.compile_model(ov.Model([ops.scatter_update(TABLE, at, rows, np.int64(0))], [at, rows]))
    np.testing.assert_array_equal(compiled([np.int64([8]), TABLE[:1]])[0], [*TABLE[:8], TABLE[0]])
    with pytest.raises(ovkv.InputError, match=f"{name}: 9 is out of range"):
        compiled([np.int64([9]), TABLE[:1]])


@pytest.mark.parametrize("name", ["embedding", "bags", "elements"])
def test_an_index_need_not_fit_the_branch_that_is_not_taken(name):
    indices, inner = ops.parameter([3], np.int32), [ops.parameter([3], np.int32) for _ in range(2)]
    results = [ops.result(INDEXING[name][0](at)) for at in (inner[0], ops.mod(inner[1], np.int32(9)))]
    choice = ops.if_op(ops.less(ops.reduce_max(indices, [0]), np.int32(9)).output(0))
    choice.set_then_body(ov.Model(results[:1], inner[:1]))
    choice.set_else_body(ov.Model(results[1:], inner[1:]))
    choice.set_input(indices.output(0), *inner)
    model, given = ov.Model([ops.result(choice.set_output(*results))], [indices]), np.int32([0, 1, 20])
    np.testing.assert_array_equal(ovkv.compile_model(model)(given)[0], ov.compile_model(model, "CPU")(given)[0])


def test_a_lookup_that_a_select_guards_takes_any_index():
    indices = ops.parameter([3], np.int32)
    fits = ops.unsqueeze(ops.less(indices, np.int32(len(TABLE))), 1)
    model = ov.Model([ops.select(fits, ops.gather(TABLE, indices, 0), np.float32(-1))], [indices])
    np.testing.assert_array_equal(ovkv.compile_model(model)(np.int32([1, 99, 0]))[0], [[2, 3], [-1, -1], [0, 1]])
