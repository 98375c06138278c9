// Attention for CPUs: one work-item per key head and tile, global size (KV_HEADS, tiles). See attention_common.cl.

#define MANY 6  // queries at once: 12 accumulators of the 16 AVX2 registers
#define FEW (GROUP % MANY ? GROUP % MANY : 1)
#define CHANNEL_BLOCKS ((VALUE_SIZE + 15) / 16)
#define EACH_QUERY UNROLL for (int q = 0; q < MANY; q++) if (q < width)

typedef struct {
    float8 output[CHANNEL_BLOCKS][2];
    float8 weights, zero_weights;  // summed lane by lane
    float query[ROUND_UP(KEY_SIZE, 2)];
    float query_sum, largest;
    Sight sight;
} Query;

typedef struct {
    global const uchar *codes;
    global const float *scales, *zeros;
} Variable;

// Bits for the keys of a page, starting at key `start`, that are before `limit`.
INLINE uint keys_before(int limit, int start) { return (1u << clamp(limit - start, 0, PAGE)) - 1; }

INLINE uint seen_keys(const Sight *sight, int start) {
    if (start >= sight->first && start >= sight->floor && start + PAGE <= sight->end) return 0xffff;
    const uint kept = keys_before(sight->sinks, start) | ~keys_before(sight->first, start);
    return kept & keys_before(sight->end, start) & ~keys_before(sight->floor, start);
}

INLINE float8 where_seen(uint bits, float8 seen, float otherwise) {
    return ((uint8)bits & (uint8)(1, 2, 4, 8, 16, 32, 64, 128)) != 0 ? seen : (float8)otherwise;
}

INLINE int8 widen8(global const uchar *codes) { return convert_int8(vload8(0, codes)); }

// Elements [index, index + 8) of F32, F16 or U8 codes.
INLINE float8 load8(global const uchar *codes, int type, int index) {
    if (type == F32) return vload8(0, (global const float *)codes + index);
    if (type == F16) return vload_half8(0, (global const half *)codes + index);
    return convert_float8(widen8(codes + index));
}

INLINE void dot_page(const Query *queries, int width, global const uchar *codes, float8 dots[MANY][2]) {
    EACH_QUERY dots[q][0] = dots[q][1] = 0.0f;
#if KEY_TYPE == U4
    for (int pair = 0; pair < STORED_WIDTH(U4, KEY_SIZE); pair++)
        UNROLL for (int part = 0; part < 2; part++) {
            const int8 both = widen8(codes + pair * PAGE + part * 8);
            const float8 even = convert_float8(both & 15), odd = convert_float8(both >> 4);
            EACH_QUERY dots[q][part] = fma(even, (float8)queries[q].query[2 * pair], dots[q][part]);
            EACH_QUERY dots[q][part] = fma(odd, (float8)queries[q].query[2 * pair + 1], dots[q][part]);
        }
#else
    _Pragma("unroll 4") for (int channel = 0; channel < KEY_SIZE; channel++) {
        const float8 low = load8(codes, KEY_TYPE, channel * PAGE), high = load8(codes, KEY_TYPE, channel * PAGE + 8);
        EACH_QUERY {
            const float8 factor = queries[q].query[channel];
            dots[q][0] = fma(low, factor, dots[q][0]);
            dots[q][1] = fma(high, factor, dots[q][1]);
        }
    }
#endif
}

// Adds one key's values for 16 channels: in order, or for U4 the even and the odd ones.
INLINE void add_value(int width, global const uchar *codes, int index, const float *weights, float8 sums[MANY][2]) {
#if VALUE_TYPE == U4
    const int8 both = widen8(codes + index);
    const float8 low = convert_float8(both & 15), high = convert_float8(both >> 4);
#else
    const float8 low = load8(codes, VALUE_TYPE, index), high = load8(codes, VALUE_TYPE, index + 8);
#endif
    EACH_QUERY {
        const float8 weight = weights[q * SEGMENT];
        sums[q][0] = fma(low, weight, sums[q][0]);
        sums[q][1] = fma(high, weight, sums[q][1]);
    }
}

// Asks for a head's next page while this one is computed: pages lie apart, so the hardware cannot guess.
INLINE void prefetch_codes(global const uchar *codes, int bytes) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
    for (int offset = 0; offset < bytes; offset += 64) __builtin_prefetch((const void *)(size_t)(codes + offset));
#endif
}

