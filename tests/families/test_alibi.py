"""ALiBi decoders have all that other decoders have: shared passes, chunks, prefixes and windows."""

import numpy as np
import pytest

import ovkv
from tests.families.checks import accepted, assert_bits_survive_a_shared_pass, tokens
from tests.families.exports import exported
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, request_after, solo_logits, step
from tests.support.reference import assert_close, compile_reference

each_family = pytest.mark.parametrize("name", ["4/bloom", "5/bloom", "4/mpt", "5/mpt"])


def on_openvino(name, ids, mask=None):
    reference = compile_reference(exported(name))
    return reference.create_infer_request().infer(accepted(reference, full_feed(ids, mask=mask)))["logits"]


@each_family
def test_requests_share_a_pass_and_keep_their_bits(name, monkeypatch):
    assert_bits_survive_a_shared_pass(name, monkeypatch)


@each_family
def test_holes_in_the_mask_count_as_the_model_counts_them(name):
    ids, mask = tokens((2, 200)), np.ones((2, 200), np.int64)
    mask[0, 20:45] = mask[1, :7] = mask[1, 130:190:3] = 0
    ours = compile_exact(exported(name)).create_infer_request().infer({"input_ids": ids, "attention_mask": mask})
    assert_close(ours["logits"][mask == 1], on_openvino(name, ids, mask)[mask == 1])


def test_a_prompt_of_many_chunks():
    ids = tokens(1500)
    assert_close(solo_logits(compile_exact(exported("5/bloom")), ids), on_openvino("5/bloom", ids))


@each_family
def test_a_prefix_hit_changes_no_bit(name):
    compiled, ids = compile_private(exported(name)), tokens(70)
    step(compiled.create_infer_request(logits="last", cache_scope="a"), ids[:50])
    hit = step(compiled.create_infer_request(logits="last", cache_scope="a"), ids)
    assert compiled.memory_stats().prefix_hit_tokens == 48
    np.testing.assert_array_equal(hit, solo_logits(compiled, ids)[:, -1:])


def test_a_window_keeps_the_true_distance_to_the_sinks():
    """MPT's distances do not change when the mask hides a token, so its mask can stand in for the window."""
    ids, size, sinks = tokens(90), 20, 2
    request = compile_exact(exported("5/mpt")).create_infer_request()
    request.set_window(size, sinks)
    reference, expected = compile_reference(exported("5/mpt")), []
    theirs = reference.create_infer_request()
    for position, token in enumerate(ids):
        feed = full_feed([token], position)
        feed["attention_mask"][0, sinks : max(position + 1 - size, 0)] = 0
        expected.append(theirs.infer(accepted(reference, feed))["logits"])
    assert_close(np.concatenate([step(request, ids[:60]), step(request, ids[60:])], 1), np.concatenate(expected, 1))


def test_mpt_refuses_more_tokens_than_its_table_has():
    request = request_after(compile_exact(exported("5/mpt")), tokens(256))
    for count in (1, 2):
        with pytest.raises(ovkv.InputError, match="at most 256 tokens"):
            step(request, tokens(count))
    assert request.state_length == 256
