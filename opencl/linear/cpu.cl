// y = epilogue(norm(x) @ W.T) in one launch, for CPUs. product.cl gives the formula.
// A block's products are summed from zero in input order, then sum = fma(block's sum, scale, sum), block after block.
// No tile changes that order.
//
// x            f32 [rows, inputs]
// y, residual  f32 [rows, outputs]; they may be one buffer
// workspace    [shares * rows, staging.row_words]
// constants    f32: bias [strips of the whole matrix, 32] if has_bias; at `affine_offset`, the norm's gain and bias
//
// The global size is (shares of the strips, blocks of `item_rows` rows) and the local size 1. A work-item stages
// its rows in its own part of the workspace, then walks its strips. A routed product has tiles in place of the blocks.
//
// MAX_BLOCK_SIZE, MAX_ITEM_ROWS     the most inputs of a block, and rows of a work-item
// MAX_TILE_ROWS, SHARING_TILE_ROWS  the most rows of a tile that is alone, and of one among several

#include "linear/many_rows.cl"
#include "linear/routes.cl"

DEFINE_ACTIVATE(activatev, floatv, expv)

// The epilogue for one row of one strip.
INLINE void finish_row(const floatv *sums, global const float *bias, global const float *residual, global float *y,
                       int columns, const ProductArguments *product) {
    NO_UNROLL for (int v = 0; v * WIDTH < columns; v++) {
        const int up = v + PANEL_VECTORS, count = columns - v * WIDTH;
        floatv value = activatev(product->has_bias ? sums[v] + vloadv(v, bias) : sums[v], product->activation);
        if (product->gated) value *= product->has_bias ? sums[up] + vloadv(up, bias) : sums[up];
        if (product->has_residual) value += JOIN(load_up_to_, WIDTH)(residual + v * WIDTH, count);
        JOIN(store_up_to_, WIDTH)(value, y + v * WIDTH, count);
    }
}

OUT_OF_LINE void multiply_share(size_t share, size_t shares, size_t row_block, global const float *x, global float *y,
                                global const float *residual, global uint *workspace, global const uchar *weights,
                                global const float *constants, const Arguments *given) {
    const Arguments arguments = *given;
    ProductArguments product = arguments.product;
    const PanelLayout layout = product.layout;
    const int row_words = arguments.staging.row_words;
    const Rows own = arguments.routing.tiles
                         ? routed_rows(row_block, (global const int *)workspace, arguments.routing, &product)
                         : neighbouring_rows(row_block, arguments.item_rows, arguments.rows);
    const int rows = own.count;
    if (!rows) return;
    weights = panel_at(weights, layout, 2 * own.skipped_strips);

    global uint *staged = workspace + (own.first * shares + share * rows) * row_words;
    size_t y_rows[MAX_ITEM_ROWS];
    for (size_t r = 0; r < rows; r++) {
        y_rows[r] = output_row(own, r) * product.outputs;
        stage_row(x + input_row(own, r) * layout.inputs, constants + arguments.staging.affine_offset,
                  staged + r * row_words, &product, arguments.staging);
    }

    const int strip_outputs = product.gated ? PANEL_COLUMNS : STRIP_COLUMNS;
    const int first_strip = product.strips * share / shares, end_strip = product.strips * (share + 1) / shares;
    const int streams = STREAMS(rows), stream_strips = (end_strip - first_strip + streams - 1) / streams;

    floatv sums[MAX_ITEM_ROWS * STRIP_VECTORS];
    for (int lead = first_strip; lead < first_strip + stream_strips; lead++) {
        // A stream that has run out repeats the first, and its sums are dropped.
        global const uchar *strips[MOST_STREAMS];
        for (int stream = 0, strip = lead; stream < streams; stream++, strip += stream_strips)
            strips[stream] = panel_at(weights, layout, 2 * (strip < end_strip ? strip : lead));
        // The outputs of a strip lie a row apart, each in cache lines of its own.
        for (int r = 0; r < rows; r++) {
            const size_t offset = y_rows[r] + (product.first_strip + lead) * strip_outputs;
            for (int line = 0; line < strip_outputs; line += 16) {
                PREFETCH_FAR(y + offset + line);
                PREFETCH_FAR(residual + offset + line);
            }
        }
        if (MOST_STREAMED_TILES < MAX_ITEM_ROWS && tile_count(rows) > MOST_STREAMED_TILES)
            multiply_many(rows, staged, row_words, strips[0], &product, sums);
        else multiply_few(rows, staged, row_words, strips, &product, sums);

        for (int stream = 0, strip = lead; strip < end_strip; stream++, strip += stream_strips) {
            global const float *bias = constants + (own.earlier_strips + product.first_strip + strip) * STRIP_COLUMNS;
            const int column = (product.first_strip + strip) * strip_outputs;
            for (int r = 0; r < rows; r++) {
                const size_t offset = y_rows[r] + column;
                finish_row(sums + (r * streams + stream) * STRIP_VECTORS, bias, residual + offset, y + offset,
                           min(strip_outputs, product.outputs - column), &product);
            }
        }
    }
}

kernel void linear(WORK_ITEM global const float *x, global float *y, global const float *residual,
                   global uint *workspace, global const uchar *weights, global const float *constants,
                   Arguments arguments) {
    multiply_share(get_group_id(0), get_num_groups(0), get_group_id(1), x, y, residual, workspace, weights, constants,
                   &arguments);
}

MEGAKERNEL_ENTRY(linear, (item, SIX_BUFFERS(0), VALUE_AT(Arguments, 6)))
