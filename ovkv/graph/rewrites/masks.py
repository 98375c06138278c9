"""Classifies an attention mask by evaluating it, since every exporter version spells it differently."""

from bisect import bisect_left

import numpy as np

from ovkv.errors import InputError
from ovkv.graph.builder import Builder
from ovkv.graph.host import compute
from ovkv.graph.ir import ATTENTION_MASK, BOOL, F32, POSITIONAL_INPUTS, Node, ordered
from ovkv.graph.specs import Visibility

_FAR_PAST = 2**20  # further than any real window reaches
HIDING_BIAS = -1e4  # exporters hide a key with -10,000, the lowest f16 or f32, or -inf
_LOWEST = float(np.finfo(np.float32).min)
_SHORTEST_TABLE = 32
_PROBE_FAILURES = (InputError, NameError, ValueError)  # it depends on other sizes, or on a table that is too short


def as_bias(build: Builder, mask: Node) -> Node:
    return build.map("select", mask, 0, build.constant(_LOWEST, F32)) if mask.dtype == BOOL else mask


def classify_mask(mask: Node) -> Visibility:
    """Causal, with the window and padding that it shows; otherwise a bias, to be evaluated at every step."""
    if not mask.on_device and mask.sources <= POSITIONAL_INPUTS:
        try:
            longest = _longest_probe(mask)
            candidate = _candidate(mask, longest) if longest >= _SHORTEST_TABLE else None
            if candidate is not None and _confirmed(mask, candidate, longest):
                return candidate
        except _PROBE_FAILURES:
            pass
    return Visibility("bias")


def _longest_probe(mask: Node) -> int:
    """Some models cut their mask from a constant table. Past its end, the graph's guards refuse the step."""

    def fails(keys: int) -> bool:
        try:
            _visible(mask, np.ones((1, keys), bool), tokens=1)
        except _PROBE_FAILURES:
            return True
        return False

    has_table = any(node.op == "slice" and node.inputs[0].constant for node in ordered([mask]))
    return bisect_left(range(1, _FAR_PAST + 1), True, key=fails) if has_table else _FAR_PAST


def _candidate(mask: Node, longest: int) -> Visibility | None:
    seen = _visible(mask, np.ones((1, longest), bool), tokens=1)
    if seen is None:
        return None
    width = int(seen.sum())
    candidate = Visibility("causal", width if width < longest else None, ATTENTION_MASK in mask.sources)
    return candidate if width and seen[..., -width:].all() else None


def _confirmed(mask: Node, candidate: Visibility, longest: int) -> bool:
    random = np.random.default_rng(0)
    window = candidate.window or longest
    around_window = [(2, max(window - 3, 0), 7), (1, 2 * window + 1, 3)] if candidate.window else []
    for batch, past, tokens in [(1, 0, 1), (2, 0, 9), (3, 21, 1), (3, 18, 11), *around_window]:
        past = min(past, longest - tokens)
        for padding in (0.0, 0.3):
            present = random.random((batch, past + tokens)) >= padding
            distance = np.arange(past, past + tokens)[:, None] - np.arange(past + tokens)
            expected = (distance >= 0) & (distance < window) & (present | (not candidate.padding))[:, None, None]
            seen = _visible(mask, present, tokens)
            # What a padded query sees is unspecified.
            if seen is None or ((seen != expected) & present[:, None, past:, None]).any():
                return False
    return True


def _visible(mask: Node, present: np.ndarray, tokens: int) -> np.ndarray | None:
    """[batch, 1, tokens, keys], or None if the mask does more than show and hide."""
    batch, keys = present.shape
    sizes = {"batch": batch, "rows": batch, "tokens": tokens, "past": keys - tokens}
    given = {}
    for node in ordered([mask]):
        if node.op == "input":
            value = present if node["name"] == ATTENTION_MASK else np.maximum(present.cumsum(1) - 1, 0)[:, -tokens:]
            given[node] = value.astype(node.dtype)
    values = compute(mask, sizes, given)
    if values.ndim > 2 and values.shape[-3] > 1:
        if (values != values[..., :1, :, :]).any():
            return None
        values = values[..., :1, :, :]
    values = np.broadcast_to(values, (batch, 1, tokens, keys))
    if mask.dtype == BOOL:
        return values
    return values == 0 if ((values == 0) | (values <= HIDING_BIAS)).all() else None
