"""Paged attention equals numpy's, and a query's bits depend on nothing beside it."""

import numpy as np
import pytest

from ovkv.device.tables import Span, build_tables
from ovkv.graph.specs import Alibi, MaskKind, Visibility
from ovkv.kernels.attention import split
from ovkv.state.sequences import without_blocks
from ovkv.state.window import Window, evicted_blocks
from tests.kernels.paged_reference import Layer, causal, shuffled_pages, span
from tests.support.states import spoil_pages

FORMATS = [("u8", "u8", 64), ("f32", "u4", 9), ("u4", "f16", 80)]
# Sums of a few hundred f32 products of codes up to 255, against float64.
TOLERANCE = {"rtol": 1e-4, "atol": 2e-4}


def in_chunks(layer, rows, pages, chunks, **options):
    starts = np.cumsum([0, *chunks]).tolist()
    parts = [layer.run([span(a, n, pages, **options)], rows[a : a + n]) for a, n in zip(starts, chunks, strict=False)]
    return np.concatenate(parts)


@pytest.mark.parametrize("formats", FORMATS, ids=str)
def test_prefill_and_decode_equal_numpy_and_each_other(family, formats):
    layer, pages = Layer(family, *formats), shuffled_pages()
    rows = layer.random_rows(270)
    whole = in_chunks(layer, rows, pages, [270])
    np.testing.assert_allclose(whole, layer.expected(rows, pages, causal(270)), **TOLERANCE)
    cut = in_chunks(Layer(family, *formats), rows, shuffled_pages(1), [1, 14, 1, 1, 110, 1, 1, 126, 1, 1, 2, 10, 1])
    assert cut.tobytes() == whole.tobytes()


@pytest.mark.parametrize(
    ("precision", "sizes", "soft_cap"),
    [
        ("u8", (24, 16), 3.0),
        *(
            pytest.param(precision, sizes, 0, marks=pytest.mark.sweep)
            for precision in ("f32", "f16", "u8", "u4")
            for sizes in [(192, 128), (96, 64)]
        ),
    ],
    ids=str,
)
def test_keys_longer_than_values_and_capped_scores(family, precision, sizes, soft_cap):
    layer, pages = Layer(family, precision, precision, sizes, group=1, soft_cap=soft_cap), shuffled_pages()
    rows = layer.random_rows(270)
    whole = in_chunks(layer, rows, pages, [270])
    np.testing.assert_allclose(whole, layer.expected(rows, pages, causal(270)), **TOLERANCE)
    assert in_chunks(layer, rows, shuffled_pages(1), [1, 130, 1, 137, 1]).tobytes() == whole.tobytes()


@pytest.mark.oclgrind
def test_a_small_pass_of_a_prompt_and_a_decode_past_a_segment(family, monkeypatch):
    monkeypatch.setattr(split, "_FEWEST_SPLITS", 2)
    layer, pages = Layer(family, "f32", "u4", 9, heads=1, soft_cap=3.0), shuffled_pages()
    long, short = layer.random_rows(130), layer.random_rows(3, seed=1)
    layer.run([span(0, 129, pages, window=Window(2))], long[:129])
    both = layer.run([span(129, 1, pages), span(0, 3, pages[9:])], np.concatenate([long[129:], short]))
    np.testing.assert_allclose(both[:1], layer.expected(long[129:], pages, causal(130)[129:]), **TOLERANCE)
    np.testing.assert_allclose(both[1:], layer.expected(short, pages[9:], causal(3)), **TOLERANCE)
    spoil_pages(layer.device, layer.buffers, pages[8:9].tolist())
    layer.run([span(128, 1, pages, window=Window(2))], long[128:129])
    assert layer.run([span(129, 1, pages)], long[129:]).tobytes() == both[:1].tobytes()


@pytest.mark.oclgrind
def test_a_decode_of_the_default_format(family):
    layer, pages = Layer(family, *FORMATS[0]), shuffled_pages()
    rows = layer.random_rows(3)
    np.testing.assert_allclose(
        in_chunks(layer, rows, pages, [2, 1]), layer.expected(rows, pages, causal(3)), **TOLERANCE
    )


