// The CPU matrix kernel's inner loop: a few staged rows times a strip of weights, with the sums in registers.
//
// multiply_tile gives sums[row][STRIP_VECTORS] for 2 to MAX_TILE_ROWS rows and one strip, or
// sums[stream][STRIP_VECTORS] for one row and STREAMS strips. Needs linear_stage.cl and linear_pairs.cl.

#define MAX_TILE_ROWS 6
#define STRIP_VECTORS (STRIP_COLUMNS / 8)
#define STEPS_PER_WORD (INTEGER ? CODES_PER_WORD / 2 : CODES_PER_WORD)
#define WORDS_PER_LINE (64 / PANEL_COLUMNS / (int)sizeof(Word))
#define WORDS_PER_TURN (QUANTIZED ? 1 : 4)  // of the inner loop; a block is a whole number of turns

// One row waits on memory, and a core reads three distant sequences about half as fast again as it reads one.
#define STREAMS 3
#define STREAM_PREFETCH_BYTES 1024

// A prefetch past the end of a buffer does no harm on these processors. OpenCL's own prefetch() does nothing on PoCL.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(address))
#else
#define PREFETCH(address)
#endif

// Left to itself, LLVM moves a word's additions after its products, which it spills meanwhile, and works each
// row's address out again from the one before. These emit no instruction.
#ifdef __AVX2__
#define KEEP_ORDER(vector) __asm__ volatile("" : "+x"(vector))
#define KEEP_ADDRESS(pointer) __asm__("" : "+r"(pointer))
#else
#define KEEP_ORDER(vector)
#define KEEP_ADDRESS(pointer)
#endif

// What a tile asks the cache for while it works on a panel: `address`, and `step` bytes further with each
// cache line that it reads.
typedef struct {
    size_t address;
    size_t step;
} Lookahead;

// The words of eight columns.
#if CODE_BITS == 16
typedef ushort8 Words;
#else
typedef uint8 Words;
#endif

INLINE float8 scales8(global const uchar *panel, int group, int vector) {
#if !QUANTIZED
    return 1.0f;
#elif HALF_SCALES
    return vloada_half8(group * 2 + vector, (global const half *)panel);
#else
    return ((global const float8 *)panel)[group * 2 + vector];
#endif
}

INLINE int8 zeros8(global const uchar *panel, Layout layout, int group, int vector) {
    return QUANTIZED ? convert_int8(((global const uchar8 *)panel_zeros(panel, layout, group))[vector]) : (int8)0;
}

#if INTEGER

// Unsigned, because a sum may wrap on its way; its last value is exact.
typedef uint8 Lanes;

INLINE global const BlockScale *block_scale(global const uint *row, Layout layout, size_t block) {
    return (global const BlockScale *)(row + padded_inputs(layout) / 2) + block;
}

INLINE Lanes start_block(global const uint *row, Layout layout, size_t block, int8 zeros) {
    return as_uint8(zeros * block_scale(row, layout, block)->negated_sum);
}

// Inputs `step` and `step` + CODES_PER_WORD / 2 of eight columns. The zero points are in the sum from its start.
INLINE Lanes step_weights(Words words, int step, int8 zeros) {
    return as_uint8((as_ushort16(words) >> (ushort)(step * CODE_BITS)) & (ushort)CODE_MASK);
}

INLINE Lanes multiply_add(Lanes weights, uint8 inputs, Lanes partial) {
    return partial + pair_products(weights, inputs);
}

INLINE float8 end_block(global const uint *row, Layout layout, size_t block, Lanes partial, float8 scales, float8 sum) {
    return fma(convert_float8(as_int8(partial)), scales * block_scale(row, layout, block)->scale, sum);
}

#else

typedef float8 Lanes;

INLINE Lanes start_block(global const uint *row, Layout layout, size_t block, int8 zeros) { return 0.0f; }

// Input `step` of eight columns, before scaling.
INLINE Lanes step_weights(Words words, int step, int8 zeros) {
#if QUANTIZED
    return convert_float8(as_int8((words >> (step * CODE_BITS)) & CODE_MASK) - zeros);
#elif CODE_BITS == 32
    return as_float8(words);
#elif BFLOAT
    return as_float8(convert_uint8(words) << 16);
#else
    return vloada_half8(0, (const half *)&words);
#endif
}

INLINE Lanes multiply_add(Lanes weights, uint8 inputs, Lanes partial) {
    return fma(weights, as_float8(inputs), partial);
}

INLINE float8 end_block(global const uint *row, Layout layout, size_t block, Lanes partial, float8 scales, float8 sum) {
    return fma(partial, scales, sum);
}

#endif

// The bounds are constants and the conditions fold once a tile is inlined, so the arrays become registers.
#define EACH_ROW(r) UNROLL for (int r = 0; r < MAX_TILE_ROWS; r++) if (r < rows)
#define EACH_VECTOR(v) UNROLL for (int v = 0; v < 2 * STREAMS; v++) if (v < 2 * streams)
#define ROW(r) row_starts[r]
#define PANEL(v) panels[v / 2]
#define WORDS(v) (panel_words(PANEL(v), layout) + word * PANEL_COLUMNS + v % 2 * 8)
#define SUM(r, v) sums[(r * streams + v / 2) * STRIP_VECTORS + side * 2 + v % 2]

