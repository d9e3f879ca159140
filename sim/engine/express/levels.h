/* How a line travels between the express engine's levels: the rules of sim/model/hierarchy.h, for
 * the machines that express_suits lets in. */
#ifndef SIM_ENGINE_EXPRESS_LEVELS_H
#define SIM_ENGINE_EXPRESS_LEVELS_H

#include "sim/engine/express/sets.h"

static void l2_take_line(struct caches *caches, uint32_t line);
static void l3_take_line(struct caches *caches, uint32_t line, uint32_t flags);

/* For a line that leaves, or is cleaned. */
ALWAYS_INLINE void send_down(struct caches *caches, enum level_id id, uint32_t line, uint32_t flags)
{
    bool is_wanted = flags & (form_of(caches, id)->feeds_exclusive ? LINE_VALID : LINE_DIRTY);
    if (id == LEVEL_L1D && is_wanted) {
        l2_take_line(caches, line);
    } else if (id == LEVEL_L2 && is_wanted) {
        l3_take_line(caches, line, flags & LINE_DIRTY);
    }
}

ALWAYS_INLINE uint32_t drop(struct caches *caches, enum level_id id, uint32_t line)
{
    uint32_t flags = take_out(caches, id, line);
    caches->levels[id].counts.prefetches_wasted += (flags & LINE_PREFETCHED) != 0;
    return flags;
}

/* Takes an inclusive level's victim from the levels above. Returns LINE_DIRTY if any copy was. */
ALWAYS_INLINE uint32_t recall(struct caches *caches, enum level_id id, uint32_t line)
{
    const uint8_t *places = record_of(&caches->directory, line)->places;
    if (LIKELY(!(places[LEVEL_L1I] | places[LEVEL_L1D] | (id > LEVEL_L2 ? places[LEVEL_L2] : 0)))) {
        return 0;
    }
    uint32_t flags = 0;
#pragma GCC unroll 3
    for (enum level_id upper = 0; upper < id; upper++) {
        if (places[upper]) {
            caches->levels[upper].counts.back_invalidations++;
            flags |= drop(caches, upper, line);
        }
    }
    return flags & LINE_DIRTY;
}

ALWAYS_INLINE void install(struct caches *caches, enum level_id id, uint32_t line, uint32_t flags)
{
    uint32_t victim = insert(caches, id, line, flags);
    size_t victim_flags = *place_of(caches, id, victim) >> PLACE_WAY_BITS;
    *place_of(caches, id, victim) = 0;
    if (form_of(caches, id)->inclusive) {
        victim_flags |= recall(caches, id, victim);
    }
    struct level_counts *counts = &caches->levels[id].counts;
    counts->evictions += victim_flags & LINE_VALID;
    counts->prefetches_wasted += (victim_flags & LINE_PREFETCHED) != 0;
    if (victim_flags & LINE_DIRTY) {
        counts->writebacks++;
    }
    send_down(caches, id, victim, victim_flags);
}

/* A hit by anything that asks for the line. */
ALWAYS_INLINE void use(struct caches *caches, enum level_id id, uint32_t line, uint32_t place)
{
    bool is_first_use = place & PLACE(LINE_PREFETCHED);
    if (is_first_use) {
        *place_of(caches, id, line) = place - PLACE(LINE_PREFETCHED);
        caches->levels[id].counts.prefetches_useful++;
    }
    if (!is_first_use || !form_of(caches, id)->refreshes_on_reuse) {
        touch(caches, id, line, place);
    }
}

/* A write-back, or a clean victim for an exclusive level. */
ALWAYS_INLINE void take_line(struct caches *caches, enum level_id id, uint32_t line, uint32_t flags)
{
    uint32_t place = *place_of(caches, id, line);
    if (!place) {
        caches->levels[id].counts.misses[flags ? REQUEST_WRITEBACK : REQUEST_VICTIM]++;
        install(caches, id, line, flags);
        return;
    }
    *place_of(caches, id, line) = place | PLACE(flags);
    if (!form_of(caches, id)->refreshes_on_reuse) {
        touch(caches, id, line, place);
    }
}

static NEVER_INLINE void l2_take_line(struct caches *caches, uint32_t line)
{
    take_line(caches, LEVEL_L2, line, LINE_DIRTY);
}

static NEVER_INLINE void l3_take_line(struct caches *caches, uint32_t line, uint32_t flags)
{
    take_line(caches, LEVEL_L3, line, flags);
}

static NEVER_INLINE void l3_miss(struct caches *caches, uint32_t line, uint32_t flags)
{
    find_lower_sets(caches, line);
    if (!form_of(caches, LEVEL_L3)->exclusive) {
        install(caches, LEVEL_L3, line, flags);
    }
}

/* Returns the flags with which the line comes up. */
ALWAYS_INLINE uint32_t l3_serve(struct caches *caches, uint32_t line, struct payer *payer)
{
    uint32_t place = *place_of(caches, LEVEL_L3, line);
    if (!place) {
        payer->misses[LEVEL_L3]++;
        l3_miss(caches, line, 0);
    } else if (form_of(caches, LEVEL_L3)->exclusive && payer->kind != REQUEST_FETCH) {
        return take_out(caches, LEVEL_L3, line) & LINE_DIRTY;
    } else {
        use(caches, LEVEL_L3, line, place);
    }
    return 0;
}

ALWAYS_INLINE void l2_fill(struct caches *caches, uint32_t line, struct payer *payer,
                           uint32_t flags)
{
    payer->misses[LEVEL_L2]++;
    install(caches, LEVEL_L2, line, flags | l3_serve(caches, line, payer));
}

#endif
