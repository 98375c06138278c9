"""Synchronous inference, tensors and results behave alike in OpenVINO and ovkv."""

import copy
import pickle

import numpy as np
import openvino.opset13 as ops
import pytest

from tests.support.feeds import full_feed, tokens
from tests.support.graphs import accumulator
from tests.support.reference import assert_close, reference_logits

MODEL = "llama-f32"
X = np.array([[1, 2, 3, 4]], np.float32)

SPELLINGS = {
    "names": lambda ov, ports, feed: feed,
    "indices": lambda ov, ports, feed: dict(enumerate(feed.values())),
    "ports": lambda ov, ports, feed: dict(zip(ports, feed.values(), strict=True)),
    "list": lambda ov, ports, feed: list(feed.values()),
    "tuple": lambda ov, ports, feed: tuple(feed.values()),
    "tensors": lambda ov, ports, feed: {name: ov.Tensor(array) for name, array in feed.items()},
    "all int32": lambda ov, ports, feed: {name: array.astype(np.int32) for name, array in feed.items()},
    "all int64": lambda ov, ports, feed: {name: array.astype(np.int64) for name, array in feed.items()},
    "strided": lambda ov, ports, feed: {name: array.repeat(2, axis=-1)[..., ::2] for name, array in feed.items()},
}


@pytest.mark.parametrize("share_inputs", [False, True])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_inputs_can_be_given_in_many_ways(ov, spelling, share_inputs):
    compiled = ov.compiled(MODEL)
    inputs = SPELLINGS[spelling](ov, compiled.inputs, full_feed(tokens(6)))
    logits = compiled.create_infer_request().infer(inputs, share_inputs=share_inputs)["logits"]
    assert_close(logits, reference_logits(MODEL, tokens(6)))


def test_a_lone_input_needs_no_key_and_is_cast(ov):
    request = ov.request(accumulator)
    request.infer(X)
    request.infer(ov.Tensor(X))
    assert_close(request.infer(X.astype(np.float64))["y"], 3 * X)


def test_an_unknown_input_name_is_an_error(ov):
    with pytest.raises(RuntimeError, match="nonesuch"):
        ov.request(accumulator).infer({"x": X, "nonesuch": X})


def test_an_input_of_the_wrong_shape_is_an_error(ov):
    with pytest.raises(RuntimeError):
        ov.request(accumulator).infer({"x": np.ones((1, 5), np.float32)})


def test_unshared_inputs_are_copied(ov):
    request, x = ov.request(accumulator), X.copy()
    request.infer({"x": x})
    x[:] = 100
    assert_close(request.get_tensor("x").data, X)


def test_shared_inputs_are_not_copied(ov):
    request, x = ov.request(accumulator), X.copy()
    request.infer({"x": x}, share_inputs=True)
    assert np.shares_memory(request.get_tensor("x").data, x)


def test_a_read_only_array_can_be_shared(ov):
    x = X.copy()
    x.flags.writeable = False
    assert_close(ov.request(accumulator).infer({"x": x}, share_inputs=True)["y"], X)


def test_unshared_outputs_survive_later_runs(ov):
    request = ov.request(accumulator)
    first = request.infer(X)["y"]
    assert not np.shares_memory(first, request.get_tensor("y").data)
    request.infer(X)
    assert_close(first, X)


def test_shared_outputs_are_views_of_the_output_tensor(ov):
    request = ov.request(accumulator)
    y = request.infer(X, share_outputs=True)["y"]
    assert_close(y, X)
    assert np.shares_memory(y, request.get_tensor("y").data)


def test_a_tensor_that_was_set_is_read_again_at_each_run(ov):
    request, tensor = ov.request(accumulator), ov.Tensor(X)
    request.set_tensor("x", tensor)
    request.infer()
    tensor.data[:] = 10
    assert_close(request.infer()["y"], X + 10)


def test_an_input_can_be_filled_through_get_tensor(ov):
    request = ov.request(accumulator)
    request.get_tensor("x").data[:] = X
    assert_close(request.infer()["y"], X)


