// The CPU matrix kernel in which each tile of rows unpacks the weights for itself, as they stream in.
//
// multiply_few gives sums[row][stream][STRIP_VECTORS] for STREAMS(rows) strips at once.

#include "linear/lookahead.cl"

#define WORDS_PER_LINE (64 / PANEL_COLUMNS / (int)sizeof(Word))
// Of the inner loop; a block is a whole number of turns.
#define WORDS_PER_TURN (SHORT_BLOCK ? SHORT_BLOCK / CODES_PER_WORD : QUANTIZED ? BUNDLE_WORDS : 4)

// One or two rows wait on memory, and a core reads three distant sequences about half as fast again as it reads one.
#define MOST_STREAMS 3
#define STREAMS(rows) ((rows) == 1 ? MOST_STREAMS : (rows) == 2 ? 2 : 1)
#define PREFETCH_BYTES (streams > 1 ? 768 : 4096)

INLINE int tile_count(int rows) {
    return rows <= MAX_TILE_ROWS ? 1 : (rows + SHARING_TILE_ROWS - 1) / SHARING_TILE_ROWS;
}

#define EACH_VECTOR(v) UNROLL for (int v = 0; v < 2 * MOST_STREAMS; v++) if (v < 2 * streams)
#define PANEL(v) panels[v / PANEL_VECTORS]
#define PART(v) (v % PANEL_VECTORS)
#define WORDS(v, word) (words_at[v / PANEL_VECTORS] + (word) * PANEL_COLUMNS + PART(v) * WIDTH)
#define SUM(r, v) totals[r][v]
#define SCALE_AT(r, slice) ((global const BlockScale *)(row_starts[r] + (slice)))

// `rows` staged rows times side `side` of each strip.
INLINE void multiply_panels(const int rows, global const uint *staged, size_t row_words,
                            global const uchar *const *strips, int side, ProductArguments product,
                            Lookahead ahead, floatv *sums) {
    const PanelLayout layout = product.layout;
    const int streams = STREAMS(rows), group_blocks = SHORT_GROUP ? 1 : layout.padded_group_size / BLOCK_SIZE;
    const bool looks_ahead = SIDES == 1 && streams == 1 && (LONE_TILE_LOOKS_AHEAD || ahead.stride);
    global const uint *row_starts[MAX_TILE_ROWS];
    global const uchar *panels[2 * MOST_STREAMS];
    global const Word *words_at[2 * MOST_STREAMS];
    floatv totals[MAX_TILE_ROWS][2 * MOST_STREAMS];
    EACH_ROW(r) {
        row_starts[r] = staged + r * row_words;
        KEEP_ADDRESS(row_starts[r]);
    }
    EACH_VECTOR(v) PANEL(v) = panel_at(strips[v / 2], layout, side + v % 2 / PANEL_VECTORS);
    EACH_VECTOR(v) words_at[v / PANEL_VECTORS] = panel_words(PANEL(v), layout);
    EACH_ROW(r) EACH_VECTOR(v) SUM(r, v) = 0.0f;

    // The header that will be read next is asked for a piece with each group.
    const size_t header_stride = (layout.header_bytes + layout.groups - 1) / layout.groups;
    size_t header = (size_t)layout.panel_bytes * (2 / SIDES), first_slice = 0;
    for (int group = 0; group < layout.groups; group++, header += header_stride) {
        EACH_VECTOR(v) if (QUANTIZED && PART(v) == 0 && !looks_ahead) {
            PREFETCH(PANEL(v) + header);
            if (FACTOR_BYTES * (1 + OFFSETS) + STORED_ZEROS > 4) PREFETCH(PANEL(v) + header + 64);
        }
        const size_t group_end = first_slice + group_blocks * (BLOCK_SLICES + SCALE_WORDS);
        floatv group_sums[MAX_TILE_ROWS][2 * MOST_STREAMS];
        EACH_ROW(r) EACH_VECTOR(v) group_sums[r][v] = 0.0f;
        NO_UNROLL do {
            intv zeros[2 * MOST_STREAMS];
            Lanes partial[MAX_TILE_ROWS][2 * MOST_STREAMS];
            EACH_VECTOR(v) zeros[v] = load_zeros(PANEL(v), layout, group, PART(v));
            const size_t block_end = first_slice + BLOCK_SLICES;
            EACH_ROW(r) EACH_VECTOR(v) partial[r][v] = start_block(SCALE_AT(r, block_end), zeros[v]);
            NO_UNROLL do {
                if (looks_ahead) look_ahead(&ahead, WORDS_PER_TURN * CODES_PER_WORD);
                else UNROLL for (int word = 0; word < STORED_WORD(WORDS_PER_TURN); word += WORDS_PER_LINE)
                    EACH_VECTOR(v) if (PART(v) == 0) PREFETCH((size_t)WORDS(v, word) + PREFETCH_BYTES);
                UNROLL for (int word = 0; word < WORDS_PER_TURN; word++) {
                    const int place = word % BUNDLE_WORDS, high_word = STORED_WORD(word) - place + BUNDLE_WORDS;
                    // Two vectors at a time, because 16 registers hold no more of them beside the sums.
                    UNROLL for (int pair = 0; pair < 2 * MOST_STREAMS; pair += 2) if (pair < 2 * streams) {
                        Words low[2];
                        UNROLL for (int slice = 0; slice < SLICES_PER_WORD; slice++) {
                            Lanes weights[2];
                            UNROLL for (int v = pair; v < pair + 2; v++) {
                                // A tall tile has no registers to keep the words in between slices.
                                if (slice == 0 || (WIDTH == 8 && rows > 4))
                                    low[v % 2] = *(global const Words *)WORDS(v, STORED_WORD(word));
                                const Words high = HIGH_BITS ? *(global const Words *)WORDS(v, high_word) : low[v % 2];
                                weights[v % 2] = slice_weights(low[v % 2], high, place, slice, zeros[v]);
                            }
                            EACH_ROW(r) {
                                const uintv inputs = row_starts[r][first_slice + word * SLICES_PER_WORD + slice];
                                UNROLL for (int v = pair; v < pair + 2; v++) {
                                    partial[r][v] = multiply_add(weights[v % 2], inputs, partial[r][v]);
                                    KEEP_ORDER(partial[r][v]);
                                }
                            }
                        }
                    }
                }
                EACH_VECTOR(v) if (PART(v) == 0) {
                    words_at[v / PANEL_VECTORS] += STORED_WORD(WORDS_PER_TURN) * PANEL_COLUMNS;
                    KEEP_ADDRESS(words_at[v / PANEL_VECTORS]);
                }
                first_slice += WORDS_PER_TURN * SLICES_PER_WORD;
            } while (!SHORT_BLOCK && first_slice < block_end);

            EACH_VECTOR(v) {
                const floatv scales = INPUT_BITS == 8 ? (floatv)0.0f : load_scales(PANEL(v), layout, group, PART(v));
                const floatv offsets = load_offsets(PANEL(v), layout, group, PART(v));
                EACH_ROW(r) {
                    floatv *gathering = INPUT_BITS == 8 ? &group_sums[r][v] : &SUM(r, v);
                    *gathering = end_block(SCALE_AT(r, first_slice), partial[r][v], scales, *gathering);
                    SUM(r, v) = add_offsets(SCALE_AT(r, first_slice), offsets, SUM(r, v));
                }
            }
            first_slice += SCALE_WORDS;
        } while (!SHORT_GROUP && first_slice < group_end);

        if (INPUT_BITS == 8) EACH_VECTOR(v) {
            const intv zeros = load_zeros(PANEL(v), layout, group, PART(v));
            const floatv scales = load_scales(PANEL(v), layout, group, PART(v));
            EACH_ROW(r) SUM(r, v) = end_group(SCALE_AT(r, first_slice) - 1, group_sums[r][v], zeros, scales, SUM(r, v));
        }
    }
    EACH_ROW(r) EACH_VECTOR(v) sums[(r * streams + v / 2) * STRIP_VECTORS + side * 2 + v % 2] = SUM(r, v);
}

