"""Bad input gets an error that names it, and leaves the state as it was."""

import numpy as np
import pytest

import ovkv
from tests.support.compiling import compile_exact, compile_shared
from tests.support.feeds import request_after, solo_logits, step, tokens
from tests.support.graphs import POSITION_TABLE_ROWS, accumulator, llama_with_position_table
from tests.support.reference import assert_close, reference_request
from tests.support.states import assert_continues, assert_same_bits, state_values, states_by_name, unchanged

PAST = tokens(20)
IDS = np.array([[5, 6, 7]])
KEY_0, VALUE_0 = "past_key_values.0.keypresent.0.key", "past_key_values.0.valuepresent.0.value"

# name: (inputs of a step after PAST, what the message must match)
BAD_STEPS = {
    "negative id": ({"input_ids": np.array([[5, -1, 7]])}, "input_ids.*-1"),
    "id at the vocabulary's end": ({"input_ids": np.array([[5, 256, 7]])}, "input_ids.*256"),
    "id that wraps in 32 bits": ({"input_ids": np.array([[2**32 + 5]])}, "input_ids"),
    "id that wraps in 64 bits": ({"input_ids": np.array([[2**64 - 1]], np.uint64)}, "input_ids"),
    "bad id in a late chunk": ({"input_ids": np.append(tokens(600), 999)[None]}, "input_ids.*999"),
    "float ids": ({"input_ids": np.array([[5.5, 6.0]])}, "input_ids.*(float|f64)"),
    "float ids in a tensor": ({"input_ids": ovkv.Tensor(np.ones((1, 2), np.float32))}, "input_ids.*(float|f32)"),
    "text": ({"input_ids": np.array([["five"]])}, "input_ids"),
    "ragged ids": ({"input_ids": [[1, 2], [3]]}, "input_ids"),
    "no tokens": ({"input_ids": np.zeros((1, 0), np.int64)}, "input_ids"),
    "more than any memory": ({"input_ids": np.broadcast_to(np.int64(1), (1, 2**56))}, "memory"),
    "no rows": ({"input_ids": np.zeros((0, 3), np.int64)}, "input_ids"),
    "ids of rank 1": ({"input_ids": IDS[0]}, "input_ids"),
    "ids of rank 3": ({"input_ids": IDS[None]}, "input_ids"),
    "more rows than the state": ({"input_ids": IDS.repeat(2, axis=0)}, "input_ids|beam_idx"),
    "mask of the new tokens only": ({"input_ids": IDS, "attention_mask": np.ones((1, 3), int)}, "attention_mask.*23"),
    "mask one short": ({"input_ids": IDS, "attention_mask": np.ones((1, 22), int)}, "attention_mask.*23"),
    "mask one long": ({"input_ids": IDS, "attention_mask": np.ones((1, 24), int)}, "attention_mask.*23"),
    "mask with other rows": ({"input_ids": IDS, "attention_mask": np.ones((2, 23), int)}, "attention_mask"),
    "negative position": ({"input_ids": IDS, "position_ids": np.array([[20, -1, 22]])}, "position_ids.*-1"),
    "too few positions": ({"input_ids": IDS, "position_ids": np.array([[20, 21]])}, "position_ids"),
    "float positions": ({"input_ids": IDS, "position_ids": np.array([[20.5, 21, 22]])}, "position_ids"),
    "beam past the rows": ({"input_ids": IDS, "beam_idx": np.array([1])}, "beam_idx"),
    "negative beam": ({"input_ids": IDS, "beam_idx": np.array([-1])}, "beam_idx"),
    "beam that wraps in 32 bits": ({"input_ids": IDS, "beam_idx": np.array([2**32])}, "beam_idx"),
    "more beams than rows": ({"input_ids": IDS, "beam_idx": np.array([0, 0])}, "beam_idx"),
    "unknown input": ({"input_ids": IDS, "token_type_ids": IDS}, "token_type_ids"),
}


def infer_async(request, inputs):
    request.start_async(inputs)
    request.wait()


@pytest.mark.parametrize("run", [lambda request, inputs: request.infer(inputs), infer_async], ids=["sync", "async"])
@pytest.mark.parametrize("case", BAD_STEPS)
def test_a_bad_step_is_refused(case, run):
    inputs, message = BAD_STEPS[case]
    compiled = compile_shared()
    request = request_after(compiled, PAST)
    with unchanged(request), pytest.raises(ovkv.InputError, match=message):
        run(request, inputs)
    assert_continues(request, compiled, PAST)


def test_a_first_step_without_ids_is_refused():
    with pytest.raises(ovkv.InputError, match="input_ids"):
        compile_shared().create_infer_request().infer({})