// One segment of one sequence for `count` queries, in loops unrolled for `width` of them.
INLINE void attend(Query *queries, int count, int width, int segment_start, Row row, global const int2 *blocks,
                   int head, Variable keys, Variable values, global const float *bias) {
    float scores[MANY * SEGMENT] __attribute__((aligned(32)));
    uint seen[SEGMENT_PAGES][MANY], seen_by_any[SEGMENT_PAGES];
    int pages[SEGMENT_PAGES], starts[SEGMENT_PAGES], page_count = 0;
    for (int start = segment_start; start < segment_start + SEGMENT; start += PAGE) {
        uint any = 0;
        EACH_QUERY any |= seen[page_count][q] = q < count ? seen_keys(&queries[q].sight, start) : 0;
        if (!any) continue;
        const int2 entry = block_of(blocks, row, start);
        EACH_QUERY seen[page_count][q] &= entry.y;
        seen_by_any[page_count] = any & entry.y;
        starts[page_count] = start;
        pages[page_count++] = entry.x;
    }
    if (!page_count) return;

    const int key_bytes = PAGE * STORED_WIDTH(KEY_TYPE, KEY_SIZE) * ELEMENT_BYTES(KEY_TYPE);
    const int value_width = STORED_WIDTH(VALUE_TYPE, VALUE_SIZE);
    float8 largest[MANY];
    EACH_QUERY largest[q] = queries[q].largest;
    for (int p = 0; p < page_count; p++) {
        const size_t slots = HEAD_SLOTS(pages[p], head);
        if (width < MANY) {
            const int next = p + 1 < page_count ? pages[p + 1] : pages[p] + 1;
            prefetch_codes(HEAD_CODES(keys.codes, KEY_TYPE, KEY_SIZE, next, head), key_bytes);
            prefetch_codes(HEAD_CODES(values.codes, VALUE_TYPE, VALUE_SIZE, pages[p], head),
                           PAGE * value_width * ELEMENT_BYTES(VALUE_TYPE));
            if (IS_QUANTIZED(KEY_TYPE)) {
                prefetch_codes((global const uchar *)(keys.scales + slots), 1);
                prefetch_codes((global const uchar *)(keys.zeros + slots), 1);
            }
            if (IS_QUANTIZED(VALUE_TYPE)) {
                prefetch_codes((global const uchar *)(values.scales + slots), 1);
                prefetch_codes((global const uchar *)(values.zeros + slots), 1);
            }
        }
        float8 dots[MANY][2];
        dot_page(queries, width, HEAD_CODES(keys.codes, KEY_TYPE, KEY_SIZE, pages[p], head), dots);
        UNROLL for (int part = 0; part < 2; part++) EACH_QUERY {
            float8 score = dots[q][part];
            if (IS_QUANTIZED(KEY_TYPE))
                score = fma(vload8(part, keys.zeros + slots), (float8)-queries[q].query_sum, score) *
                        vload8(part, keys.scales + slots);
#if BIAS_HEADS
            float added[8];
            for (int i = 0; i < 8; i++)
                added[i] = seen[p][q] >> (part * 8 + i) & 1 ? bias[queries[q].sight.bias_start + starts[p] + part * 8 + i] : 0;
            score += vload8(0, added);
#endif
            score = where_seen(seen[p][q] >> part * 8, score, -INFINITY);
            largest[q] = larger8(largest[q], score);
            vstore8(score, p * 2 + part, scores + q * SEGMENT);
        }
    }

    float fading[MANY];
    for (int q = 0; q < width; q++) {
        Query *query = queries + q;
        const float top = max8(largest[q]);
        fading[q] = exp1(query->largest - top);
        query->largest = top;
        float8 total = query->weights * fading[q], zero_total = query->zero_weights * fading[q];
        for (int eighth = 0; eighth < page_count * 2; eighth++) {
            float8 weight = exp8(vload8(eighth, scores + q * SEGMENT) - top);
            total += weight;
            if (IS_QUANTIZED(VALUE_TYPE)) {
                // A slot that nobody sees may hold anything, and 0 * NaN is NaN.
                const size_t slots = HEAD_SLOTS(pages[eighth / 2], head) + eighth % 2 * 8;
                const uint bits = seen[eighth / 2][q] >> eighth % 2 * 8;
                weight *= where_seen(bits, vload8(0, values.scales + slots), 0.0f);
                zero_total = fma(weight, where_seen(bits, vload8(0, values.zeros + slots), 0.0f), zero_total);
            }
            vstore8(weight, eighth, scores + q * SEGMENT);
        }
        query->weights = total;
        query->zero_weights = zero_total;
    }

    for (int block = 0; block < CHANNEL_BLOCKS; block++) {
        const int first = block * STORED_WIDTH(VALUE_TYPE, 16);
        float8 sums[MANY][2];
        EACH_QUERY UNROLL for (int part = 0; part < 2; part++) sums[q][part] = queries[q].output[block][part] * fading[q];
        for (int p = 0; p < page_count; p++) {
            global const uchar *codes = HEAD_CODES(values.codes, VALUE_TYPE, VALUE_SIZE, pages[p], head);
            const float *weights = scores + p * PAGE;
            if (seen_by_any[p] == 0xffff) {
                _Pragma("unroll 4") for (int key = 0; key < PAGE; key++)
                    add_value(width, codes, key * value_width + first, weights + key, sums);
            } else {
                _Pragma("unroll 1") for (int key = 0; key < PAGE; key++)
                    if (seen_by_any[p] >> key & 1) add_value(width, codes, key * value_width + first, weights + key, sums);
            }
        }
        EACH_QUERY if (q < count) UNROLL for (int part = 0; part < 2; part++) queries[q].output[block][part] = sums[q][part];
    }
}

