// y[..., m, n] = the sum over k, in order, of a[..., m, k] * b[..., k, n], for two computed tensors.
//
// `shape` is y's. The views lead from a row of y to its row of a and its matrix of b, both dense.
// A work-item takes RUN neighbouring columns. TYPE is float or long, and MULTIPLY_ADD its a * b + c.

#include "general/elements.cl"

#define whole_multiply_add(a, b, c) ((a) * (b) + (c))

kernel void matmul(WORK_ITEM global TYPE *y, global const TYPE *a, global const TYPE *b, long rows, long depth,
                   Matrices matrices) {
    const Shape shape = matrices.shape;
    const long width = shape.sizes[0], runs = RUNS(width);
    EACH_TASK(task, rows * runs) {
        const long row = task / runs, first = task % runs * RUN, count = min((long)RUN, width - first);
        global const TYPE *a_row = a, *b_columns = b + first;
        long rest = row;
        UNROLL for (int axis = 1; axis < MAX_RANK; axis++) if (axis < shape.rank) {
            const long coordinate = rest % shape.sizes[axis];
            a_row += coordinate * matrices.from_a.strides[axis];
            b_columns += coordinate * matrices.from_b.strides[axis];
            rest /= shape.sizes[axis];
        }
        TYPE sums[RUN];
        for (int n = 0; n < count; n++) sums[n] = 0;
        for (long k = 0; k < depth; k++)
            for (int n = 0; n < count; n++) sums[n] = MULTIPLY_ADD(a_row[k], b_columns[k * width + n], sums[n]);
        for (int n = 0; n < count; n++) y[row * width + first + n] = sums[n];
    }
}

MEGAKERNEL_ENTRY(matmul, (item, THREE_BUFFERS(0), VALUE_AT(long, 3), VALUE_AT(long, 4), VALUE_AT(Matrices, 5)))
