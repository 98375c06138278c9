"""attention_mask, position_ids and beam_idx are derived when a call leaves them out."""

import io
import itertools

import numpy as np
import pytest

import ovkv
from tests.support.compiling import compile_shared
from tests.support.feeds import full_feed, left_pad, request_after, solo_logits, step, tokens
from tests.support.states import assert_same_bits

DERIVABLE = ["attention_mask", "position_ids", "beam_idx"]
IDS, MASK = left_pad([tokens(4, seed=1), tokens(21, seed=2)])
NEXT_IDS = tokens(4, seed=3).reshape(2, 2)


def padded_request(compiled, length=21):
    request = compiled.create_infer_request()
    request.infer(full_feed(IDS[:, :length], mask=MASK[:, :length]))
    return request


def explicit_sequel(compiled, length=21, beams=(0, 1)):
    mask = np.pad(MASK[list(beams), :length], ((0, 0), (0, 2)), constant_values=1)
    return padded_request(compiled, length).infer(full_feed(NEXT_IDS, mask=mask, beam_idx=beams))["logits"]


@pytest.mark.parametrize("given", [names for n in range(3) for names in itertools.combinations(DERIVABLE, n)], ids=str)
def test_any_of_them_can_be_left_out_after_a_padded_prompt(given):
    compiled = compile_shared()
    feed = full_feed(NEXT_IDS, mask=np.pad(MASK, ((0, 0), (0, 2)), constant_values=1))
    logits = step(padded_request(compiled), NEXT_IDS, **{name: feed[name] for name in given})
    assert_same_bits(logits, explicit_sequel(compiled))


def test_positions_are_derived_from_a_given_mask():
    compiled = compile_shared()
    expected = compiled.create_infer_request().infer(full_feed(IDS, mask=MASK))["logits"]
    logits = step(compiled.create_infer_request(), IDS, attention_mask=MASK)
    assert_same_bits(logits[MASK == 1], expected[MASK == 1])


def test_padding_and_positions_follow_the_beams():
    compiled = compile_shared()
    logits = step(padded_request(compiled), NEXT_IDS, beam_idx=np.array([1, 0]))
    assert_same_bits(logits, explicit_sequel(compiled, beams=(1, 0)))


def test_the_last_calls_beam_idx_is_not_used_again():
    compiled = compile_shared()
    rows = np.stack([tokens(5, seed=1), tokens(5, seed=2)])
    request = request_after(compiled, rows)
    step(request, [[1], [2]], beam_idx=np.array([1, 0]))
    expected = solo_logits(compiled, [[*rows[1], 1, 3], [*rows[0], 2, 4]])
    assert_same_bits(step(request, [[3], [4]]), expected[:, -1:])


def test_positions_go_on_from_the_last_given_one():
    compiled, ids = compile_shared(), tokens(8)
    expected = step(compiled.create_infer_request(), ids, position_ids=np.arange(100, 108)[None])
    request = compiled.create_infer_request()
    step(request, ids[:5], position_ids=np.arange(100, 105)[None])
    assert_same_bits(step(request, ids[5:]), expected[:, 5:])
    request.trim(6)
    assert_same_bits(step(request, ids[2:]), expected[:, 2:])


@pytest.mark.parametrize("bind", ["set_tensor", "get_tensor"])
def test_a_bound_tensor_is_used_and_not_derived(bind):
    compiled, positions = compile_shared(), 7 * np.arange(3)[None]
    request, explicit = compiled.create_infer_request(), compiled.create_infer_request()
    if bind == "set_tensor":
        request.set_tensor("position_ids", ovkv.Tensor(positions))
    else:
        tensor = request.get_tensor("position_ids")
        tensor.shape = positions.shape
        tensor.data[:] = positions
    for seed in range(2):
        assert_same_bits(step(request, tokens(3, seed)), step(explicit, tokens(3, seed), position_ids=positions))


def test_a_reset_forgets_padding_and_positions():
    compiled = compile_shared()
    request = padded_request(compiled)
    request.reset_state()
    assert_same_bits(step(request, IDS), solo_logits(compiled, IDS))


def test_a_fork_carries_them():
    compiled = compile_shared()
    assert_same_bits(step(padded_request(compiled).fork(), NEXT_IDS), explicit_sequel(compiled))
    assert_same_bits(step(padded_request(compiled).fork(19), NEXT_IDS), explicit_sequel(compiled, length=19))


# The short row's tokens are at [17, 21): 10 is inside its padding.
@pytest.mark.parametrize("length", [19, 17, 10])
def test_a_trim_rewinds_them(length):
    compiled = compile_shared()
    request = padded_request(compiled)
    request.trim(21 - length)
    assert_same_bits(step(request, NEXT_IDS), explicit_sequel(compiled, length))


def test_a_snapshot_carries_them():
    compiled, file = compile_shared(), io.BytesIO()
    padded_request(compiled).save_state(file)
    request = compiled.create_infer_request()
    request.load_state(io.BytesIO(file.getvalue()))
    assert_same_bits(step(request, NEXT_IDS), explicit_sequel(compiled))
    request.trim(4)
    assert_same_bits(step(request, NEXT_IDS), explicit_sequel(compiled, length=19))


def test_query_positions_are_those_of_the_last_step():
    compiled = compile_shared()
    request, other = request_after(compiled, tokens(20)), request_after(compiled, tokens(3))
    np.testing.assert_array_equal(np.ravel(request.query_positions()), np.arange(20))
    step(request, tokens(300))
    step(other, [1])
    np.testing.assert_array_equal(np.ravel(request.query_positions()), np.arange(20, 320))
    np.testing.assert_array_equal(np.ravel(other.query_positions()), [3])


@pytest.mark.parametrize("change", ["reset", "trim", "load", "set"])
def test_query_positions_are_forgotten_with_the_state_that_they_describe(change):
    request, file = request_after(compile_shared(), tokens(20)), io.BytesIO()
    request.save_state(file)
    request.trim(0)
    assert request.query_positions().shape == (1, 20)
    state = request.query_state()[0]
    {
        "reset": request.reset_state,
        "trim": lambda: request.trim(1),
        "load": lambda: request.load_state(io.BytesIO(file.getvalue())),
        "set": lambda: setattr(state, "state", state.state),
    }[change]()
    assert request.query_positions().size == 0
