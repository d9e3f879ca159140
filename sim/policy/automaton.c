#include "sim/policy/automaton.h"

/* A QLRU's number is three nibbles: the ages' low bits, their high bits, and the valid bits. */
static uint32_t number_of(const struct replacer_form *form, struct set_order order)
{
    if (form->kind != POLICY_QLRU) {
        return order.state;
    }
    uint32_t low = order.state & 15;
    uint32_t high = order.state >> 32 & 15;
    return low | high << 4 | order.valid << 8;
}

uint32_t automaton_state_of(const struct automaton *automaton, const struct replacer_form *form,
                            struct set_order order)
{
    return automaton->states[number_of(form, order)];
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
    uint32_t count = form->kind == POLICY_QLRU ? AUTOMATON_STATES : 1U << form->ways;
    for (uint32_t number = 0; number < count; number++) {
        struct set_order order = automaton_order_of(form, number * AUTOMATON_WAYS);
        automaton->states[number] = number * AUTOMATON_WAYS + replacer_insert(&scratch, &order);
    }
    for (uint32_t number = 0; number < count; number++) {
        uint32_t state = automaton->states[number];
        struct set_order start = automaton_order_of(form, state);
        struct set_order order = start;
        replacer_insert(&scratch, &order);
        automaton->after_insertion[number] = automaton_state_of(automaton, form, order);
        for (uint32_t way = 0; way < form->ways; way++) {
            size_t move = automaton_move(state, way);
            order = start;
            replacer_hit(replacer, &order, way);
            automaton->after_hit[move] = automaton_state_of(automaton, form, order);
            order = start;
            replacer_remove(form, &order, way);
            automaton->after_removal[move] = automaton_state_of(automaton, form, order);
        }
    }
}
