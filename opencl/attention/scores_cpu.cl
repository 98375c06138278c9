// The CPU's attention: some queries' scores for the keys of a segment.

#include "attention/segment_cpu.cl"

#define SPAN_PAGES (SPAN / PAGE_VECTORS)
#define MOST_SPAN_PAGES (MOST_SPAN / PAGE_VECTORS)
#define KEY_TURNS (KEY_SIZE < 4 ? 1 : KEY_SIZE / 4)
#define EACH_PAGE UNROLL for (int i = 0; i < MOST_SPAN_PAGES; i++) if (i < SPAN_PAGES)

// SPAN_PAGES pages, in the pool and, for MANY queries, unpacked.
typedef struct {
    global const uchar *codes[MOST_SPAN_PAGES], *wanted_next[MOST_SPAN_PAGES];
    const floatv *unpacked[MOST_SPAN_PAGES];
} KeyPages;

INLINE void add_channel(const Query *queries, int width, const KeyPages *pages, size_t channel,
                        floatv dots[MANY][MOST_SPAN]) {
    floatv keys[MOST_SPAN];
    EACH_VECTOR(SPAN) {
        const int page = v / PAGE_VECTORS, part = v % PAGE_VECTORS;
        keys[v] = width == MANY ? pages->unpacked[page][channel * PAGE_VECTORS + part]
                                : key_vector(pages->codes[page], channel, part);
    }
    EACH_QUERY EACH_VECTOR(SPAN) dots[q][v] = fma(keys[v], (floatv)queries[q].query[channel], dots[q][v]);
}

INLINE void dot_pages(const Query *queries, int width, const KeyPages *pages, floatv dots[MANY][MOST_SPAN]) {
    EACH_QUERY EACH_VECTOR(SPAN) dots[q][v] = 0.0f;
    NO_UNROLL for (size_t turn = 0; turn < KEY_SIZE / 4; turn++) {
        EACH_PAGE prefetch_part(pages->wanted_next[i], VALUE_BYTES, turn, KEY_TURNS);
        UNROLL for (int i = 0; i < 4; i++) add_channel(queries, width, pages, 4 * turn + i, dots);
    }
    UNROLL for (int channel = KEY_SIZE / 4 * 4; channel < KEY_SIZE; channel++)
        add_channel(queries, width, pages, channel, dots);
}

INLINE intv places_from(Block block, int key) {
    if (!SKIPS_HIDDEN || block.shown == 0xffff) return place_of(block, key) + LANE_INDICES;
    int places[WIDTH];
    NO_UNROLL for (int i = 0; i < WIDTH; i++) places[i] = place_of(block, key + i);
    return vloadv(0, places);
}

// scores [width][SEGMENT]. Those of keys that a query does not see are left for `weigh` to drop.
INLINE void score_keys(const Segment *segment, const Unpacked *unpacked, const Query *queries, int width, int head,
                       Variable keys, Variable values, global const float *bias, floatv *scores) {
    for (int first = 0; first < segment->count; first += SPAN_PAGES) {
        // Past the segment's last page that one stands in, and its scores are dropped.
        KeyPages pages;
        EACH_PAGE {
            const int p = min(first + i, segment->count - 1), page = segment->blocks[p].page;
            const int next = width == MANY ? segment->later_pages[p] : page;
            pages.codes[i] = HEAD_CODES(keys.codes, KEY_TYPE, KEY_SIZE, page, head);
            pages.unpacked[i] = unpacked->keys[PLACE(segment, p)];
            pages.wanted_next[i] = HEAD_CODES(values.codes, VALUE_TYPE, VALUE_SIZE, next, head);
            prefetch_grids(keys, KEY_TYPE, segment->later_pages[p], head);
            prefetch_grids(values, VALUE_TYPE, page, head);
        }
        floatv dots[MANY][MOST_SPAN];
        dot_pages(queries, width, &pages, dots);
        EACH_VECTOR((segment->count - first) * PAGE_VECTORS) {
            const int p = first + v / PAGE_VECTORS, lane = v % PAGE_VECTORS * WIDTH;
            const size_t slots = HEAD_SLOTS(segment->blocks[p].page, head) + lane;
            const intv places = ALIBI ? places_from(segment->blocks[p], segment->starts[p] + lane) : (intv)0;
            EACH_QUERY {
                const Query *query = queries + q;
                floatv score = dots[q][v];
                if (IS_QUANTIZED(KEY_TYPE))
                    score = fma(vloadv(0, keys.zeros + slots), (floatv)query->negated_sum, score) *
                            vloadv(0, keys.scales + slots);
                if (CAPPED) score = CAPPED_SCORE(expv, score);
                if (ALIBI)
                    score = fma(convert_floatv(places - query->visible.place), (floatv)query->visible.slope, score);
#if BIAS_HEADS
                const uint seen = segment->seen[p][q] >> lane;
                float added[WIDTH];
                for (int i = 0; i < WIDTH; i++)
                    added[i] = seen >> i & 1 ? bias[query->visible.bias_start + segment->starts[p] + lane + i] : 0;
                score += vloadv(0, added);
#endif
                scores[q * (SEGMENT / WIDTH) + first * PAGE_VECTORS + v] = score;
            }
        }
    }
}
