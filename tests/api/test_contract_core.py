"""Core, CompiledModel and Tensor behave alike in OpenVINO and ovkv."""

import os

import numpy as np
import pytest

from tests.support.feeds import full_feed, tokens
from tests.support.graphs import accumulator
from tests.support.models import model_xml
from tests.support.reference import assert_close, reference_logits

MODEL = "llama-f32"
ONES = np.ones((1, 4), np.float32)


def assert_runs_the_model(compiled):
    logits = compiled.create_infer_request().infer(full_feed(tokens(5)))["logits"]
    assert_close(logits, reference_logits(MODEL, tokens(5)))


@pytest.mark.parametrize("as_path", [str, lambda path: path], ids=["str", "Path"])
def test_compiles_from_a_path(ov, as_path):
    assert_runs_the_model(ov.Core().compile_model(as_path(model_xml(MODEL)), ov.device, ov.config))


def test_compiles_a_model_that_was_read(ov):
    core = ov.Core()
    model = core.read_model(model_xml(MODEL))
    assert isinstance(model, ov.Model)
    assert_runs_the_model(core.compile_model(model=model, device_name=ov.device, config=ov.config))


def test_reads_weights_from_another_file(ov, tmp_path):
    weights = tmp_path / "elsewhere.bin"
    weights.write_bytes(model_xml(MODEL).with_suffix(".bin").read_bytes())
    xml = tmp_path / "graph.xml"
    xml.write_bytes(model_xml(MODEL).read_bytes())
    core = ov.Core()
    assert_runs_the_model(core.compile_model(core.read_model(model=xml, weights=weights), ov.device, ov.config))


def test_compile_model_is_also_a_function(ov):
    assert_runs_the_model(ov.compile_model(model_xml(MODEL), ov.device, ov.config))


def test_compiling_leaves_the_callers_model_alone(ov):
    core = ov.Core()
    model = core.read_model(model_xml(MODEL))
    before = [(node.get_friendly_name(), node.get_type_name()) for node in model.get_ordered_ops()]
    core.compile_model(model, ov.device, ov.config)
    assert [(node.get_friendly_name(), node.get_type_name()) for node in model.get_ordered_ops()] == before


def test_every_available_device_has_a_full_name(ov):
    core = ov.Core()
    assert isinstance(core.available_devices, list)
    assert core.available_devices
    for device in core.available_devices:
        name = core.get_property(device, "FULL_DEVICE_NAME")
        assert isinstance(name, str)
        assert name


def test_a_property_set_for_a_device_is_read_back_and_reaches_its_models(ov):
    core = ov.Core()
    device = core.available_devices[0]
    core.set_property(device, {"KV_CACHE_PRECISION": ov.Type.f16})
    assert core.get_property(device, "KV_CACHE_PRECISION") == ov.Type.f16
    assert core.compile_model(model_xml("llama-int8"), device).get_property("KV_CACHE_PRECISION") == ov.Type.f16


def test_a_property_can_be_set_for_all_devices(ov, tmp_path):
    core = ov.Core()
    core.set_property({"CACHE_DIR": str(tmp_path)})
    assert str(core.get_property(core.available_devices[0], "CACHE_DIR")) == str(tmp_path)


def test_an_unknown_device_is_an_error(ov):
    with pytest.raises(RuntimeError, match="ABACUS"):
        ov.Core().compile_model(accumulator(), "ABACUS")


def test_ports_describe_the_inputs_and_outputs(ov):
    compiled = ov.compiled(MODEL)
    assert isinstance(compiled, ov.CompiledModel)
    assert [port.any_name for port in compiled.inputs] == ["input_ids", "attention_mask", "position_ids", "beam_idx"]
    assert [port.get_any_name() for port in compiled.outputs] == ["logits"]
    assert compiled.input(1).get_names() == {"attention_mask"}
    assert compiled.input("beam_idx").element_type == ov.Type.i32
    assert compiled.input("input_ids").get_element_type() == ov.Type.i64
    assert compiled.output().partial_shape == ov.PartialShape([-1, -1, 256])
    assert compiled.output(0) == compiled.output("logits") == compiled.outputs[0]


def test_input_needs_no_key_only_when_there_is_one(ov):
    assert list(ov.compiled(accumulator).input().shape) == [1, 4]
    with pytest.raises(RuntimeError):
        ov.compiled(MODEL).input()


