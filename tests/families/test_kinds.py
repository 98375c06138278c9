"""What only some families have: latent attention, scans, images between layers and soft caps."""

import io
from math import prod

import numpy as np
import openvino.opset15 as ops
import pytest

from ovkv.graph.dims import evaluate_shape, probe_sizes
from ovkv.graph.ops import Windows
from tests.families.checks import EMBEDDINGS, feed_for, tokens
from tests.families.exports import exported
from tests.graph.trials import optimized
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, request_after, solo_logits, step
from tests.support.reference import assert_close, compile_reference, reference_logits


def largest_tensor(name, past, count):
    graph, sizes = optimized(exported(name)()), probe_sizes(past, count)
    stored = [node for node in graph.nodes if not node.constant and not isinstance(node.op, Windows)]
    return max(prod(evaluate_shape(node.shape, sizes)) for node in stored)


def test_angles_are_computed_for_the_new_tokens_alone():
    assert largest_tensor("4/deepseek_v3", 10_000, 1) == largest_tensor("4/deepseek_v3", 10, 1)


@pytest.mark.parametrize("name", ["4/deepseek_v3", "4/minicpm3"])
def test_positions_beyond_the_tokens_so_far_give_what_openvino_gives(name):
    feed = full_feed(tokens(6)) | {"position_ids": np.int64([[0, 5, 2, 6, 100, 3]])}
    models = compile_exact(exported(name)), compile_reference(exported(name))
    assert_close(*(each.create_infer_request().infer(feed)["logits"] for each in models))


def test_a_scan_keeps_no_state_for_each_token():
    heads, head_size, state_size = 4, 12, 6
    assert largest_tensor("5/nemotron_h", 0, 1000) < 1000 * heads * head_size * state_size


def test_a_chunked_scan_keeps_no_state_for_each_pair_of_chunks():
    """Attention's bias, with an element for each pair of tokens, is then the largest."""
    assert largest_tensor("4/zamba2", 0, 8000) == 8000**2


def test_the_rows_of_an_image_join_the_right_tokens_in_a_step_of_many_passes():
    name = "5/qwen3_vl"
    models = compile_exact(exported(name)), compile_reference(exported(name))
    feed = feed_for(name, models[0], full_feed(tokens((2, 200))))
    feed["visual_pos_masks"][0, 120:140] = feed["visual_pos_masks"][1, 3:13] = True
    feed["deepstack_visual_embeds"] = EMBEDDINGS[None, :30]
    assert_close(*(each.create_infer_request().infer(feed)["logits"] for each in models))


@pytest.mark.parametrize("length", [0, 20])
def test_keys_and_values_that_were_saved_as_dense_load_into_pages(length, monkeypatch):
    model, ids, file = exported("5/gemma2-eager"), tokens(24), io.BytesIO()
    paged = compile_exact(model).create_infer_request()
    monkeypatch.setattr("ovkv.graph.rewrites.page_caches", lambda graph, build: graph)
    dense = compile_private(model, EXECUTION_MODE_HINT="ACCURACY")
    saved = request_after(dense, ids[:length]) if length else dense.create_infer_request()
    assert not any(state.paged for state in saved.query_state())
    saved.save_state(file)
    paged.load_state(io.BytesIO(file.getvalue()))
    assert_close(step(paged, ids[length:]), step(saved, ids[length:]))


def test_a_convolutions_compressed_filters_are_rounded_as_in_openvino():
    def compressed():
        """As NNCF leaves them: codes times scales, in front of the exporter's conversion from f16."""
        model = exported("5/qwen3_5")()
        (convolution,) = (node for node in model.get_ops() if node.get_type_name() == "GroupConvolution")
        convert = convolution.input_value(1).get_node()
        random, shape = np.random.default_rng(0), tuple(convert.get_output_shape(0))
        codes = ops.convert(ops.constant(random.integers(-128, 128, shape, np.int8)), "f16")
        scales = ops.constant(random.uniform(0.002, 0.004, (shape[0], 1, 1, 1)).astype(np.float16))
        convert.input(0).replace_source_output(ops.multiply(codes, scales).output(0))
        return model

    ours = compile_private(compressed, EXECUTION_MODE_HINT="ACCURACY")
    assert_close(solo_logits(ours, tokens(20)), reference_logits(compressed, tokens(20)))
