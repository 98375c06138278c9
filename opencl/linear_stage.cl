// The CPU matrix kernel's prologue: one row of x, normalized and padded as the weights are, staged for the tiles.
//
// With INTEGER, each block is quantized to 16 bits: code = round(x * 32767 / max |x|). A staged row is then
//
//     pairs   [padded inputs / 2]   two codes each, paired as a shift and a mask pair up a word of weights
//     blocks  [blocks]              BlockScale
//
// and otherwise f32 [padded inputs]. Needs row_vectors.cl and linear_common.cl.
//
// INTEGER  1 for 16-bit activations; quantized weights only

// 256 products of a code and a weight (at most 32767 * 255 each) still fit in 31 bits.
#define MAX_BLOCK_SIZE 256
#define MAX_CODE 32767.0f

typedef struct {
    float scale;
    int negated_sum;  // of the codes
} BlockScale;

typedef struct {
    int has_norm;
    NormSpec norm;
    int row_words;  // the distance between staged rows
} Staging;

INLINE int padded_inputs(Layout layout) { return layout.groups * layout.padded_group_size; }

#if INTEGER
INLINE BlockScale quantize_block(const float8 *values, int vectors, global uint *pairs) {
    // Compared as integers, a NaN is the largest magnitude, and so reaches the result through the scale.
    int8 largest8 = 0;
    for (int i = 0; i < vectors; i++) largest8 = max(largest8, as_int8(values[i]) & 0x7fffffff);
    const int4 largest4 = max(largest8.lo, largest8.hi);
    const float largest = as_float(max(max(largest4.x, largest4.y), max(largest4.z, largest4.w)));
    const float inverse_scale = largest > 1e-30f ? MAX_CODE / largest : 0.0f;

    uint8 sum8 = 0;
    for (int i = 0; i < vectors; i++) {
        // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
        const uint8 codes = as_uint8(fma(values[i], (float8)inverse_scale, (float8)12582912.0f)) - 0x4b400000u;
        sum8 += codes;
#if CODE_BITS == 8
        vstore4((codes.s0145 & 0xffffu) | (codes.s2367 << 16), i, pairs);
#else
        vstore4((codes.lo & 0xffffu) | (codes.hi << 16), i, pairs);
#endif
    }
    const uint4 sum4 = sum8.lo + sum8.hi;
    const BlockScale block = {largest / MAX_CODE, -as_int(sum4.x + sum4.y + sum4.z + sum4.w)};
    return block;
}
#endif

// `affine` is the norm's gain [inputs], then its bias [inputs].
INLINE void stage_row(global const float *x, global const float *affine, global uint *staged, Product product,
                      Staging staging) {
    const Layout layout = product.layout;
    const int vectors = product.block_size / 8;
    RowStatistics statistics = {0.0f, 1.0f};
    if (staging.has_norm) statistics = row_statistics(x, layout.inputs, staging.norm);

    int block = 0;
    for (int group = 0; group < layout.groups; group++) {
        for (int start = 0; start < layout.padded_group_size; start += product.block_size, block++) {
            const int first = group * layout.group_size + start;
            const int valid = layout.group_size - start;
            global const float *gain = affine + first, *bias = gain + layout.inputs;
            float8 values[MAX_BLOCK_SIZE / 8];
            int i = 0;
            const int whole = min(vectors, valid / 8);
            if (staging.has_norm)
                for (; i < whole; i++)
                    values[i] = normalize8(vload8(i, x + first), statistics, vload8(i, gain), vload8(i, bias));
            else
                for (; i < whole; i++) values[i] = vload8(i, x + first);
            for (; i < vectors; i++) {
                const int k = i * 8, count = valid - k;
                float8 value = load_up_to_8(x + first + k, count);
                if (staging.has_norm)
                    value = normalize8(value, statistics, load_up_to_8(gain + k, count), load_up_to_8(bias + k, count));
                values[i] = keep_first(value, count);
            }
#if INTEGER
            global BlockScale *blocks = (global BlockScale *)(staged + padded_inputs(layout) / 2);
            blocks[block] = quantize_block(values, vectors, staged + block * vectors * 4);
#else
            for (i = 0; i < vectors; i++) vstore8(as_uint8(values[i]), block * vectors + i, staged);
#endif
        }
    }
}
