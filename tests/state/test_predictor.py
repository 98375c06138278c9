"""Each request's shape predictor decides how far ahead it reserves."""

import pytest

from tests.support.compiling import PAGE_TOKENS, compile_private, compile_shared
from tests.support.feeds import request_after, step, tokens
from tests.support.graphs import bare_concat, random_array


def view(request):
    predictor = request.shape_predictor
    return predictor.history, predictor.reserved_tokens, predictor.growths


def grow_to(request, length):
    step(request, tokens(length - request.state_length))
    return request.shape_predictor.reserved_tokens


def test_a_new_request_has_predicted_nothing():
    assert view(compile_shared().create_infer_request()) == ((), 0, 0)


def test_two_growths_are_exact_and_later_ones_add_128_tokens():
    request = compile_shared().create_infer_request()
    lengths = [20, 32, 33, 64, 192, 208]
    assert [grow_to(request, length) for length in lengths] == [32, 32, 48, 64 + 128, 192, 208 + 128]
    assert request.shape_predictor.growths == 4


def test_a_fork_starts_with_exact_growths_again():
    parent = compile_shared().create_infer_request()
    for length in (16, 32, 48):
        grow_to(parent, length)
    before, fork = view(parent), parent.fork()
    assert [grow_to(fork, length) for length in (64, 80, 96)] == [64, 80, 96 + 128]
    assert view(parent) == before


def test_the_history_is_the_last_three_shapes():
    request = compile_shared().create_infer_request()
    for length in (5, 11, 23, 47):
        grow_to(request, length)
    history = request.shape_predictor.history
    assert isinstance(history, tuple)
    for shape, length in zip(history, (11, 23, 47), strict=True):
        assert length in shape


def test_reservations_are_real_memory():
    compiled = compile_private()
    request = request_after(compiled, tokens(PAGE_TOKENS))
    bytes_a_token = compiled.memory_stats().bytes_used / PAGE_TOKENS
    for length in (20, 40, 41, 200):
        assert grow_to(request, length) * bytes_a_token == compiled.memory_stats().bytes_used


def test_a_thousand_decode_steps_grow_at_most_12_times():
    request = request_after(compile_shared(), tokens(20), logits="last")
    reservations = {grow_to(request, length) for length in range(21, 1021)}
    assert len(reservations) == request.shape_predictor.growths <= 12


def test_one_requests_history_never_changes_anothers_predictions():
    compiled, lengths = compile_shared(), [20, 21, 40, 41, 70, 71, 300]

    def views(between_steps):
        request, seen = compiled.create_infer_request(), []
        for length in lengths:
            between_steps()
            grow_to(request, length)
            seen.append(view(request))
        return seen

    other = compiled.create_infer_request()
    assert views(lambda: step(other, tokens(90))) == views(other.reset_state) == views(lambda: None)


@pytest.mark.parametrize("member", ["history", "reserved_tokens", "growths"])
def test_it_is_read_only(member):
    with pytest.raises(AttributeError):
        setattr(compile_shared().create_infer_request().shape_predictor, member, 0)


def test_a_dense_variable_that_grows_evenly_is_reserved_ten_steps_ahead():
    request = compile_shared(bare_concat).create_infer_request()
    for _ in range(100):
        request.infer(random_array((1, 1, 4)))
    # Exact at lengths 1 and 2, then at 3, 14, 25, ..., 91.
    assert request.shape_predictor.growths == 2 + 9
