"""Logits against OpenVINO's exact ones, for each weight format, state precision and head size."""

import pytest

from tests.support.compiling import compile_exact, compile_shared
from tests.support.feeds import full_feed, solo_logits, step, step_in_chunks, tokens
from tests.support.graphs import llama_with_key_outliers, llama_with_position_table
from tests.support.models import WEIGHT_FORMATS
from tests.support.reference import (
    assert_close,
    compile_reference,
    decoded_logits,
    mean_kl,
    reference_logits,
    reference_request,
)
from tests.support.states import state_values

IDS = tokens(150)
HEAD_SIZES = [10, 64, 80, 96, 100]

# What OpenVINO's defaults lose on SmolLM2.
DEFAULT_KL = 4.2e-3


def state_kl(model, precision):
    """The mean KL that the state's precision alone costs, in ovkv and in OpenVINO."""
    exact = reference_logits(model, IDS)
    ours = solo_logits(compile_shared(model, precision, DYNAMIC_QUANTIZATION_GROUP_SIZE=0), IDS)
    return mean_kl(exact, ours), mean_kl(exact, decoded_logits(compile_reference(model, precision), IDS))


@pytest.mark.parametrize("model", [*WEIGHT_FORMATS, *(f"llama-head{size}" for size in HEAD_SIZES)])
def test_accuracy_mode_matches_in_prefill_and_decode(model):
    request = compile_exact(model).create_infer_request()
    assert_close(step_in_chunks(request, IDS, [100, 47, 1, 1, 1]), reference_logits(model, IDS))


@pytest.mark.parametrize("model", WEIGHT_FORMATS)
def test_the_state_holds_the_same_keys_and_values(model):
    request, reference = compile_exact(model).create_infer_request(), reference_request(model)
    step(request, IDS[:37])
    reference.infer(full_feed(IDS[:37]))
    ours, expected = state_values(request), state_values(reference)
    assert ours.keys() == expected.keys()
    for name in expected:
        assert_close(ours[name], expected[name])


@pytest.mark.parametrize("length", [1, 2, 15, 16, 17, 63, 64, 65, 255, 256, 257])
def test_lengths_around_a_page_a_tile_and_a_chunk(length):
    ids = tokens(length + 1)
    logits = step_in_chunks(compile_exact("llama-f16").create_infer_request(), ids, [length, 1])
    assert_close(logits, reference_logits("llama-f16", ids))


def test_a_prompt_of_2100_tokens_and_what_follows_it():
    ids = tokens(2140)
    logits = step_in_chunks(compile_exact().create_infer_request(), ids, [2100, 1, 38, 1])
    assert_close(logits, reference_logits("llama-int8", ids))


def test_a_learned_position_table():
    logits = step_in_chunks(compile_exact(llama_with_position_table).create_infer_request(), IDS[:48], [46, 1, 1])
    assert_close(logits, reference_logits(llama_with_position_table, IDS[:48]))


@pytest.mark.parametrize("model", WEIGHT_FORMATS)
def test_default_mode_is_close(model):
    assert mean_kl(reference_logits(model, IDS), solo_logits(compile_shared(model), IDS)) < DEFAULT_KL


@pytest.mark.parametrize("precision", ["f16", "u8", "u4"])
@pytest.mark.parametrize("model", WEIGHT_FORMATS)
def test_each_precision_loses_no_more_than_in_openvino(model, precision):
    ours, theirs = state_kl(model, precision)
    assert ours < theirs * (1.1 if precision == "f16" else 1)  # both round to f16 alike


@pytest.mark.parametrize("head_size", HEAD_SIZES)
def test_u8_is_as_accurate_at_any_head_size(head_size):
    ours, theirs = state_kl(f"llama-head{head_size}", "u8")
    assert ours < theirs


def test_u4_works_on_a_head_of_10():
    ours, theirs = state_kl("llama-head10", "u4")
    assert ours < theirs


@pytest.mark.parametrize("head_size", [64, 80, 96, 100])
def test_u4_halves_openvinos_loss_on_keys_with_outliers(head_size):
    ours, theirs = state_kl(llama_with_key_outliers(head_size), "u4")
    assert ours < theirs / 2
