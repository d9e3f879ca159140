/* What the hardware prefetchers share. Each one watches a level's look-ups and returns the
 * addresses it wants; it knows nothing of the cache, so it can be tested alone. */
#ifndef SIM_MODEL_PREFETCH_PREFETCHER_H
#define SIM_MODEL_PREFETCH_PREFETCHER_H

#include "sim/config/machine.h"

/* A look-up as a prefetcher sees it. The address is virtual at L1 and physical below. */
struct sighting {
    uint64_t address;
    uint32_t site;
    uint32_t line_shift;
    bool missed;
    bool is_news; /* a miss, or the first use of a prefetched line */
    /* Bytes kept for this 4 KiB page and those before and after, which save searches; or NULL. */
    uint8_t *stream_hint;
    const uint8_t *neighbour_hints[2];
};

/* `count` lines one after another, from the one at `address`. */
struct wishes {
    uint64_t address;
    int32_t direction;
    uint32_t count;
};

#define NO_WISHES ((struct wishes){0})

/* A `boundary` has the address bits in which a wish must agree with the look-up. */
ALWAYS_INLINE struct wishes wish_for(const struct sighting *sighting, uint64_t address,
                                     uint64_t boundary)
{
    return (struct wishes){address, 1, ((address ^ sighting->address) & boundary) == 0};
}

ALWAYS_INLINE uint64_t wished_address(struct wishes wishes, uint32_t index, uint32_t line_shift)
{
    return wishes.address + ((uint64_t)wishes.direction * index << line_shift);
}

#endif
