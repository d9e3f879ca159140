/* A shortcut for live programs, three quarters of whose accesses are instruction fetches.
 *
 * In many machines a fetch from the newest line of its set is a hit that changes nothing. Whoever
 * plays a source into such a machine may offer it a tally. The source may then leave those fetches
 * out of its batches and give only their number, before the next region marker or the end. */
#ifndef TRACE_FETCH_TALLY_H
#define TRACE_FETCH_TALLY_H

#include "trace/access.h"
#include "trace/base/error.h"

enum {
    MAX_TALLY_SETS = 64
};

struct fetch_tally {
    bool (*add)(struct fetch_tally *tally, struct access fetch, uint64_t count,
                struct error *error);
    uint32_t line_shift; /* an instruction is in at most two lines */
    uint32_t set_mask;   /* lines that differ in these low bits are in different sets */
};

#endif
