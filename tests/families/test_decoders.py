"""Decoder families as optimum-intel exports them."""

import ml_dtypes
import numpy as np
import openvino as ov
import openvino.opset15 as ops
import pytest

import ovkv
from ovkv.graph.ops import PagedAttention
from tests.families.checks import (
    EMBEDDINGS,
    MAMBA,
    STEP_MASKS,
    assert_bits_survive_a_shared_pass,
    chat,
    decode,
    decoder_error,
    feed_for,
    is_invariant,
    language_model,
    tokens,
)
from tests.families.exports import DECODERS, exported, swept
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, greedy_reply, request_after, solo_logits, step
from tests.support.reference import LOGIT_TOLERANCE, assert_close, compile_reference, reference_logits
from tests.support.states import digests

HYBRID = "4/lfm2"
LONG_ROPE = "5/phi3-longrope"
INDEPENDENT_TOKENS = dict.fromkeys((*STEP_MASKS, "5/nemotron_h"), 0) | {LONG_ROPE: 64}
TAKING_IDS = [name for name in DECODERS if not name.endswith(("-vision", "_vl", "muse_glimmer"))]
RECURRENT = (HYBRID, *STEP_MASKS, "4/qwen3_next", "5/qwen3_5", "5/granitemoehybrid")
RECURRENT += ("5/lfm2", "5/lfm2_moe", "5/nemotron_h", "5/qwen3_5_moe", "5/qwen3_5-vision", "5/granitemoehybrid-2.4")


@pytest.mark.parametrize("name", swept(DECODERS))
def test_logits_are_openvinos(name):
    assert decoder_error(name) < LOGIT_TOLERANCE


# Qwen3-VL takes an image's rows for the step as a whole.
@pytest.mark.parametrize("name", swept(name for name in DECODERS if name != "5/qwen3_vl"))
def test_the_graph_tells_whether_a_prompt_gives_the_same_bits_whole_and_in_pieces(name):
    found = compile_exact(exported(name)).get_property("CUT_INDEPENDENT_TOKENS")
    assert found == INDEPENDENT_TOKENS.get(name, 2**30)
    assert is_invariant(name, 64) == (found >= 64)
    assert is_invariant(name, 80) == (found >= 80)


@pytest.mark.parametrize("name", swept(DECODERS))
def test_passes_of_a_few_tokens_change_no_bit(name, monkeypatch):
    compiled, prompts = compile_exact(exported(name)), [tokens(70), tokens(59, seed=1)]
    whole = chat(name, compiled, prompts)
    monkeypatch.setattr("ovkv.runtime.chunks.PASS_ROWS", 2 * 9)
    np.testing.assert_array_equal(chat(name, compiled, prompts), whole)


@pytest.mark.parametrize("name", swept(TAKING_IDS))
@pytest.mark.parametrize(("earlier", "length"), [(104, 40), (50, 80), (50, 60)])
def test_a_neighbour_in_the_scope_changes_no_bit(name, earlier, length):
    compiled, ids, scope = compile_exact(exported(name)), tokens(104), f"{earlier} then {length}"
    request_after(compiled, ids[:earlier], logits="last", cache_scope=scope).close()
    hits = compiled.memory_stats().prefix_hit_tokens
    warm, cold = (step(compiled.create_infer_request("last", each), ids[:length]) for each in (scope, None))
    np.testing.assert_array_equal(warm, cold)
    found = compiled.memory_stats().prefix_hit_tokens - hits
    common = min(earlier, length) // 16 * 16 * (max(earlier, length) <= INDEPENDENT_TOKENS.get(name, 2**30))
    # Far from its prompt's end, dense state may have no checkpoint.
    assert found <= common if name in RECURRENT and earlier > length else found == common


@pytest.mark.parametrize("name", swept(TAKING_IDS))
def test_each_turn_of_a_chat_equals_its_text_as_one_prompt(name, tmp_path):
    model = language_model(name, tmp_path)
    conversation = ovkv.LLM(model).chat()
    for question in ["the first question", "and a second", "a third", "undo", "another third"]:
        if question == "undo":
            conversation.undo()
            continue
        prompt = model.tokenizer.encode_chat([*conversation.messages, {"role": "user", "content": question}])
        with model.new_request() as request:
            expected = greedy_reply(model, request, prompt, 4)
            assert conversation.send(question, max_new_tokens=4).text == model.tokenizer.decode(expected)
            assert digests(conversation.request) == digests(request)
    assert conversation.request.state_length > 64


