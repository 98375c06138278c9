// The CPU matrix kernel for several tiles of rows. A chunk of a strip's weights is unpacked once, into the
// first-level cache, and every tile of rows multiplies by it there.
//
// multiply_many gives sums[row][STRIP_VECTORS] for up to MAX_ITEM_ROWS rows and one strip.

#include "linear/few_rows.cl"

// Up to this many tiles, it costs less to let each unpack for itself. With 16 lanes, loads are dearer than unpacking.
#if INPUT_BITS == 8 || (INPUT_BITS == 16 && WIDTH == 16)
#define MOST_STREAMED_TILES (SHORT_GROUP ? 3 : MAX_ITEM_ROWS)
#else
#define MOST_STREAMED_TILES (WIDTH == 16 || SHORT_BLOCK ? 1 : CODE_BITS < 8 ? 2 : 3)
#endif
#define CHUNK_BYTES 16384
#define CHUNK_SLICES (CHUNK_BYTES / (2 * (int)sizeof(Lanes)))
#define MOST_BLOCK_SLICES (MAX_BLOCK_SIZE / INPUTS_PER_WORD)
#define CHUNK_BLOCKS 32
#define TURN_INPUTS (SHORT_BLOCK ? SHORT_BLOCK : 8)  // of the inner loop
#define TURN_SLICES (TURN_INPUTS / INPUTS_PER_WORD)

#define EACH_VECTOR(v) UNROLL for (int v = 0; v < 2; v++)
#define PANEL(v) panel_at(strip, layout, side + v / PANEL_VECTORS)
#define WORDS(v, word) (panel_words(PANEL(v), layout) + (stored + (word)) * PANEL_COLUMNS + PART(v) * WIDTH)

// Where blocks are short, storing the sums after each takes a quarter of the time. 32 registers can keep them.
#define HOLDS_SUMS (WIDTH == 16 && SHORT_BLOCK)
#define SUM(r, v) (*(HOLDS_SUMS ? &held[r][v] : sums + r * STRIP_VECTORS + v))

typedef struct {
    Lanes weights[CHUNK_SLICES > MOST_BLOCK_SLICES ? CHUNK_SLICES : MOST_BLOCK_SLICES][2];
    floatv scales[CHUNK_BLOCKS][2], offsets[CHUNK_BLOCKS][2];
    intv zeros[CHUNK_BLOCKS][2];
    int first_block, blocks;
} Chunk;

OUT_OF_LINE void unpack_chunk(Chunk *restrict chunk, global const uchar *strip, int side,
                              const ProductArguments *arguments) {
    const ProductArguments product = *arguments;
    const PanelLayout layout = product.layout;
    const int group_blocks = layout.padded_group_size / BLOCK_SIZE, block_words = BLOCK_SIZE / CODES_PER_WORD;
    int group = chunk->first_block / group_blocks, in_group = chunk->first_block % group_blocks;
    size_t stored = STORED_WORD((size_t)chunk->first_block * block_words), slice = 0;
    for (int block = 0; block < chunk->blocks; block++) {
        intv zeros[2];
        EACH_VECTOR(v) {
            chunk->zeros[block][v] = zeros[v] = load_zeros(PANEL(v), layout, group, PART(v));
            chunk->scales[block][v] = load_scales(PANEL(v), layout, group, PART(v));
            if (OFFSETS) chunk->offsets[block][v] = load_offsets(PANEL(v), layout, group, PART(v));
        }
        for (int word = 0; word < block_words; word += BUNDLE_WORDS, stored += STORED_WORD(BUNDLE_WORDS)) {
            UNROLL for (int place = 0; place < BUNDLE_WORDS; place++, slice += SLICES_PER_WORD) EACH_VECTOR(v) {
                const Words low = *(global const Words *)WORDS(v, place);
                const Words high = HIGH_BITS ? *(global const Words *)WORDS(v, BUNDLE_WORDS) : low;
                UNROLL for (int i = 0; i < SLICES_PER_WORD; i++)
                    chunk->weights[slice + i][v] = centered(slice_weights(low, high, place, i, zeros[v]), zeros[v]);
            }
        }
        if (++in_group == group_blocks) group++, in_group = 0;
    }
}

