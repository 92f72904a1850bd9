// The least and the greatest of two spans, value by value.
#pragma once

#if CLKIT_NVIDIA_SM >= 80

// NVIDIA has no minimum of four bytes, but it has one of two 16-bit halves.
typedef uint8 Lanes;

#if CLKIT_NVIDIA_SM >= 90
// A half is ordered by its upper byte, whatever the lower holds, so the odd values need no unpacking at all,
// and the even ones only a shift.
#define HALVES "u16x2"
CLKIT_INLINE Lanes to_lanes(uint4 span) { return (Lanes)(span << 8, span); }
CLKIT_INLINE uint4 to_span(Lanes lanes) { return (lanes.lo >> 8 & 0x00ff00ff) | (lanes.hi & 0xff00ff00); }
#else
// Before Hopper the halves must be reals. Bytes read as such are tiny ones, in the same order.
#define HALVES "f16x2"
CLKIT_INLINE Lanes to_lanes(uint4 span) { return (Lanes)(span, span >> 8) & 0x00ff00ff; }
CLKIT_INLINE uint4 to_span(Lanes lanes) { return lanes.lo | lanes.hi << 8; }
#endif

#define DEFINE_ON_HALVES(name, instruction)                                                         \
  CLKIT_INLINE uint name##_halves(uint a, uint b) {                                                 \
    uint result;                                                                                    \
    __asm__(instruction " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));                            \
    return result;                                                                                  \
  }                                                                                                 \
  CLKIT_INLINE Lanes name(Lanes a, Lanes b) {                                                       \
    return (Lanes)(name##_halves(a.s0, b.s0), name##_halves(a.s1, b.s1), name##_halves(a.s2, b.s2), \
                   name##_halves(a.s3, b.s3), name##_halves(a.s4, b.s4), name##_halves(a.s5, b.s5), \
                   name##_halves(a.s6, b.s6), name##_halves(a.s7, b.s7));                           \
  }
DEFINE_ON_HALVES(least, "min." HALVES)
DEFINE_ON_HALVES(greatest, "max." HALVES)

#else

// The bytes stay packed in words between steps, since some compilers give each byte a register.
typedef uint4 Lanes;

CLKIT_INLINE Lanes to_lanes(uint4 span) { return span; }
CLKIT_INLINE uint4 to_span(Lanes lanes) { return lanes; }
CLKIT_INLINE Lanes least(Lanes a, Lanes b) { return as_uint4(min(as_uchar16(a), as_uchar16(b))); }
CLKIT_INLINE Lanes greatest(Lanes a, Lanes b) { return as_uint4(max(as_uchar16(a), as_uchar16(b))); }

#endif
