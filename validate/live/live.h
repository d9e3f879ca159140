/* What every measurement on this machine does around the runs themselves. */
#ifndef VALIDATE_LIVE_LIVE_H
#define VALIDATE_LIVE_LIVE_H

#include "validate/live/pin.h"
#include "validate/live/workload.h"
#include "validate/measurement.h"

struct measuring_request {
    const struct machine *machine;
    const struct kernel_spec *kernel; /* exactly one of these two is set */
    char *const *program;
    unsigned repeats;          /* 0 leaves it to the backend */
    int cpu;                   /* to pin to: a number, ANY_ONE_CPU or EVERY_CPU */
    bool with_kernel_mode;     /* count the operating system's work too */
    const char *const *events; /* instead of the usual ones */
    size_t event_count;
};

struct measurer {
    bool (*measure)(void *context, struct workload *workload, struct measurement *run,
                    struct error *error);
    void *context;
};

/* Pins, has the request's workload measured, checks its result and names the CPU. */
bool measure_live(const struct measuring_request *request, const struct host_cpu *host,
                  struct measurer measurer, struct measurement *run, struct error *error);

#endif
