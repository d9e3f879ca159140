#include "trace/native/fetch_sieve.h"

/* Whether the slot's accesses can do no more to a cache of code than the sieve allows for. */
static bool is_harmless(struct access slot, uint8_t thread)
{
    return slot.thread == thread && slot.kind < ACCESS_NON_TEMPORAL &&
           (slot.kind != ACCESS_FETCH || slot.size <= LONGEST_INSTRUCTION);
}

void sieve_start(struct fetch_sieve *sieve, struct fetch_tally *tally, const struct access *slots,
                 size_t slot_count)
{
    bool has_fetches = false;
    bool all_harmless = true;
    for (size_t i = 0; i < slot_count; i++) {
        has_fetches |= slots[i].kind == ACCESS_FETCH;
        all_harmless &= is_harmless(slots[i], slots[0].thread);
    }
    sieve->tally = has_fetches && all_harmless ? tally : NULL;
    sieve_forget(sieve);
    /* A play that failed leaves these. */
    while (sieve->owing_count > 0) {
        sieve->slots[sieve->owing_slots[--sieve->owing_count]] = (struct sieve_slot){0};
    }
}

void sieve_forget(struct fetch_sieve *sieve)
{
    for (size_t set = 0; sieve->tally && set <= sieve->tally->set_mask; set++) {
        sieve->newest[set] = NO_NEWEST_LINE;
    }
}

bool sieve_settle(struct fetch_sieve *sieve, const struct access *slots, struct error *error)
{
    while (sieve->owing_count > 0) {
        size_t slot = sieve->owing_slots[--sieve->owing_count];
        uint64_t count = sieve->slots[slot].held;
        sieve->slots[slot] = (struct sieve_slot){0};
        /* The slot may have moved across the end of a line, which no held fetch did. */
        struct access fetch = slots[slot];
        fetch.size = 1;
        if (!sieve->tally->add(sieve->tally, fetch, count, error)) {
            return false;
        }
    }
    return true;
}
