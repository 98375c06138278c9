"""Graphs that depend on where their steps are cut, and long steps that are cut to bound their memory."""

import subprocess
import sys

import numpy as np
import openvino.opset13 as ops
import pytest

import ovkv
from tests.families.checks import MAMBA, STEP_MASKS, decode, feed_for, language_model, tokens
from tests.families.exports import exported
from tests.support import graphs
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, left_pad, request_after, solo_logits, step, step_in_chunks
from tests.support.passes import device_failure
from tests.support.reference import assert_close, compile_reference, reference_logits
from tests.support.states import digests


@pytest.mark.parametrize("name", STEP_MASKS)
@pytest.mark.parametrize("logits", ["all", "last"])
def test_several_tokens_on_old_state_continue_the_text(name, logits):
    ids, reference = tokens(20), compile_reference(exported(name))
    theirs = reference.create_infer_request()
    decode(theirs, reference, ids[:9], 0, {}, name=name)
    expected = np.concatenate(
        [decode(theirs, reference, ids[at : at + 1], at, {}, name=name) for at in range(9, 20)], 1
    )
    request = request_after(compile_exact(exported(name)), ids[:9], logits=logits)
    assert_close(step(request, ids[9:19]), expected[:, :10] if logits == "all" else expected[:, 9:10])
    assert_close(step(request, ids[19:]), expected[:, 10:])


@pytest.mark.parametrize("count", [1, 3])
def test_state_that_was_set_in_a_new_request_is_not_taken_for_an_empty_one(count):
    compiled, ids = compile_exact(exported(MAMBA[0])), tokens(9 + count)
    request, copy = request_after(compiled, ids[:9]), compiled.create_infer_request()
    for source, target in zip(request.query_state(), copy.query_state(), strict=True):
        target.state = source.state
    np.testing.assert_array_equal(step(copy, ids[9:]), step(request, ids[9:]))


@pytest.mark.parametrize("name", [MAMBA[0], "4/zamba2", "5/qwen3_5"])
def test_a_step_that_fails_in_a_later_pass_leaves_dense_state_as_it_was(name):
    compiled, ids = compile_exact(exported(name)), tokens(600 if name == "5/qwen3_5" else 12)
    request, untouched = request_after(compiled, ids[:5]), request_after(compiled, ids[:5])
    with device_failure(compiled, after_passes=2), pytest.raises(ovkv.DeviceError):
        step(request, ids[5:])
    assert digests(request) == digests(untouched)
    np.testing.assert_array_equal(step(request, ids[5:]), step(untouched, ids[5:]))


@pytest.mark.parametrize("name", ["4/zamba2", "4/lfm2", "5/falcon-alibi"])
def test_beams_are_followed_once_in_a_step_of_many_passes(name):
    compiled, prompts, ids = compile_exact(exported(name)), tokens((2, 6)), tokens((3, 100), seed=1)
    logits = step(request_after(compiled, prompts), ids, beam_idx=np.int32([1, 0, 1]))
    np.testing.assert_array_equal(logits, step(request_after(compiled, prompts[[1, 0, 1]]), ids))


def test_padding_that_a_restarting_graph_cannot_skip_is_refused():
    request = request_after(compile_exact(exported("4/zamba2")), tokens((2, 4)))
    ids, mask = left_pad([tokens(3), tokens(1)])
    with pytest.raises(ovkv.InputError, match="no padding"):
        step(request, ids, attention_mask=mask)
    assert request.state_length == 4


def test_a_mask_that_goes_wrong_after_the_first_step_keeps_a_padded_prompt_whole():
    name, (ids, mask) = "5/lfm2_moe", left_pad([tokens(200), tokens(150, seed=1)])
    models, feed = (compile_exact(exported(name)), compile_reference(exported(name))), full_feed(ids, mask=mask)
    assert_close(
        *(each.create_infer_request().infer(feed_for(name, each, feed))["logits"][mask == 1] for each in models)
    )
    assert models[0].explain().endswith("Cut-independent: yes, unless a sequence has padding")


