// Attention for GPUs: groups (KV_HEADS * parts of a tile, tiles, splits or 1). See paged_common.cl.
//
// A work-group takes QUERIES of a tile's queries for one key head. With many rows it folds the segments as it goes;
// with `partials`, each segment has its own group and merge_gpu.cl folds them. The bits are the same, and neither
// QUERIES nor LANES changes them.

#include "attention/fold_gpu.cl"
#include "attention/segment_gpu.cl"
#include "attention/encode_gpu.cl"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define PART_FLOATS (QUERIES * LARGER(LARGER(KEY_PARTS * SEGMENT, KEY_STRIDE), VALUE_PARTS * VALUE_STRIDE))
#define QUERY_LANES 16  // weigh a query's keys

INLINE bool sees(VisibleKeys visible, int key) {
    return key < visible.end && key >= visible.floor && (key < visible.sinks || key >= visible.first);
}

INLINE float summed_score(local const float *parts, int at) {
    float score = 0.0f;
    UNROLL for (int part = 0; part < KEY_PARTS; part++) score += parts[part * QUERIES * SEGMENT + at];
    return score;
}

INLINE float biased(float score, VisibleKeys visible, int place, int key, global const float *bias) {
    if (ALIBI) return fma((float)(place - visible.place), visible.slope, score);
    return BIAS_HEADS ? score + bias[visible.bias_start + key] : score;
}

