import logging

import numpy as np
import openvino.opset15 as ops
import openvino.properties
import openvino.properties.hint as hints
import pytest

import ovkv
from tests.support.compiling import PRECISIONS, compile_exact, compile_private, compile_shared
from tests.support.feeds import request_after, solo_logits, tokens
from tests.support.graphs import parameter, random_array, result
from tests.support.models import model_xml
from tests.support.reference import assert_close, reference_logits
from tests.support.states import assert_continues, assert_same_bits

IDS = tokens(20)


def precisions(compiled):
    """(keys', values')."""
    states = request_after(compiled, IDS).query_state()
    (keys,) = {state.precision for state in states if state.name.endswith("key")}
    (values,) = {state.precision for state in states if state.name.endswith("value")}
    return keys, values


def test_state_is_u8_by_default():
    assert precisions(compile_shared("llama-int8")) == ("u8", "u8")


def test_a_models_runtime_options_replace_the_default():
    assert precisions(compile_shared("llama-f16")) == ("f16", "f16")


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_config_beats_both(precision):
    assert precisions(compile_shared("llama-f16", precision)) == (precision, precision)


@pytest.mark.parametrize("model", ["llama-int8", "llama-f16"])
def test_accuracy_mode_means_f32_state(model):
    assert precisions(compile_exact(model)) == ("f32", "f32")


def test_a_given_precision_beats_accuracy_mode():
    assert precisions(compile_private("llama-int8", "u8", EXECUTION_MODE_HINT="ACCURACY")) == ("u8", "u8")


@pytest.mark.parametrize(("keys", "values"), [("u8", "u4"), ("u4", "f16"), ("f32", "u8")])
def test_keys_and_values_can_differ(keys, values):
    compiled = compile_shared(KEY_CACHE_PRECISION=keys, VALUE_CACHE_PRECISION=values)
    assert precisions(compiled) == (keys, values)
    request = request_after(compiled, IDS)
    # The first layer's keys and values do not depend on any attention, so each is as if both had its precision.
    for state in request.query_state():
        if ".0." in state.name:
            uniform = request_after(compile_shared("llama-int8", state.precision), IDS).query_state()
            assert state.digest() == next(other.digest() for other in uniform if other.name == state.name)
    assert_continues(request, compiled, IDS)


def test_the_key_precision_beats_the_common_one():
    assert precisions(compile_private(KEY_CACHE_PRECISION="u4", KV_CACHE_PRECISION="f16")) == ("u4", "f16")


def test_f32_state_without_dynamic_quantization_is_exact():
    compiled = compile_shared("llama-int8", "f32", DYNAMIC_QUANTIZATION_GROUP_SIZE="0")
    assert_close(solo_logits(compiled, IDS), reference_logits("llama-int8", IDS))


@pytest.mark.parametrize(
    ("config", "size", "stored"),
    [
        ({}, 1, np.float16),
        ({"INFERENCE_PRECISION_HINT": ovkv.Type.bf16}, 1, np.float16),
        ({"INFERENCE_PRECISION_HINT": "f32"}, 1, np.float32),
        ({"EXECUTION_MODE_HINT": "ACCURACY"}, 1, np.float32),
        ({}, 1e5, np.float32),
        ({}, 1e-6, np.float32),
    ],
)
def test_a_large_f32_matrix_becomes_f16_if_it_may_and_fits(config, size, stored):
    weights, x = random_array((330, 401)) * np.float32(size), parameter("x", [-1, 401])
    model = openvino.Model([result("y", ops.matmul(x, weights, False, True))], [x])
    columns = ovkv.compile_model(model, "AUTO", config)(np.eye(401, dtype=np.float32))[0]
    np.testing.assert_array_equal(columns.T, weights.astype(stored).astype(np.float32))


@pytest.mark.parametrize("part", [np.s_[7], np.s_[:, 7]], ids=["row", "column"])
@pytest.mark.parametrize(("factor", "stored"), [(1e-7, np.float32), (0, np.float16)])
def test_one_tiny_row_or_column_keeps_a_matrix_f32(part, factor, stored):
    weights, x = random_array((330, 401)), parameter("x", [-1, 401])
    weights[part] *= factor
    model = openvino.Model([result("y", ops.matmul(x, weights, False, True))], [x])
    columns = ovkv.compile_model(model)(np.eye(401, dtype=np.float32))[0]
    np.testing.assert_array_equal(columns.T, weights.astype(stored).astype(np.float32))


