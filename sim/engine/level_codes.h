/* The model, compiled once for any level and again for each of the forms. */
#ifndef SIM_ENGINE_LEVEL_CODES_H
#define SIM_ENGINE_LEVEL_CODES_H

#include "sim/engine/forms.h"
#include "sim/model/access.h"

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
