"""A large result is in memory once, and is still the caller's own to change."""

import gc

import numpy as np
import openvino as ov
import openvino.opset13 as ops
import psutil
import pytest

from tests.support import graphs
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import solo_logits, step, tokens

IDS = tokens(640)
COPIES = 256  # of each logit: 160 MB in all


def wide_llama():
    model = graphs.read_llama("llama-f16")
    logits = model.get_results()[0].input_value(0)
    logits.set_names(set())
    wide = graphs.result("logits", ops.tile(logits, np.int64([1, 1, COPIES])))
    return ov.Model([wide], model.get_sinks(), model.get_parameters())


def resident():
    gc.collect()
    return psutil.Process().memory_info().rss


@pytest.fixture
def request_():
    with compile_exact(wide_llama).create_infer_request() as request:
        step(request, IDS[:256])  # so that scratch memory is there already
        request.reset_state()
        step(request, IDS[:1])
        request.reset_state()
        yield request


def expected():
    return solo_logits(compile_exact("llama-f16"), IDS)


def assert_tiles(logits, tile):
    assert (logits.reshape(1, len(IDS), COPIES, -1)[:, :, :: COPIES - 1] == tile[:, :, None]).all()


def test_infer_holds_it_once_and_the_requests_copy_stays_as_it_was(request_):
    tile, before = expected(), resident()
    logits = step(request_, IDS)
    assert np.isfinite(logits.sum())
    assert resident() - before < 1.3 * logits.nbytes
    assert_tiles(logits, tile)
    logits[0, 3] = 0
    assert_tiles(request_.results["logits"], tile)
    assert_tiles(request_.get_tensor("logits").data, tile)
    request_.close()
    assert not logits[0, 3].any() and logits[0, 4].any()


@pytest.mark.parametrize("is_bound_before", [False, True])
def test_an_output_tensor_is_its_only_copy(request_, is_bound_before):
    tile, before = expected(), resident()
    if is_bound_before:
        request_.get_tensor("logits")
    request_.start_async({"input_ids": IDS[None]})
    request_.wait()
    logits = request_.get_tensor("logits").data
    assert resident() - before < 1.3 * logits.nbytes
    assert_tiles(logits, tile)
    assert_tiles(request_.results["logits"], tile)


def test_an_output_tensor_may_be_a_region_of_another():
    x, width = graphs.parameter("x", [2, 1]), 17 << 20
    compiled = compile_private(lambda: ov.Model([ops.broadcast(x, np.int64([2, width]))], [x]))
    whole = ov.Tensor(np.zeros((2, width + 1), np.float32))
    with compiled.create_infer_request() as request:
        request.set_output_tensor(ov.Tensor(whole, ov.Coordinate([0, 0]), ov.Coordinate([2, width])))
        request.infer([np.float32([[3], [4]])], share_outputs=True)
    np.testing.assert_array_equal(whole.data[:, [0, -2, -1]], [[3, 3, 0], [4, 4, 0]])