def test_openvinos_property_objects_are_understood():
    xml = model_xml("llama-int8")
    config = {hints.kv_cache_precision: ovkv.Type.f16, hints.dynamic_quantization_group_size(): 0}
    expected = solo_logits(compile_shared("llama-int8", "f16", DYNAMIC_QUANTIZATION_GROUP_SIZE=0), IDS)
    assert_same_bits(solo_logits(ovkv.compile_model(xml, "AUTO", config), IDS), expected)
    accurate = ovkv.compile_model(xml, "AUTO", {hints.execution_mode: hints.ExecutionMode.ACCURACY})
    assert_same_bits(solo_logits(accurate, IDS), solo_logits(compile_exact(), IDS))


def test_other_openvino_keys_are_ignored_with_one_log_line(caplog):
    config = {"PERFORMANCE_HINT": "LATENCY", openvino.properties.inference_num_threads: 2, "NUM_STREAMS": "1"}
    with caplog.at_level(logging.DEBUG, logger="ovkv"):
        compiled = ovkv.compile_model(model_xml("llama-int8"), "AUTO", config)
    assert sum("PERFORMANCE_HINT" in message for message in caplog.messages) == 1
    assert_same_bits(solo_logits(compiled, IDS), solo_logits(compile_shared(), IDS))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("KV_CACHE_PRECISON", "u8"),
        ("KV_CACHE_PRECISION", "u3"),
        ("VALUE_CACHE_PRECISION", "i64"),
        ("EXECUTION_MODE_HINT", "FAST"),
        ("DYNAMIC_QUANTIZATION_GROUP_SIZE", -32),
        ("DYNAMIC_QUANTIZATION_GROUP_SIZE", "many"),
        ("KV_CACHE_TOKENS", -1),
        ("KV_CACHE_TOKENS", 0),
        ("KV_CACHE_TOKENS", 2.5),
        ("KV_CACHE_BYTES", "lots"),
    ],
)
def test_an_unknown_key_or_a_bad_value_is_refused_by_name(key, value):
    with pytest.raises(ovkv.Error, match=key):
        compile_private(**{key: value})


def test_two_budgets_are_refused():
    with pytest.raises(ovkv.Error, match="KV_CACHE_BYTES"):
        compile_private(KV_CACHE_TOKENS=256, KV_CACHE_BYTES=1 << 20)


def test_the_callers_config_is_left_alone():
    config = {"KV_CACHE_PRECISION": "u8", "PERFORMANCE_HINT": "LATENCY"}
    ovkv.compile_model(model_xml("llama-int8"), "AUTO", config)
    assert config == {"KV_CACHE_PRECISION": "u8", "PERFORMANCE_HINT": "LATENCY"}


@pytest.mark.parametrize("obstacle", ["read-only", "a file", "too long"])
def test_a_cache_folder_that_cannot_be_written_is_no_obstacle(tmp_path, obstacle):
    # Root ignores permissions, but not a file where a folder should be.
    if obstacle == "read-only":
        (tmp_path / "cache").mkdir(mode=0o555)
    elif obstacle == "a file":
        (tmp_path / "cache").touch()
    else:
        tmp_path /= "x" * 5000
    logits = solo_logits(compile_private("llama-head10", CACHE_DIR=str(tmp_path / "cache" / "ovkv")), IDS)
    np.testing.assert_array_equal(logits, solo_logits(compile_shared("llama-head10"), IDS))


@pytest.mark.parametrize(
    ("config", "stored"),
    [
        ({"KV_CACHE_PRECISION": "bf16"}, "f16"),
        ({"KV_CACHE_PRECISION": ovkv.Type.bf16}, "f16"),
        ({"KEY_CACHE_PRECISION": "i8", "VALUE_CACHE_PRECISION": ovkv.Type.i8}, "u8"),
        ({"KV_CACHE_PRECISION": "i4"}, "u4"),
        ({"KV_CACHE_PRECISION": "undefined"}, "u8"),
        ({"KV_CACHE_PRECISION": "f16", "KEY_CACHE_PRECISION": ovkv.Type.dynamic}, "f16"),
        ({"INFERENCE_PRECISION_HINT": "undefined"}, "u8"),
        ({"INFERENCE_PRECISION_HINT": "undefined", "EXECUTION_MODE_HINT": "ACCURACY"}, "f32"),
    ],
)
def test_types_that_only_openvino_has(config, stored):
    compiled = compile_private(**config)
    assert {state.precision for state in compiled.create_infer_request().query_state()} == {stored}
    assert compiled.get_property("INFERENCE_PRECISION_HINT") == (ovkv.Type.f32 if stored == "f32" else ovkv.Type.f16)
