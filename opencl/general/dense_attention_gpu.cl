// Dense attention for GPUs. A block is LANES keys: a lane scores one of them, and then sums some of the values'
// channels. TILE is 8, and a float8 holds a number for each query.

#include "general/dense_attention.cl"

#define CHUNK 32  // channels of the keys that pass through local memory, so that neighbouring lanes read neighbours
#define TEAMS (LANES / TILE)
#define EACH_CHANNEL(c) UNROLL for (int c = 0; c < (VALUE_SIZE + LANES - 1) / LANES; c++)
#define EIGHT(F) (float8)(F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7))
#define EACH_OF_EIGHT(F) F(0); F(1); F(2); F(3); F(4); F(5); F(6); F(7)
#define load_float(row, index) ((row)[index])
#define load_half(row, index) vload_half(index, row)

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void dense_attention(DENSE_ARGUMENTS) {
    local float key_chunk[LANES * (CHUNK + 1)], scores[TILE * LANES], maxima[LANES];
    local float8 query_chunk[CHUNK], weights[LANES];
    FIND_OPERANDS;
    const int lane = get_local_id(0), first_query = get_group_id(0) * TILE, last_query = operands.query_count - 1;
    // Queries past the last repeat it, and their results are dropped.
#define QUERY(q) min(first_query + q, last_query)
    const int8 ends = min((int8)(0, 1, 2, 3, 4, 5, 6, 7) + first_query, (int8)last_query) + operands.reach;
    const int end = min(ends.s7, operands.key_count);
    queries = HEAD_OF(queries, operands.queries), keys = HEAD_OF(keys, operands.keys);
    values = HEAD_OF(values, operands.values), bias = HEAD_OF(bias, operands.bias);
    float8 largest = -FLT_MAX, total = 0.0f, sums[(VALUE_SIZE + LANES - 1) / LANES];
    EACH_CHANNEL(c) sums[c] = 0.0f;

    NO_UNROLL for (int start = 0; start < end; start += LANES) {
        const int count = min(end - start, LANES), key = start + lane;
        float8 score = 0.0f;
        NO_UNROLL for (int first = 0; first < KEY_SIZE; first += CHUNK) {
            const int channels = min(KEY_SIZE - first, CHUNK), channel = first + min(lane % CHUNK, channels - 1);
            _Pragma("unroll 8") for (int k = lane / CHUNK; k < LANES; k += LANES / CHUNK)
                key_chunk[k * (CHUNK + 1) + lane % CHUNK] =
                    LOAD(KEY_TYPE)(keys + (start + min(k, count - 1)) * operands.keys.row, channel);
#define QUERY_CHANNEL(q) queries[QUERY(q) * operands.queries.row + channel]
            if (lane < CHUNK) query_chunk[lane] = EIGHT(QUERY_CHANNEL) * operands.scale;
            barrier(CLK_LOCAL_MEM_FENCE);
            _Pragma("unroll 4") for (int i = 0; i < channels; i++)
                score = fma(query_chunk[i], (float8)key_chunk[lane * (CHUNK + 1) + i], score);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
#define BIAS(q) bias[QUERY(q) * operands.bias.row + key]
        if (operands.has_bias && key < end) score += EIGHT(BIAS);
        score = key < min(ends, (int8)end) ? score : (float8)(-INFINITY);
#define SHARE(q) scores[q * LANES + lane] = score.s##q
        EACH_OF_EIGHT(SHARE);
        barrier(CLK_LOCAL_MEM_FENCE);
        float top = -FLT_MAX;
        UNROLL for (int i = 0; i < TILE; i++) top = fmax(top, scores[lane / TEAMS * LANES + i * TEAMS + lane % TEAMS]);
        maxima[lane % TEAMS * TILE + lane / TEAMS] = top;
        barrier(CLK_LOCAL_MEM_FENCE);
        const float8 earlier = largest;
        _Pragma("unroll 2") for (int team = 0; team < TEAMS; team++) largest = fmax(largest, vload8(team, maxima));
        const float8 fading = exp8(earlier - largest);
        total = total * fading + (weights[lane] = exp8(score - largest));
        barrier(CLK_LOCAL_MEM_FENCE);

        EACH_CHANNEL(c) {
            const int channel = min(c * LANES + lane, VALUE_SIZE - 1);
#define VALUE (float8) LOAD(VALUE_TYPE)(values + (start + k) * operands.values.row, channel)
            float8 sum = sums[c] * fading;
            int k = 0;
            _Pragma("unroll 4") for (; k < min(count, ends.s0 - start); k++) sum = fma(weights[k], VALUE, sum);
            // A value that is not finite must not reach a query that does not see it.
            NO_UNROLL for (; k < count; k++) sum = start + k < ends ? fma(weights[k], VALUE, sum) : sum;
            sums[c] = sum;
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    weights[lane] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = 0.0f;
    _Pragma("unroll 4") for (int i = 0; i < LANES; i++) total += weights[i];
    const float8 inverse = total == 0.0f ? (float8)0.0f : 1.0f / total;  // a padded token may see nothing
    EACH_CHANNEL(c) if (c * LANES + lane < VALUE_SIZE) {
#define STORE(q) \
    if (first_query + q <= last_query) OUTPUT_OF(first_query + q)[c * LANES + lane] = sums[c].s##q * inverse.s##q
        EACH_OF_EIGHT(STORE);
    }
}
