// The product for many rows, which waits for arithmetic. See blocks.cl.
//
// Group (i, j) takes the i-th GROUP_ROWS rows and the j-th COLUMNS columns. Each turn it puts a few blocks of inputs,
// and of unpacked weights, in local memory. A lane holds the sums of ROWS rows by one column of four panels.
//
// GROUP_ROWS   such that ROWS is a multiple of 4
// TURN_BLOCKS  the blocks of a turn

#include "linear/gpu/blocks.cl"

#define COLUMNS 64
#define COLUMN_LANES (COLUMNS / 4)
#define ROWS (GROUP_ROWS * COLUMN_LANES / LANES)
// The panel and the column at a place of the local tile, where a lane's four are neighbours.
#define PANEL_AT(place) \
    ((int)get_group_id(1) * (COLUMNS / PANEL_COLUMNS) + (place) / (4 * PANEL_COLUMNS) * 4 + (place) % 4)
#define COLUMN_AT(place) ((place) / 4 % PANEL_COLUMNS)
#define EACH_ROW(r) UNROLL for (int r = 0; r < ROWS; r++)

// A unit is what one instruction multiplies: a float, or four codes.
#if INPUT_BITS == 8
typedef uint Unit;
typedef uint4 Unit4;
#define EIGHT_UNITS 2
#define ADD_PRODUCTS(sums, w, input)                                                                        \
    (int4)(add_byte_products(sums.x, w.x, input), add_byte_products(sums.y, w.y, input),                    \
           add_byte_products(sums.z, w.z, input), add_byte_products(sums.w, w.w, input))
#else
typedef float Unit;
typedef float4 Unit4;
#define EIGHT_UNITS 8
#define ADD_PRODUCTS(sums, w, input) fma(w, (float4)(input), sums)
#endif
#define UNITS (EIGHTS * EIGHT_UNITS)

INLINE void spread(Eight eight, local Unit *units, int stride) {
#define PUT(i) units[i * stride] = eight.s##i
    PUT(0), PUT(1);
#if INPUT_BITS == 32
    PUT(2), PUT(3), PUT(4), PUT(5), PUT(6), PUT(7);
#endif
}

INLINE bool ends_slice(int block, Staging staging) { return block + SLICES >= staging.blocks; }

INLINE int next_block(int block, Staging staging) {
    return ends_slice(block, staging) ? block % SLICES + 1 : block + SLICES;
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void linear(ARGUMENTS) {
    local Unit4 weight_tile[TURN_BLOCKS * UNITS * COLUMN_LANES], input_tile[TURN_BLOCKS * UNITS * GROUP_ROWS / 4];
#if INPUT_BITS == 8
    local float4 tile_weight_terms[TURN_BLOCKS * COLUMNS];
    local BlockTerms tile_input_terms[TURN_BLOCKS * GROUP_ROWS];
#endif
    global const Eight *staged = x;
    const int column_lane = LANE % COLUMN_LANES, lane_row = LANE / COLUMN_LANES * ROWS;
    FIND_ROWS(GROUP_ROWS);
    float4 sums[ROWS], totals[ROWS];
    EACH_ROW(r) sums[r] = totals[r] = 0.0f;

    NO_UNROLL for (int done = 0, block = 0; done < staging.blocks; done += TURN_BLOCKS) {
        const int count = min(TURN_BLOCKS, staging.blocks - done);
        EACH_LANE(i, count * (COLUMNS + GROUP_ROWS)) {
            const bool is_weight = i < count * COLUMNS;
            const int index = is_weight ? i : i - count * COLUMNS, b = is_weight ? index / COLUMNS : index / GROUP_ROWS;
            int taken = block;
            UNROLL for (int earlier = 1; earlier < TURN_BLOCKS; earlier++)
                taken = earlier <= b ? next_block(taken, staging) : taken;
            if (is_weight) {
                const int place = index % COLUMNS;
                const Weights loaded =
                    load_weights(weights, product, staging, PANEL_AT(place), COLUMN_AT(place), taken);
                local Unit *units = (local Unit *)weight_tile + b * UNITS * COLUMNS + place;
                EACH_EIGHT(e) spread(eight_weights(&loaded, e), units + e * EIGHT_UNITS * COLUMNS, COLUMNS);
#if INPUT_BITS == 8
                tile_weight_terms[b * COLUMNS + place % 4 * COLUMN_LANES + place / 4] = weight_terms(loaded.terms);
#endif
            } else {
                const size_t at = ROW_OF_X(index % GROUP_ROWS) * staging.blocks + taken;
                local Unit *units = (local Unit *)input_tile + b * UNITS * GROUP_ROWS + index % GROUP_ROWS;
                EACH_EIGHT(e) spread(staged[at * EIGHTS + e], units + e * EIGHT_UNITS * GROUP_ROWS, GROUP_ROWS);
#if INPUT_BITS == 8
                tile_input_terms[index] = ((global const BlockTerms *)STAGED_TERMS(staged, rows, staging))[at];
#endif
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        NO_UNROLL for (int b = 0; b < count; b++, block = next_block(block, staging)) {
#if INPUT_BITS == 8
            int4 products[ROWS];
            EACH_ROW(r) products[r] = NO_PRODUCTS;
#else
            float4 *products = sums;
#endif
            _Pragma("unroll 4") for (int unit = b * UNITS; unit < (b + 1) * UNITS; unit++) {
                const Unit4 w = weight_tile[unit * COLUMN_LANES + column_lane];
                UNROLL for (int r = 0; r < ROWS; r += 4) {
                    const Unit4 inputs = input_tile[(unit * GROUP_ROWS + lane_row + r) / 4];
#define ADD(i) products[r + i] = ADD_PRODUCTS(products[r + i], w, inputs.s##i)
                    ADD(0), ADD(1), ADD(2), ADD(3);
                }
            }
#if INPUT_BITS == 8
#define SCALE(p)                                                                                          \
    EACH_ROW(r) sums[r].s##p = add_block(sums[r].s##p, products[r].s##p,                                  \
                                         tile_weight_terms[b * COLUMNS + p * COLUMN_LANES + column_lane], \
                                         tile_input_terms[b * GROUP_ROWS + lane_row + r])
            SCALE(0); SCALE(1); SCALE(2); SCALE(3);
#endif
            if (ends_slice(block, staging)) EACH_ROW(r) totals[r] += sums[r], sums[r] = 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);  // the next turn overwrites what slower lanes are still reading
    }

    // Loops keep the epilogue's code small. The totals move up in their registers, which cannot be indexed.
    NO_UNROLL for (int row = lane_row; row < min(lane_row + ROWS, own.count); row++) {
        float4 four = totals[0];
        NO_UNROLL for (int place = 4 * column_lane; place < 4 * column_lane + 4; place++, four = four.yzwx)
            finish(four.x, four.y, output_row(own, row), PANEL_AT(place), COLUMN_AT(place), product, bias, residual, y);
        UNROLL for (int r = 1; r < ROWS; r++) totals[r - 1] = totals[r];
    }
}