def test_the_first_and_last_ids_are_fine():
    feed = {"input_ids": [[0, 255]], "attention_mask": [[1, 1]], "position_ids": [[0, 1]], "beam_idx": [0]}
    feed = {name: np.array(value) for name, value in feed.items()}
    assert_close(compile_exact().create_infer_request().infer(feed)[0], reference_request("llama-int8").infer(feed)[0])


@pytest.mark.parametrize("positions", [None, [[20, POSITION_TABLE_ROWS]], [[-1, 21]]], ids=str)
def test_a_position_outside_a_learned_table_is_refused(positions):
    compiled = compile_exact(llama_with_position_table)
    request = request_after(compiled, PAST)
    with unchanged(request), pytest.raises(ovkv.InputError, match="position_ids"):
        if positions is None:
            step(request, tokens(POSITION_TABLE_ROWS - len(PAST) + 1))
        else:
            step(request, [1, 2], position_ids=np.array(positions))
    assert_continues(request, compiled, PAST)


def test_rope_has_no_last_position():
    logits = step(compile_shared().create_infer_request(), [1, 2], position_ids=np.array([[100_000, 100_001]]))
    assert np.isfinite(logits).all()


@pytest.mark.parametrize("shape", [(1, 3, 20, 64), (1, 2, 20, 32), (2, 20, 64), (1, 1, 2, 20, 64)], ids=str)
def test_a_state_of_the_wrong_shape_is_refused(shape):
    compiled = compile_shared()
    request = request_after(compiled, PAST)
    with unchanged(request), pytest.raises(ovkv.Error, match=KEY_0):
        states_by_name(request)[KEY_0].state = ovkv.Tensor(np.zeros(shape, np.float32))
    assert_continues(request, compiled, PAST)


def test_a_dense_state_of_the_wrong_shape_is_refused():
    request = compile_exact(accumulator).create_infer_request()
    request.infer(np.ones((1, 4), np.float32))
    with unchanged(request), pytest.raises(ovkv.Error, match="total"):
        request.query_state()[0].state = ovkv.Tensor(np.zeros((1, 5), np.float32))


def shorten(state):
    state.state = ovkv.Tensor(state.state.data[:, :, :15].copy())


def double_rows(state):
    state.state = ovkv.Tensor(state.state.data.repeat(2, axis=0))


@pytest.mark.parametrize("edit", [shorten, double_rows, lambda state: state.reset()], ids=["length", "rows", "reset"])
def test_a_step_on_variables_that_disagree_is_refused(edit):
    compiled = compile_shared("llama-int8", "f32")
    request = request_after(compiled, PAST)
    original, states = state_values(request), states_by_name(request)
    edit(states[KEY_0])
    edit(states[VALUE_0])
    with pytest.raises(ovkv.StateError, match="past_key_values"):
        step(request, IDS)
    assert_continues(request_after(compiled, PAST), compiled, PAST)
    # The other variables are still there, so the caller can repair it.
    for name in (KEY_0, VALUE_0):
        states[name].state = ovkv.Tensor(original[name])
    assert_continues(request, compiled, PAST)


def test_a_reset_clears_variables_that_disagree():
    compiled = compile_shared()
    request = request_after(compiled, PAST)
    shorten(states_by_name(request)[KEY_0])
    request.reset_state()
    assert_same_bits(step(request, IDS), solo_logits(compiled, IDS))


CALLS_ON_A_CLOSED_REQUEST = {
    "infer": lambda request, state, path: step(request, IDS),
    "start_async": lambda request, state, path: infer_async(request, {"input_ids": IDS}),
    "query_state": lambda request, state, path: request.query_state(),
    "reset_state": lambda request, state, path: request.reset_state(),
    "fork": lambda request, state, path: request.fork(),
    "trim": lambda request, state, path: request.trim(1),
    "set_window": lambda request, state, path: request.set_window(8),
    "save_state": lambda request, state, path: request.save_state(path),
    "state getter": lambda request, state, path: state.state,
    "state setter": lambda request, state, path: setattr(state, "state", ovkv.Tensor(ovkv.Type.f32, [1, 2, 1, 64])),
    "raw": lambda request, state, path: state.raw(),
    "digest": lambda request, state, path: state.digest(),
}


@pytest.mark.parametrize("call", CALLS_ON_A_CLOSED_REQUEST)
def test_a_closed_request_refuses(call, tmp_path):
    request = request_after(compile_shared(), PAST)
    state = request.query_state()[0]
    request.close()
    with pytest.raises(ovkv.StateError, match="closed"):
        CALLS_ON_A_CLOSED_REQUEST[call](request, state, tmp_path / "state")
