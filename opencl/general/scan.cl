// A whole loop in one launch, for a body that falls into independent columns. A work-item takes WIDTH (8 or 1)
// neighbouring columns through all turns, and keeps what they carry in its own memory.
//
//   y          the bytes of the loop's results, as floats
//   x0 .. x8   its inputs, all dense floats
//   numbers    the sizes and strides that are not known before a pass
// TASKS counts the groups of columns. BODY is the work on one, as ovkv/kernels/general/scan.py writes it.

#if WIDTH == 8
typedef float8 Lanes;
#else
typedef float Lanes;
#endif

// The lanes past `count` repeat the last, so they compute nothing that is slow.
INLINE Lanes load_lanes(global const float *x, long stride, int count) {
#if WIDTH == 8
    if (stride == 1 && count == 8) return vload8(0, x);
#define LANE(i) x[min(i, count - 1) * stride]
    if (stride) return (float8)(LANE(0), LANE(1), LANE(2), LANE(3), LANE(4), LANE(5), LANE(6), LANE(7));
#endif
    return x[0];
}

INLINE void store_lanes(Lanes lanes, global float *y, long stride, int count) {
#if WIDTH == 8
    float values[8];
    vstore8(lanes, 0, values);
    if (stride == 1 && count == 8) vstore8(lanes, 0, y);
    else for (int i = 0; i < count; i++) y[i * stride] = values[i];
#else
    y[0] = lanes;
#endif
}

#define X(index) global const float *x##index

kernel void scan(WORK_ITEM global float *y, X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), Numbers numbers) {
    // Neighbouring tasks share cache lines, so with several lanes a work-item takes a run of them.
    const long share = WIDTH == 1 ? 1 : (TASKS + get_global_size(0) - 1) / get_global_size(0);
    for (long start = get_global_id(0) * share; start < TASKS; start += get_global_size(0) * share)
        for (long task = start; task < min(start + share, (long)TASKS); task++) { BODY }
}

MEGAKERNEL_ENTRY(scan, (item, BUFFER(0), SIX_BUFFERS(1), THREE_BUFFERS(7), VALUE_AT(Numbers, 10)))
