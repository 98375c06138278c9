// Writes each new token's key and value into its request's pages: what encode_cpu.cl and encode_gpu.cl share.
//
//   keys, values     float [rows][*_ROW_WIDTH]; a head starts at *_OFFSET + head * *_HEAD_STRIDE
//   cosines, sines   float [rows][head size], if *_ROTARY; *_PARTNERS lists the channel that each is mixed with
// When a variable is set by hand it comes first, and the second's outputs are null; REAL_KEYS is 0 if it is a value.

#include "attention/kv_format.cl"

static constant int key_partners[] = {KEY_PARTNERS};
static constant int value_partners[] = {VALUE_PARTNERS};

#define PADDED_SIZE ROUND_UP(KEY_SIZE > VALUE_SIZE ? KEY_SIZE : VALUE_SIZE, 16)
// Adding and removing 1.5 * 2^23 rounds half to even.
#define NEAREST(x) (((x) + 12582912.0f) - 12582912.0f)

typedef struct {
    float low, spacing;
} Grid;

// Moving either end of the grid by under half a spacing still covers every value, but changes how each rounds.
// Choice c moves the low end by MOVE(c) spacings and the high end by MOVE(7 * c); choice 0 moves neither.
// The moves are the points of a lattice, spread evenly over both ends.
#define GRID_CHOICES 32
#define MOVE(CONVERT, index) \
    ((CONVERT(((index) + GRID_CHOICES / 2) % GRID_CHOICES) - GRID_CHOICES / 2) * (0.9f / GRID_CHOICES))
#define LOW_MOVE(CONVERT, choice) MOVE(CONVERT, choice)
#define STRETCH(CONVERT, choice, top_code) (1.0f + (MOVE(CONVERT, (choice) * 7) - MOVE(CONVERT, choice)) / (top_code))

// How much a channel's squared error counts when a grid is chosen. Queries tend to be large in the channels where
// keys are, so an error there moves a score most. A rotated head has no such channels.
#define WEIGHS_ERRORS(is_key, type) (REAL_KEYS && (is_key) && (type) == U8)
#define ERROR_WEIGHT(x, mean_square) fma(x, x, 2.0f * (mean_square))

// The floor keeps a flat head's zero point finite, and its value exact to a few bits of f32.
INLINE Grid plain_grid(float low, float high, float top_code) {
    const Grid grid = {low, fmax((high - low) / top_code, fmax(fabs(low) * 1e-7f, 1e-30f))};
    return grid;
}

INLINE Grid moved_grid(Grid plain, int choice, float top_code) {
    const Grid grid = {fma(LOW_MOVE(convert_float, choice), plain.spacing, plain.low),
                       plain.spacing * STRETCH(convert_float, choice, top_code)};
    return grid;
}

INLINE void store_float(global uchar *codes, int type, int index, float x) {
    if (type == F32) ((global float *)codes)[index] = x;
    else vstore_half_rte(IN_F16_RANGE(x), index, (global half *)codes);
}

#define OUTPUT_VALUES(name) \
    name##_codes, name##_code_slots, name##_scales, name##_scale_slots, name##_zeros, name##_zero_slots
#define STATE_VALUES OUTPUT_VALUES(key), OUTPUT_VALUES(value)
#define NEW_VALUES keys, key_cosines, key_sines, values, value_cosines, value_sines

#define NEW_HEAD(NAME, name)                                                                       \
    name##s + row * NAME##_ROW_WIDTH + NAME##_OFFSET + head * NAME##_HEAD_STRIDE, name##_partners, \
        name##_cosines + row * NAME##_SIZE, name##_sines + row * NAME##_SIZE, NAME##_ROTARY
#define NEW_CHANNEL(NAME, name, channel) fetch_channel(NEW_HEAD(NAME, name), channel)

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

#define TARGET(NAME, name, is_key) find_target(NAME##_TYPE, NAME##_SIZE, is_key, row, head, OUTPUT_VALUES(name))
