/* The backend for machines without counters: it measures time and page faults. */
#ifndef VALIDATE_TIMING_TIMING_H
#define VALIDATE_TIMING_TIMING_H

#include "validate/live/live.h"

bool timing_is_usable(struct error *why_not);
bool timing_measure(const struct measuring_request *request, struct measurement *run,
                    struct error *error);

#endif
