"""Model files that are in odd places, damaged, or beyond what ovkv can run."""

import shutil

import numpy as np
import openvino
import openvino.opset13 as ops
import pytest

import ovkv
from tests.support.compiling import compile_shared
from tests.support.feeds import solo_logits, tokens
from tests.support.graphs import parameter, result
from tests.support.models import MODELS_FOLDER
from tests.support.states import assert_same_bits

MODEL = "llama-int8"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(MODELS_FOLDER / MODEL, tmp_path / "mon modèle 模型")


def assert_is_the_model(compiled):
    assert_same_bits(solo_logits(compiled, tokens(5)), solo_logits(compile_shared(MODEL), tokens(5)))


@pytest.mark.parametrize("file_name", ["", "openvino_model.xml"], ids=["folder", "xml"])
def test_a_path_with_spaces_and_other_alphabets(folder, file_name):
    assert_is_the_model(ovkv.compile_model(str(folder / file_name)))


def test_the_files_can_be_overwritten_after_compiling(folder):
    compiled = ovkv.compile_model(folder)
    weights = folder / "openvino_model.bin"
    with weights.open("r+b") as file:
        file.write(bytes(weights.stat().st_size))
    assert_is_the_model(compiled)


@pytest.mark.parametrize("load", [ovkv.compile_model, lambda xml: ovkv.Core().read_model(xml)], ids=["compile", "read"])
@pytest.mark.parametrize("damage", ["missing", "empty", "half", "one byte short"])
def test_damaged_weights_are_refused(folder, damage, load):
    weights = folder / "openvino_model.bin"
    content = weights.read_bytes()
    weights.unlink()
    if damage != "missing":
        weights.write_bytes(content[: {"empty": 0, "half": len(content) // 2, "one byte short": -1}[damage]])
    with pytest.raises(ovkv.Error, match=r"openvino_model\.bin"):
        load(folder / "openvino_model.xml")


@pytest.mark.parametrize("kept_bytes", [0, 5000])
def test_a_cut_off_graph_is_refused(folder, kept_bytes):
    xml = folder / "openvino_model.xml"
    xml.write_bytes(xml.read_bytes()[:kept_bytes])
    with pytest.raises(ovkv.Error, match=r"openvino_model\.xml"):
        ovkv.compile_model(xml)


def test_a_path_without_a_model_is_refused(tmp_path):
    with pytest.raises(ovkv.Error, match="nowhere"):
        ovkv.compile_model(tmp_path / "nowhere.xml")
    (tmp_path / "hollow").mkdir()
    with pytest.raises(ovkv.Error, match="hollow"):
        ovkv.compile_model(tmp_path / "hollow")


def test_something_that_is_no_model_is_refused():
    with pytest.raises((ovkv.InputError, TypeError), match="int"):
        ovkv.compile_model(42)


def test_every_missing_op_is_listed_with_a_node():
    image = parameter("image", [1, 1, 4, 4])
    patches = ops.extract_image_patches(image, [2, 2], [1, 1], [1, 1], "valid")
    patches.set_friendly_name("the_patches")
    normalized = ops.lrn(patches, ops.constant(np.array([1])), 1.0, 0.5, 1.0, 3)
    normalized.set_friendly_name("the_response_norm")
    with pytest.raises(ovkv.UnsupportedModelError) as caught:
        ovkv.compile_model(openvino.Model([result("y", normalized)], [image]))
    for expected in ("ExtractImagePatches", "the_patches", "LRN", "the_response_norm"):
        assert expected in str(caught.value)


def test_an_overlong_path_is_refused(folder):
    with pytest.raises(ovkv.InputError, match="too long"):
        ovkv.compile_model("x" * 5000)
    with pytest.raises(ovkv.InputError, match="too long"):
        ovkv.Core().read_model(folder, "x" * 5000)


def test_a_config_in_the_devices_place_is_refused(folder):
    for config in ({"KV_CACHE_PRECISION": "u8"}, {}):
        with pytest.raises(ovkv.InputError, match=r"device.*dict"):
            ovkv.compile_model(folder, config)
