/* What the hardware prefetchers share. Each one watches a level's look-ups and adds the addresses
 * it wants to a list; it knows nothing of the cache, so it can be tested alone. */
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
};

struct wish {
    uint64_t address;
    bool is_far; /* bring it only as far as the next level down */
};

struct wish_list {
    uint32_t count;
    uint64_t origin;
    uint64_t page_mask; /* a wish must agree with the origin in these bits */
    struct wish wishes[2 * MAX_PREFETCH_DISTANCE + PREFETCHER_COUNT];
};

/* False, with nothing added, if the address is beyond the prefetcher's boundary. */
ALWAYS_INLINE bool wish_for(struct wish_list *list, uint64_t address, bool is_far)
{
    if ((address ^ list->origin) & list->page_mask) {
        return false;
    }
    list->wishes[list->count++] = (struct wish){address, is_far};
    return true;
}

#endif
