// The integer product of the CPU matrix kernel: each 32-bit lane holds two signed 16-bit values, and
// pair_products(a, b) = a.low * b.low + a.high * b.high.
//
// NATIVE_PAIRS  1 to use x86's vpmaddwd, which only a device that passed the probe may; the bits are the same

INLINE uint8 pair_products(uint8 a, uint8 b) {
#if NATIVE_PAIRS
    return as_uint8(__builtin_ia32_pmaddwd256(as_short16(a), as_short16(b)));
#else
    const int8 low = (as_int8(a << 16) >> 16) * (as_int8(b << 16) >> 16);
    return as_uint8(low) + as_uint8((as_int8(a) >> 16) * (as_int8(b) >> 16));
#endif
}
