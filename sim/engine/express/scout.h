/* Brings what the coming steps will need into the host's caches. It changes no count.
 *
 * A miss in L3 reads a block, which gives the set, which gives the victim, which gives its record.
 * Each is far from the last, so a trace that keeps missing would mostly wait for the host's memory.
 * Loops are regular enough to do without.
 */
#ifndef SIM_ENGINE_EXPRESS_SCOUT_H
#define SIM_ENGINE_EXPRESS_SCOUT_H

#include "sim/engine/express/sets.h"

enum {
    SCOUT_VICTIMS_AHEAD = 4,
    SCOUT_SETS_AHEAD = 8,
    SCOUT_BLOCKS_AHEAD = 12,
    SCOUTED_AT_ONCE = 4,
};

_Static_assert(SCOUT_BLOCKS_AHEAD < (int)STEPS_AHEAD, "the records are asked for first");

ALWAYS_INLINE void scout_set(struct caches *caches, uint32_t line)
{
    find_lower_sets(caches, line);
    __builtin_prefetch(set_of(caches, LEVEL_L3, line));
}

ALWAYS_INLINE void scout_victim(struct caches *caches, uint32_t line)
{
    const struct line_record *record = record_of(&caches->directory, line);
    if (!record->places[LEVEL_L3] && record->sets[0]) {
        const uint32_t *set = set_of(caches, LEVEL_L3, line);
        uint32_t way = replacer_likely_victim(&form_of(caches, LEVEL_L3)->store.replacer,
                                              (const struct set_order *)set);
        __builtin_prefetch(record_of(&caches->directory, set[ORDER_WORDS + way]));
    }
}

ALWAYS_INLINE bool may_miss_l2(struct caches *caches, struct step step)
{
    return step_kind(step) <= STEP_WALK && !*place_of(caches, LEVEL_L2, step.line);
}

ALWAYS_INLINE void scout_from(struct caches *caches, const struct step *step)
{
    const struct level_form *last = form_of(caches, LEVEL_L3);
    bool fills_last = !last->exclusive && order_words(last) == ORDER_WORDS;
    bool fetches_pairs = form_of(caches, LEVEL_L2)->prefetchers & WITH(ADJACENT);
    __builtin_prefetch(block_of(&caches->directory, step[SCOUT_BLOCKS_AHEAD].line));
    if (may_miss_l2(caches, step[SCOUT_SETS_AHEAD])) {
        scout_set(caches, step[SCOUT_SETS_AHEAD].line);
        if (fetches_pairs && step_kind(step[SCOUT_SETS_AHEAD]) != STEP_WALK) {
            scout_set(caches, step[SCOUT_SETS_AHEAD].line ^ 1);
        }
    }
    if (fills_last && may_miss_l2(caches, step[SCOUT_VICTIMS_AHEAD])) {
        scout_victim(caches, step[SCOUT_VICTIMS_AHEAD].line);
        if (fetches_pairs) {
            scout_victim(caches, step[SCOUT_VICTIMS_AHEAD].line ^ 1);
        }
    }
}

/* For a step that is about to miss everywhere. */
static NEVER_INLINE void scout(struct caches *caches, const struct step *step)
{
    ptrdiff_t count = MIN_OF(step - caches->scouted, SCOUTED_AT_ONCE);
    if (caches->end - step <= SCOUT_BLOCKS_AHEAD) {
        return;
    }
    caches->scouted = step;
    while (count-- > 0) {
        scout_from(caches, step - count);
    }
}

#endif
