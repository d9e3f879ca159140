/* Holds back the fetches of a block that trace/fetch_tally.h allows, and counts them by slot. */
#ifndef TRACE_NATIVE_FETCH_SIEVE_H
#define TRACE_NATIVE_FETCH_SIEVE_H

#include "trace/fetch_tally.h"
#include "trace/native/layout.h"

/* A key is a line's number plus one. */
struct sieve_slot {
    uint64_t key; /* of the slot's latest fetch if that was held back and is still owed, else 0 */
    uint64_t held;
    uint64_t set;
};

struct fetch_sieve {
    struct fetch_tally *tally;       /* NULL while every fetch passes */
    uint64_t newest[MAX_TALLY_SETS]; /* keys, or NO_NEWEST_LINE */
    size_t owing_count;
    uint16_t owing_slots[MAX_SLOTS];
    struct sieve_slot slots[MAX_SLOTS];
};

/* Takes up the tally, which may be NULL, if a block with these slots can use it. The sieve must
 * first be zeros. */
void sieve_start(struct fetch_sieve *sieve, struct fetch_tally *tally, const struct access *slots,
                 size_t slot_count);

/* For accesses that go round the sieve. */
void sieve_forget(struct fetch_sieve *sieve);

/* Gives the tally what has been held back. */
bool sieve_settle(struct fetch_sieve *sieve, const struct access *slots, struct error *error);

/* The quick way for a slot that has not moved. If it says no, sieve_holds decides. */
ALWAYS_INLINE bool sieve_holds_again(struct fetch_sieve *sieve, size_t index, uint64_t times)
{
    struct sieve_slot *slot = &sieve->slots[index];
    if (UNLIKELY(sieve->newest[slot->set] != slot->key)) {
        return false;
    }
    slot->held += times;
    return true;
}

/* True if it holds back this access of a slot, which happens so many times. */
ALWAYS_INLINE bool sieve_holds(struct fetch_sieve *sieve, const struct access *access, size_t index,
                               uint64_t times)
{
    const struct fetch_tally *tally = sieve->tally;
    if (access->kind != ACCESS_FETCH) {
        if (tally->lines_may_leave) {
            sieve->newest[0] = NO_NEWEST_LINE;
        }
        return false;
    }
    struct sieve_slot *slot = &sieve->slots[index];
    uint64_t first = first_line_of(tally, *access);
    uint64_t last = last_line_of(tally, *access);
    uint64_t set = first & tally->set_mask;
    if (first == last && sieve->newest[set] == first + 1) {
        if (slot->held == 0) {
            sieve->owing_slots[sieve->owing_count++] = index;
        }
        *slot = (struct sieve_slot){first + 1, slot->held + times, set};
        return true;
    }
    slot->key = 0;
    sieve->newest[set] = first + 1;
    if (last > first) {
        sieve->newest[last & tally->set_mask] = last + 1;
    }
    return false;
}

#endif
