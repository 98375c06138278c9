"""Classifies an attention mask by evaluating it, since every exporter version spells it differently."""

import numpy as np

from ovkv.errors import InputError
from ovkv.graph.host import compute
from ovkv.graph.ir import ATTENTION_MASK, BOOL, POSITIONAL_INPUTS, Node, ordered
from ovkv.graph.specs import Visibility

_FAR_PAST = 2**20  # further than any real window reaches
_HIDING_BIAS = -1e4  # exporters hide a key with -10,000, the lowest f16 or f32, or -inf


def classify_mask(mask: Node) -> Visibility:
    """Causal, with the window and padding that it shows; otherwise a bias, to be evaluated at every step."""
    if not mask.on_device and mask.sources <= POSITIONAL_INPUTS:
        try:
            candidate = _candidate(mask)
            if candidate is not None and _confirmed(mask, candidate):
                return candidate
        except (InputError, NameError, ValueError):
            pass  # it depends on other sizes, or on a table too short for the probe
    return Visibility("bias")


def _candidate(mask: Node) -> Visibility | None:
    seen = _visible(mask, np.ones((1, _FAR_PAST + 1), bool), tokens=1)
    if seen is None:
        return None
    width = int(seen.sum())
    candidate = Visibility("causal", width if width <= _FAR_PAST else None, ATTENTION_MASK in mask.sources)
    return candidate if width and seen[..., -width:].all() else None


def _confirmed(mask: Node, candidate: Visibility) -> bool:
    random = np.random.default_rng(0)
    window = candidate.window or _FAR_PAST + 1
    around_window = [(2, max(window - 3, 0), 7), (1, 2 * window + 1, 3)] if candidate.window else []
    for batch, past, tokens in [(1, 0, 1), (2, 0, 9), (3, 21, 1), (3, 18, 11), *around_window]:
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
    values = np.broadcast_to(compute(mask, sizes, given), (batch, 1, tokens, keys))
    if mask.dtype == BOOL:
        return values
    return values == 0 if ((values == 0) | (values <= _HIDING_BIAS)).all() else None
