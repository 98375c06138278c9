// Writes each new token's key and value into its request's pages: what append_cpu.cl and append_gpu.cl share.
// Needs kv_format.cl. The groups are (rows, KV_HEADS, 2), with keys at 0 and values at 1; each encodes one head.
//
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
#define GRID_CHOICES (END_CHOICES * END_CHOICES)
constant float end_moves[END_CHOICES] = {0.0f, -0.2f, 0.2f, -0.4f, 0.4f};

// The floor keeps a flat head's zero point finite, and its value exact to a few bits of f32.
INLINE Grid plain_grid(float low, float high, float top_code) {
    const Grid grid = {low, fmax((high - low) / top_code, fmax(fabs(low) * 1e-7f, 1e-30f))};
    return grid;
}

INLINE float stretch_of(int choice, float top_code) {
    return 1.0f + (end_moves[choice % END_CHOICES] - end_moves[choice / END_CHOICES]) / top_code;
}

INLINE Grid moved_grid(Grid plain, int choice, float top_code) {
    const Grid grid = {fma(end_moves[choice / END_CHOICES], plain.step, plain.low),
                       plain.step * stretch_of(choice, top_code)};
    return grid;
}

INLINE void store_float(global uchar *codes, int type, int index, float x) {
    if (type == F32) ((global float *)codes)[index] = x;
    else vstore_half_rte(x > LARGEST_F16 ? LARGEST_F16 : x < -LARGEST_F16 ? -LARGEST_F16 : x, index, (global half *)codes);
}

#define OUTPUTS(name)                                                                               \
    global uchar *name##_codes, global const int *name##_code_slots, global float *name##_scales,   \
        global const int *name##_scale_slots, global float *name##_zeros, global const int *name##_zero_slots

#define APPEND_ARGUMENTS                                                                                      \
    OUTPUTS(key), OUTPUTS(value), global const float *keys, global const float *key_cosines,                  \
        global const float *key_sines, global const float *values, global const float *value_cosines,         \
        global const float *value_sines

#define NEW_CHANNEL(NAME, name, channel)                                                                      \
    fetch_channel(name##s + row * NAME##_ROW_WIDTH + NAME##_OFFSET + head * NAME##_HEAD_STRIDE,               \
                  name##_partners, name##_cosines + row * NAME##_SIZE, name##_sines + row * NAME##_SIZE,      \
                  NAME##_ROTARY, channel)

// Where one head of one token goes. Scales and zero points are null unless the type is quantized.
typedef struct {
    global uchar *codes;
    int first, stride;  // element i is at first + i * stride
    global float *scale, *zero;
} Target;

INLINE Target find_target(int type, int size, bool is_key, size_t row, int head, OUTPUTS(to)) {
    const int slot = to_code_slots[row], token = slot % PAGE;
    Target target = {HEAD_CODES(to_codes, type, size, slot / PAGE, head),
                     is_key ? token : token * STORED_WIDTH(type, size), is_key ? PAGE : 1, 0, 0};
    if (IS_QUANTIZED(type)) {
        target.scale = to_scales + HEAD_SLOTS(to_scale_slots[row] / PAGE, head) + to_scale_slots[row] % PAGE;
        target.zero = to_zeros + HEAD_SLOTS(to_zero_slots[row] / PAGE, head) + to_zero_slots[row] % PAGE;
    }
    return target;
}

#define TARGET(NAME, name, is_key)                                                                            \
    find_target(NAME##_TYPE, NAME##_SIZE, is_key, row, head, name##_codes, name##_code_slots, name##_scales,  \
                name##_scale_slots, name##_zeros, name##_zero_slots)
