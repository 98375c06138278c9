// The CPU matrix kernel's prologue: one row of x, normalized and padded as the weights are, staged for the tiles.
//
// INPUT_BITS   32 for f32; or, with quantized weights, 16 or 8: code = round(x * MAX_CODE / the block's max |x|)
// SHORT_BLOCK  the block size if it is known when the program is built, so that its loops unroll; else 0
// SHORT_GROUP  1 if each group of weights is one such block
//
// A staged row is its blocks, one after another. Each is its inputs, and then a BlockScale. The inputs are f32; or
// codes, grouped in words as a shift and a mask group a word of weights.

#include "row_vectors.cl"
#include "linear/product.cl"

#define MAX_CODE (INPUT_BITS == 16 ? 32767.0f : 127.0f)
#define BLOCK_SIZE (SHORT_BLOCK ? SHORT_BLOCK : product.block_size)
#if SHORT_BLOCK
#define EACH_EIGHT UNROLL for (int i = 0; i < SHORT_BLOCK / 8; i++)
#else
#define EACH_EIGHT for (int i = 0; i < vectors; i++)
#endif
#define INPUTS_PER_WORD (32 / INPUT_BITS)

// `offset` is what a zero point of 1 adds to the products.
typedef struct {
    float scale;
#if INPUT_BITS == 8
    float offset;  // to the group's scaled sum; set only in its last block
#else
    int offset;  // to the block's whole-number sum
#endif
    float total;  // of the block's inputs, which the weights' offsets multiply; set only if OFFSETS
} BlockScale;

#define BLOCK_SLICES (BLOCK_SIZE / INPUTS_PER_WORD)
#define SCALE_WORDS ((int)sizeof(BlockScale) / 4)

INLINE int padded_inputs(PanelLayout layout) { return layout.groups * layout.padded_group_size; }

#if INPUT_BITS < 32
// Writes the words of eight codes.
INLINE void store_codes(int8 codes, int index, global uint *words) {
#if INPUT_BITS == 8
    vstore8(convert_char8(CODE_BITS == 8 ? codes : codes.s02461357), index, (global char *)words);
#else
    vstore8(convert_short8(CODE_BITS == 8 ? codes.s02134657 : codes.s04152637), index, (global short *)words);
#endif
}

// Returns the scale, and in `sum8` sums of the codes.
INLINE float quantize_block(const float8 *values, int vectors, global uint *words, int8 *sum8) {
    // Compared as integers, a NaN is the largest magnitude, and so reaches the result through the scale.
    int8 largest8 = 0;
    EACH_EIGHT largest8 = max(largest8, as_int8(values[i]) & 0x7fffffff);
    largest8 = max(largest8, largest8.s45670123);
    largest8 = max(largest8, largest8.s23016745);
    const float largest = as_float(max(largest8, largest8.s10325476).s0);
    const float inverse_scale = largest > 1e-30f ? MAX_CODE / largest : 0.0f;

    *sum8 = 0;
    EACH_EIGHT {
        // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
        const int8 codes = as_int8(fma(values[i], (float8)inverse_scale, (float8)12582912.0f)) - 0x4b400000;
        *sum8 += codes;
        store_codes(codes, i, words);
    }
    // An infinity has no code. With an infinite scale, the result would depend on how a tile takes off zero points.
    return largest < INFINITY ? largest * (1.0f / MAX_CODE) : NAN;
}
#endif

#define LANE_SUM(x) ((((x).s0 + (x).s4) + ((x).s2 + (x).s6)) + (((x).s1 + (x).s5) + ((x).s3 + (x).s7)))

// `affine` is the norm's gain [inputs], then its bias [inputs].
OUT_OF_LINE void stage_row(global const float *x, global const float *affine, global uint *staged,
                           const ProductArguments *arguments, Staging staging) {
    const ProductArguments product = *arguments;
    const PanelLayout layout = product.layout;
    const int vectors = BLOCK_SIZE / 8;
    RowStatistics statistics = {0.0f, 1.0f};
    if (staging.has_norm) statistics = row_statistics(x, layout.inputs, staging.centered, staging.epsilon);

    for (int group = 0; group < layout.groups; group++) {
        float8 group_sum8 = 0.0f;
        for (int start = 0; start < layout.padded_group_size; start += BLOCK_SIZE) {
            global BlockScale *block = (global BlockScale *)(staged + BLOCK_SLICES);
            const int first = group * layout.group_size + start;
            const int valid = layout.group_size - start;
            global const float *gain = affine + first, *bias = gain + layout.inputs;
            float8 values[MAX_BLOCK_SIZE / 8];
            if (valid < BLOCK_SIZE)
                EACH_EIGHT {
                    const int k = i * 8, count = valid - k;
                    float8 value = load_up_to_8(x + first + k, count);
                    if (staging.has_norm)
                        value = normalize8(value, statistics, load_up_to_8(gain + k, count),
                                           load_up_to_8(bias + k, count));
                    values[i] = keep_first(value, count);
                }
            else if (staging.has_norm)
                EACH_EIGHT
                    values[i] = normalize8(vload8(i, x + first), statistics, vload8(i, gain), vload8(i, bias));
            else
                EACH_EIGHT values[i] = vload8(i, x + first);
#if INPUT_BITS == 32
            EACH_EIGHT vstore8(as_uint8(values[i]), i, staged);
            if (OFFSETS) {
                float8 sum8 = 0.0f;
                EACH_EIGHT sum8 += values[i];
                block->total = LANE_SUM(sum8);
            }
#else
            int8 sum8;
            const float scale = quantize_block(values, vectors, staged, &sum8);
            block->scale = scale;
            if (OFFSETS) block->total = LANE_SUM(sum8) * scale;
            if (INPUT_BITS == 16) block->offset = -LANE_SUM(sum8);
            else group_sum8 = fma(convert_float8(sum8), (float8)scale, group_sum8);
#endif
            staged += BLOCK_SLICES + SCALE_WORDS;
        }
        if (INPUT_BITS == 8) ((global BlockScale *)staged)[-1].offset = -LANE_SUM(group_sum8);
    }
}
