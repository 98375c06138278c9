"""Decoder families as optimum-intel exports them."""

import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest

import ovkv
from tests.families.checks import (
    EMBEDDINGS,
    MAMBA,
    STEP_MASKS,
    assert_bits_survive_a_shared_pass,
    decode,
    decoder_error,
    feed_for,
    is_invariant,
    tokens,
)
from tests.families.exports import DECODERS, exported
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, request_after, solo_logits, step
from tests.support.reference import LOGIT_TOLERANCE, assert_close, compile_reference, reference_logits

HYBRID = "4/lfm2"
RECURRENT = (HYBRID, *STEP_MASKS, "4/qwen3_next", "5/qwen3_5", "5/granitemoehybrid")
UNPACKED = (*RECURRENT, "4/mixtral", "4/qwen3_moe", "4/llama4", "5/granitemoe")


@pytest.mark.parametrize("name", DECODERS)
def test_logits_are_openvinos(name):
    assert decoder_error(name) < LOGIT_TOLERANCE


@pytest.mark.parametrize("name", [name for name in DECODERS if name not in STEP_MASKS])
def test_a_prompt_gives_the_same_bits_whole_and_in_pieces(name):
    assert is_invariant(name)


@pytest.mark.parametrize("name", DECODERS)
def test_the_fast_path(name):
    explanation = compile_exact(exported(name)).explain()
    assert ("paged attention" in explanation) == (name not in MAMBA)
    assert ("dense" in explanation) == (name in RECURRENT)
    assert ("Packable: yes" in explanation) == (name not in UNPACKED)


@pytest.mark.parametrize(
    "name", ["5/mixtral", "5/phimoe", "5/gpt_oss", "5/gemma3n", "5/falcon-40b", "5/falcon-alibi", "5/pegasus"]
)
def test_requests_share_a_pass_and_keep_their_bits(name, monkeypatch):
    assert_bits_survive_a_shared_pass(name, monkeypatch)


@pytest.mark.parametrize("name", ["4/mamba", "4/zamba2"])
def test_a_mask_of_the_step_alone_is_derived_and_checked(name):
    compiled, ids = compile_exact(exported(name)), tokens(7)
    given = compiled.create_infer_request()
    decode(given, compiled, ids[:6], 0, {}, name=name)
    derived, position = given.fork(), {"cache_position": [6]} if name in MAMBA else {}
    with pytest.raises(ovkv.InputError, match="the 1 new tokens alone"):
        step(derived, ids[6:], attention_mask=np.ones((1, 7), np.int64), **position)
    expected = decode(given, compiled, ids[6:], 6, {}, name=name)
    np.testing.assert_array_equal(step(derived, ids[6:], **position), expected)


@pytest.mark.parametrize("name", ["5/bloom", "5/mpt", "5/gpt2", "4/gemma3", "4/mixtral", "5/gemma3n"])
def test_fork_and_trim(name):
    compiled, ids = compile_exact(exported(name)), tokens(24)
    request = request_after(compiled, ids[:20])
    fork = request.fork(17)
    request.trim(10)
    expected = solo_logits(compiled, ids)
    np.testing.assert_array_equal(step(fork, ids[17:]), expected[:, 17:])
    np.testing.assert_array_equal(step(request, ids[10:]), expected[:, 10:])


@pytest.mark.parametrize("name", ["4/mistral-4096", "5/mistral-4096"])
def test_a_window_of_4096(name):
    compiled, ids = compile_exact(exported(name)), tokens(4200)
    assert "window 4096" in compiled.explain()
    assert_close(solo_logits(compiled, ids), reference_logits(exported(name), ids))


def test_the_tokens_of_an_image_see_each_other():
    name, feed = "4/gemma3-vision", full_feed(tokens(12))
    ours, reference = compile_exact(exported(name)), compile_reference(exported(name))
    text = feed_for(name, ours, feed)
    image = text | {"token_type_ids": np.int64([[0] * 3 + [1] * 6 + [0] * 3])}
    as_text, as_image = (ours.create_infer_request().infer(each)["logits"] for each in (text, image))
    assert_close(as_image, reference.create_infer_request().infer(image)["logits"])
    assert np.abs(as_image - as_text)[0, 3].max() > 0.1


