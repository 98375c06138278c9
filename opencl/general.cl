// The kernels for what no rewrite takes. One of MAP, REDUCE, CUMSUM, GATHER and MATMUL chooses which is built.
//
// TYPE is the result's type; A, B and C are the operands'. Every kernel strides over its work, so any global size
// gives the same result. RUN is how many neighbouring elements a work-item takes at once: many on a CPU, 1 on a GPU.
// Shapes and strides are in elements, innermost axis last, padded in front with sizes of 1.

#define RANK 8
#define EACH_TASK(task, count) for (long task = get_global_id(0); task < (count); task += get_global_size(0))
#define RUNS(length) (((length) + RUN - 1) / RUN)

typedef struct {
    long start, strides[RANK];
} View;

// The offset of the `index`th combination of the first `axes` axes.
INLINE long offset_of(long index, const View *shape, const View *view, int axes) {
    long offset = view->start;
    for (int axis = axes - 1; axis >= 0 && index; axis--) {
        offset += index % shape->strides[axis] * view->strides[axis];
        index /= shape->strides[axis];
    }
    return offset;
}

INLINE long whole_power(long base, long exponent) {
    long result = exponent >= 0;
    for (; exponent > 0; exponent /= 2, base *= base)
        if (exponent % 2) result *= base;
    return result;
}

#ifdef MAP
// y = FUNCTION(a, b, c). `shape.start` counts the rows of the innermost axis. Unused operands repeat `a`.
kernel void general(global TYPE *y, global const A *a, global const B *b, global const C *c, View shape, View to,
                    View from_a, View from_b, View from_c) {
    const long width = shape.strides[RANK - 1], runs = RUNS(width);
    EACH_TASK(task, shape.start * runs) {
        const long row = task / runs, first = task % runs * RUN, end = min(first + RUN, width);
        global TYPE *y_row = y + offset_of(row, &shape, &to, RANK - 1);
        global const A *a_row = a + offset_of(row, &shape, &from_a, RANK - 1);
        global const B *b_row = b + offset_of(row, &shape, &from_b, RANK - 1);
        global const C *c_row = c + offset_of(row, &shape, &from_c, RANK - 1);
        for (long i = first; i < end; i++) {
            const A x0 = a_row[i * from_a.strides[RANK - 1]];
            const B x1 = b_row[i * from_b.strides[RANK - 1]];
            const C x2 = c_row[i * from_c.strides[RANK - 1]];
            y_row[i * to.strides[RANK - 1]] = (TYPE)(FUNCTION);
        }
    }
}
#endif

#ifdef REDUCE
// y[outer][inner] = FUNCTION folded over x[outer][length][inner] in order, from IDENTITY; divided by length if MEAN.
kernel void general(global TYPE *y, global const TYPE *x, long outer, long length, long inner) {
    EACH_TASK(task, outer * inner) {
        global const TYPE *column = x + task / inner * length * inner + task % inner;
        TYPE x0 = IDENTITY;
        for (long i = 0; i < length; i++) {
            const TYPE x1 = column[i * inner];
            x0 = FUNCTION;
        }
        y[task] = MEAN && length ? x0 / (TYPE)length : x0;
    }
}
#endif

#ifdef CUMSUM
// Running sums along the middle axis of [outer][length][inner]; EXCLUSIVE and REVERSE as in OpenVINO.
kernel void general(global TYPE *y, global const TYPE *x, long outer, long length, long inner) {
    EACH_TASK(task, outer * inner) {
        TYPE total = 0;
        for (long i = 0; i < length; i++) {
            const long at = (task / inner * length + (REVERSE ? length - 1 - i : i)) * inner + task % inner;
            y[at] = EXCLUSIVE ? total : total + x[at];
            total += x[at];
        }
    }
}
#endif

#ifdef GATHER
// y[batch][outer][count][inner] = x[batch][outer][indices[batch][count]][inner], where x has `length` choices.
// A negative index counts from the end; one out of range gives zeros.
kernel void general(global TYPE *y, global const TYPE *x, global const A *indices, long batch, long outer, long length,
                    long count, long inner) {
    const long runs = RUNS(inner);
    EACH_TASK(task, batch * outer * count * runs) {
        const long row = task / runs, first = task % runs * RUN, end = min(first + RUN, inner);
        long index = indices[row / (outer * count) * count + row % count];
        if (index < 0) index += length;
        const bool inside = index >= 0 && index < length;
        for (long i = first; i < end; i++) y[row * inner + i] = inside ? x[(row / count * length + index) * inner + i] : 0;
    }
}
#endif

#ifdef MATMUL
#define whole_multiply_add(a, b, c) ((a) * (b) + (c))

// y[..., m, n] = sum over k, in order, of a[..., m, k] * b[..., k, n]. `shape` is y's, with its rows in `start`.
kernel void general(global TYPE *y, global const TYPE *a, global const TYPE *b, View shape, View from_a, View from_b,
                    long depth) {
    const long width = shape.strides[RANK - 1], runs = RUNS(width);
    EACH_TASK(task, shape.start * runs) {
        const long row = task / runs, first = task % runs * RUN, count = min((long)RUN, width - first);
        global const TYPE *a_row = a + offset_of(row, &shape, &from_a, RANK - 1);
        global const TYPE *b_columns = b + offset_of(row, &shape, &from_b, RANK - 1) + first;
        TYPE sums[RUN];
        for (int n = 0; n < count; n++) sums[n] = 0;
        for (long k = 0; k < depth; k++)
            for (int n = 0; n < count; n++) sums[n] = MULTIPLY_ADD(a_row[k], b_columns[k * width + n], sums[n]);
        for (int n = 0; n < count; n++) y[row * width + first + n] = sums[n];
    }
}
#endif
