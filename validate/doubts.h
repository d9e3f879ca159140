/* Finds what cannot be right, or cannot be trusted, in a run's counts. */
#ifndef VALIDATE_DOUBTS_H
#define VALIDATE_DOUBTS_H

#include "validate/measurement.h"

/* Adds to the run's doubts. False when memory runs out. */
bool find_doubts(struct measurement *run);

/* The event that perf would divide this one by: of the same kind of core, in the same mode. */
const struct event_count *denominator_of(const struct measurement *run,
                                         const struct event_count *event);

#endif