def test_a_reply_that_passes_the_length_at_which_rope_switches_goes_on_from_new_keys(tmp_path):
    name, ids = "5/phi3-longrope", tokens(60).tolist()
    model = language_model(name, tmp_path)
    for token in ovkv.LLM(model).generate(ids, max_new_tokens=12).token_ids:
        assert token == reference_logits(exported(name), ids)[0, -1].argmax()
        ids.append(token)


def llama_with(shift):
    """Adds shift(embeddings, positions as floats [batch, tokens, 1]) to the embeddings."""

    def build():
        model = graphs.read_llama("llama-f32")
        embeddings = graphs.node_named(model, "aten::embedding/Gather")
        consumers = embeddings.output(0).get_target_inputs()
        positions = ops.unsqueeze(ops.convert(model.input("position_ids"), np.float32), np.int64(2))
        total = ops.add(embeddings, shift(embeddings, positions))
        for consumer in consumers:
            consumer.replace_source_output(total.output(0))
        model.validate_nodes_and_infer_types()
        return model

    return build


def last_of(x):
    return ops.reduce_max(x, [1], keep_dims=True)


def length_of(x):
    return ops.convert(ops.gather(ops.shape_of(x), np.int64(1), np.int64(0)), np.float32)


@pytest.mark.parametrize(
    ("shift", "independent"),
    [
        (lambda x, at: ops.sin(at), 2**30),
        (lambda x, at: ops.convert(ops.greater(at, np.float32(70)), np.float32), 2**30),
        (lambda x, at: ops.sin(ops.divide(at, ops.maximum(last_of(at), np.float32(69)))), 70),  # dynamic NTK
        (lambda x, at: ops.convert(ops.greater(length_of(x), np.float32(70)), np.float32), 70),
        (lambda x, at: ops.sin(ops.subtract(last_of(at), at)), 0),
        (lambda x, at: ops.sin(ops.cumsum(at, np.int64(1))), 0),
        (lambda x, at: ops.divide(np.float32(1), length_of(x)), 0),
        (lambda x, at: ops.reduce_mean(x, [1], keep_dims=True), 0),
        (lambda x, at: ops.gather(x, np.int64([0]), np.int64(1)), 0),
    ],
)
def test_other_ways_to_depend_on_the_cuts(shift, independent):
    model, ids = llama_with(shift), tokens(300)
    compiled = compile_private(model, EXECUTION_MODE_HINT="ACCURACY")
    assert compiled.get_property("CUT_INDEPENDENT_TOKENS") == independent
    whole = solo_logits(compiled, ids)
    assert_close(whole, reference_logits(model, ids))
    assert np.array_equal(step_in_chunks(compiled.create_infer_request(), ids, 50), whole) == (independent > 300)


def test_explain_names_the_length_and_the_node():
    lines = [compile_exact(exported(name)).explain().splitlines()[-1] for name in ("5/phi3", "5/phi3-longrope")]
    assert [("64" in line, "rotary_emb" in line) for line in lines] == [(False, False), (True, True)]


def test_an_images_tokens_stay_in_one_pass():
    name, feed = "4/gemma3-vision", full_feed(tokens(600))
    ours, reference = compile_exact(exported(name)), compile_reference(exported(name))
    feed = feed_for(name, ours, feed)
    feed["token_type_ids"][0, 250:270] = 1
    assert_close(*(each.create_infer_request().infer(feed)["logits"] for each in (ours, reference)))


PEAKS = """
import pathlib, sys
import ovkv
from tests.families.checks import feed_for, full_feed, tokens
from tests.families.exports import exported

compiled = ovkv.compile_model(exported(sys.argv[1])(), "AUTO", {"EXECUTION_MODE_HINT": "ACCURACY"})
for length in (800, 8000):
    compiled.create_infer_request("last").infer(feed_for(None, compiled, full_feed(tokens(length))))
    # Unlike ru_maxrss, this does not start from the parent's peak.
    print(int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024)
"""


@pytest.mark.parametrize("name", ["5/falcon-alibi", "4/llama4", "4/gemma3-vision"])
def test_memory_does_not_grow_with_the_square_of_a_prompt_under_a_bias(name):
    compile_exact(exported(name))  # so that no compiler runs in the child
    child = subprocess.run([sys.executable, "-c", PEAKS, name], capture_output=True, text=True, check=True)
    short, long = map(int, child.stdout.split())
    assert long - short < 150
