// The CPU matrix kernel's arithmetic on a vector of columns, for each width of the staged inputs.
//
// A slice is as many inputs as a word of a staged row holds. `Lanes` holds a slice of weights, or a block's sums.

#include "whole_vectors.cl"
#include "cpu_vectors.cl"
#include "linear/stage.cl"

// A tile is two vectors wide: a whole strip with 16 lanes, and with 8 each of its two sides in turn.
#define PANEL_VECTORS (PANEL_COLUMNS / WIDTH)
#define STRIP_VECTORS (2 * PANEL_VECTORS)
#define SIDES PANEL_VECTORS
#define SLICES_PER_WORD (CODES_PER_WORD / INPUTS_PER_WORD)

// The bounds are constants and the conditions fold once a tile is inlined, so the arrays become registers.
#define EACH_ROW(r) UNROLL for (int r = 0; r < MAX_TILE_ROWS; r++) if (r < rows)

// The words of a vector of columns.
#if CODE_BITS == 16
typedef ushortv Words;
#else
typedef uintv Words;
#endif

INLINE floatv load_factors(global const uchar *values, global const uchar *units, uint group, int vector) {
    const size_t index = group * PANEL_VECTORS + vector;
#if FACTOR_BYTES == 1
    const floatv unit = halves_to_floats(((global const ushortv *)units)[group / SET_GROUPS * PANEL_VECTORS + vector]);
    return convert_floatv(((global const JOIN(char, WIDTH) *)values)[index]) * unit;
#elif FACTOR_BYTES == 2
    return halves_to_floats(((global const ushortv *)values)[index]);
#else
    return ((global const floatv *)values)[index];
#endif
}

INLINE floatv load_scales(global const uchar *panel, PanelLayout layout, int group, int vector) {
    return QUANTIZED ? load_factors(panel, panel + layout.scale_units_at, group, vector) : (floatv)1.0f;
}

INLINE floatv load_offsets(global const uchar *panel, PanelLayout layout, int group, int vector) {
    if (!OFFSETS) return 0.0f;
    return load_factors(panel + layout.offsets_at, panel + layout.offset_units_at, group, vector);
}

INLINE intv load_zeros(global const uchar *panel, PanelLayout layout, int group, int vector) {
    if (!STORED_ZEROS) return ZERO_POINT;
    return convert_intv(((global const ucharv *)(panel + layout.zeros_at))[group * PANEL_VECTORS + vector]);
}

#if QUANTIZED
// The codes of a slice, each where `ones` has a 1. The word is the `place`th of its bundle.
INLINE uintv slice_codes(Words low, Words high, int place, int slice, uint ones) {
    const uintv codes = low >> (slice * LOW_BITS) & LOW_MASK * ones;
    const int shift = slice * 4 + place * HIGH_BITS - 4;
    return HIGH_BITS ? codes | ((shift < 0 ? high << -shift : high >> shift) & (HIGH_MASK << 4) * ones) : codes;
}
#endif

#if INPUT_BITS == 8

// Blocks are short, so the weights' scales and zero points wait for the group's end.
typedef uintv Lanes;

INLINE Lanes start_block(global const BlockScale *block, intv zeros) { return 0; }

// Every input of a word, or of narrower weights the even or the odd ones.
INLINE Lanes slice_weights(Words low, Words high, int place, int slice, intv zeros) {
    return slice_codes(low, high, place, slice, 0x01010101u);
}

INLINE Lanes centered(Lanes weights, intv zeros) { return weights; }

INLINE Lanes multiply_add(Lanes weights, uintv inputs, Lanes partial) {
    return add_quad_products(partial, weights, inputs);
}

INLINE floatv end_block(global const BlockScale *block, Lanes partial, floatv scales, floatv group_sum) {
    return fma(convert_floatv(as_intv(partial)), (floatv)block->scale, group_sum);
}

#elif INPUT_BITS == 16

// Unsigned, because a sum may wrap on its way; its last value is exact. So it is the same whether the zero points are
// in it from start_block on, or were taken off the weights by centered.
typedef uintv Lanes;

INLINE Lanes start_block(global const BlockScale *block, intv zeros) { return as_uintv(zeros * block->offset); }

#if DOTS
typedef ushort Halves __attribute__((vector_size(sizeof(Lanes))));
#define HALVES(x) __builtin_astype(x, Halves)
#endif

// The top `bits` of each half. A shift by halves needs no mask.
INLINE Lanes top_of_halves(Lanes x, int bits) {
#if DOTS
    return __builtin_astype(HALVES(x) >> (ushort)(16 - bits), Lanes);
#else
    return x >> (16 - bits) & ((1u << bits) - 1) * 0x10001u;
#endif
}

// Inputs `slice` and `slice` + CODES_PER_WORD / 2 of each column. High bits join two slices at once, as bytes.
INLINE Lanes slice_weights(Words low, Words high, int place, int slice, intv zeros) {
    if (HIGH_BITS) {
        const uintv bytes = slice_codes(low, high, place, slice % 2, 0x01010101u);
        return slice < 2 ? bytes & 0x00ff00ffu : top_of_halves(bytes, 8);
    }
    return slice == SLICES_PER_WORD - 1 ? top_of_halves(low, LOW_BITS) : slice_codes(low, high, place, slice, 0x10001u);
}

INLINE Lanes centered(Lanes weights, intv zeros) {
    const uintv pairs = as_uintv(zeros | zeros << 16);
#if DOTS
    return __builtin_astype(HALVES(weights) - HALVES(pairs), Lanes);
#else
    return (weights + (0x8000u - pairs)) ^ 0x8000u;  // the low half's top bit keeps it from borrowing
#endif
}

INLINE Lanes multiply_add(Lanes weights, uintv inputs, Lanes partial) {
    return add_pair_products(partial, weights, inputs);
}

INLINE floatv end_block(global const BlockScale *block, Lanes partial, floatv scales, floatv sum) {
    return fma(convert_floatv(as_intv(partial)), scales * block->scale, sum);
}

#else

typedef floatv Lanes;

INLINE Lanes start_block(global const BlockScale *block, intv zeros) { return 0.0f; }

// Input `slice` of each column, before scaling.
INLINE Lanes slice_weights(Words low, Words high, int place, int slice, intv zeros) {
#if QUANTIZED
    return convert_floatv(as_intv(slice_codes(low, high, place, slice, 1)) - zeros);
#elif CODE_BITS == 32
    return as_floatv(low);
#elif BFLOAT
    return as_floatv(convert_uintv(low) << 16);
#else
    return halves_to_floats(low);
#endif
}

INLINE Lanes centered(Lanes weights, intv zeros) { return weights; }

INLINE Lanes multiply_add(Lanes weights, uintv inputs, Lanes partial) {
    return fma(weights, as_floatv(inputs), partial);
}

INLINE floatv end_block(global const BlockScale *block, Lanes partial, floatv scales, floatv sum) {
    return fma(partial, scales, sum);
}

#endif

INLINE floatv add_offsets(global const BlockScale *block, floatv offsets, floatv sum) {
    return OFFSETS ? fma(offsets, (floatv)block->total, sum) : sum;
}

// Only for 8-bit inputs.
INLINE floatv end_group(global const BlockScale *last_block, floatv group_sum, intv zeros, floatv scales, floatv sum) {
    if (STORED_ZEROS || ZERO_POINT) group_sum = fma(convert_floatv(zeros), (floatv)last_block->offset, group_sum);
    return fma(group_sum, scales, sum);
}
