// The rows that a work-group multiplies: neighbours, or some of those that chose one expert.
//
// A routed product has a stack of matrices, each `matrix_strips` strips long. A pair is one choice of one row, and has
// a row of y and the row pair / repeats of x. sort_pairs.cl has written this into the workspace, from word `table_at`:
//
//     tiles  int [tiles][3]  a matrix, the place of the tile's first pair, and its height, which is 0 if it is unused
//     pairs  int [pairs]     in the order of their matrices

#include "linear/product.cl"

typedef struct {
    int first, count;  // of the rows, or of the sorted pairs
    global const int *pairs;
    int repeats;                         // 0 unless routed
    int skipped_strips, earlier_strips;  // of other matrices: in this launch's buffer, and in the whole stack
} Rows;

INLINE Rows neighbouring_rows(int tile, int height, int rows) {
    const Rows result = {tile * height, min(height, rows - tile * height), 0, 0, 0, 0};
    return result;
}

// Narrows `product` to the part of the tile's matrix that this launch's buffer holds. If it holds none, count is 0.
INLINE Rows routed_rows(int tile, global const int *workspace, Routing routing, ProductArguments *product) {
    global const int *tiles = workspace + routing.table_at;
    const int start = tiles[3 * tile] * routing.matrix_strips, first = max(start, product->first_strip);
    const int end = min(start + routing.matrix_strips, product->first_strip + product->strips);
    const Rows result = {tiles[3 * tile + 1], first < end ? tiles[3 * tile + 2] : 0, tiles + 3 * routing.tiles,
                         routing.repeats, first - product->first_strip, start};
    product->first_strip = first - start;
    product->strips = end - first;
    return result;
}

INLINE size_t output_row(Rows rows, int r) { return rows.repeats ? rows.pairs[rows.first + r] : rows.first + r; }

INLINE size_t input_row(Rows rows, int r) { return (uint)output_row(rows, r) / (uint)max(rows.repeats, 1); }
