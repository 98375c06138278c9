// y = epilogue(norm(x) @ W.T) in one launch, for CPUs. linear_common.cl gives the formula and the order of the sums.
//
// x            f32 [rows, inputs]
// y, residual  f32 [rows, outputs]; they may be one buffer
// constants    f32: bias [strips of the whole matrix, 32] if has_bias, then the norm's gain and bias [2, inputs]
// workspace    [work-items, item_rows, staging.row_words]
//
// The global size is (shares of the strips, blocks of `item_rows` rows) and the local size 1. A work-item stages
// its rows in its own part of the workspace, then walks its strips, each in tiles of up to `tile_rows` rows whose
// sums stay in registers. Needs linear_stage.cl and linear_pairs.cl.

#define MAX_TILE_ROWS 6
#define STRIP_VECTORS (STRIP_COLUMNS / 8)
#define STEPS_PER_WORD (INTEGER ? CODES_PER_WORD / 2 : CODES_PER_WORD)

#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 3)
#else
#define PREFETCH(address)
#endif
#ifndef PREFETCH_BYTES
#define PREFETCH_BYTES 1024
#endif

// The bounds are constants and the conditions fold once a tile is inlined, so the arrays become registers.
#define EACH_ROW(r) UNROLL for (int r = 0; r < MAX_TILE_ROWS; r++) if (r < rows)
#define EACH_VECTOR(v) UNROLL for (int v = 0; v < STRIP_VECTORS; v++) if (v < vectors)

typedef struct {
    int rows;
    int item_rows;
    int tile_rows;
} Split;

INLINE float8 scales8(global const uchar *panel, int group, int side) {
#if !QUANTIZED
    return 1.0f;
#elif HALF_SCALES
    return vloada_half8(group * 2 + side, (global const half *)panel);
#else
    return ((global const float8 *)panel)[group * 2 + side];
#endif
}

INLINE int8 zeros8(global const uchar *panel, Layout layout, int group, int side) {
    return QUANTIZED ? convert_int8(((global const uchar8 *)panel_zeros(panel, layout, group))[side]) : (int8)0;
}

#if INTEGER
// Inputs `step` and `step` + CODES_PER_WORD / 2 of eight columns.
INLINE uint8 weight_pairs(global const Word *words, int step) {
    const ushort16 shifted = *(global const ushort16 *)words >> (ushort)(step * CODE_BITS);
    return as_uint8(shifted & (ushort)CODE_MASK);
}
#else
INLINE float8 unscaled_weights(global const Word *words, int step, int8 zeros) {
#if QUANTIZED
    return convert_float8(as_int8((*(global const uint8 *)words >> (step * CODE_BITS)) & CODE_MASK) - zeros);
#elif CODE_BITS == 32
    return *(global const float8 *)words;
#elif BFLOAT
    return as_float8(convert_uint8(*(global const ushort8 *)words) << 16);
#else
    return vloada_half8(0, (global const half *)words);
#endif
}
#endif

// sums[r][v] for `rows` staged rows and `vectors` times 8 columns, starting at `panel`.
INLINE void multiply_tile(const int rows, const int vectors, global const uint *staged, int row_words,
                          global const uchar *panel, Layout layout, int block_size, float8 *sums) {
#define PANEL(v) (panel + (v / 2) * (size_t)layout.panel_bytes)
#define WORDS(v) (panel_words(PANEL(v), layout) + word * PANEL_COLUMNS + (v % 2) * 8)
#define SUM(r, v) sums[r * STRIP_VECTORS + v]
    EACH_ROW(r) EACH_VECTOR(v) SUM(r, v) = 0.0f;
    size_t word = 0;
    int block = 0;
    for (int group = 0; group < layout.groups; group++) {
        for (int start = 0; start < layout.padded_group_size; start += block_size, block++) {
            const size_t end = word + block_size / CODES_PER_WORD;
            int8 zeros[STRIP_VECTORS];
            EACH_VECTOR(v) zeros[v] = zeros8(PANEL(v), layout, group, v % 2);
#if INTEGER
#define BLOCK(r) ((global const BlockScale *)(staged + r * (size_t)row_words + padded_inputs(layout) / 2))[block]
            // Unsigned sums may wrap on the way; the last one is exact.
            uint8 partial[MAX_TILE_ROWS][STRIP_VECTORS];
            EACH_ROW(r) EACH_VECTOR(v) partial[r][v] = as_uint8(zeros[v]) * (0u - BLOCK(r).code_sum);
#else
            float8 partial[MAX_TILE_ROWS][STRIP_VECTORS];
            EACH_ROW(r) EACH_VECTOR(v) partial[r][v] = 0.0f;
#endif
            _Pragma("nounroll") do {
                EACH_VECTOR(v) if (v % 2 == 0) PREFETCH((size_t)WORDS(v) + PREFETCH_BYTES);
                UNROLL for (int step = 0; step < STEPS_PER_WORD; step++) {
                    global const uint *input = staged + word * STEPS_PER_WORD + step;
                    EACH_VECTOR(v) EACH_ROW(r) {
                        const uint value = input[r * (size_t)row_words];
#if INTEGER
                        partial[r][v] += pair_products(weight_pairs(WORDS(v), step), (uint8)value);
#else
                        const float8 weights = unscaled_weights(WORDS(v), step, zeros[v]);
                        partial[r][v] = fma((float8)as_float(value), weights, partial[r][v]);
#endif
                    }
                }
            } while (++word < end);
            EACH_VECTOR(v) {
                const float8 scales = scales8(PANEL(v), group, v % 2);
#if INTEGER
                EACH_ROW(r) SUM(r, v) = fma(convert_float8(as_int8(partial[r][v])), scales * BLOCK(r).scale, SUM(r, v));
#else
                EACH_ROW(r) SUM(r, v) = fma(partial[r][v], scales, SUM(r, v));
#endif
            }
        }
    }
}