// Each height is a function of its own, which gets the registers to itself.
#define DEFINE_FEW(ROWS)                                                                                         \
    OUT_OF_LINE void multiply_few_##ROWS(global const uint *staged, int row_words, global const uchar *const *strips, \
                                         const ProductArguments *product, Lookahead ahead, floatv *sums) {       \
        NO_UNROLL for (int side = 0; side < SIDES; side++)                                                       \
            multiply_panels(ROWS, staged, row_words, strips, side, *product, ahead, sums);                       \
    }
#define CALL_FEW(ROWS) \
    if (rows == ROWS) multiply_few_##ROWS(staged, row_words, strips, product, ahead, sums);

#if MAX_TILE_ROWS == 8
#define TALL_TILES(X) X(7) X(8)
#else
#define TALL_TILES(X)
#endif
#define FEW_HEIGHTS(X) X(1) X(2) X(3) X(4) X(5) X(6) TALL_TILES(X)

FEW_HEIGHTS(DEFINE_FEW)

OUT_OF_LINE void multiply_few(int all_rows, global const uint *staged, int row_words,
                              global const uchar *const *strips, const ProductArguments *product, floatv *sums) {
    const PanelLayout layout = product->layout;
    const int tiles = tile_count(all_rows), turn_inputs = WORDS_PER_TURN * CODES_PER_WORD;
    Lookahead ahead = {0, 0, 0};
    if (tiles > 1 || LONE_TILE_LOOKS_AHEAD)
        ahead = lookahead(panel_at(strips[0], layout, 2), layout, tiles, turn_inputs);
    // 7 rows run faster as 4 + 3 than as 6 + 1.
    NO_UNROLL for (int tile = 0; tile < tiles; tile++) {
        const int rows = all_rows / tiles + (tile < all_rows % tiles);
        FEW_HEIGHTS(CALL_FEW)
        staged += rows * row_words, sums += rows * STRIP_VECTORS;
        ahead.address += ahead.stride * (padded_inputs(layout) / turn_inputs);
    }
}

#undef EACH_VECTOR
#undef PANEL
#undef SUM
#undef WORDS
