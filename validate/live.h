/* What every measurement on this machine does around the runs themselves. */
#ifndef VALIDATE_LIVE_H
#define VALIDATE_LIVE_H

#include "validate/counters/host.h"
#include "validate/counters/workload.h"

/* Keeps this thread, and those it starts, to `count` CPUs from `cpu` on, which may be ANY_ONE_CPU
 * or EVERY_CPU. On a hybrid they are performance cores. `before` is for unpin. */
bool pin_to_cpus(int cpu, uint64_t count, const struct host_cpu *host, cpu_set_t *before,
                 struct error *error);
void unpin(const cpu_set_t *before);

struct measurer {
    bool (*measure)(void *context, struct workload *workload, struct measurement *run,
                    struct error *error);
    void *context;
};

/* Pins, has the request's workload measured, checks its result and names the CPU. */
bool measure_live(const struct measuring_request *request, const struct host_cpu *host,
                  struct measurer measurer, struct measurement *run, struct error *error);

#endif
