// One work-item encodes one head's key and value. See append_common.cl.

#include "attention/append_common.cl"
#include "attention/head_cpu.cl"

#define CHOICE_VECTORS (GRID_CHOICES / WIDTH)
#define EACH_CHOICE_VECTOR UNROLL for (int v = 0; v < CHOICE_VECTORS; v++)

INLINE floatv from_nearest(floatv x) {
#if DOTS == 2
    __asm__("vreduceps $8, %0, %0" : "+v"(x));
    return x;
#else
    return x - NEAREST(x);
#endif
}

// Each lane tries a grid of its own.
INLINE Grid choose_grid(const float *x, int size, int type, bool is_key, float top_code) {
    floatv highs = x[0], negated_lows = -x[0];
    for (int i = 0; i < size; i += WIDTH) {
        highs = larger(highs, vloadv(0, x + i));
        negated_lows = larger(negated_lows, -vloadv(0, x + i));
    }
    const Grid plain = plain_grid(-largest_lane(negated_lows), largest_lane(highs), top_code);
    // Eight sums side by side, whatever WIDTH is.
    float8 squares8 = 0.0f;
    for (int i = 0; i < size / 8; i++) squares8 = fma(vload8(i, x), vload8(i, x), squares8);
    const float4 squares4 = squares8.lo + squares8.hi;
    float squares = (squares4.x + squares4.z) + (squares4.y + squares4.w);
    for (int i = size / 8 * 8; i < size; i++) squares = fma(x[i], x[i], squares);
    const float inverse = 1.0f / plain.spacing;
    float levels[PADDED_SIZE], weights[PADDED_SIZE];
    for (int i = 0; i < size; i += WIDTH) {
        const floatv values = vloadv(0, x + i);
        vstorev((values - plain.low) * inverse, 0, levels + i);
        vstorev(ERROR_WEIGHT(values, (floatv)(squares / size)), 0, weights + i);
    }

    floatv stretches[CHOICE_VECTORS], factors[CHOICE_VECTORS], offsets[CHOICE_VECTORS], errors[CHOICE_VECTORS];
    EACH_CHOICE_VECTOR {
        stretches[v] = STRETCH(convert_floatv, LANE_INDICES + v * WIDTH, top_code);
        factors[v] = 1.0f / stretches[v];
        offsets[v] = -LOW_MOVE(convert_floatv, LANE_INDICES + v * WIDTH) * factors[v];
        errors[v] = 0.0f;
    }
    _Pragma("unroll 4") for (int i = 0; i < size; i++) EACH_CHOICE_VECTOR {
        const floatv exact = fma((floatv)levels[i], factors[v], offsets[v]), error = from_nearest(exact);
        errors[v] = fma(WEIGHS_ERRORS(is_key, type) ? error * weights[i] : error, error, errors[v]);
    }
    floatv negated_least = -INFINITY, negated_best = -GRID_CHOICES;
    EACH_CHOICE_VECTOR {
        errors[v] = errors[v] * stretches[v] * stretches[v];
        negated_least = larger(negated_least, -errors[v]);
    }
    const float least = -largest_lane(negated_least);
    EACH_CHOICE_VECTOR {
        const floatv negated_choices = -convert_floatv(LANE_INDICES + v * WIDTH);
        negated_best = larger(negated_best, errors[v] == least ? negated_choices : negated_best);
    }
    const int best = (int)-largest_lane(negated_best) % GRID_CHOICES;  // the first of equals, or 0 if all are NaN
    return moved_grid(plain, best, top_code);
}

INLINE void encode(float *x, int size, int type, bool is_key, Target target) {
    if (!IS_QUANTIZED(type)) {
        for (int i = 0; i < size; i++) store_float(target.codes, type, target.first + i * target.stride, x[i]);
        return;
    }
    if (type == U4) rotate_head(x, size);
    for (int i = size; i < ROUND_UP(size, WIDTH); i++) x[i] = x[0];
    const float top_code = type == U4 ? 15.0f : 255.0f;
    const Grid grid = choose_grid(x, size, type, is_key, top_code);
    const float inverse = 1.0f / grid.spacing;
    int whole[PADDED_SIZE];
    for (int i = 0; i < size; i += WIDTH) {
        const floatv code = larger(NEAREST((vloadv(0, x + i) - grid.low) * inverse), (floatv)0.0f);
        vstorev(convert_intv(code < top_code ? code : (floatv)top_code), 0, whole + i);
    }
    global uchar *codes = target.codes + target.first;
    _Pragma("unroll 16") for (int i = 0; i < STORED_WIDTH(type, size); i++, codes += target.stride)
        *codes = type == U8 ? whole[i] : whole[2 * i] | (2 * i + 1 < size ? whole[2 * i + 1] << 4 : 0);
    *target.scale = grid.spacing;
    *target.zero = -grid.low * inverse;
}

OUT_OF_LINE void append_token(size_t row, int head, STATE_ARGUMENTS, NEW_ARGUMENTS) {
    // The next row's lie too far on for the processor to guess.
    UNROLL for (int i = 0; i < PADDED_SIZE; i += 16) {
        PREFETCH(keys + (row + 1) * KEY_ROW_WIDTH + KEY_OFFSET + head * KEY_HEAD_STRIDE + i);
        PREFETCH(values + (row + 1) * VALUE_ROW_WIDTH + VALUE_OFFSET + head * VALUE_HEAD_STRIDE + i);
    }
    float x[PADDED_SIZE];
    fetch_head(NEW_HEAD(KEY, key), KEY_SIZE, 1.0f, x);
    encode(x, KEY_SIZE, KEY_TYPE, true, TARGET(KEY, key, true));
    if (!value_codes) return;
    fetch_head(NEW_HEAD(VALUE, value), VALUE_SIZE, 1.0f, x);
    encode(x, VALUE_SIZE, VALUE_TYPE, false, TARGET(VALUE, value, false));
}