INLINE void set_terms(local float4 *scales, local float4 *offsets, int i, bool is_read,
                      global const float *stored_scales, global const float *zeros, size_t slot) {
    const float scale = is_read ? stored_scales[slot] : 0.0f;
    ((local float *)scales)[i] = scale;
    ((local float *)offsets)[i] = is_read ? -zeros[slot] * scale : 0.0f;
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1)))
void attention(ATTENTION_ARGUMENTS, global float *partials) {
    local float4 part_fours[PART_FLOATS / 4];
    local float4 query_fours[QUERIES * KEY_STRIDE / 4], weight_fours[QUERIES * SEGMENT / 4];
    local float results[QUERIES * VALUE_SIZE], exchange[LANES];
    local float2 weighings[QUERIES], factors[QUERIES];
    local int places[ALIBI ? SEGMENT : 1];
    local Segment segment;
    local VisibleKeys visibles[QUERIES];
    local float *parts = (local float *)part_fours, *weights = (local float *)weight_fours;
    local int *pages = (local int *)segment.pages;

    const int head = get_group_id(0) % KV_HEADS, base = get_group_id(0) / KV_HEADS * QUERIES;
    const int4 tile = tiles[get_group_id(1)];
    const int count = clamp(tile.y * GROUP - base, 0, QUERIES);
#define ROW_OF(q) (tile.x + (base + (q)) / GROUP)
#define HEAD_OF(q) (head * GROUP + (base + (q)) % GROUP)
    // The rows of a tile have one gap.
    const bool splits = partials != 0;
    int start = split_start(rows[tile.x], get_group_id(2)) * splits;

#if QUERIES == GROUP
    local float new_heads[APPEND_FLOATS];
    const bool has_new_key = !splits || rows[tile.x].position / SEGMENT == start / SEGMENT;
    append_token(key_code_slots && has_new_key, tile.x, head, STATE_VALUES, NEW_VALUES, new_heads);
#endif
    EACH_LANE(i, QUERIES * KEY_STRIDE) {
        const int q = i / KEY_STRIDE, channel = i % KEY_STRIDE;
        const bool exists = q < count && channel < KEY_SIZE;
        parts[i] = exists ? query_channel(queries, cosines, sines, ROW_OF(q), HEAD_OF(q), channel) : 0.0f;
    }
    EACH_LANE(i, QUERIES * VALUE_SIZE) results[i] = 0.0f;
    EACH_LANE(q, count) {
        visibles[q] = visible_keys(rows[ROW_OF(q)], HEAD_OF(q), blocks, terms);
        const float sink = SINK_LOGITS && get_group_id(2) == 0 ? terms[HEAD_OF(q)].sink_logit : -INFINITY;
        weighings[q] = SINK_LOGITS ? (Weighing)(fmax(sink, -FLT_MAX), exp1(sink - fmax(sink, -FLT_MAX))) : NO_KEYS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#if KEY_TYPE == U4
    group_rotate(parts, QUERIES, KEY_STRIDE, KEY_SIZE, false);
#endif
    EACH_LANE(i, QUERIES * KEY_STRIDE) ((local float *)query_fours)[query_place(i)] = parts[i];

    int lowest = INT_MAX, sinks = 0, end = 0;
    NO_UNROLL for (int q = 0; q < count; q++) {
        lowest = min(lowest, max(visibles[q].first, visibles[q].floor));
        sinks = max(sinks, visibles[q].sinks);
        end = max(end, visibles[q].end);
    }
    int done = 0;
    if (splits) end = min(end, start + SEGMENT);
    if (start >= sinks) start = max(start, lowest / SEGMENT * SEGMENT);

    // Each turn takes one segment for the queries [done, done + run).
    NO_UNROLL while (start < end) {
        const int run = queries_together(tile, start, base, done, count);
        EACH_LANE(i, SEGMENT) {
            const int key = start + i;
            bool seen = false;
            NO_UNROLL for (int q = done; q < done + run; q++) seen |= sees(visibles[q], key);
            Block block = {0, 0, 0};
            if (seen) block = block_of(blocks, rows[ROW_OF(done)], key);
            seen = block.shown >> key % PAGE & 1;
            pages[i] = seen ? block.page : -1;
            if (ALIBI) places[i] = place_of(block, key);
            const size_t slot = HEAD_SLOTS(block.page, head) + key % PAGE;
            set_terms(segment.key_scales, segment.key_offsets, i, seen && IS_QUANTIZED(KEY_TYPE), key_scales,
                      key_zeros, slot);
            set_terms(segment.value_scales, segment.value_offsets, i, seen && IS_QUANTIZED(VALUE_TYPE), value_scales,
                      value_zeros, slot);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        score_keys(&segment, key_codes, head, query_fours, part_fours);
        barrier(CLK_LOCAL_MEM_FENCE);

#if CAPPED
        // Among the weighing's many values, this makes Intel's compiler keep arrays in private memory.
        EACH_LANE(i, QUERIES * SEGMENT) parts[i] = CAPPED_SCORE(exp1, summed_score(parts, i));
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        NO_UNROLL ALL_LANES(i, QUERIES * QUERY_LANES) {
            const int q = i / QUERY_LANES, keys = q < QUERIES ? SEGMENT : 0;
            const bool runs = q >= done && q < done + run;
            float largest = -FLT_MAX, total = 0.0f;
            _Pragma("unroll 2") for (int k = i % QUERY_LANES; k < keys; k += QUERY_LANES) {
                float score = -INFINITY;
                if (runs && pages[k] >= 0 && sees(visibles[q], start + k)) {
                    score = CAPPED ? parts[q * SEGMENT + k] : summed_score(parts, q * SEGMENT + k);
                    score = biased(score, visibles[q], places[ALIBI ? k : 0], start + k, bias);
                }
                largest = fmax(largest, weights[q * SEGMENT + k] = score);
            }
            largest = team_max(largest, QUERY_LANES, exchange);
            _Pragma("unroll 2") for (int k = i % QUERY_LANES; k < keys; k += QUERY_LANES)
                total += weights[q * SEGMENT + k] = exp1(weights[q * SEGMENT + k] - largest);
            total = team_sum(total, QUERY_LANES, exchange);
            if (runs && i % QUERY_LANES == 0) {
                Weighing weighing = weighings[q];
                factors[q] = fold_weighing(&weighing, (Weighing)(largest, total));
                weighings[q] = weighing;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        weigh_values(&segment, value_codes, head, weight_fours, part_fours);
        barrier(CLK_LOCAL_MEM_FENCE);

        // The other queries may be another request's, and must not get even a NaN from this one's values.
        EACH_LANE(i, run * VALUE_SIZE) {
            const int q = done + i / VALUE_SIZE, channel = i % VALUE_SIZE;
            float sum = 0.0f;
            UNROLL for (int part = 0; part < VALUE_PARTS; part++)
                sum += parts[(part * QUERIES + q) * VALUE_STRIDE + channel];
            results[q * VALUE_SIZE + channel] = folded_sum(results[q * VALUE_SIZE + channel], sum, factors[q]);
        }
        done = done + run < count ? done + run : 0;
        if (!done) start += SEGMENT;
        if (start >= sinks) start = max(start, lowest / SEGMENT * SEGMENT);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_LANE(i, splits ? count * PARTIAL_SIZE : 0) {
        const int q = i / PARTIAL_SIZE, at = i % PARTIAL_SIZE;
        const Row row = rows[ROW_OF(q)];
        if (get_group_id(2) >= split_count(row)) continue;
        partials[first_partial(row, HEAD_OF(q), KV_HEADS * GROUP) + get_group_id(2) * PARTIAL_SIZE + at] =
            at < VALUE_SIZE ? results[q * VALUE_SIZE + at] : at == VALUE_SIZE ? weighings[q].x : weighings[q].y;
    }
    const int finished = splits ? 0 : count;
    EACH_LANE(i, finished * VALUE_SIZE) results[i] = normalized(results[i], weighings[i / VALUE_SIZE]);
#if VALUE_TYPE == U4
    barrier(CLK_LOCAL_MEM_FENCE);
    group_rotate(results, finished, VALUE_SIZE, VALUE_SIZE, true);
#endif
#define QUERY_OF(q) ((size_t)ROW_OF(q) * KV_HEADS * GROUP + HEAD_OF(q))
    EACH_LANE(i, finished * VALUE_SIZE) output[QUERY_OF(i / VALUE_SIZE) * VALUE_SIZE + i % VALUE_SIZE] = results[i];
}
