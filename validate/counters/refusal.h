/* Why the counters are out of reach. */
#ifndef VALIDATE_COUNTERS_REFUSAL_H
#define VALIDATE_COUNTERS_REFUSAL_H

#include "validate/live/host.h"

/* Says why perf_event_open failed with this errno, and what to do about it. Always false. */
bool explain_refusal(const struct host_cpu *host, int code, bool with_kernel_mode,
                     struct error *error);

#endif