// `rows` staged rows times panel `side` of each of `streams` strips.
INLINE void multiply_panels(const int rows, const int streams, global const uint *staged, size_t row_words,
                            global const uchar *const *strips, int side, const Product *product, Lookahead ahead,
                            float8 *sums) {
    const Layout layout = product->layout;
    const size_t block_words = product->block_size / CODES_PER_WORD;
    const size_t group_words = layout.padded_group_size / CODES_PER_WORD;
    global const uint *row_starts[MAX_TILE_ROWS];
    global const uchar *panels[STREAMS];
    EACH_ROW(r) {
        ROW(r) = staged + r * row_words;
        KEEP_ADDRESS(ROW(r));
    }
    EACH_VECTOR(v) PANEL(v) = panel_at(strips[v / 2], layout, side);
    EACH_ROW(r) EACH_VECTOR(v) SUM(r, v) = 0.0f;

    size_t word = 0, block = 0;
    for (int group = 0; group < layout.groups; group++) {
        const size_t group_end = word + group_words;
        do {
            int8 zeros[2 * STREAMS];
            Lanes weights[2 * STREAMS], partial[MAX_TILE_ROWS][2 * STREAMS];
            EACH_VECTOR(v) zeros[v] = zeros8(PANEL(v), layout, group, v % 2);
            EACH_ROW(r) EACH_VECTOR(v) partial[r][v] = start_block(ROW(r), layout, block, zeros[v]);

            const size_t block_end = word + block_words;
            NO_UNROLL do {
                UNROLL for (int i = 0; i < WORDS_PER_TURN; i++, word++) {
                    if (i % WORDS_PER_LINE == 0) {
                        if (streams == 1) PREFETCH(ahead.address += ahead.step);
                        else EACH_VECTOR(v) if (v % 2 == 0) PREFETCH((size_t)WORDS(v) + STREAM_PREFETCH_BYTES);
                    }
                    Words words[2 * STREAMS];
                    UNROLL for (int step = 0; step < STEPS_PER_WORD; step++) {
                        // A tall tile has no register to keep the words in between steps.
                        if (step == 0 || rows > 4) EACH_VECTOR(v) words[v] = *(global const Words *)WORDS(v);
                        EACH_VECTOR(v) weights[v] = step_weights(words[v], step, zeros[v]);
                        EACH_ROW(r) {
                            const uint8 inputs = ROW(r)[word * STEPS_PER_WORD + step];
                            EACH_VECTOR(v) {
                                partial[r][v] = multiply_add(weights[v], inputs, partial[r][v]);
                                KEEP_ORDER(partial[r][v]);
                            }
                        }
                    }
                }
            } while (word < block_end);

            EACH_VECTOR(v) {
                const float8 scales = scales8(PANEL(v), group, v % 2);
                EACH_ROW(r) SUM(r, v) = end_block(ROW(r), layout, block, partial[r][v], scales, SUM(r, v));
            }
            block++;
        } while (word < group_end);
    }
}

// Each shape is a function of its own, which gets the registers to itself.
#define DEFINE_TILE(NAME, ROWS, STREAM_COUNT)                                                                \
    static __attribute__((noinline)) void NAME(global const uint *staged, int row_words,                     \
                                               global const uchar *const *strips, const Product *product,    \
                                               const Lookahead *ahead, float8 *sums) {                       \
        NO_UNROLL for (int side = 0; side < 2; side++) {                                                     \
            const Lookahead side_ahead = {ahead->address + side * product->layout.panel_bytes, ahead->step}; \
            multiply_panels(ROWS, STREAM_COUNT, staged, row_words, strips, side, product, side_ahead, sums); \
        }                                                                                                    \
    }

DEFINE_TILE(multiply_1_row, 1, STREAMS)
DEFINE_TILE(multiply_2_rows, 2, 1)
DEFINE_TILE(multiply_3_rows, 3, 1)
DEFINE_TILE(multiply_4_rows, 4, 1)
DEFINE_TILE(multiply_5_rows, 5, 1)
DEFINE_TILE(multiply_6_rows, 6, 1)

INLINE void multiply_tile(int rows, global const uint *staged, int row_words, global const uchar *const *strips,
                          const Product *product, const Lookahead *ahead, float8 *sums) {
    switch (rows) {
        case 1: multiply_1_row(staged, row_words, strips, product, ahead, sums); break;
        case 2: multiply_2_rows(staged, row_words, strips, product, ahead, sums); break;
        case 3: multiply_3_rows(staged, row_words, strips, product, ahead, sums); break;
        case 4: multiply_4_rows(staged, row_words, strips, product, ahead, sums); break;
        case 5: multiply_5_rows(staged, row_words, strips, product, ahead, sums); break;
        default: multiply_6_rows(staged, row_words, strips, product, ahead, sums); break;
    }
}