@pytest.mark.parametrize("key", ["nonesuch", 7])
def test_an_unknown_port_is_an_error(ov, key):
    with pytest.raises(RuntimeError):
        ov.compiled(MODEL).input(key)
    with pytest.raises(RuntimeError):
        ov.compiled(MODEL).output(key)


def test_calling_the_compiled_model_keeps_state_in_a_hidden_request(ov):
    compiled = ov.compile_again(accumulator)
    compiled(ONES)
    assert_close(compiled({"x": ONES})["y"], 2 * ONES)
    (state,) = compiled.query_state()
    assert_close(state.state.data, 2 * ONES)
    compiled.reset_state()
    assert_close(compiled([ONES])[0], ONES)


def test_infer_new_request_starts_fresh_and_leaves_the_hidden_request_alone(ov):
    compiled = ov.compile_again(accumulator)
    compiled(ONES)
    assert_close(compiled.infer_new_request({"x": ONES})["y"], ONES)
    assert_close(compiled.infer_new_request({"x": ONES})["y"], ONES)
    assert_close(compiled(ONES)["y"], 2 * ONES)


def test_a_request_outlives_its_compiled_model_and_core(ov):
    request = ov.compile_again(accumulator).create_infer_request()
    assert isinstance(request, ov.InferRequest)
    assert_close(request.infer(ONES)["y"], ONES)


def test_tensor_copies_an_array_unless_told_to_share(ov):
    array = np.zeros((2, 3), np.float32)
    copy, view = ov.Tensor(array), ov.Tensor(array, shared_memory=True)
    array[0, 0] = 1
    assert (copy.data[0, 0], view.data[0, 0]) == (0, 1)


def test_tensor_from_type_and_shape(ov):
    tensor = ov.Tensor(ov.Type.i64, [2, 3])
    tensor.data[:] = 7
    assert (list(tensor.shape), tensor.element_type, tensor.size, tensor.byte_size) == ([2, 3], ov.Type.i64, 6, 48)
    assert (tensor.data == 7).all()


@pytest.mark.parametrize("device", ["AUTO:CPU", "AUTO:NPU,CPU", "AUTO:-GPU", "MULTI:CPU", "HETERO:CPU", "BATCH:CPU(4)"])
def test_a_device_can_be_chosen_from_a_list(ov, device):
    assert ov.Core().compile_model(accumulator(), device).get_property("EXECUTION_DEVICES") == ["CPU"]


@pytest.mark.parametrize("device", ["AUTO:ABACUS", "AUTO:-CPU,-GPU,-NPU"])
def test_a_list_that_leaves_no_device_is_an_error(ov, device):
    with pytest.raises(RuntimeError):
        ov.Core().compile_model(accumulator(), device)


def test_common_properties_can_be_read_without_being_set(ov):
    core, properties = ov.Core(), ov.properties
    assert core.get_property("CPU", properties.hint.performance_mode) == properties.hint.PerformanceMode.LATENCY
    assert core.get_property("CPU", "DEVICE_TYPE") == properties.device.Type.INTEGRATED
    assert "FP32" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    assert len(core.get_property("CPU", "RANGE_FOR_ASYNC_INFER_REQUESTS")) == 3
    compiled = ov.compiled(accumulator)
    assert compiled.get_property("PERFORMANCE_HINT") == "LATENCY"
    assert compiled.get_property("NUM_STREAMS") == 1
    assert 1 <= compiled.get_property("INFERENCE_NUM_THREADS") <= len(os.sched_getaffinity(0))


def test_hints_read_back_in_their_own_types(ov):
    core, throughput = ov.Core(), ov.properties.hint.PerformanceMode.THROUGHPUT
    core.set_property("CPU", {"PERFORMANCE_HINT": throughput, "INFERENCE_NUM_THREADS": "1", "ENABLE_CPU_PINNING": "NO"})
    assert core.get_property("CPU", "PERFORMANCE_HINT") == throughput
    assert core.get_property("CPU", "INFERENCE_NUM_THREADS") == 1
    assert core.get_property("CPU", "ENABLE_CPU_PINNING") is False
    assert core.compile_model(accumulator(), "CPU").get_property("PERFORMANCE_HINT") == "THROUGHPUT"
