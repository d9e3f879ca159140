/* Shows the express engine's look-ups to the prefetchers, and serves their wishes. */
#ifndef SIM_ENGINE_EXPRESS_PREFETCHING_H
#define SIM_ENGINE_EXPRESS_PREFETCHING_H

#include "sim/engine/express/levels.h"

static void l1_prefetch(struct caches *caches, uint32_t line);

ALWAYS_INLINE struct sighting sighting_of(struct caches *caches, enum level_id id, uint32_t line,
                                          uint32_t place, uint64_t address)
{
    struct directory *directory = &caches->directory;
    struct block *block = block_of(directory, line);
    struct sighting sighting = {
        .address = address,
        .line_shift = EXPRESS_LINE_SHIFT,
        .missed = place == 0,
        .is_news = place == 0 || (place & PLACE(LINE_PREFETCHED)),
        .stream_hint = &block->stream_hints[id],
    };
    if (id == LEVEL_L1D) {
        sighting.neighbour_hints[0] = &block_of(directory, block->neighbours[0])->stream_hints[id];
        sighting.neighbour_hints[1] = &block_of(directory, block->neighbours[1])->stream_hints[id];
    }
    return sighting;
}

/* Only a first level's wishes can leave the block, and then only for a neighbour. */
ALWAYS_INLINE uint32_t wished_line(struct caches *caches, enum level_id id, uint32_t line,
                                   const struct sighting *sighting, uint64_t address)
{
    if (id == LEVEL_L1D && UNLIKELY((address ^ sighting->address) >= SMALL_PAGE)) {
        bool is_after = (int64_t)(address - sighting->address) > 0;
        return line_in_block(block_of(&caches->directory, line)->neighbours[is_after], address);
    }
    return line + ((address - sighting->address) >> EXPRESS_LINE_SHIFT);
}

ALWAYS_INLINE void prefetch(struct caches *caches, enum level_id id, uint32_t line)
{
    if (*place_of(caches, id, line)) {
        return;
    }
    if (id == LEVEL_L1D) {
        l1_prefetch(caches, line);
    } else if (id == LEVEL_L2) {
        l2_fill(caches, line, &caches->prefetches[LEVEL_L2], LINE_PREFETCHED);
    } else {
        caches->prefetches[LEVEL_L3].misses[LEVEL_L3]++;
        l3_miss(caches, line, LINE_PREFETCHED);
    }
}

ALWAYS_INLINE void prefetch_below(struct caches *caches, enum level_id id, uint32_t line)
{
    if (!form_of(caches, id)->feeds_exclusive && !*place_of(caches, id, line)) {
        caches->levels[id + 1].counts.lookups[REQUEST_PREFETCH]++;
        prefetch(caches, id + 1, line);
    }
}

/* Any but the stride prefetcher. `place` is the line's before the look-up. */
ALWAYS_INLINE void run_prefetcher(struct caches *caches, enum level_id id,
                                  enum prefetcher_id prefetcher, uint32_t line, uint32_t place)
{
    if (!(form_of(caches, id)->prefetchers & 1U << prefetcher)) {
        return;
    }
    struct prefetch_bank *bank = &caches->levels[id].bank;
    uint64_t boundary = id == LEVEL_L1D ? bank->boundaries[prefetcher] : -SMALL_PAGE;
    struct sighting sighting = sighting_of(
        caches, id, line, place, address_as_seen(&caches->directory, id, prefetcher, line));
    struct wishes far = NO_WISHES;
    struct wishes near =
        prefetcher_ask(bank, prefetcher, &sighting, id == LEVEL_L2, boundary, &far);
    for (uint32_t i = 0; i < near.count; i++) {
        uint64_t address = wished_address(near, i, EXPRESS_LINE_SHIFT);
        prefetch(caches, id, wished_line(caches, id, line, &sighting, address));
    }
    for (uint32_t i = 0; i < far.count; i++) {
        uint64_t address = wished_address(far, i, EXPRESS_LINE_SHIFT);
        prefetch_below(caches, id, wished_line(caches, id, line, &sighting, address));
    }
}

#endif
