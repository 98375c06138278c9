// The product for few rows, which waits for memory. See blocks.cl.
//
// Group (i, j) takes the i-th ROWS rows and the j-th PANELS panels. A lane takes one column of each of those panels,
// and one slice of the inputs or, with under 256 lanes, several. Neighbouring lanes read neighbouring 16 bytes.
//
// ROWS    with 1, the work-group stages the row itself, a round at a time, while its weights are on their way
// PANELS  even if the matrix is gated

#include "linear/gpu/blocks.cl"

#define SLICE_LANES (LANES / PANEL_COLUMNS)
#define LANE_SLICES (SLICES / SLICE_LANES)
#define LANE_BLOCKS (ROWS == 1 && LANE_SLICES == 1 ? 2 : LANE_SLICES)  // in a round
#define ROUND_BLOCKS (LANE_BLOCKS * SLICE_LANES)
// An odd number of panels puts neighbouring slices in different banks.
#define SLICE_STRIDE (((ROWS * PANELS) | 1) * PANEL_COLUMNS)

#define EACH_BLOCK(b) UNROLL for (int b = 0; b < LANE_BLOCKS; b++)
#define EACH_ROW(r) UNROLL for (int r = 0; r < ROWS; r++)
#define EACH_PANEL(p) UNROLL for (int p = 0; p < PANELS; p++)

// A block's staged inputs are read in RUNs of eights, each at least 16 bytes. In local memory, the blocks' first runs
// lie side by side, so that neighbouring slices read different banks.
#define RUN (INPUT_BITS == 8 ? 2 : 1)
#if ROWS == 1
#define STAGED local
#define EIGHT_AT(block, e) (((e) / RUN * ROUND_BLOCKS + (block)) * RUN + (e) % RUN)
#else
#define STAGED global
#define EIGHT_AT(block, e) ((block) * EIGHTS + (e))
#endif

// One block of one row. The compiler unpacks the weights once for all rows.
INLINE void multiply(const Weights *blocks, STAGED const Eight *inputs, STAGED const BlockTerms *terms, float *sums) {
#if INPUT_BITS == 8
    int products[PANELS];
    EACH_PANEL(p) products[p] = NO_PRODUCTS;
    EACH_EIGHT(e) EACH_PANEL(p) {
        const uint4 run = *(STAGED const uint4 *)(inputs + EIGHT_AT(0, e / RUN * RUN));
        const Eight w = eight_weights(blocks + p, e), input = e % RUN ? run.hi : run.lo;
        products[p] = add_byte_products(add_byte_products(products[p], w.x, input.x), w.y, input.y);
    }
    EACH_PANEL(p) sums[p] = add_block(sums[p], products[p], weight_terms(blocks[p].terms), *terms);
#else
    EACH_EIGHT(e) EACH_PANEL(p) {
        const Eight w = eight_weights(blocks + p, e), input = inputs[EIGHT_AT(0, e)];
#define ADD(i) sums[p] = fma(w.s##i, input.s##i, sums[p])
        ADD(0), ADD(1), ADD(2), ADD(3), ADD(4), ADD(5), ADD(6), ADD(7);
    }
#endif
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void linear(ARGUMENTS) {
    local float partials[SLICES * SLICE_STRIDE];
    const int column = LANE % PANEL_COLUMNS, slice = LANE / PANEL_COLUMNS;
    const int first_panel = get_group_id(1) * PANELS;
    FIND_ROWS(ROWS);
    size_t x_rows[ROWS];
    EACH_ROW(r) x_rows[r] = ROW_OF_X(r);
    float sums[LANE_SLICES][ROWS][PANELS];
    UNROLL for (int s = 0; s < LANE_SLICES; s++) EACH_ROW(r) EACH_PANEL(p) sums[s][r][p] = 0.0f;

    Weights held[LANE_BLOCKS][PANELS];
#define LOAD_ROUND(first) \
    EACH_BLOCK(b) EACH_PANEL(p) held[b][p] = \
        load_weights(weights, product, staging, first_panel + p, column, (first) + b * SLICE_LANES + slice)
    LOAD_ROUND(0);
#if ROWS == 1
    local Eight staged[EIGHTS * ROUND_BLOCKS] __attribute__((aligned(32)));
    local BlockTerms staged_terms[ROUND_BLOCKS];
    local float exchange[LANES], teams[2 * NORM_TEAMS];
    global const float *row = (global const float *)x + x_rows[0] * staging.inputs;
    const Statistics statistics = row_statistics(row, staging, teams, exchange);
#else
    global const Eight *staged = x;
    global const BlockTerms *staged_terms = (global const BlockTerms *)STAGED_TERMS(staged, rows, staging);
#endif

    NO_UNROLL for (int first = 0; first < staging.blocks; first += ROUND_BLOCKS) {
#if ROWS == 1
        ALL_LANES(i, EIGHTS * ROUND_BLOCKS) {
            BlockTerms terms;
            const Eight eight = staged_eight(row, affine, staging, statistics, first * EIGHTS + i, &terms, exchange);
            if (i < EIGHTS * ROUND_BLOCKS) staged[EIGHT_AT(i / EIGHTS, i % EIGHTS)] = eight;
            if (INPUT_BITS == 8 && i < EIGHTS * ROUND_BLOCKS && i % EIGHTS == 0) staged_terms[i / EIGHTS] = terms;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        EACH_BLOCK(b) {
            const int place = b * SLICE_LANES + slice;
            if (first + place < staging.blocks) EACH_ROW(r) {
                const size_t at = ROWS == 1 ? place : x_rows[r] * staging.blocks + first + place;
                multiply(held[b], staged + EIGHT_AT(at, 0), staged_terms + at, sums[b % LANE_SLICES][r]);
            }
        }
        if (first + ROUND_BLOCKS < staging.blocks) LOAD_ROUND(first + ROUND_BLOCKS);
#if ROWS == 1
        barrier(CLK_LOCAL_MEM_FENCE);  // the next round overwrites what slower lanes are still reading
#endif
    }

    UNROLL for (int s = 0; s < LANE_SLICES; s++) EACH_ROW(r) EACH_PANEL(p)
        partials[(s * SLICE_LANES + slice) * SLICE_STRIDE + (r * PANELS + p) * PANEL_COLUMNS + column] = sums[s][r][p];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LANE(i, own.count * PANELS * PANEL_COLUMNS) {
        float sum = 0.0f, up = 0.0f;
        _Pragma("unroll 8") for (int s = 0; s < SLICES; s++) {
            sum += partials[s * SLICE_STRIDE + i];
            if (PANELS > 1) up += partials[s * SLICE_STRIDE + (i | PANEL_COLUMNS)];
        }
        finish(sum, up, output_row(own, i / (PANELS * PANEL_COLUMNS)), first_panel + i / PANEL_COLUMNS % PANELS,
               column, product, bias, residual, y);
    }
}
