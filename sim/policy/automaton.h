/* A policy with few states, turned into tables by running it once from each of them. */
#ifndef SIM_POLICY_AUTOMATON_H
#define SIM_POLICY_AUTOMATON_H

#include "sim/policy/replace.h"

enum {
    AUTOMATON_WAYS = 8,
    AUTOMATON_QLRU_WAYS = 4,
    AUTOMATON_STATES = 1 << (3 * AUTOMATON_QLRU_WAYS), /* an age and a valid bit for each way */
};

/* A state is its number times AUTOMATON_WAYS, plus the way that the next line will take: a miss can
 * then find its victim without waiting for a table. */
struct automaton {
    uint16_t states[AUTOMATON_STATES]; /* by number */
    uint16_t after_insertion[AUTOMATON_STATES];
    uint16_t after_hit[AUTOMATON_STATES * AUTOMATON_WAYS];
    uint16_t after_removal[AUTOMATON_STATES * AUTOMATON_WAYS];
};

ALWAYS_INLINE bool automaton_suits(const struct replacer_form *form)
{
    if (form->kind == POLICY_QLRU) {
        return form->ways <= AUTOMATON_QLRU_WAYS && !form->duels && !form->has_rare_age;
    }
    return form->kind == POLICY_PLRU && form->ways <= AUTOMATON_WAYS;
}

void automaton_build(struct automaton *automaton, const struct replacer *replacer);

/* A PLRU's state does not say which ways are valid. */
uint32_t automaton_state_of(const struct automaton *automaton, const struct replacer_form *form,
                            struct set_order order);
struct set_order automaton_order_of(const struct replacer_form *form, uint32_t state);

ALWAYS_INLINE size_t automaton_insert(const struct automaton *automaton, uint32_t *state)
{
    size_t before = *state;
    *state = automaton->after_insertion[before / AUTOMATON_WAYS];
    return before % AUTOMATON_WAYS;
}

/* An index into after_hit or after_removal. */
ALWAYS_INLINE size_t automaton_move(uint32_t state, uint32_t way)
{
    return state - state % AUTOMATON_WAYS + way;
}

#endif
