"""Runs an export on ovkv and on OpenVINO. The tests assert on these results, and docs/models.md lists them."""

import json
import string

import numpy as np

from ovkv.generation.language_model import LanguageModel
from tests.families.exports import VOCABULARY, exported
from tests.support.compiling import compile_exact, compile_private
from tests.support.feeds import full_feed, left_pad, request_after, solo_logits
from tests.support.graphs import random_array
from tests.support.passes import PassGate
from tests.support.reference import compile_reference

MAMBA = ("4/mamba", "4/falcon_mamba")
STEP_MASKS = (*MAMBA, "4/zamba2")  # These take a prompt, then single tokens, with a mask of those alone.
MAMBA_KERNEL = 4
SECTIONS = {"4/qwen2_vl": 3, "5/qwen2_vl": 3, "5/qwen3_vl": 3, "5/qwen3_5-vision": 4}  # of multimodal RoPE
EMBEDDINGS = random_array((VOCABULARY, 48))


def tokens(count, seed=0):
    return np.random.default_rng(seed).integers(3, VOCABULARY, count)


def accepted(compiled, feed):
    """Not every family takes every input."""
    names = {name for port in compiled.inputs for name in port.get_names()}
    return {name: value for name, value in feed.items() if name in names}


def feed_for(name, compiled, feed):
    """A full feed as optimum-intel gives it to this family."""
    count, end = feed["input_ids"].shape[1], feed["attention_mask"].shape[1]
    # Mamba knows a prompt by the length of this input.
    positions = np.arange(MAMBA_KERNEL) if name in MAMBA and count == end else np.arange(end - count, end)
    mask = feed["attention_mask"][:, -count if name in STEP_MASKS else 0 :].copy()
    feed = feed | {"cache_position": positions, "attention_mask": mask, "inputs_embeds": EMBEDDINGS[feed["input_ids"]]}
    if name in SECTIONS:  # time, row and column
        feed["position_ids"] = np.stack([feed["position_ids"] // (1 + step) for step in range(SECTIONS[name])])
    ids = feed["input_ids"]
    no_image = {"token_type_ids": np.zeros_like(ids), "visual_pos_masks": np.zeros(ids.shape, bool)}
    no_image["deepstack_visual_embeds"] = EMBEDDINGS[None, :1]
    layers = EMBEDDINGS[ids, :24].reshape(*ids.shape, 4, 6)[..., : 0 if name == "5/gemma4_moe-vision" else 6]
    return accepted(compiled, feed | no_image | {"per_layer_inputs": layers})


def chat(name, compiled, prompts, rows=slice(None)):
    """Logits of the real tokens: a left-padded prefill, single tokens across a page's end, then a second prompt."""
    request = compiled.create_infer_request()
    ids, mask = left_pad(prompts)
    logits, real = [], mask[rows] == 1
    for turn, count in enumerate([1, 1, 1, 1, 1 if name in STEP_MASKS else 5, 0]):
        logits.append(request.infer(feed_for(name, compiled, full_feed(ids[rows], mask=mask[rows])))["logits"])
        ids = tokens((len(prompts), count), seed=turn)
        mask = np.pad(mask, ((0, 0), (0, count)), constant_values=1)
    return np.concatenate(logits, 1)[np.pad(real, ((0, 0), (0, mask.shape[1] - real.shape[1])), constant_values=True)]


def decoder_error(name):
    """The largest difference of any logit from the exact reference."""
    ours, reference = compile_exact(exported(name)), compile_reference(exported(name))
    errors = []
    for prompts in ([tokens(14)], [tokens(3, seed=1), tokens(13, seed=2)]):
        # OpenVINO 2026.5 gives a row of Zamba2 other logits in a batch than alone.
        parts = [[row] for row in range(len(prompts))] if name == "4/zamba2" else [slice(None)]
        expected = np.concatenate([chat(name, reference, prompts, rows) for rows in parts])
        errors.append(np.abs(chat(name, ours, prompts) - expected).max())
    return max(errors)


def encoder_feed(name, rows, length=11, seed=0):
    if name.endswith("whisper"):
        return {"input_features": np.random.default_rng(seed).standard_normal((rows, 10, 3000), np.float32)}
    mask = np.arange(length) < length - 3 * np.arange(rows)[:, None]
    return {"input_ids": tokens((rows, length), seed), "attention_mask": mask.astype(np.int64)}


def encoded(encoder, feed):
    """The decoder's inputs that come from the encoder."""
    states = {"encoder_hidden_states": encoder(feed)[0]}
    return states | ({"encoder_attention_mask": feed["attention_mask"]} if "attention_mask" in feed else {})


def decode(request, compiled, ids, past, context, beam_idx=None, name=None):
    return request.infer(feed_for(name, compiled, full_feed(ids, past, beam_idx=beam_idx) | context))["logits"]


def seq2seq_error(name):
    results = []
    for compile_model in (compile_exact, compile_reference):
        context = encoded(compile_model(exported(name, "encoder")), encoder_feed(name, rows=2))
        decoder = compile_model(exported(name, "decoder"))
        request, ids = decoder.create_infer_request(), tokens((2, 20))
        steps = [decode(request, decoder, ids[:, a:b], a, context) for a, b in [(0, 14), (14, 15), (15, 16), (16, 20)]]
        results.append([context["encoder_hidden_states"], *steps])
    return max(np.abs(ours - reference).max() for ours, reference in zip(*results, strict=True))


def is_invariant(name, length=21):
    """Whether a prompt gives the same bits whole and in pieces."""
    compiled = compile_exact(exported(name, "decoder" if name.endswith(("t5", "whisper")) else None))
    ids, context = tokens(length), {}
    if any("encoder_hidden_states" in port.get_names() for port in compiled.inputs):
        context = encoded(compile_exact(exported(name, "encoder")), encoder_feed(name, rows=1))
    whole = decode(compiled.create_infer_request(), compiled, ids, 0, context, name=name)
    request = compiled.create_infer_request()
    cuts = [(0, 1), (1, 17), (17, 18), (18, length)]
    pieces = [decode(request, compiled, ids[a:b], a, context, name=name) for a, b in cuts]
    return np.array_equal(whole, np.concatenate(pieces, axis=1))


def language_model(name, folder):
    """The export in ACCURACY mode, with a token for each character."""
    vocabulary = {character: index for index, character in enumerate(string.printable[:95] + "äöüß")}
    model = {"type": "BPE", "vocab": vocabulary, "merges": []}
    description = {"version": "1.0", "added_tokens": [], "model": model, "decoder": {"type": "Fuse"}}
    (folder / "tokenizer.json").write_text(json.dumps(description))
    (folder / "chat_template.jinja").write_text(
        "{% for m in messages %}{{ m.role[0] }}: {{ m.content }}; {% endfor %}{{ 'a: ' if add_generation_prompt }}"
    )
    (folder / "openvino_model.xml").touch()
    result = LanguageModel(folder)
    result.compiled = compile_exact(exported(name))
    return result


def assert_bits_survive_a_shared_pass(name, monkeypatch):
    compiled = compile_private(exported(name))
    chats = [tokens(length, seed=length) for length in (40, 3, 170)]
    expected = [solo_logits(compiled, ids) for ids in chats]
    pasts = [39, 0, 150]
    requests = [
        request_after(compiled, ids[:past]) if past else compiled.create_infer_request()
        for ids, past in zip(chats, pasts, strict=True)
    ]
    with PassGate(compiled, monkeypatch) as gate:
        compiled.create_infer_request().start_async({"input_ids": tokens((1, 1))})
        gate.wait_for_pass()
        for request, ids, past in zip(requests, chats, pasts, strict=True):
            request.start_async({"input_ids": ids[None, past:]})
    for request, logits, past in zip(requests, expected, pasts, strict=True):
        request.wait()
        np.testing.assert_array_equal(request.results["logits"], logits[:, past:])
    assert gate.sizes[1] == 3