// `sums` are [rows][STRIP_VECTORS], from this side's first vector on.
INLINE void multiply_chunk(const int rows, global const uint *staged, size_t row_words, const Chunk *chunk,
                           ProductArguments product, Lookahead ahead, floatv *sums) {
    global const uint *row_starts[MAX_TILE_ROWS];
    EACH_ROW(r) {
        row_starts[r] = staged + r * row_words + chunk->first_block * (BLOCK_SLICES + SCALE_WORDS);
        KEEP_ADDRESS(row_starts[r]);
    }
    floatv held[MAX_TILE_ROWS][2];
    if (HOLDS_SUMS) EACH_ROW(r) EACH_VECTOR(v) held[r][v] = sums[r * STRIP_VECTORS + v];
    const Lanes *weights_at = chunk->weights[0];
    size_t slice = 0;
    NO_UNROLL for (int block = 0; block < chunk->blocks; block++, slice += SCALE_WORDS) {
        Lanes partial[MAX_TILE_ROWS][2];
        EACH_ROW(r) EACH_VECTOR(v) partial[r][v] = 0;
        const size_t block_end = slice + BLOCK_SLICES;
        NO_UNROLL do {
            look_ahead(&ahead, TURN_INPUTS);
            UNROLL for (int i = 0; i < TURN_SLICES; i++) {
                Lanes weights[2];
                EACH_VECTOR(v) weights[v] = *weights_at++;
                EACH_ROW(r) {
                    const uintv inputs = row_starts[r][slice + i];
                    EACH_VECTOR(v) {
                        partial[r][v] = multiply_add(weights[v], inputs, partial[r][v]);
                        KEEP_ORDER(partial[r][v]);
                    }
                }
            }
            slice += TURN_SLICES;
        } while (!SHORT_BLOCK && slice < block_end);

        EACH_ROW(r) EACH_VECTOR(v) {
            global const BlockScale *scale = SCALE_AT(r, slice);
            const floatv scales = chunk->scales[block][v];
            // With 8-bit inputs, a block here is a whole group.
            if (INPUT_BITS != 8) SUM(r, v) = end_block(scale, partial[r][v], scales, SUM(r, v));
            SUM(r, v) = add_offsets(scale, OFFSETS ? chunk->offsets[block][v] : (floatv)0.0f, SUM(r, v));
            if (INPUT_BITS != 8) continue;
            const floatv group_sum = end_block(scale, partial[r][v], scales, 0.0f);
            SUM(r, v) = end_group(scale, group_sum, chunk->zeros[block][v], scales, SUM(r, v));
        }
    }
    if (HOLDS_SUMS) EACH_ROW(r) EACH_VECTOR(v) sums[r * STRIP_VECTORS + v] = held[r][v];
}

#define DEFINE_MANY(ROWS)                                                                                         \
    OUT_OF_LINE void multiply_chunk_##ROWS(global const uint *staged, int row_words, const Chunk *restrict chunk, \
                                           const ProductArguments *product, Lookahead ahead,                      \
                                           floatv *restrict sums) {                                               \
        multiply_chunk(ROWS, staged, row_words, chunk, *product, ahead, sums);                                    \
    }
#define CALL_MANY(ROWS) \
    if (height == ROWS) multiply_chunk_##ROWS(inputs, row_words, &chunk, product, ahead, sums + at);

// Tiles are of nearly equal height, so at least half the tallest.
#if MAX_TILE_ROWS == 6 && MOST_STREAMED_TILES == 1
#define MANY_HEIGHTS(X) X(3) X(4) X(5) X(6)
#elif SHARING_TILE_ROWS == 6
#define MANY_HEIGHTS(X) X(4) X(5) X(6)
#else
#define MANY_HEIGHTS(X) X(4) X(5) X(6) TALL_TILES(X)
#endif

MANY_HEIGHTS(DEFINE_MANY)

OUT_OF_LINE void multiply_many(int rows, global const uint *staged, int row_words, global const uchar *strip,
                               const ProductArguments *product, floatv *sums) {
    const PanelLayout layout = product->layout;
    const int block_size = SHORT_BLOCK ? SHORT_BLOCK : product->block_size, blocks = padded_inputs(layout) / block_size;
    const int chunk_blocks = clamp(CHUNK_SLICES * INPUTS_PER_WORD / block_size, 1, CHUNK_BLOCKS);
    const int tiles = tile_count(rows), low_height = rows / tiles, high_tiles = rows % tiles;
    for (int i = 0; i < rows * STRIP_VECTORS; i++) sums[i] = 0.0f;

    const size_t distance = SIDES == 1 ? 2 * layout.panel_bytes : layout.header_bytes + CHUNK_BYTES;
    Lookahead ahead = lookahead(strip + distance, layout, SIDES * tiles, TURN_INPUTS);
    Chunk chunk;
    NO_UNROLL for (int side = 0; side < SIDES; side++)
        for (chunk.first_block = 0; chunk.first_block < blocks; chunk.first_block += chunk_blocks) {
            chunk.blocks = min(chunk_blocks, blocks - chunk.first_block);
            unpack_chunk(&chunk, strip, side, product);
            const size_t tile_bytes = ahead.stride * (chunk.blocks * block_size / TURN_INPUTS);
            for (int tile = 0, row = 0; tile < tiles; tile++, ahead.address += tile_bytes) {
                const int height = low_height + (tile < high_tiles), at = row * STRIP_VECTORS + side * 2;
                global const uint *inputs = staged + row * (size_t)row_words;
                MANY_HEIGHTS(CALL_MANY)
                row += height;
            }
        }
}
