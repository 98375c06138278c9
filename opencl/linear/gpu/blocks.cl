// What the GPU matrix kernels share: their arguments, a column's block of weights, and the epilogue.
//
// x            f32 [rows, inputs], or the workspace that stage.cl has filled
// y, residual  f32 [rows, outputs]; they may be one buffer
// bias         f32 [panels of the whole matrix or stack, PANEL_COLUMNS]
//
// Block b belongs to slice b % SLICES. A slice sums its blocks in order from zero, and the slices' sums are added in
// order. sliced.cl gives each slice a lane and tiled.cl walks them one after another, to the same bits.
//
// ROUTED  1 for a stack of experts, whose work-groups take the tiles of the table in `workspace`

#include "linear/routes.cl"
#include "linear/gpu/inputs.cl"

#define SLICES 32
#define LOW_WORDS (BLOCK * LOW_BITS / 32)
#define EACH_EIGHT(e) UNROLL for (int e = 0; e < EIGHTS; e++)

#define LINEAR_ARGUMENTS(PRODUCT)                                                                                \
    global const void *x, global float *y, global const float *residual, int rows, global const uchar *weights,  \
        global const float *bias, global const float *affine, ProductArguments PRODUCT, Staging staging

// FIND_ROWS makes `own`, the work-group's rows, and turns to their matrix. Without rows, the whole work-group returns.
// It changes a copy of the product, because PoCL's work-items share a struct argument.
#if ROUTED
#define ARGUMENTS LINEAR_ARGUMENTS(stack), global const int *workspace, Routing routing
#define FIND_ROWS(height)                                                        \
    ProductArguments product = stack;                                            \
    const Rows own = routed_rows(get_group_id(0), workspace, routing, &product); \
    if (!own.count) return;                                                      \
    weights = panel_at(weights, product.layout, 2 * own.skipped_strips);         \
    if (product.has_bias) bias += own.earlier_strips * STRIP_COLUMNS
#else
#define ARGUMENTS LINEAR_ARGUMENTS(product)
#define FIND_ROWS(height) const Rows own = neighbouring_rows(get_group_id(0), height, rows)
#endif
// Rows past the last repeat it, and their sums are dropped.
#define ROW_OF_X(r) input_row(own, min(r, own.count - 1))

typedef struct {
    uint low[LOW_WORDS], high;
    ColumnTerms terms;
} Weights;

// Past the last panel or block this repeats the last, so that no load stands in a branch.
INLINE Weights load_weights(global const uchar *weights, ProductArguments product, Staging staging, int panel_index,
                            int column, int block) {
    block = min(block, staging.blocks - 1);
    global const uchar *panel = panel_at(weights, product.layout, min(panel_index, 2 * product.strips - 1));
    global const uint *words =
        (global const uint *)panel_words(panel, product.layout) + block * (BLOCK * CODE_BITS / 32 * PANEL_COLUMNS);
    Weights loaded;
#if LOW_WORDS >= 4
    UNROLL for (int i = 0; i < LOW_WORDS; i += 4) {
        const uint4 piece = ((global const uint4 *)words)[i / 4 * PANEL_COLUMNS + column];
        loaded.low[i] = piece.x, loaded.low[i + 1] = piece.y, loaded.low[i + 2] = piece.z, loaded.low[i + 3] = piece.w;
    }
#else
    const uint2 piece = ((global const uint2 *)words)[column];
    loaded.low[0] = piece.x, loaded.low[1] = piece.y;
#endif
    loaded.high = HIGH_BITS ? words[LOW_WORDS * PANEL_COLUMNS + column] : 0;
    loaded.terms = column_terms(panel, product.layout, group_of(block, staging), column);
    return loaded;
}

#if QUANTIZED
// The `e`th eight codes as bytes: the even and the odd ones if NIBBLES, else the first four and the last.
INLINE uint2 eight_codes(const Weights *block, int e) {
#if NIBBLES
    const uint2 low = (uint2)block->low[e] >> (uint2)(0, 4) & 0x0f0f0f0fu;
    return low | ((uint2)(block->high >> e * HIGH_BITS) >> (uint2)(0, 4) & HIGH_MASK * 0x01010101u) << 4;
#else
    return (uint2)(block->low[2 * e], block->low[2 * e + 1]);
#endif
}
#endif

#if INPUT_BITS == 8

#define SIGN_SHIFT (CODE_BITS == 8 ? 128 : 0)  // the instruction takes signed bytes
// A block's products are added to ROUNDER's bits, which makes a float of them without a conversion.
#define NO_PRODUCTS as_int(ROUNDER)

INLINE Eight eight_weights(const Weights *block, int e) { return eight_codes(block, e) ^ SIGN_SHIFT * 0x01010101u; }

// The scale, the offset and the negated zero point.
INLINE float4 weight_terms(ColumnTerms terms) {
    return (float4)(terms.scale, terms.offset, SIGN_SHIFT - terms.zero, 0);
}

INLINE float add_block(float sum, int products, float4 weight, BlockTerms input) {
    sum = fma(fma(weight.z, input.y, as_float(products) - ROUNDER), weight.x * input.x, sum);
    return OFFSETS ? fma(weight.y, input.x * input.y, sum) : sum;
}

#else

#define FOUR_WORDS(i) (uint4)(block->low[i], block->low[(i) + 1], block->low[(i) + 2], block->low[(i) + 3])

INLINE Eight eight_weights(const Weights *block, int e) {
#if QUANTIZED
    const ColumnTerms terms = block->terms;
    const uint2 codes = eight_codes(block, e);
    const float4 a = byte_values(codes.x, terms.zero), b = byte_values(codes.y, terms.zero);
    const float8 centered = NIBBLES ? (float8)(a.x, b.x, a.y, b.y, a.z, b.z, a.w, b.w) : (float8)(a, b);
    return OFFSETS ? fma(centered, (float8)terms.scale, (float8)terms.offset) : centered * terms.scale;
#elif CODE_BITS == 32
    return as_float8((uint8)(FOUR_WORDS(8 * e), FOUR_WORDS(8 * e + 4)));
#else
    const uint4 bits = FOUR_WORDS(4 * e);
    if (BFLOAT) return as_float8(convert_uint8(as_ushort8(bits)) << 16);
    return (float8)(half_values(bits.lo), half_values(bits.hi));
#endif
}

#endif

// The epilogue for one column of one of this launch's panels. `up` is that column's sum in the next panel.
INLINE void finish(float sum, float up, size_t row, int panel, int column, ProductArguments product,
                   global const float *bias, global const float *residual, global float *y) {
    const int whole_panel = 2 * product.first_strip + panel, bias_index = whole_panel * PANEL_COLUMNS + column;
    const int output = product.gated ? whole_panel / 2 * PANEL_COLUMNS + column : bias_index;
    if (panel >= 2 * product.strips || (product.gated && panel % 2) || output >= product.outputs) return;
    float value = activate1(product.has_bias ? sum + bias[bias_index] : sum, product.activation);
    if (product.gated) value *= product.has_bias ? up + bias[bias_index + PANEL_COLUMNS] : up;
    const size_t offset = row * product.outputs + output;
    y[offset] = product.has_residual ? value + residual[offset] : value;
}
