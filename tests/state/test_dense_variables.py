"""Variables that are not a KV cache are owned, atomic and saved all the same."""

import io

import numpy as np
import pytest

import ovkv
from tests.support import graphs
from tests.support.compiling import compile_exact, compile_shared
from tests.support.feeds import full_feed, request_after, step, tokens
from tests.support.graphs import llama_with_dense_variable, random_array
from tests.support.passes import device_failure, in_threads
from tests.support.reference import assert_close, reference_request
from tests.support.states import assert_same_bits, digests, state_values, states_by_name, stored_bytes, unchanged

# A few f32 operations on values near 1.
TOLERANCE = 1e-5

each_model = pytest.mark.parametrize(
    "model",
    [
        graphs.accumulator,
        graphs.accumulator_with_initial_value,
        graphs.recurrent_cell,
        graphs.swapping_pair,
        graphs.bare_concat,
    ],
)


def inputs_for(model, count, seed=0):
    shapes = [(1, 1 + index % 3, 4) if model is graphs.bare_concat else (1, 4) for index in range(count)]
    return [random_array(shape, seed=1000 * seed + index) for index, shape in enumerate(shapes)]


def run(request, inputs):
    return np.concatenate([request.infer({"x": x})["y"].ravel() for x in inputs])


def request_given(model, inputs):
    request = compile_shared(model).create_infer_request()
    run(request, inputs)
    return request


@each_model
def test_outputs_and_state_match_the_reference(model):
    request, reference = compile_shared(model).create_infer_request(), reference_request(model)
    for seed in range(2):
        inputs = inputs_for(model, 30, seed)
        assert_close(run(request, inputs), run(reference, inputs), TOLERANCE)
        ours = state_values(request)
        for name, expected in state_values(reference).items():
            assert_close(ours[name], expected, TOLERANCE)
        request.reset_state()
        reference.reset_state()


@each_model
def test_they_are_stored_as_they_are(model):
    for state in request_given(model, inputs_for(model, 3)).query_state():
        raw = state.raw()
        assert (state.paged, state.precision, raw.scales, raw.zero_points) == (False, "f32", None, None)
        assert_same_bits(raw.codes, state.state.data)
        assert state.nbytes == state.state.byte_size


@each_model
def test_requests_on_many_threads_keep_their_own(model):
    compiled = compile_shared(model)
    histories = [inputs_for(model, 20, seed) for seed in range(8)]
    outputs = in_threads(lambda inputs: run(compiled.create_infer_request(), inputs), histories)
    for inputs, output in zip(histories, outputs, strict=True):
        assert_same_bits(output, run(compiled.create_infer_request(), inputs))


@each_model
def test_a_failed_step_changes_nothing(model):
    inputs = inputs_for(model, 5)
    request = request_given(model, inputs[:3])
    with unchanged(request), device_failure(compile_shared(model)), pytest.raises(ovkv.DeviceError):
        run(request, inputs[3:4])
    assert_same_bits(run(request, inputs[3:]), run(request_given(model, inputs[:3]), inputs[3:]))


@each_model
def test_a_fork_goes_its_own_way(model):
    past = inputs_for(model, 3)
    parent = request_given(model, past)
    fork = parent.fork()
    for seed, (runner, bystander) in enumerate([(fork, parent), (parent, fork)], start=1):
        sequel = inputs_for(model, 4, seed)
        with unchanged(bystander):
            assert_same_bits(run(runner, sequel), run(request_given(model, past), sequel))


@each_model
@pytest.mark.parametrize("steps_before", [0, 3])
def test_a_snapshot_restores_them(model, steps_before):
    compiled, inputs, file = compile_shared(model), inputs_for(model, 6), io.BytesIO()
    original = compiled.create_infer_request()
    for x in inputs[:steps_before]:
        original.infer(x)
    original.save_state(file)
    restored = request_given(model, inputs_for(model, 2, seed=1))
    restored.load_state(io.BytesIO(file.getvalue()))
    assert_same_bits(run(restored, inputs[3:]), run(original, inputs[3:]))


def test_a_growing_variable_can_be_set_to_another_length():
    request = request_given(graphs.bare_concat, inputs_for(graphs.bare_concat, 2))
    history, x = random_array((1, 40, 4), seed=1), random_array((1, 2, 4), seed=2)
    request.query_state()[0].state = ovkv.Tensor(history)
    assert_same_bits(request.infer(x)["y"], 2 * np.concatenate([history, x], axis=1))


def test_a_decoder_with_a_dense_variable_matches_the_reference():
    request = compile_exact(llama_with_dense_variable).create_infer_request()
    reference = reference_request(llama_with_dense_variable)
    # Its variable takes a mean over the step, so the 300 tokens must not be cut into chunks.
    for past, count in [(0, 20), (20, 1), (21, 300), (321, 1)]:
        feed = full_feed(tokens(count, seed=past), past)
        assert_close(request.infer(feed)[0], reference.infer(feed)[0])
    assert_close(state_values(request)["mood"], state_values(reference)["mood"], TOLERANCE)
    assert [name for name, state in states_by_name(request).items() if not state.paged] == ["mood"]


def test_a_reset_leaves_nothing_of_the_first_prompt():
    compiled = compile_shared(llama_with_dense_variable)
    used, fresh = request_after(compiled, tokens(20, seed=1)), compiled.create_infer_request()
    used.reset_state()
    assert_same_bits(step(used, tokens(20, seed=2)), step(fresh, tokens(20, seed=2)))
    assert stored_bytes(used) == stored_bytes(fresh)


def test_a_decoder_with_a_dense_variable_forks_at_the_end():
    parent = request_after(compile_shared(llama_with_dense_variable), tokens(20))
    forks = [parent.fork(), parent.fork(20)]
    expected = step(parent, [1, 2])
    for fork in forks:
        assert_same_bits(step(fork, [1, 2]), expected)
        assert digests(fork) == digests(parent)


@pytest.mark.parametrize("rewind", [lambda request: request.trim(1), lambda request: request.fork(1)])
def test_dense_state_that_no_tokens_made_is_not_rewound(rewind):
    request = compile_shared(graphs.accumulator).create_infer_request()
    for _ in range(2):
        request.infer([np.ones((1, 4), np.float32)])
    with unchanged(request), pytest.raises(ovkv.StateError, match="total"):
        rewind(request)


def test_setting_a_cache_that_is_not_paged_sets_the_length_and_the_next_position():
    def llama_that_shows_its_caches():
        model = graphs.read_llama("llama-f32")
        model.add_outputs([sink.input_value(0) for sink in model.get_sinks()])
        return model

    compiled = compile_exact(llama_that_shows_its_caches)
    source, request = request_after(compiled, tokens(12)), request_after(compiled, tokens(20, seed=1))
    values = state_values(source)
    for state in request.query_state():
        assert not state.paged
        state.state = ovkv.Tensor(values[state.name])
    assert request.state_length == 12
    assert_same_bits(step(request, [1, 2]), step(source, [1, 2]))