def test_dynamic_inputs_can_be_reshaped_and_filled_through_get_tensor(ov):
    request = ov.request(MODEL)
    for name, array in full_feed(tokens(6)).items():
        tensor = request.get_tensor(name)
        tensor.shape = array.shape
        tensor.data[:] = array
    request.infer()
    assert_close(request.get_tensor("logits").data, reference_logits(MODEL, tokens(6)))


def test_tensors_are_reached_by_name_port_and_index(ov):
    compiled = ov.compiled(accumulator)
    request = compiled.create_infer_request()
    request.set_input_tensor(ov.Tensor(X))
    request.infer()
    request.set_input_tensor(0, ov.Tensor(2 * X))
    request.infer()
    request.set_tensor(compiled.input(), ov.Tensor(3 * X))
    request.infer()
    for tensor in (request.get_input_tensor(), request.get_input_tensor(0), request.get_tensor(compiled.input())):
        assert_close(tensor.data, 3 * X)
    for tensor in (request.get_output_tensor(), request.get_output_tensor(0), request.get_tensor(compiled.output())):
        assert isinstance(tensor, ov.Tensor)
        assert_close(tensor.data, 6 * X)


def test_an_output_tensor_that_was_set_receives_the_result(ov):
    request, y = ov.request(accumulator), np.zeros_like(X)
    request.set_tensor("y", ov.Tensor(y, shared_memory=True))
    request.infer(X)
    assert_close(y, X)


def test_get_tensor_of_an_unknown_name_is_an_error(ov):
    with pytest.raises(RuntimeError, match="nonesuch"):
        ov.request(accumulator).get_tensor("nonesuch")


def test_results_are_found_by_port_index_and_name(ov):
    compiled = ov.compiled(accumulator)
    results = compiled.create_infer_request().infer(X)
    for key in (compiled.output(), 0, "y"):
        assert_close(results[key], X)


@pytest.mark.parametrize("key", ["nonesuch", 1])
def test_a_missing_result_is_a_key_error(ov, key):
    with pytest.raises(KeyError):
        ov.request(accumulator).infer(X)[key]


def test_results_are_a_read_only_mapping_of_ports(ov):
    compiled = ov.compiled(accumulator)
    results = compiled.create_infer_request().infer(X)
    assert len(results) == 1
    assert list(results) == list(results.keys()) == list(results.to_dict()) == [compiled.output()]
    assert results.names() == ({"y"},)
    for (y,) in (results.to_tuple(), results.values(), results.to_dict().values()):
        assert_close(y, X)
    with pytest.raises(TypeError):
        results["y"] = X


def test_the_decoding_loop_of_optimum_intel(ov):
    request, ids = ov.request(MODEL), tokens(12)
    request.infer(full_feed(tokens(7, seed=1)))
    request.reset_state()
    logits = []
    for start, end in [(0, 9), (9, 10), (10, 11), (11, 12)]:
        feed = full_feed(ids[start:end], past=start) | {"beam_idx": np.arange(1, dtype=np.int64)}
        request.start_async(feed, share_inputs=True)
        request.wait()
        logits.append(request.get_tensor("logits").data.copy())
    assert_close(np.concatenate(logits, axis=1), reference_logits(MODEL, ids))


def test_inputs_that_share_a_name_are_told_apart(ov):
    def difference():
        operands = [ops.parameter([1, 4], np.float32, name="same") for _ in range(2)]
        return ov.Model([ops.result(ops.subtract(*operands))], operands)

    compiled = ov.compile_again(difference)
    assert_close(compiled([3 * X, X])[0], 2 * X)
    assert_close(compiled({compiled.input(1): 3 * X, compiled.input(0): X})[0], -2 * X)


def test_one_row_of_positions_serves_a_whole_batch(ov):
    rows, request = np.stack([tokens(6, seed) for seed in range(3)]), ov.request(MODEL)
    for past, ids in ((0, rows[:, :5]), (5, rows[:, 5:])):
        feed = full_feed(ids, past)
        logits = request.infer(feed | {"position_ids": feed["position_ids"][:1]})["logits"]
    assert_close(logits, np.concatenate([reference_logits(MODEL, row)[:, 5:] for row in rows]))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_request_cannot_be_copied(ov, duplicate):
    with pytest.raises(TypeError, match="InferRequest"):
        duplicate(ov.request(accumulator))
