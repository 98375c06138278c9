// Makes vloadN and vstoreN single instructions on x86. PoCL's move 16 bytes at a time, and a wide load that follows
// narrow stores waits for them to reach the cache.

#if defined(__x86_64__) && defined(__clang__)

#define DEFINE_MOVES_IN(SPACE, TYPE, N)                                                                         \
    INLINE __attribute__((overloadable)) TYPE##N load_whole##N(size_t index, SPACE const TYPE *source) {        \
        return ((SPACE const unaligned_##TYPE##N *)source)[index];                                              \
    }                                                                                                           \
    INLINE __attribute__((overloadable)) void store_whole##N(TYPE##N value, size_t index, SPACE TYPE *target) { \
        ((SPACE unaligned_##TYPE##N *)target)[index] = value;                                                   \
    }
#define DEFINE_MOVES_OF(TYPE, N)                                                \
    typedef TYPE##N __attribute__((aligned(1), may_alias)) unaligned_##TYPE##N; \
    DEFINE_MOVES_IN(global, TYPE, N) DEFINE_MOVES_IN(private, TYPE, N)
#define DEFINE_MOVES(TYPE) DEFINE_MOVES_OF(TYPE, 8) DEFINE_MOVES_OF(TYPE, 16)

DEFINE_MOVES(float)
DEFINE_MOVES(int)
DEFINE_MOVES(uint)
DEFINE_MOVES(short)
DEFINE_MOVES(ushort)
DEFINE_MOVES(char)
DEFINE_MOVES(uchar)

#undef vload8
#undef vload16
#undef vstore8
#undef vstore16
#define vload8 load_whole8
#define vload16 load_whole16
#define vstore8 store_whole8
#define vstore16 store_whole16

#endif
