"""Every lowered operation against OpenVINO's CPU plugin."""

import functools

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest

import ovkv
from ovkv.graph.lowering import LOWERINGS
from tests.graph.cases import CASES, DEVICE_ONLY
from tests.graph.trials import Trial, assert_same, compile_on_device, imported, on_host, on_openvino

SEEDS = range(3)


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.__name__)


@functools.cache
def expected(case, seed):
    trial = Trial(case, dynamic=False, seed=seed)
    return on_openvino(trial.model(), trial.feed)


def test_every_lowering_has_a_case():
    assert set(LOWERINGS) <= {node.get_type_name() for case in CASES for node in Trial(case).model().get_ops()}


@each(CASES)
def test_static_shapes(case):
    trial = Trial(case, dynamic=False)
    assert_same(compile_on_device(trial)(trial.feed).to_tuple(), expected(case, 0))


@each(CASES)
@pytest.mark.parametrize("kernels", ["cpu", "gpu"])
def test_dynamic_shapes(case, kernels, monkeypatch):
    monkeypatch.setenv("OVKV_KERNELS", kernels)
    compiled = compile_on_device(Trial(case))
    for seed in SEEDS:
        assert_same(compiled(Trial(case, seed=seed).feed).to_tuple(), expected(case, seed))


@each([case for case in CASES if case not in DEVICE_ONLY])
def test_on_the_host(case):
    graph = imported(Trial(case).model())
    for seed in SEEDS:
        assert_same(on_host(graph, Trial(case, seed=seed).feed), expected(case, seed))


def test_negative_quotients_and_distances_follow_the_specification():
    x = ops.parameter([-1, -1], np.int32)
    rows, columns = (ops.gather(ops.shape_of(x), np.int64([axis]), np.int64(0)) for axis in (0, 1))
    model = ov.Model([ops.divide(x, np.int32(2)), ops.abs(ops.subtract(rows, columns))], [x])
    values = np.int32([[-3, -2, -1, 3]])
    quotients, distance = ovkv.compile_model(model)(values).to_tuple()
    assert (quotients.tolist(), distance.tolist()) == ((values // 2).tolist(), [3])
