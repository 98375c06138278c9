// Dense attention for CPUs: one work-item, whose tile of queries reuses each block of keys from its cache.

#include "general/dense_attention.cl"
#include "whole_vectors.cl"
#include "row_vectors.cl"

#define BLOCK 32
#define KEY_VECTORS ((KEY_SIZE + 7) / 8)
#define VALUE_VECTORS ((VALUE_SIZE + 7) / 8)

typedef struct {
    float8 query[KEY_VECTORS], output[VALUE_VECTORS], weights;
    float largest;
} Query;

#define load_float load_up_to_8

INLINE float8 load_half(global const half *source, int count) {
    ushort8 bits = 0;
    if (count >= 8) bits = vload8(0, (global const ushort *)source);
    else for (int i = 0; i < count; i++) ((ushort *)&bits)[i] = ((global const ushort *)source)[i];
    return vloada_half8(0, (const half *)&bits);
}

INLINE float8 larger_lanes(float8 a, float8 b) { return a > b ? a : b; }

INLINE float8 pair_sums(float8 a, float8 b) {
    return (float8)(a.s02, b.s02, a.s46, b.s46) + (float8)(a.s13, b.s13, a.s57, b.s57);
}

// A lone query waits for memory, so it asks for the row that it will need a block later. Requests for
// the second-level cache (locality 2) are a third faster here than those for the first.
INLINE void prefetch_row(global const void *row, int bytes) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    UNROLL for (int i = 0; i < bytes; i += 64) __builtin_prefetch((const void *)((size_t)row + i), 0, 2);
#endif
}

// The scores of 8 keys. Past `count` the last key stands in, so nothing is read beyond the tensor.
INLINE float8 score8(const Query *query, global const KEY_TYPE *keys, long stride, int count) {
    float8 dots[8];
    UNROLL for (int key = 0; key < 8; key++) dots[key] = 0.0f;
    for (int v = 0; v < KEY_VECTORS; v++) UNROLL for (int key = 0; key < 8; key++) {
        global const KEY_TYPE *channels = keys + min(key, count - 1) * stride + v * 8;
        dots[key] = fma(query->query[v], LOAD(KEY_TYPE)(channels, KEY_SIZE % 8 ? KEY_SIZE - v * 8 : 8), dots[key]);
    }
    const float8 low = pair_sums(pair_sums(dots[0], dots[1]), pair_sums(dots[2], dots[3]));
    const float8 high = pair_sums(pair_sums(dots[4], dots[5]), pair_sums(dots[6], dots[7]));
    return (float8)(low.lo, high.lo) + (float8)(low.hi, high.hi);
}

INLINE void attend(Query *query, const Operands *operands, global const KEY_TYPE *keys, global const VALUE_TYPE *values,
                   global const float *bias, int count, bool is_first) {
    float scores[BLOCK] __attribute__((aligned(32)));
    float8 largest = query->largest;
    NO_UNROLL for (int first = 0; first < count; first += 8) {
        const long stride = operands->keys.row;
        // With a constant count, the keys' addresses need no clamping.
        float8 score = count - first >= 8 ? score8(query, keys + first * stride, stride, 8)
                                          : score8(query, keys + first * stride, stride, count - first);
        if (is_first) NO_UNROLL for (int key = first; key < first + 8; key++)
            prefetch_row(keys + (key + BLOCK) * stride, KEY_SIZE * sizeof(KEY_TYPE));
        if (operands->has_bias) score += load_up_to_8(bias + first, count - first);
        score = (int8)(0, 1, 2, 3, 4, 5, 6, 7) < count - first ? score : (float8)(-INFINITY);
        largest = larger_lanes(largest, score);
        vstore8(score, 0, scores + first);
    }
    largest = larger_lanes(largest, largest.s45670123);
    largest = larger_lanes(largest, largest.s23016745);
    largest = larger_lanes(largest, largest.s10325476);
    const float8 fading = exp8(query->largest - largest);
    query->largest = largest.s0;
    query->weights *= fading;
    NO_UNROLL for (int first = 0; first < count; first += 8) {
        const float8 weights = exp8(vload8(0, scores + first) - largest);
        query->weights += weights;
        vstore8(weights, 0, scores + first);
    }
    float8 sums[VALUE_VECTORS];
    UNROLL for (int v = 0; v < VALUE_VECTORS; v++) sums[v] = query->output[v] * fading;
    NO_UNROLL for (int key = 0; key < count; key++) {
        global const VALUE_TYPE *row = values + key * operands->values.row;
        if (is_first) prefetch_row(row + BLOCK * operands->values.row, VALUE_SIZE * sizeof(VALUE_TYPE));
        UNROLL for (int v = 0; v < VALUE_VECTORS; v++)
            sums[v] = fma((float8)scores[key], LOAD(VALUE_TYPE)(row + v * 8, VALUE_SIZE - v * 8), sums[v]);
    }
    UNROLL for (int v = 0; v < VALUE_VECTORS; v++) query->output[v] = sums[v];
}

INLINE void finish(const Query *query, global float *output) {
    const float4 halves = query->weights.lo + query->weights.hi;
    const float total = (halves.s0 + halves.s1) + (halves.s2 + halves.s3);
    const float inverse = total == 0.0f ? 0.0f : 1.0f / total;  // a padded token may see nothing
    NO_UNROLL for (int v = 0; v < VALUE_VECTORS; v++)
        store_up_to_8(query->output[v] * inverse, output + v * 8, VALUE_SIZE - v * 8);
}

kernel void dense_attention(WORK_ITEM DENSE_ARGUMENTS) {
    FIND_OPERANDS;
    const int first_query = get_group_id(0) * TILE;
    const int query_count = min(TILE, operands.query_count - first_query);
    Query held[TILE];
    NO_UNROLL for (int q = 0; q < query_count; q++) {
        global const float *row = HEAD_OF(queries, operands.queries) + (first_query + q) * operands.queries.row;
        for (int v = 0; v < KEY_VECTORS; v++)
            held[q].query[v] = load_up_to_8(row + v * 8, KEY_SIZE - v * 8) * operands.scale;
        for (int v = 0; v < VALUE_VECTORS; v++) held[q].output[v] = 0.0f;
        held[q].weights = 0.0f;
        held[q].largest = -FLT_MAX;
    }
    NO_UNROLL for (int start = 0; start < operands.key_count; start += BLOCK)
        NO_UNROLL for (int q = 0; q < query_count; q++) {
            const int count = min(min(operands.key_count, first_query + q + operands.reach) - start, BLOCK);
            if (count > 0)
                attend(held + q, &operands, HEAD_OF(keys, operands.keys) + start * operands.keys.row,
                       HEAD_OF(values, operands.values) + start * operands.values.row,
                       HEAD_OF(bias, operands.bias) + (first_query + q) * operands.bias.row + start, count, q == 0);
        }
    NO_UNROLL for (int q = 0; q < query_count; q++) finish(held + q, OUTPUT_OF(first_query + q));
}

MEGAKERNEL_ENTRY(dense_attention, (item, SIX_BUFFERS(0), VALUE_AT(Operands, 6)))
