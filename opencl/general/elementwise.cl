// y = f(x0, ..., x5), element by element, each operand through its own strides.
//
// f is a list of instructions, which this one program interprets: a new fusion of functions compiles nothing.
// A work-item takes RUN neighbouring elements of the innermost axis (a multiple of 8: many on a CPU, 8 on a GPU)
// through one instruction after another. Instruction i writes register i, and the last register is stored.
// A register holds floats; for a whole type also the exact values, as longs.
//
// VECTOR_FUNCTIONS, REAL_FUNCTIONS and WHOLE_FUNCTIONS are lists of CASE(number, expression of x0, x1, x2),
// over float8, float and long.

#include "general/elements.cl"

typedef union {
    float8 vectors[RUN / 8];
    float values[RUN];
} Reals;

INLINE long whole_power(long base, long exponent) {
    if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 ? base : 1) : 0;
    long result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        if (exponent % 2) result *= base;
    return result;
}

INLINE long narrowed(long value, int type) {
    switch (type) {
    case I8_ELEMENT: return (char)value;
    case U8_ELEMENT: return (uchar)value;
    case I16_ELEMENT: return (short)value;
    case U16_ELEMENT: return (ushort)value;
    case I32_ELEMENT: return (int)value;
    case U32_ELEMENT: return (uint)value;
    default: return value;
    }
}

#define CASE(number, expression) \
    case number: return expression;

INLINE float8 vector_function(int function, float8 x0, float8 x1, float8 x2) {
    switch (function) { VECTOR_FUNCTIONS }
    return x0;
}

INLINE float real_function(int function, float x0, float x1, float x2) {
    switch (function) { REAL_FUNCTIONS }
    return x0;
}

INLINE long whole_function(int function, long x0, long x1, long x2) {
    switch (function) { WHOLE_FUNCTIONS }
    return x0;
}

INLINE void load_reals(global const float *x, long stride, int count, Reals *reals) {
    int i = 0;
    if (stride == 1) NO_UNROLL for (; i + 8 <= count; i += 8) reals->vectors[i / 8] = vload8(0, x + i);
    if (stride == 0) NO_UNROLL for (; i < count; i += 8) reals->vectors[i / 8] = x[0];
    NO_UNROLL for (; i < count; i++) reals->values[i] = x[i * stride];
}

INLINE void store_reals(const Reals *reals, global float *y, long stride, int count) {
    int i = 0;
    if (stride == 1) NO_UNROLL for (; i + 8 <= count; i += 8) vstore8(reals->vectors[i / 8], 0, y + i);
    NO_UNROLL for (; i < count; i++) y[i * stride] = reals->values[i];
}

kernel void elementwise(WORK_ITEM global void *y, global const void *x0, global const void *x1, global const void *x2,
                        global const void *x3, global const void *x4, global const void *x5, long rows,
                        global const Instruction *instructions, int instruction_count, Operands operands) {
    const long width = operands.shape.sizes[0], runs = RUNS(width);
    Reals reals[MAX_REGISTERS];
    long wholes[MAX_REGISTERS][RUN], coordinates[MAX_RANK];
    EACH_TASK_IN_ORDER(task, rows * runs, (RUN > 8)) {
        locate_row(task / runs, &operands.shape, coordinates);
        coordinates[0] = task % runs * RUN;
        const int count = min((long)RUN, width - coordinates[0]), vectors = (count + 7) / 8;
        NO_UNROLL for (int r = 0; r < instruction_count; r++) {
            const Instruction code = instructions[r];
            const int a = code.sources[0], b = code.sources[1], c = code.sources[2], n = code.function;
            global const void *x = n == 0 ? x0 : n == 1 ? x1 : n == 2 ? x2 : n == 3 ? x3 : n == 4 ? x4 : x5;
            const View *view = operands.sources + (code.kind == LOAD ? n : 0);
            const long start = code.kind == LOAD ? offset_at(coordinates, &operands.shape, view) : 0;
            reals[r].vectors[vectors - 1] = 1.0f;  // lanes past the end are computed too, and must not be subnormal
            if (code.kind == VECTOR_FUNCTION) {
                NO_UNROLL for (int i = 0; i < vectors; i++) reals[r].vectors[i] =
                    vector_function(n, reals[a].vectors[i], reals[b].vectors[i], reals[c].vectors[i]);
            } else if (code.type == F32_ELEMENT && code.kind == LOAD) {
                load_reals((global const float *)x + start, view->strides[0], count, reals + r);
            } else if (code.type == F32_ELEMENT && code.kind == IMMEDIATE) {
                NO_UNROLL for (int i = 0; i < vectors; i++) reals[r].vectors[i] = code.immediate.real;
            } else {
                NO_UNROLL for (int i = 0; i < count; i++) {
                    long whole = code.immediate.whole;
                    if (code.kind == LOAD) whole = load_whole(x, code.type, start + i * view->strides[0]);
                    if (code.kind == WHOLE_FUNCTION)
                        whole = whole_function(n, wholes[a][i], wholes[b][i], wholes[c][i]);
                    if (code.kind == REAL_FUNCTION) {
                        reals[r].values[i] =
                            real_function(n, reals[a].values[i], reals[b].values[i], reals[c].values[i]);
                        if (code.type == F32_ELEMENT) continue;
                        whole = reals[r].values[i];
                    }
                    reals[r].values[i] = wholes[r][i] = narrowed(whole, code.type);
                }
            }
        }
        const int last = instruction_count - 1, type = instructions[last].type;
        const long start = offset_at(coordinates, &operands.shape, &operands.target);
        const long stride = operands.target.strides[0];
        if (type == F32_ELEMENT) store_reals(reals + last, (global float *)y + start, stride, count);
        else NO_UNROLL for (int i = 0; i < count; i++) store_whole(wholes[last][i], y, type, start + i * stride);
    }
}

MEGAKERNEL_ENTRY(elementwise, (item, BUFFER(0), SIX_BUFFERS(1), VALUE_AT(long, 7), BUFFER(8), VALUE_AT(int, 9),
                          VALUE_AT(Operands, 10)))
