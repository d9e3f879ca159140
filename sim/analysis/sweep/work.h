/* Simulates a sweep's points on several threads. The rows do not depend on how many. */
#ifndef SIM_ANALYSIS_SWEEP_WORK_H
#define SIM_ANALYSIS_SWEEP_WORK_H

#include "sim/analysis/sweep/store.h"

enum {
    MAX_JOBS = 1024
};

struct work_options {
    struct shard shard;
    size_t jobs;
    const struct store *store; /* takes each row as it is finished; may be NULL */
    struct watcher *watcher;   /* is called only from the calling thread */
};

/* Gives a row to each of the shard's points that has none. */
bool sweep_work(struct sweep *sweep, const struct work_options *options, struct error *error);

#endif
