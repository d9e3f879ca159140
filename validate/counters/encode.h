/* From an event's name to what perf_event_open wants. */
#ifndef VALIDATE_COUNTERS_ENCODE_H
#define VALIDATE_COUNTERS_ENCODE_H

#include "validate/live/host.h"
#include "validate/measurement.h"

#include <linux/perf_event.h>

struct counter {
    char name[MAX_EVENT_NAME];
    struct perf_event_attr attributes;
    unsigned flags; /* of enum event_flag */
};

/* Takes perf's generic names, those of the built-in tables, rNNNN, mem:ADDRESS[/LENGTH][:rw] and
 * whatever libpfm4 knows. A modifier in the name overrides `with_kernel_mode`. */
bool counter_encode(struct counter *counter, const char *name, const struct host_cpu *host,
                    bool with_kernel_mode, struct error *error);

/* Whether it takes one of the processor's counters. */
static inline bool counter_is_hardware(const struct counter *counter)
{
    return counter->attributes.type != PERF_TYPE_SOFTWARE &&
           counter->attributes.type != PERF_TYPE_BREAKPOINT;
}

/* libpfm4's encoding of a name such as L1D:REPLACEMENT or skl::L1D:REPLACEMENT. */
bool pfm_encode(const char *name, struct perf_event_attr *attributes, struct error *error);

#endif
