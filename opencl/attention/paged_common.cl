// output = softmax(SCALE * q . k + bias) . v over the keys that a row sees, read in place from its pages:
// what paged_cpu.cl and paged_gpu.cl share.
//
//   rows      Row [rows]
//   blocks    Block, for each page of each sequence
//   tiles     int4: first row, row count, and the key before which all these rows read the same blocks
//   bias      float, for each sequence [BIAS_HEADS][tokens][keys], if BIAS_HEADS > 0
//   terms     HeadTerms [KV_HEADS * GROUP], if ALIBI or SINK_LOGITS
//   queries   float [rows][QUERY_ROW_WIDTH]; cosines, sines and QUERY_* as for keys in append_common.cl
//   output    float [rows][KV_HEADS * GROUP][VALUE_SIZE]
// GROUP query heads share a key head. WINDOW is the model's own window, or 0. PADDING says whether the mask's
// bits count. With ALIBI a score falls by its head's slope for each token back to the key; SKIPS_HIDDEN leaves
// hidden tokens out of that count. With SINK_LOGITS each head has one more score, whose value is zero.
// With CAPPED a score s becomes SOFT_CAP * tanh(s / SOFT_CAP), before ALiBi or the bias is added.
// Unless the slots are null, each tile is one row, whose key and value this launch appends first.
// Value codes are read up to 64 bytes past a head's end, so their buffer has that much slack.
//
// A query takes keys in segments aligned to absolute position, one after another. What it
// computes does not depend on the queries beside it: a key that it does not see has a weight of exactly 0.
// So decoding, prefill and rows that read shared pages together give the same bits.

#include "attention/kv_format.cl"

static constant int query_partners[] = {QUERY_PARTNERS};

#define CAPPED_SCORE(EXP, score) (SOFT_CAP - 2.0f * SOFT_CAP / (EXP((score) * (2.0f / SOFT_CAP)) + 1.0f))

#define ATTENTION_ARGUMENTS                                                                                    \
    STATE_ARGUMENTS, global const Row *rows, global const Block *blocks, global const int4 *tiles,             \
        global const float *bias, global const HeadTerms *terms, global const float *queries,                  \
        global const float *cosines, global const float *sines, global float *output, NEW_ARGUMENTS

INLINE Block block_of(global const Block *blocks, Row row, int key) {
    const int index = key / PAGE;
    Block block = blocks[row.blocks + index - (index >= row.gap_end ? row.gap : 0)];
    if (!PADDING) block.shown = 0xffff;
    return block;
}

// Where ALiBi takes a key of this block to be.
INLINE int place_of(Block block, int key) {
    return SKIPS_HIDDEN ? key - block.hidden_before - popcount(~block.shown & ((1 << key % PAGE) - 1)) : key;
}

// A query sees the keys in [floor, end) that are before `sinks` or from `first` on.
typedef struct {
    int end, sinks, first, floor;
    ulong bias_start;
    int place;
    float slope;
} VisibleKeys;

INLINE VisibleKeys visible_keys(Row row, int query_head, global const Block *blocks, global const HeadTerms *terms) {
    const ulong bias_row = (ulong)(BIAS_HEADS > 1 ? query_head : 0) * (row.end - row.start) + row.position - row.start;
    const VisibleKeys visible = {CAUSAL ? row.position + 1 : row.end,
                         row.sinks,
                         row.first,
                         WINDOW ? max(row.position + 1 - WINDOW, 0) : 0,
                         (ulong)row.bias_before * BIAS_HEADS + bias_row * row.end,
                         ALIBI ? place_of(block_of(blocks, row, row.position), row.position) : 0,
                         ALIBI ? terms[query_head].slope : 0.0f};
    return visible;
}

INLINE float query_channel(global const float *queries, global const float *cosines, global const float *sines,
                           size_t row, int query_head, int channel) {
    return SCALE * fetch_channel(queries + row * QUERY_ROW_WIDTH + QUERY_OFFSET + query_head * QUERY_HEAD_STRIDE,
                                 query_partners, cosines + row * KEY_SIZE, sines + row * KEY_SIZE, QUERY_ROTARY,
                                 channel);
}

// How many of a tile's queries, from the `done`th of `count` on, read this segment from the same blocks.
// `base` is the first one's index in the tile. Past the shared keys, only the queries of one row go together.
INLINE int queries_together(int4 tile, int segment_start, int base, int done, int count) {
    return segment_start + SEGMENT <= tile.z ? count : min(count - done, GROUP - (base + done) % GROUP);
}
