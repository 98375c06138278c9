// The tiles of rows that share a strip ask between them for the weights that come next, so that memory is never idle.
// A core reads several distant sequences faster than one.

#include "linear/lanes.cl"

typedef struct {
    size_t address, apart, stride;  // a turn asks for `stride` bytes of each sequence
} Lookahead;

// Only there is a turn long enough for a lone tile to gain.
#define LONE_TILE_LOOKS_AHEAD (INPUT_BITS == 8 && SIDES == 1)
// Half the cache lines that a turn takes: the most that one of several tiles asks for.
#define HALF_LINES(inputs) (((inputs) * CODE_BITS * WIDTH / 8 + 63) / 64)
#define SEQUENCES(inputs) (SIDES > 1 ? 1 : HALF_LINES(inputs) < 6 ? HALF_LINES(inputs) : 6)

INLINE Lookahead lookahead(global const uchar *first, PanelLayout layout, int sweeps, const int turn_inputs) {
    const uint turns = sweeps * (padded_inputs(layout) / turn_inputs);
    const uint apart = 2 * layout.panel_bytes / SEQUENCES(turn_inputs);
    return (Lookahead){(size_t)first, apart, (apart + turns - 1) / turns};
}

INLINE void look_ahead(Lookahead *ahead, const int turn_inputs) {
    const int sequences = SEQUENCES(turn_inputs), lines = HALF_LINES(turn_inputs) * (1 + LONE_TILE_LOOKS_AHEAD);
    UNROLL for (int line = 0; line < (lines + sequences - 1) / sequences; line++)
        if (!line || ahead->stride > 64 * line)
            UNROLL for (int i = 0; i < sequences; i++) PREFETCH_FAR(ahead->address + i * ahead->apart + 64 * line);
    ahead->address += ahead->stride;
}
