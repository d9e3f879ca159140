/* How elements lie in memory in a native run. Any of them may be misaligned. */
#ifndef KERNELS_NEST_ELEMENT_H
#define KERNELS_NEST_ELEMENT_H

#include "kernels/nest/definition.h"

#include <string.h>

#define UNALIGNED __attribute__((aligned(1), may_alias))

typedef uint16_t stored_u16 UNALIGNED;
typedef uint32_t stored_u32 UNALIGNED;
typedef uint64_t stored_u64 UNALIGNED;
typedef float stored_f32 UNALIGNED;
typedef double stored_f64 UNALIGNED;

/* Volatile, or the compiler would move the two halves one by one. */
typedef uint64_t pair __attribute__((vector_size(16)));
typedef volatile pair stored_pair UNALIGNED;

/* IEEE half precision for finite values, rounding towards zero. Scaling moves the exponent's bias
 * between 15 and 127. */
ALWAYS_INLINE float half_to_float(uint16_t half)
{
    uint32_t bits = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
    float scaled;
    memcpy(&scaled, &bits, sizeof scaled);
    return scaled * 0x1p112F;
}

ALWAYS_INLINE uint16_t float_to_half(float value)
{
    float scaled = value * 0x1p-112F;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (bits >> 16 & 0x8000U) | (bits >> 13 & 0x7fffU);
}

union complex_bits {
    pair bits;
    double _Complex value;
};

ALWAYS_INLINE double _Complex load_complex(const char *place)
{
    return (union complex_bits){.bits = *(const stored_pair *)place}.value;
}

ALWAYS_INLINE void store_complex(char *place, double _Complex value)
{
    *(stored_pair *)place = (union complex_bits){.value = value}.bits;
}

/* Integers are as wide as the element; of 16 bytes, the first eight count. */
ALWAYS_INLINE uint64_t load_integer(const char *place, uint64_t bytes)
{
    switch (bytes) {
    case 2:
        return *(const stored_u16 *)place;
    case 4:
        return *(const stored_u32 *)place;
    case 8:
        return *(const stored_u64 *)place;
    default: {
        pair both = *(const stored_pair *)place;
        return both[0];
    }
    }
}

ALWAYS_INLINE void store_integer(char *place, uint64_t bytes, uint64_t value)
{
    switch (bytes) {
    case 2:
        *(stored_u16 *)place = value;
        break;
    case 4:
        *(stored_u32 *)place = value;
        break;
    case 8:
        *(stored_u64 *)place = value;
        break;
    default:
        *(stored_pair *)place = (pair){value, 0};
    }
}

#endif
