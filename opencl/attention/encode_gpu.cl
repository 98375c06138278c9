// A work-group encodes one head's key and value side by side, and each lane tries another grid. See append_common.cl.

#include "attention/append_common.cl"
#include "attention/kv_group.cl"

#define APPEND_FLOATS (2 * (PADDED_SIZE + GRID_CHOICES + 2))
#define SIZE_OF(role) ((role) ? VALUE_SIZE : KEY_SIZE)
#define TYPE_OF(role) ((role) ? VALUE_TYPE : KEY_TYPE)
#define TOP_CODE(role) (TYPE_OF(role) == U4 ? 15.0f : 255.0f)

INLINE uint code_of(float x, Grid grid, float top_code) {
    return (uint)fmin(fmax(NEAREST((x - grid.low) * (1.0f / grid.spacing)), 0.0f), top_code);
}

// Leaves this choice's error in `errors`, and the plain grid after the last one's.
INLINE void try_grid(local const float *x, int role, int choice, local float *errors) {
    const int size = SIZE_OF(role);
    float low = x[0], high = x[0], squares = 0.0f;
    _Pragma("unroll 4") for (int i = 0; i < size; i++) {
        low = fmin(low, x[i]);
        high = fmax(high, x[i]);
        squares = fma(x[i], x[i], squares);
    }
    const Grid plain = plain_grid(low, high, TOP_CODE(role)), grid = moved_grid(plain, choice, TOP_CODE(role));
    const float inverse = 1.0f / grid.spacing, stretch = STRETCH(convert_float, choice, TOP_CODE(role));
    float total = 0.0f;
    _Pragma("unroll 4") for (int i = 0; i < size; i++) {
        const float exact = (x[i] - grid.low) * inverse, error = exact - NEAREST(exact);
        const float weight = WEIGHS_ERRORS(role == 0, TYPE_OF(role)) ? ERROR_WEIGHT(x[i], squares / size) : 1.0f;
        total = fma(error * weight, error, total);
    }
    errors[choice] = total * stretch * stretch;
    if (choice == 0) errors[GRID_CHOICES] = plain.low, errors[GRID_CHOICES + 1] = plain.spacing;
}

INLINE void store_element(local const float *x, int role, int i, local const float *errors, Target target) {
    const int type = TYPE_OF(role);
    if (!IS_QUANTIZED(type)) {
        store_float(target.codes, type, target.first + i * target.stride, x[i]);
        return;
    }
    int best = 0;
    float least = errors[0];
    _Pragma("unroll 4") for (int choice = 0; choice < GRID_CHOICES; choice++) {
        best = errors[choice] < least ? choice : best;
        least = errors[choice] < least ? errors[choice] : least;
    }
    const Grid plain = {errors[GRID_CHOICES], errors[GRID_CHOICES + 1]}, grid = moved_grid(plain, best, TOP_CODE(role));
    uint code = code_of(x[type == U4 ? 2 * i : i], grid, TOP_CODE(role));
    if (type == U4 && 2 * i + 1 < SIZE_OF(role)) code |= code_of(x[2 * i + 1], grid, TOP_CODE(role)) << 4;
    target.codes[target.first + i * target.stride] = code;
    if (i == 0) *target.scale = grid.spacing, *target.zero = -grid.low * (1.0f / grid.spacing);
}

// All lanes pass the same barriers whether or not it is `wanted`. Role 0 is the key.
INLINE void append_token(bool wanted, size_t row, int head, STATE_ARGUMENTS, NEW_ARGUMENTS, local float *scratch) {
#define HEAD(role) (scratch + (role) * PADDED_SIZE)
#define ERRORS(role) (scratch + 2 * PADDED_SIZE + (role) * (GRID_CHOICES + 2))
    EACH_LANE(i, wanted ? KEY_SIZE + VALUE_SIZE : 0) {
        if (i < KEY_SIZE) HEAD(0)[i] = NEW_CHANNEL(KEY, key, i);
        else HEAD(1)[i - KEY_SIZE] = NEW_CHANNEL(VALUE, value, i - KEY_SIZE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#if KEY_TYPE == U4
    group_rotate(HEAD(0), wanted, 0, KEY_SIZE, false);
#endif
#if VALUE_TYPE == U4
    group_rotate(HEAD(1), wanted, 0, VALUE_SIZE, false);
#endif
    EACH_LANE(i, wanted ? 2 * GRID_CHOICES : 0) {
        const int role = i / GRID_CHOICES;
        if (IS_QUANTIZED(TYPE_OF(role))) try_grid(HEAD(role), role, i % GRID_CHOICES, ERRORS(role));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int key_width = STORED_WIDTH(KEY_TYPE, KEY_SIZE), value_width = STORED_WIDTH(VALUE_TYPE, VALUE_SIZE);
    EACH_LANE(i, wanted ? key_width + (value_codes ? value_width : 0) : 0) {
        if (i < key_width) store_element(HEAD(0), 0, i, ERRORS(0), TARGET(KEY, key, true));
        else store_element(HEAD(1), 1, i - key_width, ERRORS(1), TARGET(VALUE, value, false));
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
