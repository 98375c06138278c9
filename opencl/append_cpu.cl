// Append for CPUs: one work-item encodes a head, eight channels at a time. See append_common.cl.

INLINE Grid choose_grid(const float *x, int size, float top_code) {
    const int8 lanes = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    float8 highs = x[0], negated_lows = -x[0];
    for (int i = 0; i < size; i += 8) {
        highs = larger8(highs, vload8(0, x + i));
        negated_lows = larger8(negated_lows, -vload8(0, x + i));
    }
    const Grid plain = plain_grid(-max8(negated_lows), max8(highs), top_code);
    int best = 0;
    float least_error = INFINITY;
    for (int choice = 0; choice < GRID_CHOICES; choice++) {
        const Grid grid = moved_grid(plain, choice, top_code);
        const float inverse = 1.0f / grid.step, stretch = stretch_of(choice, top_code);
        float8 errors = 0.0f;
        for (int i = 0; i < size; i += 8) {
            const float8 exact = (vload8(0, x + i) - grid.low) * inverse;
            const float8 error = lanes + i < size ? exact - NEAREST(exact) : (float8)0.0f;
            errors = fma(error, error, errors);
        }
        const float error = sum8(errors) * stretch * stretch;
        best = error < least_error ? choice : best;
        least_error = error < least_error ? error : least_error;
    }
    return moved_grid(plain, best, top_code);
}

INLINE void encode(float *x, int size, int type, Target target) {
    if (!IS_QUANTIZED(type)) {
        for (int i = 0; i < size; i++) store_float(target.codes, type, target.first + i * target.stride, x[i]);
        return;
    }
    if (type == U4) rotate_head(x, size);
    for (int i = size; i < ROUND_UP(size, 8); i++) x[i] = x[0];
    const float top_code = type == U4 ? 15.0f : 255.0f;
    const Grid grid = choose_grid(x, size, top_code);
    const float inverse = 1.0f / grid.step;
    int whole[PADDED_SIZE];
    for (int i = 0; i < size; i += 8) {
        const float8 code = larger8(NEAREST((vload8(0, x + i) - grid.low) * inverse), (float8)0.0f);
        vstore8(convert_int8(code < top_code ? code : (float8)top_code), 0, whole + i);
    }
    for (int i = 0; i < STORED_WIDTH(type, size); i++)
        target.codes[target.first + i * target.stride] =
            type == U8 ? whole[i] : whole[2 * i] | (2 * i + 1 < size ? whole[2 * i + 1] << 4 : 0);
    *target.scale = grid.step;
    *target.zero = -grid.low * inverse;
}

kernel void append(APPEND_ARGUMENTS) {
    const size_t row = get_group_id(0);
    const int head = get_group_id(1);
    float x[PADDED_SIZE];
    if (get_group_id(2) == 0) {
        UNROLL for (int i = 0; i < KEY_SIZE; i++) x[i] = NEW_CHANNEL(KEY, key, i);
        encode(x, KEY_SIZE, KEY_TYPE, TARGET(KEY, key, true));
    } else {
        UNROLL for (int i = 0; i < VALUE_SIZE; i++) x[i] = NEW_CHANNEL(VALUE, value, i);
        encode(x, VALUE_SIZE, VALUE_TYPE, TARGET(VALUE, value, false));
    }
}
