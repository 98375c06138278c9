"""Paged attention equals numpy's, and a query's bits depend on nothing beside it."""

import numpy as np
import pytest

from ovkv.graph.specs import Visibility
from ovkv.runtime.tables import Span, build_tables
from ovkv.state.paged import without_blocks
from ovkv.state.window import Window, evicted_blocks
from tests.kernels.paged_reference import Layer, causal, shuffled_pages, span

FORMATS = [("u8", "u8", 64), ("f32", "u4", 9), ("u4", "f16", 80)]
# Sums of a few hundred f32 products of codes up to 255, against float64.
TOLERANCE = {"rtol": 1e-4, "atol": 2e-4}


def in_chunks(layer, rows, pages, chunks, **options):
    starts = np.cumsum([0, *chunks]).tolist()
    parts = [layer.run([span(a, n, pages, **options)], rows[a : a + n]) for a, n in zip(starts, chunks, strict=False)]
    return np.concatenate(parts)


@pytest.mark.parametrize("formats", FORMATS, ids=str)
def test_prefill_and_decode_equal_numpy_and_each_other(device, formats):
    layer, pages = Layer(device, *formats), shuffled_pages()
    rows = layer.random_rows(270)
    whole = in_chunks(layer, rows, pages, [270])
    np.testing.assert_allclose(whole, layer.expected(rows, pages, causal(270)), **TOLERANCE)
    cut = in_chunks(Layer(device, *formats), rows, shuffled_pages(1), [1, 14, 1, 1, 110, 1, 1, 126, 1, 1, 2, 10, 1])
    assert cut.tobytes() == whole.tobytes()


@pytest.mark.oclgrind
def test_a_small_pass_of_a_prompt_and_a_decode_past_a_segment(device):
    layer, pages = Layer(device, "f32", "u4", 9, heads=1), shuffled_pages()
    long, short = layer.random_rows(130), layer.random_rows(3, seed=1)
    layer.run([span(0, 129, pages, window=Window(2))], long[:129])
    both = layer.run([span(129, 1, pages), span(0, 3, pages[9:])], np.concatenate([long[129:], short]))
    np.testing.assert_allclose(both[:1], layer.expected(long[129:], pages, causal(130)[129:]), **TOLERANCE)
    np.testing.assert_allclose(both[1:], layer.expected(short, pages[9:], causal(3)), **TOLERANCE)


def test_hidden_keys_are_left_out_and_a_token_that_sees_nothing_gives_zeros(device):
    layer, pages = Layer(device, *FORMATS[0]), shuffled_pages()
    rows, hidden = layer.random_rows(150), (*range(20), 31, 32, 140)
    seen = causal(150) & ~np.isin(np.arange(150), hidden)
    result = in_chunks(layer, rows, pages, [149, 1], hidden=hidden)
    np.testing.assert_allclose(result, layer.expected(rows, pages, seen), **TOLERANCE)
    assert not result[:20].any()


@pytest.mark.parametrize("window", [Window(1), Window(20, 3), Window(130, 17)], ids=str)
def test_a_window_needs_no_evicted_page(device, window):
    layer, pages = Layer(device, *FORMATS[0]), shuffled_pages()
    rows, keys = layer.random_rows(420), np.arange(420)
    seen = causal(420) & ((keys < window.sinks) | (keys > keys[:, None] - window.size))
    whole = in_chunks(layer, rows, pages, [420], window=window)
    np.testing.assert_allclose(whole, layer.expected(rows, pages, seen), **TOLERANCE)
    gap = evicted_blocks(window, 419)
    layer.buffers.fill(pages[gap].tolist(), 0xFF)
    kept = without_blocks(pages[None, :27], range(0), gap)[0]
    assert layer.run([Span(419, 1, kept, gap, window, ())], rows[419:]).tobytes() == whole[419:].tobytes()


def test_a_models_own_window_with_more_queries_than_go_together(device):
    layer, pages = Layer(device, "u8", "u8", 16, 1, 11, Visibility("causal", window=40)), shuffled_pages()
    rows = layer.random_rows(200)
    seen = causal(200) & ~np.tri(200, k=-40, dtype=bool)
    np.testing.assert_allclose(in_chunks(layer, rows, pages, [199, 1]), layer.expected(rows, pages, seen), **TOLERANCE)


def test_a_bias_for_each_batch_row_and_head_reaches_later_keys_too(device):
    layer, pages = Layer(device, "f32", "f32", 16, 2, 1, Visibility("bias"), bias_heads=2), shuffled_pages()
    rows = layer.random_rows(40)
    bias = np.random.default_rng(1).standard_normal((2, 2, 20, 20), np.float32)
    result = layer.run([span(0, 20, pages), span(0, 20, pages[2:])], rows, bias)
    for batch, part in enumerate([slice(0, 20), slice(20, 40)]):
        expected = layer.expected(rows[part], pages[2 * batch :], np.ones((20, 20), bool), bias[batch])
        np.testing.assert_allclose(result[part], expected, **TOLERANCE)


@pytest.mark.parametrize("formats", FORMATS[:2], ids=str)
def test_rows_that_read_shared_pages_together_get_the_same_bits(device, formats):
    layer, pages = Layer(device, *formats), shuffled_pages()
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
