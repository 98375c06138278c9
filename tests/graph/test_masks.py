"""The mask classifier, on masks spelled in the graph's own ops."""

import numpy as np
import pytest

from ovkv.graph.builder import Builder
from ovkv.graph.dims import BATCH, PAST, TOKENS
from ovkv.graph.ir import BOOL, F32, I64
from ovkv.graph.rewrites.masks import classify_mask
from ovkv.graph.specs import Alibi, Visibility

BIAS = Visibility("bias")


class Masks(Builder):
    def __init__(self):
        super().__init__()
        self.keys, self.queries = self.range(0, PAST + TOKENS), self.reshape(self.range(PAST, TOKENS), (TOKENS, 1))
        self.distance = self.map("subtract", self.queries, self.keys)
        self.causal = self.map("greater_equal", self.distance, 0)
        given = self.node("input", (), I64, (BATCH, PAST + TOKENS), name="attention_mask")
        self.shown = self.reshape(self.convert(given, BOOL), (BATCH, 1, 1, PAST + TOKENS))

    def window(self, size):
        return self.map("and", self.causal, self.map("less", self.distance, size))

    def added(self, mask, hidden):
        return self.map("select", mask, 0, self.constant(hidden, F32))


@pytest.fixture
def build():
    return Masks()


@pytest.mark.parametrize("window", [None, 1, 16, 512, 4096])
@pytest.mark.parametrize("padding", [False, True])
def test_causal_masks(build, window, padding):
    mask = build.window(window) if window else build.causal
    mask = build.map("and", mask, build.shown) if padding else mask
    assert classify_mask(mask) == Visibility("causal", window, padding)


@pytest.mark.parametrize("hidden", [-1e4, -65504, np.finfo(np.float32).min, -np.inf])
def test_added_masks(build, hidden):
    assert classify_mask(build.added(build.causal, hidden)) == Visibility("causal")


@pytest.mark.parametrize("window", [None, 40])
def test_a_mask_cut_from_a_table(build, window):
    distance = np.arange(100)[:, None] - np.arange(100)
    table = build.constant((distance >= 0) & (distance < (window or 100)), BOOL)
    mask = build.slice(table, {0: (PAST, TOKENS, 1), 1: (0, PAST + TOKENS, 1)})
    assert classify_mask(mask) == Visibility("causal", window)


SLOPES = (0.70703125, 0.25, 0.00390625)


def sloped(build, mask, places, hidden=-np.inf):
    slopes = build.constant(np.reshape(SLOPES, (1, 3, 1, 1)), F32)
    return build.map("add", build.added(mask, hidden), build.map("multiply", slopes, build.convert(places, F32)))


def counted(build):
    shown = build.convert(build.shown, I64)
    return build.node("cumsum", [shown], I64, shown.shape, axis=3, exclusive=False, reverse=False)


# name: (where the bias takes each key to be, whether that leaves hidden tokens out)
PLACES = {
    "from the start": (lambda b: b.keys, False),
    "from the query": (lambda b: b.map("negative", b.distance), False),
    "from the step's end": (lambda b: b.range(1 - PAST - TOKENS, PAST + TOKENS), False),
    "counting shown tokens": (counted, True),
}


@pytest.mark.parametrize("window", [None, 4096])
@pytest.mark.parametrize("hidden", [-1e4, -np.inf])
@pytest.mark.parametrize("name", PLACES)
def test_alibi(build, name, hidden, window):
    places, skips_hidden = PLACES[name]
    mask = build.map("and", build.window(window) if window else build.causal, build.shown)
    found = classify_mask(sloped(build, mask, places(build), hidden))
    assert found == Visibility("causal", window, True, Alibi(pytest.approx(SLOPES, 2e-7), skips_hidden))


OTHER_MASKS = {
    "ALiBi that sees the future": lambda b: sloped(b, b.shown, b.keys),
    "ALiBi that levels off": lambda b: sloped(b, b.causal, b.map("maximum", b.map("negative", b.distance), -8192)),
    "ALiBi in steps": lambda b: sloped(b, b.causal, b.map("divide", b.keys, 2)),
    "ALiBi that spares the first key": lambda b: sloped(
        b, b.causal, b.map("select", b.map("equal", b.keys, 0), b.queries, b.keys)
    ),
    "only discourages": lambda b: b.added(b.causal, -20),
    "sees the future": lambda b: b.shown,
    "sees one token ahead": lambda b: b.map("greater_equal", b.distance, -1),
    "does not see itself": lambda b: b.map("greater", b.distance, 0),
    "window with sinks": lambda b: b.map("or", b.window(4096), b.map("less", b.keys, 1)),
    "open prefix": lambda b: b.map("or", b.causal, b.map("less", b.keys, 4)),
    "chunks": lambda b: b.map(
        "and", b.causal, b.map("equal", *(b.map("divide", x, 8192) for x in (b.keys, b.queries)))
    ),
    "every other key": lambda b: b.map("and", b.causal, b.map("equal", b.map("mod", b.distance, 2), 0)),
    "inverted padding": lambda b: b.map("and", b.causal, b.map("not", b.shown)),
    "curved penalty": lambda b: b.map("subtract", b.added(b.causal, -np.inf), b.map("sqrt", b.convert(b.keys, F32))),
    "another input": lambda b: b.map("and", b.causal, b.node("input", (), BOOL, (PAST + TOKENS,), name="other")),
}


@pytest.mark.parametrize("name", OTHER_MASKS)
def test_any_other_mask_is_a_bias(build, name):
    assert classify_mask(OTHER_MASKS[name](build)) == BIAS
