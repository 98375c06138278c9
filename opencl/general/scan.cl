// A whole loop in one launch, for a body that falls into independent columns. A work-item takes WIDTH (8 or 1)
// neighbouring columns through all turns, and keeps what they carry in its own memory.
//
//   y          the bytes of the loop's results, as floats
//   x0 .. x8   its inputs, all dense floats
//   numbers    the sizes and strides that are not known before a pass
//   places     Place [sequences][numbers.columns], if it carries a variable from a slot in `sources` to one in `targets`.
//              The groups' second axis then counts those sequences
// TASKS counts the groups of columns, in one sequence if so.
// BODY is the work on one, as ovkv/kernels/general/scan.py writes it.

#include "general/elements.cl"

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
#define PLACE(index) places[get_group_id(1) * numbers.columns + numbers.variables[index]]

kernel void scan(WORK_ITEM global const float *sources, global float *targets, global const Place *places,
                 global float *y, X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), Numbers numbers) {
    EACH_TASK_IN_ORDER(task, TASKS, (WIDTH > 1)) { BODY }
}

MEGAKERNEL_ENTRY(scan, (item, SIX_BUFFERS(0), SIX_BUFFERS(6), BUFFER(12), VALUE_AT(Numbers, 13)))