@pytest.mark.parametrize("name", swept(DECODERS))
def test_the_fast_path(name):
    engine = compile_exact(exported(name))._engine
    kinds = {"dense"} if name in MAMBA else {"paged", "dense"} if name in RECURRENT else {"paged"}
    assert {variable.kind for variable in engine.graph.variables} == kinds
    assert engine.plan.packable == (name not in RECURRENT)
    assert engine.plan.shares_passes


@pytest.mark.parametrize(
    "name",
    [
        "5/mixtral",
        "4/mixtral",
        "5/granitemoe",
        "5/phimoe",
        "5/gpt_oss",
        "5/gemma3n",
        "5/falcon-40b",
        "5/falcon-alibi",
        "5/pegasus",
    ],
)
def test_requests_share_a_pass_and_keep_their_bits(name, monkeypatch):
    assert_bits_survive_a_shared_pass(name, monkeypatch)


@pytest.mark.parametrize("name", ["4/mamba", "4/zamba2"])
def test_a_mask_of_the_step_alone_is_derived_and_checked(name):
    compiled, ids = compile_exact(exported(name)), tokens(7)
    given = compiled.create_infer_request()
    decode(given, compiled, ids[:6], 0, {}, name=name)
    derived = request_after(compiled, ids[:6])
    with pytest.raises(ovkv.InputError, match="the 1 new tokens alone"):
        step(derived, ids[6:], attention_mask=np.ones((1, 7), np.int64))
    expected = decode(given, compiled, ids[6:], 6, {}, name=name)
    np.testing.assert_array_equal(step(derived, ids[6:]), expected)


@pytest.mark.parametrize("name", ["5/bloom", "5/mpt", "5/gpt2", "4/gemma3", "4/mixtral", "5/gemma3n"])
def test_fork_and_trim(name):
    compiled, ids = compile_exact(exported(name)), tokens(24)
    request = request_after(compiled, ids[:20])
    fork = request.fork(17)
    request.trim(10)
    expected = solo_logits(compiled, ids)
    np.testing.assert_array_equal(step(fork, ids[17:]), expected[:, 17:])
    np.testing.assert_array_equal(step(request, ids[10:]), expected[:, 10:])


@pytest.mark.parametrize("name", swept(["4/mistral-4096", "5/mistral-4096"]))
def test_a_window_of_4096(name):
    compiled, ids = compile_exact(exported(name)), tokens(4200)
    assert {op.visibility.window for op in compiled._engine.graph.nodes_of(PagedAttention).values()} == {4096}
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
    def rounded_beforehand():
        """How OpenVINO rounds to bf16 depends on the processor. PyTorch rounds to nearest, as ml_dtypes does."""
        model = exported("5/falcon-alibi")()
        table = ops.constant(np.arange(len(ids)).astype(ml_dtypes.bfloat16).astype(np.int64))
        (convert,) = (
            node
            for node in model.get_ops()
            if node.get_type_name() == "Convert"
            and node.get_output_element_type(0) == ov.Type.bf16
            and node.get_input_element_type(0).is_integral()
        )
        convert.input(0).replace_source_output(ops.gather(table, convert.input_value(0), np.int64(0)).output(0))
        return model

    ids = tokens(1100)
    reference = compile_reference(rounded_beforehand)
    expected = decode(reference.create_infer_request(), reference, ids, 0, {})
    assert_close(solo_logits(compile_exact(exported("5/falcon-alibi")), ids), expected)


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
    model, ids = exported(LONG_ROPE), tokens(100)
    assert_close(solo_logits(compile_exact(model), ids), reference_logits(model, ids))


@pytest.mark.parametrize("name", ["5/gpt2", "5/gptj", "5/gpt_neo", "5/opt", "4/minicpm3"])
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


def test_convolution_state_is_forked_and_trimmed():
    compiled, ids = compile_exact(exported(HYBRID)), tokens(12)
    request = request_after(compiled, ids[:8])
    fork = request.fork()
    step(request, tokens(3, seed=1))
    np.testing.assert_array_equal(step(fork, ids[8:]), solo_logits(compiled, ids)[:, 8:])
    fork.trim(7)
    np.testing.assert_array_equal(step(fork, ids[5:]), solo_logits(compiled, ids)[:, 5:])
