/* The backend for machines without counters: it measures time and page faults, and checks that the
 * simulation puts variants in the right order. */
#ifndef VALIDATE_TIMING_TIMING_H
#define VALIDATE_TIMING_TIMING_H

#include "validate/backend.h"

bool timing_is_usable(struct error *why_not);
bool timing_measure(const struct measuring_request *request, struct measurement *run,
                    struct error *error);
void timing_conclude(struct report *report, const struct comparison *comparison);

#endif
