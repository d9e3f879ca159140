/* Counts any number of events without multiplexing: the workload runs once for each group of
 * events that the processor can count at the same time. */
#ifndef VALIDATE_COUNTERS_GROUPS_H
#define VALIDATE_COUNTERS_GROUPS_H

#include "validate/counters/encode.h"
#include "validate/counters/system.h"
#include "validate/live/workload.h"

enum {
    MAX_REPEATS = 100
};

struct counting {
    struct perf_system *system;
    const struct host_cpu *host;
    struct workload *workload;
    const struct counter *counters;
    size_t counter_count;
    unsigned repeats;
};

/* Adds each event to the run, in order, with the median of its counts and half their range. */
bool count_in_groups(const struct counting *counting, struct measurement *run, struct error *error);

#endif
