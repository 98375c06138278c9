// Where several tiles of rows share a strip, they ask between them for the weights that come next, so that memory is
// never idle. A core reads several distant sequences faster than one.

#include "linear/lanes.cl"

typedef struct {
    size_t address, apart, stride;  // a turn asks for `stride` bytes of each sequence
} Lookahead;

// There are two tiles or more, so a tile's share is at most half the cache lines that a turn takes.
#define TURN_LINES(inputs) (((inputs) * CODE_BITS * WIDTH / 8 + 63) / 64)
#define SEQUENCES(inputs) (SIDES > 1 ? 1 : TURN_LINES(inputs) < 6 ? TURN_LINES(inputs) : 6)

INLINE Lookahead lookahead(global const uchar *first, PanelLayout layout, int sweeps, const int turn_inputs) {
    const uint turns = sweeps * (padded_inputs(layout) / turn_inputs);
    const uint apart = 2 * layout.panel_bytes / SEQUENCES(turn_inputs);
    return (Lookahead){(size_t)first, apart, (apart + turns - 1) / turns};
}

INLINE void look_ahead(Lookahead *ahead, const int turn_inputs) {
    const int sequences = SEQUENCES(turn_inputs);
    UNROLL for (int line = 0; line < (TURN_LINES(turn_inputs) + sequences - 1) / sequences; line++)
        if (!line || ahead->stride > 64)
            UNROLL for (int i = 0; i < sequences; i++) PREFETCH_FAR(ahead->address + i * ahead->apart + 64 * line);
    ahead->address += ahead->stride;
}
