import numpy as np
import pytest
from linear_reference import (
    ACTIVATIONS,
    CODE_RANGES,
    KINDS,
    random_norm,
    random_weight,
    reference_norm,
    run_linear,
)

from ovkv.runtime.linear import Linear
from ovkv.runtime.packing import WeightStore

# Outputs are about 1. Rounding in f32 sums of a few hundred terms stays under FLOAT_ERROR. A 16-bit code is
# within 2^-16 of its block's largest value, about 3, so its sums are within a few times 3e-5.
FLOAT_ERROR = 1e-5
INTEGER_ERROR = 3e-4


@pytest.fixture
def random():
    return np.random.default_rng(0)


def assert_close(got, want, quantization_group=0):
    tolerance = INTEGER_ERROR if quantization_group else FLOAT_ERROR
    np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("outputs", "inputs"), [(1, 1), (37, 75), (64, 576), (50, 301)])
def test_every_kind_and_odd_sizes(device, random, kind, outputs, inputs):
    weight, values = random_weight(random, kind, outputs, inputs)
    for quantization_group in (0, 32, 256):
        linear = Linear(WeightStore(device), [weight], quantization_group=quantization_group)
        for rows in (1, 7, 19):
            x = random.standard_normal((rows, inputs), np.float32)
            assert_close(run_linear(device, linear, x), x @ values.T, quantization_group * (kind in CODE_RANGES))


@pytest.mark.parametrize(("kind", "half_scales"), [("u8", False), ("i8", False), ("u4", True), ("i4", False)])
@pytest.mark.parametrize(("groups", "group_size"), [(3, 64), (5, 7), (2, 300), (33, 1)])
@pytest.mark.parametrize("zero_points", [False, True])
def test_grouped_scales(device, random, kind, half_scales, groups, group_size, zero_points):
    weight, values = random_weight(random, kind, 35, groups * group_size, groups, zero_points, half_scales)
    norm = random_norm(random, weight.inputs, centered=True)
    for quantization_group in (0, 32):
        linear = Linear(WeightStore(device), [weight], norm=norm, quantization_group=quantization_group)
        for rows in (1, 5, 17):
            x = random.standard_normal((rows, weight.inputs), np.float32)
            assert_close(run_linear(device, linear, x), reference_norm(x, norm) @ values.T, quantization_group)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("gated", [False, True])
@pytest.mark.parametrize("rows", [1, 3, 18])
def test_norm_bias_activation_gate_and_residual(device, random, activation, gated, rows):
    widths = (21, 21) if gated else (21, 5, 40)
    parts, values = zip(*(random_weight(random, "u8", width, 44) for width in widths), strict=True)
    bias = random.standard_normal(sum(widths), np.float32)
    norm = random_norm(random, 44, centered=gated)
    x = random.standard_normal((rows, 44), np.float32) * 3 + 1
    sums = reference_norm(x, norm) @ np.concatenate(values).T + bias
    want = ACTIVATIONS[activation](sums[:, :21]) * sums[:, 21:] if gated else ACTIVATIONS[activation](sums)
    residual = random.standard_normal(want.shape, np.float32)
    linear = Linear(WeightStore(device), parts, bias=bias, norm=norm, activation=activation, gated=gated, residual=True)
    assert_close(run_linear(device, linear, x, residual), want + residual)