// Each shape is a function of its own, which gets the registers to itself.
#define DEFINE_TILE(ROWS, VECTORS)                                                                              \
    static __attribute__((noinline)) void multiply_##ROWS##_rows(                                               \
        global const uint *staged, int row_words, global const uchar *strip, const Product *product, float8 *sums) { \
        _Pragma("nounroll") for (int v = 0; v < STRIP_VECTORS; v += VECTORS)                                    \
            multiply_tile(ROWS, VECTORS, staged, row_words, panel_at(strip, product->layout, v / 2),            \
                          product->layout, product->block_size, sums + v);                                      \
    }

DEFINE_TILE(1, 4)
DEFINE_TILE(2, 2)
DEFINE_TILE(3, 2)
DEFINE_TILE(4, 2)
DEFINE_TILE(5, 2)
DEFINE_TILE(6, 2)

// The epilogue for one row of one strip.
INLINE void finish_row(const float8 *sums, global const float *bias, global const float *residual, global float *y,
                       int columns, const Product *product) {
    _Pragma("nounroll") for (int v = 0; v * 8 < columns; v++) {
        float8 value = product->has_bias ? sums[v] + vload8(v, bias) : sums[v];
        value = activate8(value, product->activation);
        if (product->gated) value *= product->has_bias ? sums[v + 2] + vload8(v + 2, bias) : sums[v + 2];
        if (product->has_residual) value += load_up_to_8(residual + v * 8, columns - v * 8);
        store_up_to_8(value, y + v * 8, columns - v * 8);
    }
}

typedef struct {
    Product product;
    Staging staging;
    int affine_offset;
    Split split;
} Arguments;

kernel void linear(global const float *x, global float *y, global const float *residual, global uint *workspace,
                   global const uchar *weights, global const float *constants, Arguments arguments) {
    const Product product = arguments.product;
    const Split split = arguments.split;
    const int row_words = arguments.staging.row_words;
    const size_t share = get_group_id(0), shares = get_num_groups(0);
    const size_t first_row = get_group_id(1) * split.item_rows;
    const int rows = min(split.item_rows, split.rows - (int)first_row);

    global uint *staged = workspace + (first_row * shares + share * rows) * row_words;
    for (int r = 0; r < rows; r++)
        stage_row(x + (first_row + r) * product.layout.inputs, constants + arguments.affine_offset,
                  staged + r * (size_t)row_words, product, arguments.staging);

    const int strip_outputs = product.gated ? PANEL_COLUMNS : STRIP_COLUMNS;
    const int end_strip = product.strips * (share + 1) / shares;
    for (int strip = product.strips * share / shares; strip < end_strip; strip++) {
        global const uchar *panels = panel_at(weights, product.layout, strip * 2);
        global const float *bias = constants + (product.first_strip + strip) * STRIP_COLUMNS;
        const int column = (product.first_strip + strip) * strip_outputs;
        const int columns = min(strip_outputs, product.outputs - column);
        // Tiles of nearly equal height: 7 rows run faster as 4 + 3 than as 6 + 1.
        for (int row = 0, tiles = (rows + split.tile_rows - 1) / split.tile_rows; tiles > 0; tiles--) {
            const int height = (rows - row + tiles - 1) / tiles;
            global const uint *tile = staged + row * (size_t)row_words;
            float8 sums[MAX_TILE_ROWS * STRIP_VECTORS];
            switch (height) {
                case 1: multiply_1_rows(tile, row_words, panels, &product, sums); break;
                case 2: multiply_2_rows(tile, row_words, panels, &product, sums); break;
                case 3: multiply_3_rows(tile, row_words, panels, &product, sums); break;
                case 4: multiply_4_rows(tile, row_words, panels, &product, sums); break;
                case 5: multiply_5_rows(tile, row_words, panels, &product, sums); break;
                default: multiply_6_rows(tile, row_words, panels, &product, sums); break;
            }
            for (int r = 0; r < height; r++, row++) {
                const size_t offset = (first_row + row) * product.outputs + column;
                finish_row(sums + r * STRIP_VECTORS, bias, residual + offset, y + offset, columns, &product);
            }
        }
    }
}
