"""Runs an export on ovkv and on OpenVINO. The tests assert on these results, and docs/models.md lists them."""

import numpy as np

from tests.families.exports import VOCABULARY, exported
from tests.support.compiling import compile_exact
from tests.support.feeds import full_feed, left_pad
from tests.support.reference import compile_reference


def tokens(count, seed=0):
    return np.random.default_rng(seed).integers(3, VOCABULARY, count)


def accepted(compiled, feed):
    """Not every family takes every input."""
    names = {name for port in compiled.inputs for name in port.get_names()}
    return {name: value for name, value in feed.items() if name in names}


def chat(compiled, prompts, **other_inputs):
    """Logits of the real tokens: a left-padded prefill, single tokens across a page's end, then a second prompt."""
    request = compiled.create_infer_request()
    ids, mask = left_pad(prompts)
    logits = []
    for turn, count in enumerate([1, 1, 1, 1, 5, 0]):
        feed = accepted(compiled, full_feed(ids, mask=mask) | other_inputs)
        logits.append(request.infer(feed)["logits"][mask[:, -ids.shape[1] :] == 1])
        ids = tokens((len(prompts), count), seed=turn)
        mask = np.pad(mask, ((0, 0), (0, count)), constant_values=1)
    return np.concatenate(logits)


def decoder_error(name):
    """The largest difference of any logit from the exact reference."""
    ours, reference = compile_exact(exported(name)), compile_reference(exported(name))
    batches = [[tokens(14)], [tokens(3, seed=1), tokens(13, seed=2)]]
    return max(np.abs(chat(ours, prompts) - chat(reference, prompts)).max() for prompts in batches)


def encoder_feed(name, rows, length=11, seed=0):
    if name.endswith("whisper"):
        return {"input_features": np.random.default_rng(seed).standard_normal((rows, 10, 3000), np.float32)}
    mask = np.arange(length) < length - 3 * np.arange(rows)[:, None]
    return {"input_ids": tokens((rows, length), seed), "attention_mask": mask.astype(np.int64)}


def encoded(encoder, feed):
    """The decoder's inputs that come from the encoder."""
    states = {"encoder_hidden_states": encoder(feed)[0]}
    return states | ({"encoder_attention_mask": feed["attention_mask"]} if "attention_mask" in feed else {})


def decode(request, compiled, ids, past, context, beam_idx=None):
    feed = full_feed(ids, past, beam_idx=beam_idx) | context
    feed["cache_position"] = feed["position_ids"][0]
    return request.infer(accepted(compiled, feed))["logits"]


def seq2seq_error(name):
    results = []
    for compile_model in (compile_exact, compile_reference):
        context = encoded(compile_model(exported(name, "encoder")), encoder_feed(name, rows=2))
        decoder = compile_model(exported(name, "decoder"))
        request, ids = decoder.create_infer_request(), tokens((2, 20))
        steps = [decode(request, decoder, ids[:, a:b], a, context) for a, b in [(0, 14), (14, 15), (15, 16), (16, 20)]]
        results.append([context["encoder_hidden_states"], *steps])
    return max(np.abs(ours - reference).max() for ours, reference in zip(*results, strict=True))


def is_invariant(name):
    """Whether a prompt gives the same bits whole and in pieces."""
    compiled, ids = compile_exact(exported(name, "decoder" if name.endswith(("t5", "whisper")) else None)), tokens(21)
    context = {}
    if any("encoder_hidden_states" in port.get_names() for port in compiled.inputs):
        context = encoded(compile_exact(exported(name, "encoder")), encoder_feed(name, rows=1))
    whole = decode(compiled.create_infer_request(), compiled, ids, 0, context)
    request = compiled.create_infer_request()
    pieces = [decode(request, compiled, ids[a:b], a, context) for a, b in [(0, 1), (1, 17), (17, 18), (18, 21)]]
    return np.array_equal(whole, np.concatenate(pieces, axis=1))
