"""Reading and writing paged variables."""

import re

import numpy as np
import pytest

import ovkv
from tests.support.compiling import PRECISIONS, compile_shared
from tests.support.feeds import request_after, solo_logits, step, step_in_chunks, tokens
from tests.support.reference import mean_kl
from tests.support.states import assert_continues, assert_same_bits, digests, state_values, states_by_name, unchanged

MODEL, HEADS, HEAD_SIZE = "llama-int8", 2, 64
IDS = tokens(20)


def write_states(request, values):
    for state in request.query_state():
        state.state = ovkv.Tensor(values[state.name])


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_variable_describes_itself(precision):
    rows = np.stack([tokens(32, seed) for seed in range(3)])
    for state in request_after(compile_shared(MODEL, precision), rows).query_state():
        assert (state.precision, state.paged) == (precision, True)
        assert (state.state.data.shape, state.state.data.dtype) == ((3, HEADS, 32, HEAD_SIZE), np.float32)
        assert state.raw().codes.shape == (3, HEADS, 32, HEAD_SIZE)
        # Quantized: codes, and an f32 scale and zero point.
        bytes_a_head = {"f32": 256, "f16": 128, "u8": 64 + 8, "u4": 32 + 8}[precision]
        assert state.nbytes == 3 * HEADS * 32 * bytes_a_head
        assert re.fullmatch("[0-9a-f]{64}", state.digest())


@pytest.mark.parametrize(("precision", "dtype"), [("f32", np.float32), ("f16", np.float16)])
def test_float_codes_are_the_values(precision, dtype):
    for state in request_after(compile_shared(MODEL, precision), IDS).query_state():
        raw = state.raw()
        assert (raw.codes.dtype, raw.scales, raw.zero_points) == (dtype, None, None)
        assert_same_bits(raw.codes.astype(np.float32), state.state.data)


@pytest.mark.parametrize(("precision", "top_code"), [("u8", 255), ("u4", 15)])
def test_each_token_and_head_has_its_own_scale_and_uses_the_range(precision, top_code):
    for state in request_after(compile_shared(MODEL, precision), IDS).query_state():
        raw = state.raw()
        assert raw.codes.dtype == np.uint8
        for part in (raw.scales, raw.zero_points):
            assert (part.shape, part.dtype) == ((1, HEADS, 20, 1), np.float32)
        assert (raw.codes.min(axis=-1) == 0).all()
        assert (raw.codes.max(axis=-1) == top_code).all()


def test_u8_values_follow_from_the_raw_parts():
    for state in request_after(compile_shared(MODEL, "u8"), IDS).query_state():
        raw = state.raw()
        assert_same_bits((raw.codes - raw.zero_points) * raw.scales, state.state.data)


# The largest error in norm, relative to the vector: half an ulp, or what uniform rounding of a bell curve costs.
@pytest.mark.parametrize(("precision", "limit"), [("f16", 2**-11), ("u8", 0.01), ("u4", 0.17)])
def test_the_getter_gives_the_true_values_up_to_quantization(precision, limit):
    exact = state_values(request_after(compile_shared(MODEL, "f32"), IDS))
    stored = state_values(request_after(compile_shared(MODEL, precision), IDS))
    # Only the first layer has the same inputs at every precision.
    for name in (name for name in exact if ".0." in name):
        error = np.linalg.norm(stored[name] - exact[name], axis=-1) / np.linalg.norm(exact[name], axis=-1)
        assert error.max() < limit


@pytest.mark.parametrize(
    "row",
    [np.zeros(64), np.full(64, -3.5), np.linspace(100, 101, 64), np.linspace(-1e-20, 1e-20, 64), np.eye(64)[5] * 1e6],
    ids=["zeros", "constant", "far from zero", "tiny", "spike"],
)
def test_u8_stores_awkward_rows_within_half_a_step(row):
    request = compile_shared(MODEL, "u8").create_infer_request()
    value = np.broadcast_to(row, (1, HEADS, 3, HEAD_SIZE)).astype(np.float32)
    write_states(request, dict.fromkeys(states_by_name(request), value))
    half_step = max(np.ptp(row), 1e-3) / 255 / 2
    for stored in state_values(request).values():
        np.testing.assert_allclose(stored, value, rtol=1e-6, atol=half_step * 1.01)


