#include "sim/policy/automaton.h"

/* A QLRU's state is three nibbles: the ages' low bits, their high bits, and the valid bits. */
uint32_t automaton_state_of(const struct replacer_form *form, struct set_order order)
{
    uint32_t number = order.state;
    if (form->kind == POLICY_QLRU) {
        uint32_t low = order.state & 15;
        uint32_t high = order.state >> 32 & 15;
        number = low | high << 4 | order.valid << 8;
    }
    return number * AUTOMATON_WAYS;
}

struct set_order automaton_order_of(const struct replacer_form *form, uint32_t state)
{
    uint64_t number = state / AUTOMATON_WAYS;
    if (form->kind != POLICY_QLRU) {
        return (struct set_order){.state = number};
    }
    uint64_t low = number & 15;
    uint64_t high = number >> 4 & 15;
    return (struct set_order){.state = low | high << 32, .valid = number >> 8};
}

void automaton_build(struct automaton *automaton, const struct replacer *replacer)
{
    const struct replacer_form *form = &replacer->form;
    struct replacer scratch = *replacer;
    uint32_t states = form->kind == POLICY_QLRU ? AUTOMATON_STATES : 1U << form->ways;
    for (uint32_t number = 0; number < states; number++) {
        uint32_t state = number * AUTOMATON_WAYS;
        struct set_order start = automaton_order_of(form, state);
        struct set_order order = start;
        automaton->insertions[state + 1] = replacer_insert(&scratch, &order);
        automaton->insertions[state] = automaton_state_of(form, order);
        for (uint32_t way = 0; way < form->ways; way++) {
            order = start;
            replacer_hit(replacer, &order, way);
            automaton->after_hit[state + way] = automaton_state_of(form, order);
            order = start;
            replacer_remove(form, &order, way);
            automaton->after_removal[state + way] = automaton_state_of(form, order);
        }
    }
}
