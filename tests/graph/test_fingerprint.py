"""Snapshots carry the fingerprint, so it must stay the same in every release of ovkv and of OpenVINO."""

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest

from ovkv.graph.fingerprint import ATTRIBUTES, fingerprint
from tests.graph.cases import CASES
from tests.graph.trials import Trial, ints
from tests.support.graphs import accumulator, parameter, result


def model(length=8, epsilon=1e-5, stride=2):
    """Has attributes of every type: text, an enum, a flag, a whole number, a float and lists."""
    source = parameter("x", [1, 1, length])
    x = ops.convolution(source, np.float32([[[1, 2, 3]]]), [stride], [0], [0], [1], auto_pad="same_upper")
    x = ops.mvn(ops.gelu(x, "tanh"), ints(2), True, epsilon, "inside_sqrt")
    x = ops.convert(ops.softmax(ops.clamp(x, -1.0, 0.1), -1), "f16")
    return ov.Model([result("y", x)], [source])


def test_it_never_changes():
    assert fingerprint(model()) == "e826264ea5dcb5e396cac2dac44c5ceaff8b73dee7c29372addf80473e5e206e"


def test_it_follows_attributes_but_not_inferred_shapes_and_pads():
    assert len({fingerprint(each) for each in (model(), model(epsilon=1e-6), model(stride=1))}) == 3
    assert fingerprint(model(length=9)) == fingerprint(model(length=-1)) == fingerprint(model())


def test_attributes_that_a_later_openvino_adds_or_respells_change_nothing(monkeypatch):
    expected, get_attributes = fingerprint(model()), ov.Node.get_attributes

    def respelled(value):
        if isinstance(value, str):
            return value.swapcase()
        return tuple(value) if isinstance(value, list) else np.array(value)[()]

    def later_attributes(node):
        return {"keep_dims": True, "novelty": 1} | {key: respelled(old) for key, old in get_attributes(node).items()}

    monkeypatch.setattr(ov.Node, "get_attributes", later_attributes)
    assert fingerprint(model()) == expected


def test_openvino_still_has_every_attribute_that_it_covers():
    """One that OpenVINO renamed would drop out silently, and stored snapshots would be refused."""
    nodes = [node for each in (accumulator(), *(Trial(case).model() for case in CASES)) for node in each.get_ops()]
    found = {
        (node.get_type_name(), name)
        for node in nodes
        if node.get_type_name() in ATTRIBUTES
        for name in node.get_attributes()
    }
    assert {(kind, name) for kind, names in ATTRIBUTES.items() for name in names} <= found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_saving_and_reading_a_model_keeps_it(case, tmp_path):
    built = Trial(case).model()
    ov.save_model(built, tmp_path / "model.xml", compress_to_fp16=False)
    assert fingerprint(ov.Core().read_model(tmp_path / "model.xml")) == fingerprint(built)
