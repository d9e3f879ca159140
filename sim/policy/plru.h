/* Tree pseudo-LRU. The state is a binary heap of bits, root at bit 1, each pointing to the half
 * that holds the victim. Grouped PLRU keeps several 4-way trees in true LRU order. */
#ifndef SIM_POLICY_PLRU_H
#define SIM_POLICY_PLRU_H

#include "sim/policy/lru.h"

/* Touching a way rewrites the bits on its path, which two masks do faster than a walk. */
struct plru_path {
    uint32_t keep;
    uint32_t set;
};

static inline struct plru_path plru_path_to(uint32_t way, uint32_t ways)
{
    struct plru_path path = {.keep = UINT32_MAX};
    for (uint32_t node = ways + way; node > 1; node /= 2) {
        uint32_t parent_bit = UINT32_C(1) << (node / 2);
        path.keep &= ~parent_bit;
        path.set |= node % 2 == 0 ? parent_bit : 0;
    }
    return path;
}

ALWAYS_INLINE uint32_t plru_touch(uint32_t trees, struct plru_path path)
{
    return (trees & path.keep) | path.set;
}

ALWAYS_INLINE uint32_t plru_victim(uint32_t tree, uint32_t ways)
{
    uint32_t node = 1;
#pragma GCC unroll 3
    for (uint32_t leaves = ways; leaves > 1; leaves /= 2) {
        node = 2 * node + (tree >> node & 1);
    }
    return node - ways;
}

/* A grouped state has one tree per nibble of its low half, and the groups' order above. */
enum {
    PLRU_GROUP = 4
};

static inline uint64_t grouped_plru_reset(uint32_t ways)
{
    return lru_reset(ways / PLRU_GROUP) << 32;
}

static inline struct plru_path grouped_plru_path_to(uint32_t way)
{
    struct plru_path path = plru_path_to(way % PLRU_GROUP, PLRU_GROUP);
    uint32_t shift = 4 * (way / PLRU_GROUP);
    return (struct plru_path){~(~path.keep << shift), path.set << shift};
}

ALWAYS_INLINE uint64_t grouped_plru_touch(uint64_t state, uint32_t way, struct plru_path path)
{
    return lru_touch(state >> 32, way / PLRU_GROUP) << 32 | plru_touch((uint32_t)state, path);
}

ALWAYS_INLINE uint32_t grouped_plru_victim(uint64_t state, uint32_t ways)
{
    uint32_t group = lru_oldest(state >> 32, ways / PLRU_GROUP);
    return group * PLRU_GROUP + plru_victim((uint32_t)(state >> (4 * group)), PLRU_GROUP);
}

#endif
