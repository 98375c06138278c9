// Sorts a pass's pairs by expert, into the table that routes.cl describes. One work-group does it all.
//
// choices  int [pairs]: each pair's expert. A pair is left out if there is no such expert
// members  int [experts]: each expert's matrix in the stack, or -1 if another stack has it
//
// An expert's pairs are cut into the fewest tiles of nearly equal height. Their order within the expert is left to
// chance, since a row's bits do not depend on its tile.
//
// LANES          the size of the work-group
// MOST_MATRICES  of a stack

#if LANES == 1
#define SHARED
#define COUNT(counter) (counter)++
#define WAIT_FOR_LANES
#else
#define SHARED local
#define COUNT(counter) atomic_inc(&(counter))
#define WAIT_FOR_LANES barrier(CLK_LOCAL_MEM_FENCE)
#endif
#define EACH(i, count) for (int i = get_local_id(0); i < (count); i += LANES)
#define MATRIX_OF(pair) ((uint)choices[pair] < (uint)routing.experts ? members[choices[pair]] : -1)

kernel void sort_pairs(WORK_ITEM global const int *choices, global int *workspace, global const int *members,
                       Routing routing) {
    SHARED int places[MOST_MATRICES];  // first how many pairs each has, and then where its next one goes
    global int *tiles = workspace + routing.table_at, *pairs = tiles + 3 * routing.tiles;
    EACH(matrix, routing.matrices) places[matrix] = 0;
    WAIT_FOR_LANES;
    EACH(pair, routing.pairs) if (MATRIX_OF(pair) >= 0) COUNT(places[MATRIX_OF(pair)]);
    WAIT_FOR_LANES;
    if (get_local_id(0) == 0) {
        int tile = 0;
        for (int matrix = 0, first = 0; matrix < routing.matrices; matrix++) {
            const int end = first + places[matrix];
            places[matrix] = first;
            for (; first < end; tile++) {
                const int height = (end - first) / ((end - first + routing.tile_rows - 1) / routing.tile_rows);
                tiles[3 * tile] = matrix, tiles[3 * tile + 1] = first, tiles[3 * tile + 2] = height;
                first += height;
            }
        }
        for (int i = 3 * tile; i < 3 * routing.tiles; i++) tiles[i] = 0;
    }
    WAIT_FOR_LANES;
    EACH(pair, routing.pairs) if (MATRIX_OF(pair) >= 0) pairs[COUNT(places[MATRIX_OF(pair)])] = pair;
}

MEGAKERNEL_ENTRY(sort_pairs, (item, THREE_BUFFERS(0), VALUE_AT(Routing, 3)))
