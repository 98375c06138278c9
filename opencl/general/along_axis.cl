// Operations that walk the middle axis of x[outer][length][inner] in order, one work-item for each (outer, inner).
// `type` is x's; `fold` says how two elements combine.

#include "general/elements.cl"

#define AT(column, index, length) ((column / axis.inner * (length) + (index)) * axis.inner + column % axis.inner)

// y[outer][inner] = x folded, starting from `identity`.
INLINE void reduce(long column, global void *y, global const void *x, Axis axis) {
    const long first = AT(column, 0, axis.length);
    Element total = axis.identity;
    NO_UNROLL for (long i = 0; i < axis.length; i++)
        total = folded(total, load_element(x, axis.type, first + i * axis.inner), axis.fold);
    if (axis.fold == MEAN && axis.length) {
        total.real /= axis.length;
        total.whole /= axis.length;
    }
    store_element(total, y, axis.type, column);
}

// y = running sums of x; `exclusive` and `reverse` as in OpenVINO.
INLINE void cumsum(long column, global void *y, global const void *x, Axis axis) {
    const long first = AT(column, 0, axis.length);
    Element total = {0.0f, 0};
    NO_UNROLL for (long i = 0; i < axis.length; i++) {
        const long at = first + (axis.reverse ? axis.length - 1 - i : i) * axis.inner;
        const Element before = total;
        total = folded(total, load_element(x, axis.type, at), SUM);
        store_element(axis.exclusive ? before : total, y, axis.type, at);
    }
}

// Whether a ranks strictly before b. NaN ranks last, so that the order is total.
INLINE bool ranks_before(Element a, Element b, int fold) {
    if (isnan(a.real) || isnan(b.real)) return !isnan(a.real);
    return fold == MAX ? a.real > b.real || a.whole > b.whole : a.real < b.real || a.whole < b.whole;
}

// y[outer][count][inner] = the indices of x's largest (MAX) or smallest (MIN) elements; of equal ones the first.
INLINE void top_indices(long column, global int *y, global const void *x, Axis axis) {
    const long first = AT(column, 0, axis.length);
    global int *top = y + AT(column, 0, axis.count);
    NO_UNROLL for (long i = 0; i < axis.length && axis.count; i++) {
        const Element element = load_element(x, axis.type, first + i * axis.inner);
        long place = min(i, axis.count);
        NO_UNROLL for (; place > 0; place--) {
            const int rival = top[(place - 1) * axis.inner];
            if (!ranks_before(element, load_element(x, axis.type, first + rival * axis.inner), axis.fold)) break;
            if (place < axis.count) top[place * axis.inner] = rival;
        }
        if (place < axis.count) top[place * axis.inner] = i;
    }
}

// y = x, then y[outer][indices[outer][i][inner]][inner] is folded with updates[outer][i][inner] for each i < count.
// A negative index counts from the end; one out of range is skipped.
INLINE void scatter(long column, global void *y, global const void *x, global const long *indices,
                    global const void *updates, Axis axis) {
    const long first = AT(column, 0, axis.length), first_update = AT(column, 0, axis.count);
    NO_UNROLL for (long i = 0; i < axis.length; i++)
        store_element(load_element(x, axis.type, first + i * axis.inner), y, axis.type, first + i * axis.inner);
    NO_UNROLL for (long i = 0; i < axis.count; i++) {
        const long from = first_update + i * axis.inner;
        const long index = indices[from] < 0 ? indices[from] + axis.length : indices[from];
        if (index < 0 || index >= axis.length) continue;
        const long to = first + index * axis.inner;
        const Element old = load_element(y, axis.type, to);
        store_element(folded(old, load_element(updates, axis.type, from), axis.fold), y, axis.type, to);
    }
}

kernel void along_axis(WORK_ITEM global void *y, global const void *x, global const long *indices,
                       global const void *updates, Axis axis) {
    EACH_TASK(column, axis.outer * axis.inner) {
        if (axis.walk == REDUCE) reduce(column, y, x, axis);
        else if (axis.walk == CUMSUM) cumsum(column, y, x, axis);
        else if (axis.walk == TOP_INDICES) top_indices(column, y, x, axis);
        else scatter(column, y, x, indices, updates, axis);
    }
}

MEGAKERNEL_ENTRY(along_axis, (item, THREE_BUFFERS(0), BUFFER(3), VALUE_AT(Axis, 4)))
