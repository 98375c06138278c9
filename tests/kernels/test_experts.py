"""The routed product against numpy in float64."""

import numpy as np
import pytest

from ovkv.graph.ops import Activation, Experts
from ovkv.kernels.families.cpu import CpuFamily
from ovkv.kernels.families.gpu import GpuFamily
from tests.kernels.linear_reference import ACTIVATIONS, enqueue, random_weight, read_guarded, run_linear, unwritten
from tests.kernels.test_linear import assert_close

EXPERTS = 5
FORMATS = {"u8": ("u8", 1), "u4": ("u4", 3), "f16": ("f16", 1), "bf16": ("bf16", 1), "i8": ("i8", 1)}


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def sixteen_bit_codes(monkeypatch):
    monkeypatch.setattr(CpuFamily, "input_bits", lambda family, group: 16 if group else 32)
    monkeypatch.setattr(GpuFamily, "input_bits", lambda family, group: 32)


def random_experts(random, formats, gated=True, outputs=37, inputs=39):
    """The operation, and a function that computes it."""
    parts = [
        [random_weight(random, kind, outputs, inputs, groups, True, True) for _ in range(1 + gated)]
        for kind, groups in map(FORMATS.get, formats)
    ]
    values = np.array([np.concatenate([matrix for _, matrix in expert]) for expert in parts])
    bias = random.standard_normal(values.shape[:2], np.float32)

    def reference(x, choices):
        sums = (values[choices] @ x[..., None])[..., 0] + bias[choices]
        return ACTIVATIONS[Activation.SILU](sums[..., :outputs]) * sums[..., outputs:] if gated else sums

    weights = tuple(tuple(weight for weight, _ in expert) for expert in parts)
    return Experts(weights, bias, Activation.SILU if gated else None, gated), reference


def run_experts(family, stacks, x, choices):
    device, (rows, slots) = family.device, choices.shape
    shape = (rows, slots, stacks[0].linear.product.matrix.outputs)
    workspace_shape = (max(stack.workspace_bytes(choices.size) for stack in stacks) // 4,)
    given = device.upload(x), device.upload(choices.astype(np.int32))
    y, workspace = unwritten(device, shape), unwritten(device, workspace_shape)
    for stack in stacks:
        enqueue(device, stack.launches(*given, y, rows, slots, slots // x.shape[1], workspace))
    read_guarded(device, workspace, workspace_shape)
    return read_guarded(device, y, shape)


@pytest.mark.oclgrind
@pytest.mark.usefixtures("sixteen_bit_codes")
@pytest.mark.parametrize("gated", [False, True])
def test_each_slot_takes_its_experts_layer(family, random, gated):
    op, reference = random_experts(random, ["u4"] * 3, gated, outputs=19)
    stacks = family.experts(op, 32)
    for rows in (1, 5, 25):
        x = random.standard_normal((rows, 1 if gated else 2, 39), np.float32)
        choices = random.integers(0, 3, (rows, 2))
        assert_close(run_experts(family, stacks, x, choices), reference(x, choices), 32)


@pytest.mark.sweep
@pytest.mark.usefixtures("sixteen_bit_codes")
@pytest.mark.parametrize("group", [0, 256])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format(family, random, name, group):
    op, reference = random_experts(random, [name] * EXPERTS, outputs=115, inputs=330)
    stacks = family.experts(op, group)
    for rows in (1, 2, 20, 150):
        x, choices = random.standard_normal((rows, 1, 330), np.float32), random.integers(0, EXPERTS, (rows, 3))
        assert_close(run_experts(family, stacks, x, choices), reference(x, choices), group)


@pytest.mark.usefixtures("sixteen_bit_codes")
def test_mixed_formats_in_buffers_that_end_within_an_expert(family, random, monkeypatch):
    op, reference = random_experts(random, ["u4", "f16", "u4", "u4", "f16"], outputs=75)
    with monkeypatch.context() as patch:
        patch.setattr(family.device, "max_allocation_bytes", 7000)
        stacks = family.experts(op, 32)
    assert all(len(stack.linear.product.matrix.shards) > 1 for stack in stacks)
    for rows in (1, 9, 60):
        x, choices = random.standard_normal((rows, 1, 39), np.float32), random.integers(0, EXPERTS, (rows, 2))
        assert_close(run_experts(family, stacks, x, choices), reference(x, choices), 32)


@pytest.mark.parametrize("bits", [None, pytest.param(8, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("chances", [[0.2] * 5, [0.9, 0, 0.09, 0, 0.01]])
def test_a_row_has_the_bits_of_its_experts_alone(family, random, chances, bits):
    if bits:
        family.input_bits = lambda group: bits
    op, _ = random_experts(random, ["u4"] * EXPERTS)
    stacks = family.experts(op, 32)
    x, choices = random.standard_normal((200, 1, 39), np.float32), random.choice(EXPERTS, (200, 2), p=chances)
    layers = (
        family.linear(parts, bias=bias, activation=op.activation, gated=True, quantization_group=32)
        for parts, bias in zip(op.weights, op.bias, strict=True)
    )
    dense = np.stack([run_linear(family, layer, x[:, 0]) for layer in layers], 1)
    expected = np.take_along_axis(dense, choices[..., None], 1)
    for rows in (slice(0, 1), slice(1, 3), slice(3, 30), slice(0, 200)):
        np.testing.assert_array_equal(run_experts(family, stacks, x[rows], choices[rows]), expected[rows])


@pytest.mark.oclgrind
@pytest.mark.usefixtures("sixteen_bit_codes")
def test_a_choice_of_no_expert_touches_nothing(family, random):
    op, reference = random_experts(random, ["u4"] * 3, outputs=19)
    x, choices = random.standard_normal((2, 1, 39), np.float32), np.array([[3, 1], [-1, 2**31 - 1]])
    y = run_experts(family, family.experts(op, 32), x, choices)
    assert_close(y[0, 1], reference(x[0], np.array([1]))[0], 32)
    assert np.isnan(y[choices != 1]).all()