def test_positions_that_the_model_rounds_to_bf16():
    """Past 512, OpenVINO's conversion no longer rounds to nearest."""
    model, ids = exported("5/falcon-alibi"), tokens(500)
    reference = compile_reference(model)
    assert_close(
        solo_logits(compile_exact(model), ids), decode(reference.create_infer_request(), reference, ids, 0, {})
    )


def test_multimodal_positions_keep_a_prompt_out_of_the_prefix_cache():
    def taking_ids():
        model, ids = exported("4/qwen2_vl")(), ops.parameter([-1, -1], np.int64, name="input_ids")
        embeddings = model.input("inputs_embeds")
        for target in embeddings.get_target_inputs():
            target.replace_source_output(ops.gather(ops.constant(EMBEDDINGS), ids, np.int64(0)).output(0))
        others = [port.get_node() for port in model.inputs if port != embeddings]
        return ov.Model(model.get_results(), model.get_sinks(), [ids, *others])

    def logits(steps, scope):
        positions = np.stack([np.arange(40)[None] // step for step in steps])
        return step(compiled.create_infer_request("last", scope), tokens(40), position_ids=positions)

    compiled = compile_private(taking_ids)
    other = logits((1, 1, 1), "shared")
    np.testing.assert_array_equal(logits((5, 2, 3), "shared"), logits((5, 2, 3), None))
    assert not np.allclose(other, logits((5, 2, 3), None))


@pytest.mark.parametrize(
    ("name", "shape"), [("4/llama", [1, 1]), ("5/gpt2", [1, -1]), ("5/bloom", [-1, 1]), (HYBRID, [1, 1])]
)
def test_a_model_reshaped_to_static_sizes(name, shape):
    def reshaped():
        model = exported(name)()
        model.reshape({"input_ids": shape})
        return model

    models, ids = (
        [compile_private(reshaped, EXECUTION_MODE_HINT="ACCURACY"), compile_reference(exported(name))],
        tokens(18),
    )
    requests = [model.create_infer_request() for model in models]
    for past in range(len(ids)):
        assert_close(*[decode(*pair, ids[past : past + 1], past, {}) for pair in zip(requests, models, strict=True)])


def test_rope_that_switches_with_the_length():
    model, ids = exported("5/phi3-longrope"), tokens(100)
    assert_close(solo_logits(compile_exact(model), ids), reference_logits(model, ids))


@pytest.mark.parametrize("name", ["5/gpt2", "5/gptj", "5/gpt_neo", "5/opt"])
def test_a_position_past_the_models_table_is_refused(name):
    request = request_after(compile_exact(exported(name)), tokens(256))
    with pytest.raises(ovkv.InputError):
        step(request, tokens(1))
    assert request.state_length == 256


def test_nothing_of_a_chat_remains_in_attention_and_convolution_state_after_a_reset():
    compiled = compile_exact(exported(HYBRID))
    used, new = request_after(compiled, tokens(9, seed=1)), compiled.create_infer_request()
    used.reset_state()
    np.testing.assert_array_equal(step(used, tokens(9)), step(new, tokens(9)))
    assert [state.digest() for state in used.query_state()] == [state.digest() for state in new.query_state()]


def test_convolution_state_is_forked_but_cannot_go_back():
    compiled, ids = compile_exact(exported(HYBRID)), tokens(12)
    request = request_after(compiled, ids[:8])
    fork = request.fork()
    step(request, tokens(3, seed=1))
    np.testing.assert_array_equal(step(fork, ids[8:]), solo_logits(compiled, ids)[:, 8:])
    with pytest.raises(ovkv.StateError, match="dense"):
        fork.trim(1)