def test_hidden_keys_are_left_out_and_a_token_that_sees_nothing_gives_zeros(family):
    layer, pages = Layer(family, *FORMATS[0]), shuffled_pages()
    rows, hidden = layer.random_rows(150), (*range(20), 31, 32, 140)
    seen = causal(150) & ~np.isin(np.arange(150), hidden)
    result = in_chunks(layer, rows, pages, [149, 1], hidden=hidden)
    np.testing.assert_allclose(result, layer.expected(rows, pages, seen), **TOLERANCE)
    assert not result[:20].any()


@pytest.mark.parametrize("window", [Window(1), Window(20, 3), Window(130, 17)], ids=str)
def test_a_window_needs_no_evicted_page(family, window):
    layer, pages = Layer(family, *FORMATS[0]), shuffled_pages()
    rows, keys = layer.random_rows(420), np.arange(420)
    seen = causal(420) & ((keys < window.sinks) | (keys > keys[:, None] - window.size))
    whole = in_chunks(layer, rows, pages, [420], window=window)
    np.testing.assert_allclose(whole, layer.expected(rows, pages, seen), **TOLERANCE)
    gap = evicted_blocks(window, 419)
    spoil_pages(layer.device, layer.buffers, pages[gap].tolist())
    kept = without_blocks(pages[None, :27], range(0), gap)[0]
    assert layer.run([Span(419, 1, kept, gap, window, ())], rows[419:]).tobytes() == whole[419:].tobytes()


def test_a_models_own_window_with_more_queries_than_go_together(family):
    layer, pages = Layer(family, "u8", "u8", 16, 1, 11, Visibility(MaskKind.CAUSAL, window=40)), shuffled_pages()
    rows = layer.random_rows(200)
    seen = causal(200) & ~np.tri(200, k=-40, dtype=bool)
    np.testing.assert_allclose(in_chunks(layer, rows, pages, [199, 1]), layer.expected(rows, pages, seen), **TOLERANCE)


def test_each_sequence_has_a_bias_of_its_own_size_that_reaches_later_keys_too(family):
    layer, pages = Layer(family, "f32", "f32", 16, 2, 1, Visibility(MaskKind.BIAS), bias_heads=2), shuffled_pages()
    random, rows = np.random.default_rng(1), layer.random_rows(25)
    layer.run([span(0, 7, pages)], layer.random_rows(7, seed=1), np.zeros((2, 7, 7), np.float32))
    spans = [span(7, 5, pages), span(0, 20, pages[2:])]
    biases = [random.standard_normal((2, each.tokens, each.start + each.tokens), np.float32) for each in spans]
    result = layer.run(spans, rows, np.concatenate([bias.ravel() for bias in biases]))
    for each, bias, part in zip(spans, biases, [slice(0, 5), slice(5, 25)], strict=True):
        expected = layer.expected(rows[part], each.pages, np.ones(bias.shape[1:], bool), bias)
        np.testing.assert_allclose(result[part], expected, **TOLERANCE)


SLOPES = (0.7, 0.25, 0.1, 0.03, 0.004, 0.0)


def alibi_layer(family, skips_hidden):
    return Layer(family, *FORMATS[0], visibility=Visibility(MaskKind.CAUSAL, None, True, Alibi(SLOPES, skips_hidden)))


@pytest.mark.parametrize("skips_hidden", [False, True])
def test_alibi_equals_numpy_however_the_tokens_are_cut(family, skips_hidden):
    layer, pages = alibi_layer(family, skips_hidden), shuffled_pages()
    rows, hidden = layer.random_rows(270), (0, 1, 2, *range(30, 50), 127, 128, 260, 267)
    shown = ~np.isin(np.arange(270), hidden)
    places = shown.cumsum() if skips_hidden else np.arange(270)
    bias = np.reshape(SLOPES, (-1, 1, 1)) * (places - places[:, None])
    whole = in_chunks(layer, rows, pages, [270], hidden=hidden)
    np.testing.assert_allclose(whole[shown], layer.expected(rows, pages, causal(270) & shown, bias)[shown], **TOLERANCE)
    cut = in_chunks(layer, rows, shuffled_pages(1), [1, 14, 1, 113, 1, 138, 1, 1], hidden=hidden)
    assert cut.tobytes() == whole.tobytes()


