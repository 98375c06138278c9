"""Several rows in one request: batches, beam_idx, padding and masks."""

import numpy as np
import pytest

from tests.support.compiling import PRECISIONS, compile_exact, compile_shared
from tests.support.feeds import full_feed, left_pad, request_after, solo_logits, step, tokens
from tests.support.reference import assert_close, mean_kl, reference_logits, reference_request
from tests.support.states import assert_same_bits, state_values

MODEL = "llama-int8"


@pytest.mark.parametrize("precision", PRECISIONS)
def test_each_row_of_a_batch_has_the_bits_of_its_solo_run(precision):
    compiled = compile_shared(MODEL, precision)
    rows = np.stack([tokens(35, seed) for seed in range(5)])
    request = compiled.create_infer_request()
    logits = np.concatenate([step(request, rows[:, :34]), step(request, rows[:, 34:])], axis=1)
    assert_same_bits(logits, np.concatenate([solo_logits(compiled, row) for row in rows]))
    assert request.state_length == 35


@pytest.mark.parametrize("prompt_length", [15, 16, 21])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_each_beam_equals_its_own_history_run_alone(precision, prompt_length):
    compiled = compile_shared(MODEL, precision)
    request, histories = request_after(compiled, tokens(prompt_length)), [list(tokens(prompt_length))]
    for seed, beams in enumerate([[0, 0, 0], [2, 0, 0], [1, 2, 0], [2, 2, 1, 0, 1], [4, 0], [1]], start=1):
        ids = tokens(len(beams), seed)
        histories = [[*histories[beam], id_] for beam, id_ in zip(beams, ids, strict=True)]
        logits = step(request, ids[:, None], beam_idx=np.array(beams))
        assert_same_bits(logits, np.concatenate([solo_logits(compiled, history)[:, -1:] for history in histories]))
        compiled.audit()
    request.reset_state()
    assert_same_bits(step(request, tokens(7, seed=9)), solo_logits(compiled, tokens(7, seed=9)))


def test_beams_over_padded_rows_match_the_reference_in_logits_and_state():
    request, reference = compile_exact().create_infer_request(), reference_request(MODEL)
    ids, mask = left_pad([tokens(20, seed=1), tokens(7, seed=2)])
    for each in (request, reference):
        each.infer(full_feed(ids, mask=mask))
    for seed, beams in enumerate([[1, 0, 1], [2, 2, 1], [1, 2, 0]]):
        mask = np.pad(mask[beams], ((0, 0), (0, 2)), constant_values=1)
        feed = full_feed(tokens(6, seed).reshape(3, 2), mask=mask, beam_idx=beams)
        assert_close(request.infer(feed)["logits"], reference.infer(feed)["logits"])
    ours, real = state_values(request), mask.astype(bool)
    for name, expected in state_values(reference).items():
        assert_close(ours[name].swapaxes(1, 2)[real], expected.swapaxes(1, 2)[real])


def test_the_row_count_can_change_after_a_reset():
    compiled = compile_shared()
    request = request_after(compiled, np.stack([tokens(20, seed) for seed in range(3)]))
    for rows in (1, 4):
        request.reset_state()
        ids = np.stack([tokens(5, seed) for seed in range(rows)])
        assert_same_bits(step(request, ids), solo_logits(compiled, ids))


# Padding may change the order of a sum, and so, now and then, the way a value is rounded to a code.
# That costs far less than the quantization itself: about 1e-6, 5e-4 and 1e-1 on this model.
@pytest.mark.parametrize(("precision", "limit"), [("f32", 1e-9), ("f16", 1e-6), ("u8", 1e-4), ("u4", 1e-2)])
def test_left_padded_rows_match_their_unpadded_runs(precision, limit):
    compiled = compile_shared(MODEL, precision, DYNAMIC_QUANTIZATION_GROUP_SIZE=0)
    prompts, sequel = [tokens(1, seed=1), tokens(40, seed=2)], tokens(3, seed=3)
    ids, mask = left_pad(prompts)
    request = compiled.create_infer_request()
    steps = [request.infer(full_feed(ids, mask=mask))["logits"]]
    for id_ in sequel:
        mask = np.pad(mask, ((0, 0), (0, 1)), constant_values=1)
        steps.append(request.infer(full_feed([[id_], [id_]], mask=mask))["logits"])
    logits = np.concatenate(steps, axis=1)
    assert np.isfinite(logits).all()
    assert all(np.isfinite(value).all() for value in state_values(request).values())
    for row, prompt in enumerate(prompts):
        assert mean_kl(solo_logits(compiled, [*prompt, *sequel])[0], logits[row, mask[row] == 1]) < limit


def test_padding_longer_than_a_chunk():
    prompts = [tokens(3, seed=1), tokens(600, seed=2)]
    ids, mask = left_pad(prompts)
    logits = compile_exact().create_infer_request().infer(full_feed(ids, mask=mask))["logits"]
    assert np.isfinite(logits).all()
    for row, prompt in enumerate(prompts):
        assert_close(logits[row, -len(prompt) :], reference_logits(MODEL, prompt)[0])


def test_the_ids_under_padding_do_not_matter():
    ids, mask = left_pad([tokens(5, seed=1), tokens(30, seed=2)])
    logits = [
        compile_shared().create_infer_request().infer(full_feed(np.where(mask, ids, filler), mask=mask))["logits"]
        for filler in (0, 77)
    ]
    assert_same_bits(logits[0][mask == 1], logits[1][mask == 1])


def test_a_mask_may_have_holes_and_may_change_its_mind_about_the_past():
    request, reference = compile_exact().create_infer_request(), reference_request(MODEL)
    # What was computed at a padded position is unspecified, so those stay hidden.
    padding = [3, 4, 17, 28, 29]
    for count, length, hidden in [(30, 30, padding), (2, 32, [*padding, 0, 20]), (1, 33, padding)]:
        mask = np.ones((1, length), np.int64)
        mask[0, hidden] = 0
        feed, real = full_feed(tokens(count, seed=length), mask=mask), mask[:, -count:] == 1
        assert_close(request.infer(feed)["logits"][real], reference.infer(feed)["logits"][real])


def test_positions_need_not_follow_the_mask():
    feed = full_feed(tokens(20)) | {"position_ids": 3 * np.arange(20)[None] + 100}
    assert_close(compile_exact().create_infer_request().infer(feed)[0], reference_request(MODEL).infer(feed)[0])
