// Writes each new token's key and value into its request's pages. Needs kv_format.cl.
//
// One work-item encodes one head of one token: global size (rows, KV_HEADS, 2), with keys at 0 and values at 1.
//   keys, values     float [rows][*_ROW_WIDTH]; a head starts at *_OFFSET + head * *_HEAD_STRIDE
//   cosines, sines   float [rows][head size], if *_ROTARY; *_PARTNERS lists the channel that each is mixed with
// Each of the three outputs of a variable comes with its own slots, int [rows]: page * PAGE + token in the page.

constant int key_partners[] = {KEY_PARTNERS};
constant int value_partners[] = {VALUE_PARTNERS};

#define LARGEST_F16 65504.0f
#define PADDED_SIZE ROUND_UP(KEY_SIZE > VALUE_SIZE ? KEY_SIZE : VALUE_SIZE, 8)
// Adding and removing 1.5 * 2^23 rounds half to even.
#define NEAREST(x) (((x) + 12582912.0f) - 12582912.0f)

typedef struct {
    float low, step;
} Grid;

// Moving either end of the grid by under half a step still covers every value, but changes how each rounds.
// The best of these grids has about a fifth less squared error than the one from minimum to maximum.
#define END_CHOICES 5
constant float end_moves[END_CHOICES] = {0.0f, -0.2f, 0.2f, -0.4f, 0.4f};

INLINE Grid choose_grid(const float *x, int size, float top_code) {
    const int8 lanes = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    float8 highs = x[0], negated_lows = -x[0];
    for (int i = 0; i < size; i += 8) {
        highs = larger8(highs, vload8(0, x + i));
        negated_lows = larger8(negated_lows, -vload8(0, x + i));
    }
    const float low = -max8(negated_lows), high = max8(highs);
    // The floor keeps a flat head's zero point finite and its value exact to a few bits of f32.
    const float step = fmax((high - low) / top_code, fmax(fabs(low) * 1e-7f, 1e-30f));
    Grid best = {low, step};
    float least_error = INFINITY;
    for (int choice = 0; choice < END_CHOICES * END_CHOICES; choice++) {
        const float low_move = end_moves[choice / END_CHOICES], high_move = end_moves[choice % END_CHOICES];
        const float stretch = 1.0f + (high_move - low_move) / top_code;
        const Grid grid = {fma(low_move, step, low), step * stretch};
        const float inverse = 1.0f / grid.step;
        float8 errors = 0.0f;
        for (int i = 0; i < size; i += 8) {
            const float8 exact = (vload8(0, x + i) - grid.low) * inverse;
            const float8 error = lanes + i < size ? exact - NEAREST(exact) : (float8)0.0f;
            errors = fma(error, error, errors);
        }
        const float error = sum8(errors) * stretch * stretch;
        if (error < least_error) {
            least_error = error;
            best = grid;
        }
    }
    return best;
}

INLINE void encode(float *x, int size, int type, bool is_key, int head, global uchar *codes, int code_slot,
                   global float *scales, int scale_slot, global float *zeros, int zero_slot) {
    const int width = STORED_WIDTH(type, size), token = code_slot % PAGE;
    const int first = is_key ? token : token * width, stride = is_key ? PAGE : 1;
    codes = HEAD_CODES(codes, type, size, code_slot / PAGE, head);
    if (type == F32) {
        for (int i = 0; i < size; i++) ((global float *)codes)[first + i * stride] = x[i];
        return;
    }
    if (type == F16) {
        for (int i = 0; i < size; i++) {
            const float finite = x[i] > LARGEST_F16 ? LARGEST_F16 : x[i] < -LARGEST_F16 ? -LARGEST_F16 : x[i];
            vstore_half_rte(finite, first + i * stride, (global half *)codes);
        }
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
    for (int i = 0; i < width; i++)
        codes[first + i * stride] = type == U8 ? whole[i] : whole[2 * i] | (2 * i + 1 < size ? whole[2 * i + 1] << 4 : 0);
    scales[HEAD_SLOTS(scale_slot / PAGE, head) + scale_slot % PAGE] = grid.step;
    zeros[HEAD_SLOTS(zero_slot / PAGE, head) + zero_slot % PAGE] = -grid.low * inverse;
}

#define OUTPUTS(name)                                                                               \
    global uchar *name##_codes, global const int *name##_code_slots, global float *name##_scales,   \
        global const int *name##_scale_slots, global float *name##_zeros, global const int *name##_zero_slots

#define APPEND(NAME, name, is_key)                                                                              \
    global const float *source = name##s + row * NAME##_ROW_WIDTH + NAME##_OFFSET + head * NAME##_HEAD_STRIDE;  \
    UNROLL for (int i = 0; i < NAME##_SIZE; i++) x[i] = fetch_channel(                                          \
        source, name##_partners, name##_cosines + row * NAME##_SIZE, name##_sines + row * NAME##_SIZE,          \
        NAME##_ROTARY, i);                                                                                      \
    const bool scaled = IS_QUANTIZED(NAME##_TYPE);                                                              \
    encode(x, NAME##_SIZE, NAME##_TYPE, is_key, head, name##_codes, name##_code_slots[row], name##_scales,      \
           scaled ? name##_scale_slots[row] : 0, name##_zeros, scaled ? name##_zero_slots[row] : 0)

kernel void append(OUTPUTS(key), OUTPUTS(value), global const float *keys, global const float *key_cosines,
                   global const float *key_sines, global const float *values, global const float *value_cosines,
                   global const float *value_sines) {
    const size_t row = get_global_id(0);
    const int head = get_global_id(1);
    float x[PADDED_SIZE];
    if (get_global_id(2) == 0) {
        APPEND(KEY, key, true);
    } else {
        APPEND(VALUE, value, false);
    }
}
