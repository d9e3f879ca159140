/* Something to measure, which can be run again and again. An implementation has a struct workload
 * as its first member. */
#ifndef VALIDATE_COUNTERS_WORKLOAD_H
#define VALIDATE_COUNTERS_WORKLOAD_H

#include "validate/backend.h"

#include <sys/types.h>

struct workload {
    /* Does all that is not to be measured. *task gets the process that will do the work and whose
     * exec starts it, or 0 for this thread. Then exactly one of the next two is called. */
    bool (*prepare)(struct workload *workload, pid_t *task, struct error *error);
    bool (*run)(struct workload *workload, struct error *error);
    void (*abandon)(struct workload *workload);

    /* Checks the results if `ran`, and frees the workload. */
    bool (*finish)(struct workload *workload, bool ran, struct error *error);

    int exit_status; /* of a program's last run */
};

/* Before each run it pushes the arrays out of the caches, since a simulation starts cold. */
struct workload *kernel_workload(const struct kernel_spec *kernel, const struct machine *machine,
                                 struct error *error);

/* Its output goes to standard error. If its input is a file, each run reads it from the start. */
struct workload *program_workload(char *const *argv, struct error *error);

#endif