INLINE void start_query(Query *query, global const float *queries, global const float *cosines,
                        global const float *sines, size_t row, int query_head) {
    float *x = query->query;
    UNROLL for (int i = 0; i < KEY_SIZE; i++) x[i] = query_channel(queries, cosines, sines, row, query_head, i);
    if (KEY_TYPE == U4) rotate_head(x, KEY_SIZE);
    if (KEY_SIZE % 2) x[ROUND_UP(KEY_SIZE, 2) - 1] = 0.0f;
    float8 sums = 0.0f;
    for (int i = 0; i + 8 <= KEY_SIZE; i += 8) sums += vload8(0, x + i);
    query->query_sum = sum8(sums);
    for (int i = KEY_SIZE / 8 * 8; i < KEY_SIZE; i++) query->query_sum += x[i];
    for (int block = 0; block < CHANNEL_BLOCKS; block++) query->output[block][0] = query->output[block][1] = 0.0f;
    query->weights = query->zero_weights = 0.0f;
    query->largest = -FLT_MAX;
}

INLINE void finish_query(const Query *query, global float *output) {
    const float total = sum8(query->weights), zero_total = sum8(query->zero_weights);
    const float inverse = total == 0.0f ? 0.0f : 1.0f / total;  // a padded token may see nothing
    float x[CHANNEL_BLOCKS * 16];
    for (int block = 0; block < CHANNEL_BLOCKS; block++) {
        const float8 low = (query->output[block][0] - zero_total) * inverse;
        const float8 high = (query->output[block][1] - zero_total) * inverse;
        const bool paired = VALUE_TYPE == U4;
        vstore8(paired ? (float8)(low.s0, high.s0, low.s1, high.s1, low.s2, high.s2, low.s3, high.s3) : low, 2 * block, x);
        vstore8(paired ? (float8)(low.s4, high.s4, low.s5, high.s5, low.s6, high.s6, low.s7, high.s7) : high, 2 * block + 1, x);
    }
    if (VALUE_TYPE == U4) unrotate_head(x, VALUE_SIZE);
    for (int i = 0; i < VALUE_SIZE; i++) output[i] = x[i];
}

kernel void attention(ATTENTION_ARGUMENTS) {
    const int head = get_global_id(0);
    const int4 tile = tiles[get_global_id(1)];
    const int query_count = tile.y * GROUP;
    const Variable keys = {key_codes, key_scales, key_zeros}, values = {value_codes, value_scales, value_zeros};
    // Unrolled loops may run past the last query; they find idle ones there.
    Query held[2 * MANY];
    for (int q = 0; q < (query_count > GROUP ? 2 * MANY : MANY); q++) {
        for (int i = 0; i < ROUND_UP(KEY_SIZE, 2); i++) held[q].query[i] = 0.0f;
        for (int block = 0; block < CHANNEL_BLOCKS; block++) held[q].output[block][0] = held[q].output[block][1] = 0.0f;
        held[q].weights = held[q].zero_weights = 0.0f;
        held[q].largest = held[q].query_sum = 0.0f;
    }

    for (int base = 0; base < query_count; base += MANY) {
        const int count = min(MANY, query_count - base);
        int lowest = INT_MAX, sinks = 0, end = 0;
        for (int q = 0; q < count; q++) {
            const size_t index = tile.x + (base + q) / GROUP;
            const int query_head = head * GROUP + (base + q) % GROUP;
            start_query(held + q, queries, cosines, sines, index, query_head);
            const Sight sight = held[q].sight = sight_of(rows[index], query_head, bias_stride);
            lowest = min(lowest, max(sight.first, sight.floor));
            sinks = max(sinks, sight.sinks);
            end = max(end, sight.end);
        }
        for (int start = 0; start < end; start += SEGMENT) {
            if (start >= sinks) start = max(start, lowest / SEGMENT * SEGMENT);
            for (int q = 0, run; q < count; q += run) {
                run = queries_together(tile, start, base, q, count);
                const Row row = rows[tile.x + (base + q) / GROUP];
                if (run <= FEW)
                    attend(held + q, run, FEW, start, row, blocks, head, keys, values, bias);
                else
                    attend(held + q, run, MANY, start, row, blocks, head, keys, values, bias);
            }
        }
        for (int q = 0; q < count; q++) {
            const size_t index = tile.x + (base + q) / GROUP;
            finish_query(held + q, output + ((index * KV_HEADS + head) * GROUP + (base + q) % GROUP) * VALUE_SIZE);
        }
    }
}
