// Elements whose type is a run-time argument, and strided addressing, so that one program serves every tensor.
//
// A whole number of any type is computed as a long, and wraps around when it is narrowed. A boolean is a U8_ELEMENT.
// Shapes and strides are in elements, innermost axis first. Every kernel that uses EACH_TASK strides over its
// work, so any global size gives the same result.

#define EACH_TASK(task, count) for (long task = get_global_id(0); task < (count); task += get_global_size(0))
// On a CPU, a work-item's tasks are neighbours, since they share cache lines.
#define EACH_TASK_IN_ORDER(task, count, IS_CPU)                                                            \
    for (long share = IS_CPU ? ((count) + get_global_size(0) - 1) / get_global_size(0) : 1,                 \
              task = get_global_id(0) * share, end = IS_CPU ? min(task + share, (long)(count)) : (count); \
         task < end; task += IS_CPU ? 1 : get_global_size(0))
#define RUNS(length) (((length) + RUN - 1) / RUN)

// The coordinates of the `row`th combination of all axes but the innermost.
INLINE void locate_row(long row, const Shape *shape, long *coordinates) {
    NO_UNROLL for (int axis = 1; axis < shape->rank; axis++) {
        const long rest = row / shape->sizes[axis];
        coordinates[axis] = row - rest * shape->sizes[axis];
        row = rest;
    }
}

INLINE long offset_at(const long *coordinates, const Shape *shape, const View *view) {
    long offset = view->start;
    NO_UNROLL for (int axis = 0; axis < shape->rank; axis++) offset += coordinates[axis] * view->strides[axis];
    return offset;
}

INLINE long load_whole(global const void *x, int type, long index) {
    switch (type) {
    case I8_ELEMENT: return ((global const char *)x)[index];
    case U8_ELEMENT: return ((global const uchar *)x)[index];
    case I16_ELEMENT: return ((global const short *)x)[index];
    case U16_ELEMENT: return ((global const ushort *)x)[index];
    case I32_ELEMENT: return ((global const int *)x)[index];
    case U32_ELEMENT: return ((global const uint *)x)[index];
    default: return ((global const long *)x)[index];
    }
}

INLINE void store_whole(long value, global void *y, int type, long index) {
    if (type <= U8_ELEMENT) ((global uchar *)y)[index] = value;
    else if (type <= U16_ELEMENT) ((global ushort *)y)[index] = value;
    else if (type <= U32_ELEMENT) ((global uint *)y)[index] = value;
    else ((global long *)y)[index] = value;
}

INLINE Element load_element(global const void *x, int type, long index) {
    Element element = {0.0f, 0};
    if (type == F32_ELEMENT) element.real = ((global const float *)x)[index];
    else element.whole = load_whole(x, type, index);
    return element;
}

INLINE void store_element(Element element, global void *y, int type, long index) {
    if (type == F32_ELEMENT) ((global float *)y)[index] = element.real;
    else store_whole(element.whole, y, type, index);
}

#define FOLDED(a, b, fold) \
    (fold == REPLACE ? b : fold <= MEAN ? a + b : fold == PRODUCT ? a * b : (fold == MAX ? a > b : a < b) ? a : b)

INLINE Element folded(Element a, Element b, int fold) {
    const Element result = {FOLDED(a.real, b.real, fold), FOLDED(a.whole, b.whole, fold)};
    return result;
}