def test_alibi_counts_the_hidden_tokens_of_evicted_pages(family):
    layer, pages, window = alibi_layer(family, skips_hidden=True), shuffled_pages(), Window(20, 3)
    rows, hidden = layer.random_rows(200), (1, *range(60, 100), 190)
    whole = in_chunks(layer, rows, pages, [200], window=window, hidden=hidden)
    gap = evicted_blocks(window, 199)
    kept = without_blocks(pages[None, :13], range(0), gap)[0]
    assert layer.run([Span(199, 1, kept, gap, window, hidden)], rows[199:]).tobytes() == whole[199:].tobytes()


def test_a_sink_logit_takes_its_share_of_the_weight(family):
    logits = (2.0, -1.0, 6.0, 200.0, -200.0, -np.inf)
    layer, pages = Layer(family, *FORMATS[0], sink_logits=logits), shuffled_pages()
    rows = layer.random_rows(270)
    whole = in_chunks(layer, rows, pages, [270])
    np.testing.assert_allclose(whole, layer.expected(rows, pages, causal(270), sink_logits=logits), **TOLERANCE)
    assert in_chunks(layer, rows, shuffled_pages(1), [1, 130, 1, 137, 1]).tobytes() == whole.tobytes()


@pytest.mark.parametrize("formats", FORMATS[:2], ids=str)
def test_rows_that_read_shared_pages_together_get_the_same_bits(family, formats):
    layer, pages = Layer(family, *formats), shuffled_pages()
    layer.run([span(0, 272, pages)], layer.random_rows(272))
    lengths, spans = [272, 275, 290, 272, 303], []
    for fork, length in enumerate(lengths):
        own = np.concatenate([pages[:17], pages[17 + 2 * fork : 19 + 2 * fork]])
        if length > 272:
            layer.run([span(272, length - 272, own)], layer.random_rows(length - 272, seed=fork))
        spans.append(span(length, 1, own))
    assert build_tables(spans, coalescing_threshold=1).tiles[:, :3].tolist() == [[0, 2, 256], [2, 3, 256]]
    assert len(build_tables(spans, coalescing_threshold=32).tiles) == 5
    rows = layer.random_rows(5, seed=9)
    together = layer.run(spans, rows, coalescing_threshold=1)
    assert together.tobytes() == layer.run(spans, rows, coalescing_threshold=32).tobytes()
    np.testing.assert_allclose(together[4:], layer.expected(rows[4:], spans[4].pages, causal(304)[303:]), **TOLERANCE)


def test_a_neighbours_infinite_value_stays_its_own(family):
    layer, pages = Layer(family, *FORMATS[0]), shuffled_pages()
    layer.run([span(0, 128, pages)], layer.random_rows(128))
    spans, rows = [span(128, 1, np.append(pages[:8], own)) for own in pages[8:10]], layer.random_rows(2, seed=1)
    alone = layer.run(spans[:1], rows[:1])
    rows[1] = np.inf
    assert len(build_tables(spans, coalescing_threshold=1).tiles) == 1
    assert layer.run(spans, rows, coalescing_threshold=1)[:1].tobytes() == alone.tobytes()


def test_a_long_row_among_short_ones_and_a_window_are_split_by_their_own_segments(family, monkeypatch):
    """The pages repeat, which reading allows: 138 segments take the merge two turns."""
    layer, pages, window = Layer(family, *FORMATS[0]), shuffled_pages(), Window(300, 3)
    layer.run([span(0, 640, pages)], layer.random_rows(640))
    long = np.append(np.resize(pages[:40], 1100), pages[40])
    gap = evicted_blocks(window, 17_600)
    kept = without_blocks(np.append(long[:-1], pages[41])[None], range(0), gap)[0]
    spans = [span(0, 1, pages[42:]), Span(17_600, 1, kept, gap, window, ()), span(17_600, 1, long)]
    tables, rows = build_tables(spans), layer.random_rows(3, seed=1)
    assert (tables.segments, tables.most_segments) == (1 + 4 + 138, 138)
    result = layer.run(spans, rows)
    np.testing.assert_allclose(result[2:], layer.expected(rows[2:], long, np.ones((1, 17_601), bool)), **TOLERANCE)
    monkeypatch.setattr(split, "_FEWEST_SPLITS", 1000)
    assert layer.run(spans, rows).tobytes() == result.tobytes()
