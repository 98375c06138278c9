"""Pages on a device for the kernel tests, and attention in float64."""

import numpy as np
import pyopencl as cl

from ovkv.device.binding import bind_pages
from ovkv.device.pass_buffers import PassBuffers
from ovkv.device.tables import DeviceTables, Span, build_tables
from ovkv.graph.specs import HeadLayout, MaskKind, Visibility
from ovkv.kernels.attention.paged import AttentionSpec
from ovkv.runtime.storage.page_buffers import PageBuffers
from ovkv.state.encoding import PageFormat, pages_for
from tests.support.states import spoil_pages

POOL_PAGES = 48
CAUSAL = Visibility(MaskKind.CAUSAL, padding=True)


class Layer:
    """One attention layer whose rows are [queries | keys | values], over a pool that starts as NaN."""

    def __init__(self, family, key_precision, value_precision, size, heads=2, group=3, visibility=CAUSAL, **options):
        """`size` may be a pair. Values then take the first channels of a head as large as a key's."""
        size, self.value_size = size if isinstance(size, tuple) else (size, size)
        self.soft_cap = options.get("soft_cap")
        self.device, self.heads, self.group, self.size = family.device, heads, group, size
        self.width = (group + 2) * heads * size
        self.partners = np.arange(size)[::-1]
        rotary = tuple(self.partners.tolist())
        formats = [
            PageFormat("key", key_precision, heads, size),
            PageFormat("value", value_precision, heads, self.value_size),
        ]
        self.buffers = PageBuffers(family.page_programs, dict(zip("kv", formats, strict=True)))
        self.buffers.resize(POOL_PAGES)
        spoil_pages(self.device, self.buffers, range(POOL_PAGES))
        key = HeadLayout(heads, size, self.width, group * heads * size, size, rotary)
        value = HeadLayout(heads, self.value_size, self.width, (group + 1) * heads * size, size)
        query = HeadLayout(heads * group, size, self.width, 0, size, rotary)
        self.append = family.append(formats, (key, value))
        self.attention = family.attention(formats, AttentionSpec(query, size**-0.5, visibility, **options), self.append)

    def random_rows(self, count, seed=0):
        """The projection, cosines and sines side by side."""
        return np.random.default_rng(seed).standard_normal((count, self.width + 2 * self.size), np.float32)

    def operands(self, rows):
        """Queries, keys and values as float64 [heads, tokens, size], after RoPE."""
        matrix, cosines, sines = np.split(rows.astype(np.float64), [self.width, self.width + self.size], 1)
        heads = matrix.reshape(len(rows), -1, self.size).swapaxes(0, 1)
        queries, keys, values = np.split(heads, [self.heads * self.group, self.heads * (self.group + 1)])
        return *(x * cosines + x[..., self.partners] * sines for x in (queries, keys)), values[..., : self.value_size]

    def run(self, spans, rows, bias=None, **table_options):
        """Appends the rows and attends; gives [rows, query heads, size]."""
        device = self.device
        operands = [device.upload(part) for part in np.split(rows, [self.width, self.width + self.size], 1)]
        result = np.empty((len(rows), self.heads * self.group, self.value_size), np.float32)
        output, bias = device.allocate(result.nbytes), None if bias is None else device.upload(bias)
        tables = DeviceTables(PassBuffers(device), build_tables(spans, has_bias=bias is not None, **table_options))
        bound = bind_pages(self.buffers.parts, tables)
        self.attention.set_operands(operands, output, operands, operands[:1])
        tables.wait()
        self.attention.enqueue(tables, bound["k"], bound["v"], bias, appends=True)
        cl.enqueue_copy(device.queue, result, output)
        return result

    def stored(self, pages, length):
        return [self.buffers.read(name, pages[None, : pages_for(length)], np.arange(length)) for name in "kv"]

    def expected(self, rows, pages, seen, bias=0.0, sink_logits=-np.inf):
        """Attention of the last rows over what the pages hold; `seen` is [queries, keys]."""
        keys, values = (np.repeat(x.values()[0], self.group, 0) for x in self.stored(pages, seen.shape[1]))
        scores = self.operands(rows)[0] @ keys.swapaxes(1, 2) * self.size**-0.5
        if self.soft_cap:
            scores = self.soft_cap * np.tanh(scores / self.soft_cap)
        scores = np.where(seen, scores + bias, -1e30)
        sinks = np.reshape(sink_logits, (-1, 1, 1))
        top = np.maximum(scores.max(-1, keepdims=True), sinks)
        weights = np.exp(scores - top) * seen
        total = weights.sum(-1, keepdims=True) + np.exp(sinks - top)
        return (weights / np.maximum(total, 1e-30) @ values).swapaxes(0, 1)


def shuffled_pages(seed=0):
    return np.random.default_rng(seed).permutation(POOL_PAGES).astype(np.int32)


def span(start, tokens, pages, window=None, hidden=()):
    return Span(start, tokens, pages[: pages_for(start + tokens)], range(0), window, hidden)


def causal(length):
    return np.tri(length, dtype=bool)