@pytest.mark.parametrize("target", ["the same request", "a new request"])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_states_read_earlier_can_be_written_back(precision, target):
    compiled = compile_shared(MODEL, precision)
    request = request_after(compiled, IDS)
    values = state_values(request)
    step_in_chunks(request, tokens(10, seed=1), 1)
    if target == "a new request":
        request = compiled.create_infer_request()
    write_states(request, values)
    assert request.state_length == 20
    if precision in ("f32", "f16"):
        assert_continues(request, compiled, IDS)
    else:
        # Quantizing again gives the same codes and scales a few ulps off, which can flip a later rounding.
        expected = solo_logits(compiled, tokens(30))[:, 20:]
        assert mean_kl(expected, step(request, tokens(30)[20:])) < {"u8": 1e-3, "u4": 2e-2}[precision]


def test_a_batch_can_be_written():
    compiled, rows = compile_shared(MODEL, "f16"), np.stack([tokens(21, seed) for seed in range(3)])
    request = request_after(compiled, IDS)
    write_states(request, state_values(request_after(compiled, rows[:, :20])))
    assert_same_bits(step(request, rows[:, 20:]), solo_logits(compiled, rows)[:, 20:])


def test_writing_one_variable_leaves_the_others():
    request = request_after(compile_shared(MODEL, "u8"), IDS)
    before, state = digests(request), request.query_state()[1]
    state.state = ovkv.Tensor(-state.state.data)
    assert [name for name, digest in digests(request).items() if digest != before[name]] == [state.name]
    step(request, [1])
    request.trim(1)
    assert [name for name, digest in digests(request).items() if digest != before[name]] == [state.name]


def test_writing_empty_states_is_a_reset():
    compiled = compile_shared()
    request = request_after(compiled, IDS)
    write_states(request, {name: value[:, :, :0].copy() for name, value in state_values(request).items()})
    assert_continues(request, compiled, [])


@pytest.mark.parametrize("precision", PRECISIONS)
def test_nothing_that_the_caller_holds_aliases_the_state(precision):
    compiled, ids = compile_shared(MODEL, precision), IDS[None].copy()
    request = compiled.create_infer_request()
    mask, positions = np.ones((1, 20), np.int64), np.arange(20)[None]
    request.infer({"input_ids": ids, "attention_mask": mask, "position_ids": positions}, share_inputs=True)
    with unchanged(request):
        ids[:] = mask[:] = positions[:] = 0
        for state in request.query_state():
            state.state.data[:] = 0
            raw = state.raw()
            for part in (raw.codes, raw.scales, raw.zero_points):
                if part is not None and part.flags.writeable:
                    part[:] = 0
    assert_continues(request, compiled, IDS)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_digest_depends_on_the_content_and_not_on_its_pages(precision):
    compiled = compile_shared(MODEL, precision)
    plain = digests(request_after(compiled, tokens(40)))
    scattered, other = compiled.create_infer_request(), compiled.create_infer_request()
    for chunk in np.split(tokens(45), 5):
        step(scattered, chunk)
        step(other, chunk[::-1])
    scattered.trim(5)
    assert digests(scattered) == plain
    assert len(set(plain.values())) == len(plain)
    assert not set(plain.values()) & set(digests(request_after(compiled, [*tokens(39), 255])).values())


def test_a_digest_covers_the_scales():
    request = request_after(compile_shared(MODEL, "u8"), IDS)
    state = request.query_state()[0]
    codes, digest = state.raw().codes, state.digest()
    state.state = ovkv.Tensor(2 * state.state.data)
    assert (state.raw().codes == codes).all()
    assert state.digest() != digest


def test_state_length_counts_tokens():
    request = compile_shared().create_infer_request()
    assert request.state_length == 0
    step_in_chunks(request, IDS, 7)
    assert request.state_length == 20
    request.reset_state()
    assert request.state_length == 0
    assert [state.nbytes for state in request.query_state()] == [0] * 4


def test_a_shorter_state_keeps_the_requests_padding_and_a_longer_one_does_not():
    compiled, mask = compile_shared(MODEL, "f32"), (np.arange(20) >= 5).astype(np.int64)[None]
    earlier, padded = compiled.create_infer_request(), compiled.create_infer_request()
    step(earlier, IDS[:12], attention_mask=mask[:, :12])
    step(padded, IDS, attention_mask=mask)
    write_states(padded, state_values(earlier))
    assert_same_bits(step(padded, [1]), step(earlier, [1]))
    write_states(padded, state_values(request_after(compiled, tokens(30))))
    assert_continues(padded, compiled, tokens(30))
