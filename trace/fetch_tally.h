/* A shortcut for programs and their traces, three quarters of whose accesses are fetches.
 *
 * In many machines a fetch from the newest line of its set is a hit that changes nothing. Whoever
 * plays a whole source into such a machine may offer it a tally. The source may then leave those
 * fetches out of its batches and give only their number, before the next region marker or the end.
 */
#ifndef TRACE_FETCH_TALLY_H
#define TRACE_FETCH_TALLY_H

#include "trace/access.h"
#include "trace/base/error.h"

enum {
    MAX_TALLY_SETS = 64,
    LONGEST_INSTRUCTION = 32, /* no line is shorter */
};

#define NO_NEWEST_LINE UINT64_MAX

struct fetch_tally {
    bool (*add)(struct fetch_tally *tally, struct access fetch, uint64_t count,
                struct error *error);
    uint32_t line_shift;
    uint32_t set_mask; /* lines that differ in these low bits are in different sets */
    /* An inclusive level may take any line away during any other access. Then only a fetch that
     * directly follows another in its line may be left out, and `set_mask` is 0. */
    bool lines_may_leave;
};

static inline uint64_t first_line_of(const struct fetch_tally *tally, struct access fetch)
{
    return fetch.address >> tally->line_shift;
}

static inline uint64_t last_line_of(const struct fetch_tally *tally, struct access fetch)
{
    return (fetch.address + fetch.size - 1) >> tally->line_shift;
}

#endif
