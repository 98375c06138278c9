// output = softmax(SCALE * q . k + bias) . v over the keys that a row sees, read in place from its pages:
// what attention_cpu.cl and attention_gpu.cl share. Needs kv_format.cl.
//
//   rows      Row [rows]
//   blocks    int2: a page, and a bit for each of its tokens that the mask shows
//   tiles     int4: first row, row count, and the key before which all these rows read the same blocks
//   queries   float [rows][QUERY_ROW_WIDTH]; cosines, sines and QUERY_* as for keys in append_common.cl
//   bias      float [batch][BIAS_HEADS][tokens][keys], if BIAS_HEADS > 0; bias_stride is tokens
//   output    float [rows][KV_HEADS * GROUP][VALUE_SIZE]
// GROUP query heads share a key head. WINDOW is the model's own window, or 0. PADDING says whether the mask's
// bits count. Value codes are read up to 64 bytes past a head's end, so their buffer has that much slack.
//
// A query takes keys in segments aligned to absolute position, one after another. What it
// computes does not depend on the queries beside it: a key that it does not see has a weight of exactly 0.
// So decoding, prefill and rows that read shared pages together give the same bits.

static constant int query_partners[] = {QUERY_PARTNERS};

#define SEGMENT_PAGES 8
#define SEGMENT (SEGMENT_PAGES * PAGE)

#define ATTENTION_ARGUMENTS                                                                                    \
    global const uchar *key_codes, global const float *key_scales, global const float *key_zeros,              \
        global const uchar *value_codes, global const float *value_scales, global const float *value_zeros,    \
        global const Row *rows, global const int2 *blocks, global const int4 *tiles,                           \
        global const float *queries, global const float *cosines, global const float *sines,                   \
        global const float *bias, global float *output, int bias_stride

// A query sees the keys in [floor, end) that are before `sinks` or from `first` on.
typedef struct {
    int end, sinks, first, floor;
    ulong bias_start;
} Sight;

INLINE Sight sight_of(Row row, int query_head, int bias_stride) {
    const ulong batch = row.bias_row / bias_stride, token = row.bias_row % bias_stride;
    const Sight sight = {CAUSAL ? row.position + 1 : row.end, row.sinks, row.first,
                         WINDOW ? max(row.position + 1 - WINDOW, 0) : 0,
                         ((batch * BIAS_HEADS + (BIAS_HEADS > 1 ? query_head : 0)) * bias_stride + token) * row.end};
    return sight;
}

// The page of the block that holds `key`, and the bits of the tokens in it that the mask shows.
INLINE int2 block_of(global const int2 *blocks, Row row, int key) {
    const int block = key / PAGE;
    const int2 entry = blocks[row.blocks + block - (block >= row.gap_end ? row.gap : 0)];
    return (int2)(entry.x, PADDING ? entry.y : 0xffff);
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
