"""Variable states behave alike in OpenVINO and ovkv."""

import numpy as np
import pytest

from tests.support.feeds import full_feed, tokens
from tests.support.graphs import INITIAL_VALUE, accumulator, accumulator_with_initial_value, swapping_pair
from tests.support.reference import assert_close, reference_logits
from tests.support.states import state_values, states_by_name

MODEL = "llama-f32"
X = np.array([[1, 2, 3, 4]], np.float32)


def test_a_decoder_has_a_key_and_a_value_state_for_each_layer(ov):
    request = ov.request(MODEL)
    request.infer(full_feed(tokens(5)))
    states = request.query_state()
    assert isinstance(states, list)
    assert {state.name for state in states} == {
        f"past_key_values.{layer}.{kind}present.{layer}.{kind}" for layer in (0, 1) for kind in ("key", "value")
    }
    for state in states:
        assert isinstance(state.state, ov.Tensor)
        assert (list(state.state.shape), state.state.element_type) == ([1, 2, 5, 16], ov.Type.f32)


def test_a_new_decoders_states_are_empty(ov):
    assert [state.state.size for state in ov.request(MODEL).query_state()] == [0] * 4


def test_handles_are_live(ov):
    request = ov.request(accumulator)
    (state,) = request.query_state()
    request.infer(X)
    assert_close(state.state.data, X)
    request.infer(X)
    assert_close(state.state.data, 2 * X)


def test_the_setter_replaces_the_value_and_copies_it(ov):
    request, tensor = ov.request(accumulator), ov.Tensor(10 * X)
    request.infer(X)
    request.query_state()[0].state = tensor
    tensor.data[:] = -1
    assert_close(request.infer(X)["y"], 11 * X)


def test_the_setter_takes_no_array(ov):
    (state,) = ov.request(accumulator).query_state()
    with pytest.raises(TypeError):
        state.state = X


def test_the_getter_gives_a_copy(ov):
    request = ov.request(MODEL)
    request.infer(full_feed(tokens(5)))
    for state in request.query_state():
        state.state.data[:] = 0
    assert_close(request.infer(full_feed(tokens(6)[5:], past=5))[0], reference_logits(MODEL, tokens(6))[:, 5:])


def test_reset_state_returns_to_the_initial_value(ov):
    request = ov.request(accumulator_with_initial_value)
    request.infer(X)
    request.reset_state()
    assert_close(request.infer(X)["y"], INITIAL_VALUE + X)


def test_reset_acts_on_one_variable(ov):
    request = ov.request(swapping_pair)
    request.infer(X)
    states_by_name(request)["a"].reset()
    # a is INITIAL_VALUE again, and b still holds what a was at first.
    assert_close(request.infer(X)["y"], np.zeros_like(X))


def test_resetting_each_variable_starts_a_new_prompt(ov):
    request = ov.request(MODEL)
    request.infer(full_feed(tokens(9, seed=1)))
    for state in request.query_state():
        state.reset()
    assert_close(request.infer(full_feed(tokens(5)))[0], reference_logits(MODEL, tokens(5)))


def test_shortened_states_rewind_a_conversation(ov):
    request, ids = ov.request(MODEL), tokens(24)
    request.infer(full_feed(np.concatenate([ids[:18], tokens(9, seed=1)])))
    for state in request.query_state():
        state.state = ov.Tensor(state.state.data[:, :, :18].copy())
    assert_close(request.infer(full_feed(ids[18:], past=18))[0], reference_logits(MODEL, ids)[:, 18:])


def test_states_can_be_copied_to_another_request(ov):
    source, target, ids = ov.request(MODEL), ov.request(MODEL), tokens(24)
    source.infer(full_feed(ids[:20]))
    values = state_values(source)
    for state in target.query_state():
        state.state = ov.Tensor(values[state.name])
    assert_close(target.infer(full_feed(ids[20:], past=20))[0], reference_logits(MODEL, ids)[:, 20:])


def test_requests_do_not_share_state(ov):
    first, second = ov.request(accumulator), ov.request(accumulator)
    first.infer(X)
    assert_close(second.infer(2 * X)["y"], 2 * X)
    second.reset_state()
    assert_close(first.infer(X)["y"], 2 * X)
