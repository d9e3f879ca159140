/* A true-LRU set kept as an array of 32-bit words, the newest first, padded to a multiple of four.
 * A word is a line's key above a dirty bit; 0 is an empty way. What shifts into the padding is
 * never matched. Like match.h, this has one version per instruction set. */
#ifndef SIM_ENGINE_PIPELINE_RECENCY_H
#define SIM_ENGINE_PIPELINE_RECENCY_H

#include "trace/base/compiler.h"

#include <stdint.h>

enum {
    RECENCY_DIRTY = 1,
    RECENCY_QUAD = 4,
    RECENCY_MAX_WAYS = 32,
};

/* recency_matches gives a bit for the way that holds the word's line, and perhaps for padding.
 * recency_promote puts the word first, moving the ways before `way` back over it.
 * recency_push does so for the last way. `quads` is the padded length in fours. */

#if defined(MATCH_WITH_AVX2) || defined(MATCH_WITH_AVX512)
#include <immintrin.h>

/* 128-bit vectors, since a shift across wider ones takes several times as long, and accesses that
 * keep to one set each wait for the one before. */
ALWAYS_INLINE uint32_t recency_matches(const uint32_t *set, uint32_t quads, uint32_t word)
{
    const __m128i dirty = _mm_set1_epi32(RECENCY_DIRTY);
    __m128i wanted = _mm_or_si128(_mm_set1_epi32((int)word), dirty);
    uint32_t matches = 0;
#pragma GCC unroll 4
    for (uint32_t quad = 0; quad < quads; quad++) {
        __m128i held = _mm_or_si128(_mm_load_si128((const __m128i *)set + quad), dirty);
        uint32_t equal = _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(held, wanted)));
        matches |= equal << (RECENCY_QUAD * quad);
    }
    return matches;
}

ALWAYS_INLINE void recency_promote(uint32_t *set, uint32_t quads, uint32_t way, uint32_t word)
{
    __m128i before = _mm_set1_epi32((int)word);
    __m128i last_moved = _mm_set1_epi32((int)way);
#pragma GCC unroll 4
    for (uint32_t quad = 0; quad < quads; quad++) {
        int first = (int)(RECENCY_QUAD * quad);
        __m128i stays =
            _mm_cmpgt_epi32(_mm_setr_epi32(first, first + 1, first + 2, first + 3), last_moved);
        __m128i held = _mm_load_si128((const __m128i *)set + quad);
        __m128i moved = _mm_alignr_epi8(held, before, 12);
        _mm_store_si128((__m128i *)set + quad, _mm_blendv_epi8(moved, held, stays));
        before = held;
    }
}

ALWAYS_INLINE void recency_push(uint32_t *set, uint32_t quads, uint32_t word)
{
    __m128i before = _mm_set1_epi32((int)word);
#pragma GCC unroll 4
    for (uint32_t quad = 0; quad < quads; quad++) {
        __m128i held = _mm_load_si128((const __m128i *)set + quad);
        _mm_store_si128((__m128i *)set + quad, _mm_alignr_epi8(held, before, 12));
        before = held;
    }
}

#elif defined(MATCH_WITH_NEON)
#include <arm_neon.h>

ALWAYS_INLINE uint32_t recency_matches(const uint32_t *set, uint32_t quads, uint32_t word)
{
    const uint32x4_t bits = {1, 2, 4, 8};
    uint32x4_t wanted = vdupq_n_u32(word | RECENCY_DIRTY);
    uint32x4_t matches = vdupq_n_u32(0);
    for (uint32_t quad = quads; quad-- > 0;) {
        uint32x4_t held =
            vorrq_u32(vld1q_u32(set + RECENCY_QUAD * quad), vdupq_n_u32(RECENCY_DIRTY));
        matches =
            vorrq_u32(vshlq_n_u32(matches, RECENCY_QUAD), vandq_u32(vceqq_u32(held, wanted), bits));
    }
    return vaddvq_u32(matches);
}

ALWAYS_INLINE void recency_promote(uint32_t *set, uint32_t quads, uint32_t way, uint32_t word)
{
    uint32x4_t before = vdupq_n_u32(word);
    uint32x4_t ways = {0, 1, 2, 3};
    for (uint32_t quad = 0; quad < quads; quad++) {
        uint32x4_t held = vld1q_u32(set + RECENCY_QUAD * quad);
        uint32x4_t stays = vcgtq_u32(ways, vdupq_n_u32(way));
        vst1q_u32(set + RECENCY_QUAD * quad, vbslq_u32(stays, held, vextq_u32(before, held, 3)));
        ways = vaddq_u32(ways, vdupq_n_u32(RECENCY_QUAD));
        before = held;
    }
}

ALWAYS_INLINE void recency_push(uint32_t *set, uint32_t quads, uint32_t word)
{
    recency_promote(set, quads, RECENCY_MAX_WAYS, word);
}

#else

ALWAYS_INLINE uint32_t recency_matches(const uint32_t *set, uint32_t quads, uint32_t word)
{
    for (uint32_t way = 0; way < RECENCY_QUAD * quads; way++) {
        if ((set[way] ^ word) <= RECENCY_DIRTY) {
            return UINT32_C(1) << way;
        }
    }
    return 0;
}

ALWAYS_INLINE void recency_promote(uint32_t *set, uint32_t quads, uint32_t way, uint32_t word)
{
    (void)quads;
    for (uint32_t at = 0; at <= way; at++) {
        uint32_t held = set[at];
        set[at] = word;
        word = held;
    }
}

ALWAYS_INLINE void recency_push(uint32_t *set, uint32_t quads, uint32_t word)
{
    recency_promote(set, quads, RECENCY_QUAD * quads - 1, word);
}

#endif
#endif
