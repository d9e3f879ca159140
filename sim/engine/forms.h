/* The levels of the two main presets, which get code of their own. With a form's members as
 * constants, the compiler drops every rule that does not apply and unrolls the rest. */
#ifndef SIM_ENGINE_FORMS_H
#define SIM_ENGINE_FORMS_H

#include "sim/model/model.h"

static const struct level_form plain_l1 = {
    .store.replacer = {.kind = POLICY_LRU, .ways = 8},
    .line_shift = 6,
    .is_first = true,
};

static const struct level_form skylake_l1 = {
    .store.replacer = {.kind = POLICY_PLRU, .ways = 8},
    .prefetchers = WITH(NEXT_LINE) | WITH(STRIDE),
    .line_shift = 6,
    .is_first = true,
};

static const struct level_form skylake_l2 = {
    .store.replacer = {.kind = POLICY_QLRU,
                       .ways = 4,
                       .rules = {.highest_empty_first = true, .spares_accessed_way = true}},
    .prefetchers = WITH(ADJACENT) | WITH(STREAMER),
    .line_shift = 6,
    .prefetches_on_stores = true,
};

static const struct level_form coffee_lake_l3 = {
    .store.replacer = {.kind = POLICY_QLRU,
                       .ways = 12,
                       .rules.age_after_hit = {0, 0, 1, 1},
                       .duels = true,
                       .has_rare_age = true},
    .store.index.function = INDEX_COFFEE_LAKE,
    .line_shift = 6,
    .refreshes_on_reuse = true,
    .inclusive = true,
};

static const struct level_form zen_l1 = {
    .store.replacer = {.kind = POLICY_PLRU, .ways = 8},
    .prefetchers = WITH(STRIDE) | WITH(STREAMER),
    .line_shift = 6,
    .is_first = true,
    .prefetches_on_stores = true,
};

static const struct level_form zen_l2 = {
    .store.replacer = {.kind = POLICY_RANDOM, .ways = 8},
    .store.index.function = INDEX_XOR,
    .prefetchers = WITH(NEXT_LINE) | WITH(STREAMER),
    .line_shift = 6,
    .prefetches_on_stores = true,
    .inclusive = true,
    .feeds_exclusive = true,
};

static const struct level_form zen_l3 = {
    .store.replacer = {.kind = POLICY_LRU, .ways = 16},
    .store.index.function = INDEX_XOR,
    .line_shift = 6,
    .exclusive = true,
};

#define COFFEE_LAKE_FORMS                                    \
    {                                                        \
        &plain_l1, &skylake_l1, &skylake_l2, &coffee_lake_l3 \
    }
#define ZEN_FORMS                            \
    {                                        \
        &plain_l1, &zen_l1, &zen_l2, &zen_l3 \
    }

#endif
