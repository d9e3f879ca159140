/* The backend that reads the processor's own counters through perf_event_open. */
#ifndef VALIDATE_COUNTERS_COUNTERS_H
#define VALIDATE_COUNTERS_COUNTERS_H

#include "validate/counters/system.h"
#include "validate/live/live.h"

bool counters_are_usable(struct error *why_not);
bool counters_measure(const struct measuring_request *request, struct measurement *run,
                      struct error *error);

/* The same through any system. Events that the user names need no PMU if they are not its. */
bool counters_are_usable_on(struct perf_system *system, struct error *why_not);
bool counters_measure_on(struct perf_system *system, const struct measuring_request *request,
                         struct measurement *run, struct error *error);

#endif
