/* One set-associative structure for caches, TLBs and prefetcher tables: which lines are present,
 * a few flags for each, and which goes next.
 *
 * Ordinary sets are searched with one vector compare and ordered in one word. Sets too wide for
 * that, up to fully associative caches, get a hash table and linked lists (wide_sets.c). */
#ifndef SIM_MODEL_TAG_STORE_H
#define SIM_MODEL_TAG_STORE_H

#include "sim/model/match.h"
#include "sim/model/set_index.h"
#include "sim/policy/replace.h"
#include "trace/base/flat_map.h"

enum line_flag {
    LINE_VALID = 1 << 0,
    LINE_DIRTY = 1 << 1,
    LINE_PREFETCHED = 1 << 2, /* and not used yet */
    LINE_OWNED = 1 << 3,      /* no other core needs to hear of a write */
};

#define NO_WAY UINT32_MAX

/* The tags follow the flags, at the next multiple of eight bytes. */
struct set {
    struct set_order order;
    uint8_t flags[];
};

/* A wide set's ways form a ring from the newest, which its order.state names, to the oldest. */
struct way_links {
    uint32_t newer;
    uint32_t older;
};

/* What decides a store's code; see struct replacer_form. */
struct store_form {
    struct replacer_form replacer;
    struct index_form index;
    bool is_wide;
};

struct tag_store {
    struct store_form form;
    char *sets;
    uint32_t set_count;
    uint32_t ways;
    struct way_links *links; /* NULL unless the sets are wide */
    struct set_index index;
    struct replacer replacer;
    struct flat_map way_of_line; /* plus one; for wide sets */
};

/* Where a line is, or with NO_WAY the set where it would go. */
struct slot {
    struct set *set;
    uint32_t number;
    uint32_t way;
};

/* What a way held before; `flags` is 0 if it was empty. */
struct victim {
    uint64_t line;
    uint32_t flags;
};

struct store_shape {
    struct index_shape index;
    uint32_t ways;
    const struct policy *policy;
    const struct policy *rival; /* NULL without set dueling */
    uint32_t rare_odds;
    uint64_t seed;
};

/* False when memory runs out. A store that is zeroed, or failed to start, can still be freed. */
bool tag_store_init(struct tag_store *store, const struct store_shape *shape);
bool tag_store_init_lru(struct tag_store *store, uint32_t entries, uint32_t ways,
                        enum index_function function);
void tag_store_free(struct tag_store *store);

/* Lists a set's occupied ways, the oldest first if the policy has such an order. */
uint32_t tag_store_list_ways(const struct tag_store *store, uint32_t number, uint32_t *ways);

bool wide_sets_init(struct tag_store *store);
void wide_set_touch(struct tag_store *store, struct slot slot);
uint32_t wide_set_insert(struct tag_store *store, struct slot slot, uint64_t line);
void wide_set_remove(struct tag_store *store, struct slot slot);

ALWAYS_INLINE size_t set_header_words(uint32_t ways)
{
    return (sizeof(struct set) + ways + 7) / 8;
}

ALWAYS_INLINE size_t set_bytes(uint32_t ways)
{
    return 8 * (set_header_words(ways) + ways);
}

ALWAYS_INLINE uint64_t *tags_in(struct set *set, uint32_t ways)
{
    return (uint64_t *)((char *)set + 8 * set_header_words(ways));
}

ALWAYS_INLINE struct set *set_numbered(const struct tag_store *store, uint32_t number)
{
    return (struct set *)(store->sets + number * set_bytes(store->ways));
}

ALWAYS_INLINE uint64_t *tags_of(const struct tag_store *store, struct set *set)
{
    return tags_in(set, store->ways);
}

ALWAYS_INLINE uint8_t *flags_at(struct slot slot)
{
    return &slot.set->flags[slot.way];
}

ALWAYS_INLINE struct slot tag_store_find_as(const struct store_form *form,
                                            const struct tag_store *store, uint64_t line)
{
    uint32_t ways = form->replacer.ways;
    uint32_t number = set_of_line_as(&form->index, &store->index, line);
    struct set *set = (struct set *)(store->sets + number * set_bytes(ways));
    if (form->is_wide) {
        return (struct slot){set, number, flat_map_get(&store->way_of_line, line) - 1};
    }
    uint32_t matches = match_tags(tags_in(set, ways), ways, line) & set->order.valid;
    return (struct slot){set, number, matches ? (uint32_t)__builtin_ctz(matches) : NO_WAY};
}

ALWAYS_INLINE void tag_store_touch_as(const struct store_form *form, struct tag_store *store,
                                      struct slot slot)
{
    if (form->is_wide) {
        wide_set_touch(store, slot);
    } else {
        replacer_hit_as(&form->replacer, &store->replacer, &slot.set->order, slot.way);
    }
}

/* Puts an absent line into the slot's set, and sets the slot's way. */
ALWAYS_INLINE struct victim tag_store_insert_as(const struct store_form *form,
                                                struct tag_store *store, struct slot *slot,
                                                uint64_t line, uint32_t flags)
{
    slot->way = form->is_wide
                    ? wide_set_insert(store, *slot, line)
                    : replacer_insert_as(&form->replacer, &store->replacer, &slot->set->order);
    uint64_t *tag = &tags_in(slot->set, form->replacer.ways)[slot->way];
    struct victim victim = {*tag, *flags_at(*slot)};
    *tag = line;
    *flags_at(*slot) = flags | LINE_VALID;
    return victim;
}

/* Touches the line, or inserts it if it is absent. True if it was there. */
ALWAYS_INLINE bool tag_store_visit_as(const struct store_form *form, struct tag_store *store,
                                      uint64_t line, struct slot *slot)
{
    *slot = tag_store_find_as(form, store, line);
    if (slot->way != NO_WAY) {
        tag_store_touch_as(form, store, *slot);
        return true;
    }
    tag_store_insert_as(form, store, slot, line, 0);
    return false;
}

ALWAYS_INLINE struct slot tag_store_find(const struct tag_store *store, uint64_t line)
{
    return tag_store_find_as(&store->form, store, line);
}

static inline void tag_store_touch(struct tag_store *store, struct slot slot)
{
    tag_store_touch_as(&store->form, store, slot);
}

static inline struct victim tag_store_insert(struct tag_store *store, struct slot *slot,
                                             uint64_t line, uint32_t flags)
{
    return tag_store_insert_as(&store->form, store, slot, line, flags);
}

static inline bool tag_store_visit(struct tag_store *store, uint64_t line, struct slot *slot)
{
    return tag_store_visit_as(&store->form, store, line, slot);
}

/* Returns the flags that the line had. */
static inline uint32_t tag_store_remove(struct tag_store *store, struct slot slot)
{
    if (store->form.is_wide) {
        wide_set_remove(store, slot);
    } else {
        replacer_remove(&store->form.replacer, &slot.set->order, slot.way);
    }
    uint32_t flags = *flags_at(slot);
    *flags_at(slot) = 0;
    return flags;
}

#endif
