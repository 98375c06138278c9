import gc
import io

import numpy as np
import pytest

import ovkv
from tests.support.compiling import PRECISIONS, compile_private, compile_shared
from tests.support.feeds import as_batch, request_after, solo_logits, step, step_in_chunks, tokens
from tests.support.states import assert_continues, assert_same_bits, digests, pages_held, poison_free_pages, unchanged

IDS = tokens(40)
CUTS = [0, 1, 15, 16, 17, 32, 39, 40]


@pytest.mark.parametrize("length", CUTS)
@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_fork_is_a_new_request_fed_the_same_tokens(precision, length):
    compiled = compile_shared("llama-int8", precision)
    parent = request_after(compiled, IDS)
    with unchanged(parent):
        assert_continues(parent.fork(length), compiled, IDS[:length])
    assert_continues(parent, compiled, IDS)


@pytest.mark.parametrize("length", CUTS)
@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_trimmed_request_is_a_new_request_fed_the_same_tokens(precision, length):
    compiled = compile_shared("llama-int8", precision)
    request = request_after(compiled, IDS)
    request.trim(len(IDS) - length)
    assert_continues(request, compiled, IDS[:length])


def overwrite_by_stepping(request):
    request.trim(30)
    step(request, tokens(40, seed=1))


def overwrite_by_setter(request):
    for state in request.query_state():
        state.state = ovkv.Tensor(np.ones_like(state.state.data))


CHANGES = {
    "step": lambda request: step(request, tokens(40, seed=1)),
    "trim and step": overwrite_by_stepping,
    "setter": overwrite_by_setter,
    "beams": lambda request: step(request, [[1], [2]], beam_idx=np.array([0, 0])),
    "window": lambda request: (request.set_window(4), step(request, tokens(40, seed=1))),
    "reset": lambda request: (request.reset_state(), step(request, tokens(40, seed=1))),
    "close": lambda request: request.close(),
}


@pytest.mark.parametrize("changed", ["parent", "fork"])
@pytest.mark.parametrize("change", CHANGES)
def test_neither_side_of_a_fork_sees_what_the_other_does(change, changed):
    compiled = compile_shared()
    parent = request_after(compiled, IDS)
    actor, bystander = (parent, parent.fork()) if changed == "parent" else (parent.fork(), parent)
    with unchanged(bystander):
        CHANGES[change](actor)
        poison_free_pages(compiled)
    assert_continues(bystander, compiled, IDS)


def test_a_chain_of_forks_outlives_its_ancestors():
    compiled, ids = compile_shared(), tokens(70)
    request = compiled.create_infer_request()
    for chunk in np.split(ids, 10):
        step(request, chunk)
        request = request.fork()
    gc.collect()
    poison_free_pages(compiled)
    assert_continues(request, compiled, ids)


def test_every_row_of_a_batch_is_forked_and_trimmed():
    compiled, rows = compile_shared(), np.stack([tokens(40, seed) for seed in range(3)])
    parent = request_after(compiled, rows)
    fork = parent.fork(30)
    fork.trim(9)
    assert_same_bits(step(fork, rows[:, 21:]), solo_logits(compiled, rows)[:, 21:])
    assert digests(fork) == digests(parent)


def test_a_fork_copies_no_full_page():
    compiled = compile_private()
    parent = request_after(compiled, tokens(10 * 16 + 5))
    assert (pages_held(compiled), compiled.memory_stats().pages_shared) == (11, 0)
    fork = parent.fork()
    step(fork, [1])
    assert (pages_held(compiled), compiled.memory_stats().pages_shared) == (12, 10)
    parent.close()
    assert (pages_held(compiled), compiled.memory_stats().pages_shared) == (11, 0)


def test_sixteen_forks_of_2000_tokens_hold_little_more_than_one():
    compiled = compile_private()
    parent = request_after(compiled, tokens(2000), logits="last")
    alone = compiled.memory_stats().bytes_used
    forks = [parent.fork() for _ in range(16)]
    for seed, fork in enumerate(forks):
        step_in_chunks(fork, tokens(20, seed), 1)
    assert compiled.memory_stats().bytes_used < 1.5 * alone


def test_a_trim_frees_the_pages_it_empties():
    compiled = compile_private()
    request = request_after(compiled, tokens(100))
    request.trim(100 - 17)
    assert pages_held(compiled) == 2


def test_a_fork_inherits_the_logits_mode_and_neither_callback_nor_tensors():
    compiled, calls = compile_shared(), []
    parent = request_after(compiled, IDS[:20], logits="last")
    parent.set_callback(calls.append, "parent's")
    parent.set_tensor("position_ids", ovkv.Tensor(np.zeros((1, 20), np.int64)))
    fork = parent.fork()
    fork.start_async({"input_ids": as_batch(IDS[20:])})
    fork.wait()
    assert_same_bits(fork.results["logits"], solo_logits(compiled, IDS)[:, -1:])
    assert not calls


@pytest.mark.parametrize("argument", [-1, 41, 2.5, "3"])
@pytest.mark.parametrize("operation", ["fork", "trim"])
def test_an_impossible_length_is_refused(operation, argument):
    request = request_after(compile_shared(), IDS)
    with unchanged(request), pytest.raises(ovkv.Error, match=str(argument)):
        getattr(request, operation)(argument)


def test_numpy_integers_are_lengths():
    compiled = compile_shared()
    fork = request_after(compiled, IDS).fork(np.int64(30))
    fork.trim(np.int32(5))
    assert_continues(fork, compiled, IDS[:25])


@pytest.mark.parametrize("through_a_snapshot", [False, True])
def test_going_back_undoes_what_later_masks_did_to_earlier_tokens(through_a_snapshot):
    def masked(request, end, *hidden):
        step(request, ids[end - 1 : end], attention_mask=np.isin(np.arange(end), hidden, invert=True)[None])
        return request

    compiled, ids, file = compile_shared(), tokens(20), io.BytesIO()
    request = masked(masked(request_after(compiled, ids[:10]), 11, 2, 3), 12, 3, 7)
    if through_a_snapshot:
        request.save_state(file)
        request.load_state(io.BytesIO(file.getvalue()))
    expected = step(masked(request_after(compiled, ids[:10]), 11, 2, 3), ids[11:])
    np.testing.assert_array_equal(step(request.fork(11), ids[11:]), expected)
    request.trim(2)
    np.testing.assert_array_equal(step(request, ids[10:]), solo_logits(compiled, ids)[:, 10:])
