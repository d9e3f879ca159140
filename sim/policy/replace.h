/* Runs any policy over a set whose whole state is one word. */
#ifndef SIM_POLICY_REPLACE_H
#define SIM_POLICY_REPLACE_H

#include "sim/policy/dueling.h"
#include "sim/policy/plru.h"
#include "sim/policy/qlru.h"
#include "trace/base/random.h"

/* What decides a replacer's code. The functions that end in _as take it separately, so that a
 * caller who knows it can give a constant and have the compiler drop every other case. */
struct replacer_form {
    enum policy_kind kind;
    uint32_t ways;
    struct qlru_rules rules; /* but for the ages of new lines */
    bool duels;
    bool has_rare_age; /* the policy or its rival */
    bool rival_ages_differently;
};

/* What all sets of one cache share. */
struct replacer {
    struct replacer_form form;
    uint32_t selector;
    uint32_t rare_odds;
    uint64_t random;
    struct qlru_rules rules[2]; /* the policy's, then its rival's */
    struct plru_path paths[MAX_PACKED_WAYS];
};

struct set_order {
    uint64_t state;
    uint32_t valid; /* one bit per way */
    uint8_t duel_role;
} __attribute__((packed));

/* `rival` is NULL without set dueling. One new line in `rare_odds` gets a QLRU's rare age. */
struct replacer replacer_new(const struct policy *policy, const struct policy *rival, uint32_t ways,
                             uint32_t rare_odds, uint64_t seed);
uint64_t replacer_reset_state(const struct replacer *replacer);

ALWAYS_INLINE uint32_t way_mask_of(const struct replacer_form *form)
{
    return (uint32_t)((UINT64_C(1) << form->ways) - 1);
}

ALWAYS_INLINE const struct qlru_rules *rules_for_set(const struct replacer_form *form,
                                                     const struct replacer *replacer,
                                                     const struct set_order *set)
{
    return &replacer->rules[form->duels && duel_uses_rival(replacer->selector, set->duel_role)];
}

ALWAYS_INLINE const struct qlru_rules *ageing_rules(const struct replacer_form *form,
                                                    const struct replacer *replacer,
                                                    const struct set_order *set)
{
    return form->rival_ages_differently ? rules_for_set(form, replacer, set) : &form->rules;
}

ALWAYS_INLINE void replacer_hit_as(const struct replacer_form *form,
                                   const struct replacer *replacer, struct set_order *set,
                                   uint32_t way)
{
    if (form->kind == POLICY_PLRU) {
        set->state = plru_touch(set->state, replacer->paths[way]);
    } else if (form->kind == POLICY_LRU) {
        set->state = lru_touch(set->state, way);
    } else if (form->kind == POLICY_QLRU) {
        if (form->rival_ages_differently || !qlru_ignores_hit(&form->rules, set->state, way)) {
            set->state =
                qlru_hit(ageing_rules(form, replacer, set), set->state, way_mask_of(form), way);
        }
    } else if (form->kind == POLICY_GROUPED_PLRU) {
        set->state = grouped_plru_touch(set->state, way, replacer->paths[way]);
    }
}

ALWAYS_INLINE uint32_t replacer_insert_qlru(const struct replacer_form *form,
                                            struct replacer *replacer, struct set_order *set,
                                            uint32_t empty_ways)
{
    if (form->duels && set->duel_role != DUEL_FOLLOWER) {
        replacer->selector = duel_after_insertion(replacer->selector, set->duel_role);
    }
    const struct qlru_rules *rules = rules_for_set(form, replacer, set);
    bool rare = form->has_rare_age && rules->rare_new_age != rules->new_age &&
                random_below(&replacer->random, replacer->rare_odds) == 0;
    uint64_t state = set->state;
    uint32_t way = qlru_insert(ageing_rules(form, replacer, set), &state, way_mask_of(form),
                               empty_ways, rare ? rules->rare_new_age : rules->new_age);
    set->state = state;
    return way;
}

/* Chooses the way for a new line. The PLRU trees, like the hardware, ignore empty ways. */
ALWAYS_INLINE uint32_t replacer_insert_as(const struct replacer_form *form,
                                          struct replacer *replacer, struct set_order *set)
{
    uint32_t empty_ways = ~set->valid & way_mask_of(form);
    uint32_t way;
    if (form->kind == POLICY_QLRU) {
        way = replacer_insert_qlru(form, replacer, set, empty_ways);
    } else if (form->kind == POLICY_PLRU) {
        way = plru_victim(set->state, form->ways);
        set->state = plru_touch(set->state, replacer->paths[way]);
    } else if (form->kind == POLICY_GROUPED_PLRU) {
        way = grouped_plru_victim(set->state, form->ways);
        set->state = grouped_plru_touch(set->state, way, replacer->paths[way]);
    } else if (form->kind == POLICY_RANDOM) {
        way = empty_ways ? (uint32_t)__builtin_ctz(empty_ways)
                         : random_below(&replacer->random, form->ways);
    } else {
        way = empty_ways ? (uint32_t)__builtin_ctz(empty_ways) : lru_oldest(set->state, form->ways);
        set->state = lru_touch(set->state, way);
    }
    set->valid |= UINT32_C(1) << way;
    return way;
}

/* Only a guess, for prefetching on the host. */
ALWAYS_INLINE uint32_t replacer_likely_victim(const struct replacer_form *form,
                                              const struct set_order *set)
{
    if (form->kind == POLICY_QLRU) {
        uint32_t last_way = UINT32_C(1) << (form->ways - 1);
        return __builtin_ctz(qlru_oldest_ways(set->state, way_mask_of(form)) | last_way);
    }
    return form->kind == POLICY_LRU ? lru_oldest(set->state, form->ways) : 0;
}

ALWAYS_INLINE void replacer_remove(const struct replacer_form *form, struct set_order *set,
                                   uint32_t way)
{
    set->valid &= ~(UINT32_C(1) << way);
    if (form->kind == POLICY_QLRU) {
        set->state = qlru_with_age(set->state, way, 3);
    }
}

static inline void replacer_hit(const struct replacer *replacer, struct set_order *set,
                                uint32_t way)
{
    replacer_hit_as(&replacer->form, replacer, set, way);
}

static inline uint32_t replacer_insert(struct replacer *replacer, struct set_order *set)
{
    return replacer_insert_as(&replacer->form, replacer, set);
}

#endif
