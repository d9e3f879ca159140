/* The observer that fills in a profile, by following each line from its fetch to its eviction. */
#ifndef SIM_ANALYSIS_EXPLAIN_PROFILER_H
#define SIM_ANALYSIS_EXPLAIN_PROFILER_H

#include "sim/analysis/explain/profile.h"

/* Both arguments are borrowed. NULL when memory runs out. */
struct observer *profiler_start(const struct machine *machine, struct profile *profile);

/* Counts the lines that are still cached, and frees the observer. */
void profiler_finish(struct observer *observer);

#endif
