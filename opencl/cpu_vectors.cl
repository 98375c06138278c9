// The CPU kernels' vectors, floatv and its kin, and their integer products. No choice made here changes a bit.
//
// WIDTH  lanes of 32 bits: 8 or 16
// DOTS   the instructions behind the integer products: 0 for portable code, 1 for AVX2's vpmaddwd (8 lanes),
//        2 for AVX-512's vpdpwssd and vpdpbusd (16 lanes).
// DOTS above 0 needs a device that passed the probe.

#if DOTS == 2 && !defined(__AVX512BW__)
#error "This driver does not compile for AVX-512"
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef JOIN(float, WIDTH) floatv;
typedef JOIN(int, WIDTH) intv;
typedef JOIN(uint, WIDTH) uintv;
typedef JOIN(ushort, WIDTH) ushortv;
typedef JOIN(uchar, WIDTH) ucharv;

#define as_floatv JOIN(as_float, WIDTH)
#define as_intv JOIN(as_int, WIDTH)
#define as_uintv JOIN(as_uint, WIDTH)
#define convert_floatv JOIN(convert_float, WIDTH)
#define convert_intv JOIN(convert_int, WIDTH)
#define convert_uintv JOIN(convert_uint, WIDTH)

// Not by JOIN: PoCL makes `vload` a macro, and the result would be its own function, not that of whole_vectors.cl.
#if WIDTH == 16
#define vloadv vload16
#define vstorev vstore16
#define LANE_INDICES (intv)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#else
#define vloadv vload8
#define vstorev vstore8
#define LANE_INDICES (intv)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

// PoCL converts 16 halves in two goes.
INLINE floatv halves_to_floats(ushortv bits) {
#if DOTS == 2
    floatv floats;
    __asm__("vcvtph2ps %1, %0" : "=v"(floats) : "v"(bits));
    return floats;
#else
    return JOIN(vloada_half, WIDTH)(0, (const half *)&bits);
#endif
}

// Each lane of a and b holds two signed 16-bit values: sum + a.low * b.low + a.high * b.high, wrapping.
INLINE uintv add_pair_products(uintv sum, uintv a, uintv b) {
#if DOTS == 2
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#elif DOTS == 1
    return sum + as_uint8(__builtin_ia32_pmaddwd256(as_short16(a), as_short16(b)));
#else
    const intv low = (as_intv(a << 16) >> 16) * (as_intv(b << 16) >> 16);
    return sum + as_uintv(low) + as_uintv((as_intv(a) >> 16) * (as_intv(b) >> 16));
#endif
}

// Each lane holds four bytes, unsigned in a and signed in b: sum + their four products, wrapping.
INLINE uintv add_quad_products(uintv sum, uintv a, uintv b) {
#if DOTS == 2
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#else
    UNROLL for (int shift = 0; shift < 32; shift += 8)
        sum += as_uintv(as_intv(a >> shift & 255) * (as_intv(b << (24 - shift)) >> 24));
#endif
    return sum;
}

DEFINE_EXP(expv, floatv, uintv)

INLINE floatv larger(floatv a, floatv b) { return a > b ? a : b; }

INLINE float largest_lane(floatv x) {
#if WIDTH == 16
    x = larger(x, x.s89abcdef01234567);
#endif
    const float4 four = x.s0123 > x.s4567 ? x.s0123 : x.s4567;
    const float2 two = four.lo > four.hi ? four.lo : four.hi;
    return two.x > two.y ? two.x : two.y;
}

// Left to itself, LLVM moves a tile's additions after its products, which it spills meanwhile, and works each
// row's address out again from the one before. These emit no instruction.
#if defined(__AVX2__) && (WIDTH == 8 || DOTS == 2)
#define KEEP_ORDER(vector) __asm__ volatile("" : "+v"(vector))
#define KEEP_ADDRESS(pointer) __asm__("" : "+r"(pointer))
#else
#define KEEP_ORDER(vector)
#define KEEP_ADDRESS(pointer)
#endif

// A prefetch past the end of a buffer does no harm on these processors. OpenCL's own prefetch() does nothing on PoCL.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#define PREFETCH_FAR(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)  // into the second level
#else
#define PREFETCH(address)
#define PREFETCH_FAR(address)
#endif
