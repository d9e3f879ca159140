/* One set of an express cache: touching, inserting and removing lines. */
#ifndef SIM_ENGINE_EXPRESS_SETS_H
#define SIM_ENGINE_EXPRESS_SETS_H

#include "sim/engine/express/caches.h"

/* The file that includes this says what the levels are like, with constants if it can. */
ALWAYS_INLINE const struct level_form *form_of(const struct caches *caches, enum level_id id);

ALWAYS_INLINE uint8_t *place_of(struct caches *caches, enum level_id id, uint32_t line)
{
    return &record_of(&caches->directory, line)->places[id];
}

/* A first level's set follows from the line's offset in its block. */
ALWAYS_INLINE uint32_t *set_of(struct caches *caches, enum level_id id, uint32_t line)
{
    struct cache *cache = &caches->levels[id];
    size_t number = id < LEVEL_L2
                        ? line & cache->last_set
                        : (size_t)record_of(&caches->directory, line)->sets[id - LEVEL_L2] - 1;
    return &cache->sets[number * set_words(form_of(caches, id))];
}

ALWAYS_INLINE void find_lower_sets(struct caches *caches, uint32_t line)
{
    struct line_record *record = record_of(&caches->directory, line);
    if (record->sets[0] != 0) {
        return;
    }
    uint64_t physical = physical_line(&caches->directory, line);
#pragma GCC unroll 2
    for (enum level_id id = LEVEL_L2; id < LEVEL_COUNT; id++) {
        const struct index_form *form = &form_of(caches, id)->store.index;
        record->sets[id - LEVEL_L2] = 1 + set_of_line_as(form, &caches->levels[id].index, physical);
    }
}

ALWAYS_INLINE bool settles(const struct caches *caches, enum level_id id)
{
    const struct level_form *form = form_of(caches, id);
    const struct replacer_form *replacer = &form->store.replacer;
    return id == LEVEL_L3 && !form->exclusive && !automaton_suits(replacer) &&
           replacer->ways <= SETTLING_WAYS && !replacer->rival_ages_differently;
}

/* For a set whose order changes. */
ALWAYS_INLINE void unsettle(struct caches *caches, enum level_id id, uint32_t *set)
{
    struct express_order *head = (struct express_order *)set;
    while (settles(caches, id) && UNLIKELY(head->settled_ways)) {
        uint32_t line = set[ORDER_WORDS + __builtin_ctz(head->settled_ways)];
        record_of(&caches->directory, line)->is_settled = false;
        head->settled_ways &= head->settled_ways - 1;
    }
}

ALWAYS_INLINE void touch(struct caches *caches, enum level_id id, uint32_t line, uint32_t place)
{
    const struct replacer_form *form = &form_of(caches, id)->store.replacer;
    struct cache *cache = &caches->levels[id];
    struct line_record *record = record_of(&caches->directory, line);
    if (settles(caches, id) && record->is_settled) {
        return;
    }
    uint32_t *set = set_of(caches, id, line);
    uint32_t way = place & PLACE_WAY;
    if (automaton_suits(form)) {
        *set = cache->automaton.after_hit[automaton_move(*set, way)];
        return;
    }
    struct express_order *head = (struct express_order *)set;
    uint64_t before = head->order.state;
    replacer_hit_as(form, &cache->replacer, &head->order, way);
    if (head->order.state != before) {
        unsettle(caches, id, set);
    } else if (settles(caches, id)) {
        head->settled_ways |= 1U << way;
        record->is_settled = true;
    }
}

/* Puts an absent line in, and returns the one that made room, or NO_LINE. The victim's place is
 * the caller's to clear. */
ALWAYS_INLINE uint32_t insert(struct caches *caches, enum level_id id, uint32_t line,
                              uint32_t flags)
{
    const struct level_form *form = form_of(caches, id);
    const struct replacer_form *replacer = &form->store.replacer;
    struct cache *cache = &caches->levels[id];
    uint32_t *set = set_of(caches, id, line);
    unsettle(caches, id, set);
    size_t way = automaton_suits(replacer)
                     ? automaton_insert(&cache->automaton, set)
                     : replacer_insert_as(replacer, &cache->replacer, (struct set_order *)set);
    uint32_t victim = set[order_words(form) + way];
    set[order_words(form) + way] = line;
    *place_of(caches, id, line) = PLACE(flags | LINE_VALID) + way;
    return victim;
}

/* Takes a present line out, and returns the flags that it had. */
ALWAYS_INLINE uint32_t take_out(struct caches *caches, enum level_id id, uint32_t line)
{
    const struct level_form *form = form_of(caches, id);
    uint32_t *set = set_of(caches, id, line);
    uint32_t place = *place_of(caches, id, line);
    uint32_t way = place & PLACE_WAY;
    unsettle(caches, id, set);
    if (automaton_suits(&form->store.replacer)) {
        *set = caches->levels[id].automaton.after_removal[automaton_move(*set, way)];
    } else {
        replacer_remove(&form->store.replacer, (struct set_order *)set, way);
    }
    set[order_words(form) + way] = NO_LINE;
    *place_of(caches, id, line) = 0;
    return place >> PLACE_WAY_BITS;
}

#endif
