/* A policy with few states, turned into tables by running it once from each of them. */
#ifndef SIM_POLICY_AUTOMATON_H
#define SIM_POLICY_AUTOMATON_H

#include "sim/policy/replace.h"

enum {
    AUTOMATON_WAYS = 8,
    AUTOMATON_QLRU_WAYS = 4,
    AUTOMATON_STATES = 1 << (3 * AUTOMATON_QLRU_WAYS), /* an age and a valid bit for each way */
};

/* States are numbered in steps of AUTOMATON_WAYS, so that a state plus a way is an index. */
struct automaton {
    uint16_t insertions[AUTOMATON_STATES * AUTOMATON_WAYS]; /* the next state, then the way */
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
uint32_t automaton_state_of(const struct replacer_form *form, struct set_order order);
struct set_order automaton_order_of(const struct replacer_form *form, uint32_t state);

ALWAYS_INLINE size_t automaton_insert(const struct automaton *automaton, uint32_t *state)
{
    size_t before = *state;
    *state = automaton->insertions[before];
    return automaton->insertions[before + 1];
}

#endif
