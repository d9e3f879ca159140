/* The model, compiled once for any level and again for each form that the two main presets have.
 * With a form's members as constants, the compiler drops every rule that does not apply and unrolls
 * the rest, which saves about a third of the instructions. */
#ifndef SIM_ENGINE_FORMS_H
#define SIM_ENGINE_FORMS_H

#include "sim/model/access.h"

#define WITH(prefetcher) (1U << PREFETCHER_##prefetcher)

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
                       .duels = true},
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

#define COMPILE_LEVEL(name, form)                                                                \
    static bool name##_request(struct model *model, struct level *level, struct request request) \
    {                                                                                            \
        return request_bytes(form, model, level, request);                                       \
    }                                                                                            \
    static void name##_prefetch(struct model *model, struct level *level, uint64_t address)      \
    {                                                                                            \
        prefetch_line(form, model, level, address);                                              \
    }

#define COMPILE_FIRST_LEVEL(name, form)                                                           \
    static void name##_simulate(struct model *model, const struct access *accesses, size_t count) \
    {                                                                                             \
        simulate_accesses(form, model, accesses, count);                                          \
    }

COMPILE_LEVEL(skylake_l1, &skylake_l1)
COMPILE_LEVEL(skylake_l2, &skylake_l2)
COMPILE_LEVEL(coffee_lake_l3, &coffee_lake_l3)
COMPILE_LEVEL(zen_l1, &zen_l1)
COMPILE_LEVEL(zen_l2, &zen_l2)
COMPILE_LEVEL(zen_l3, &zen_l3)
COMPILE_LEVEL(any, &level->form)
COMPILE_FIRST_LEVEL(skylake_l1, &skylake_l1)
COMPILE_FIRST_LEVEL(zen_l1, &zen_l1)
COMPILE_FIRST_LEVEL(any, &model->cores[0]->levels[LEVEL_L1D]->form)

static const struct level_code level_codes[] = {
    {&skylake_l1, skylake_l1_request, skylake_l1_prefetch, skylake_l1_simulate},
    {&skylake_l2, skylake_l2_request, skylake_l2_prefetch, NULL},
    {&coffee_lake_l3, coffee_lake_l3_request, coffee_lake_l3_prefetch, NULL},
    {&zen_l1, zen_l1_request, zen_l1_prefetch, zen_l1_simulate},
    {&zen_l2, zen_l2_request, zen_l2_prefetch, NULL},
    {&zen_l3, zen_l3_request, zen_l3_prefetch, NULL},
    {NULL, any_request, any_prefetch, any_simulate},
};

#endif
