/* Something to measure, which can be run again and again. An implementation has a struct workload
 * as its first member. */
#ifndef VALIDATE_LIVE_WORKLOAD_H
#define VALIDATE_LIVE_WORKLOAD_H

#include "kernels/kernel.h"
#include "sim/config/machine.h"

struct workload {
    /* Does all that is not to be measured. */
    void (*prepare)(struct workload *workload);
    bool (*run)(struct workload *workload, struct error *error);

    /* Checks the results if `ran`, and frees the workload. */
    bool (*finish)(struct workload *workload, bool ran, struct error *error);

    bool is_program;    /* the work starts at a descendant's exec, not in this thread */
    bool input_is_pipe; /* so the runs after the first may find it empty */
    int exit_status;    /* of a program's last run that failed */
};

/* Before each run it pushes the arrays out of the caches, since a simulation starts cold. */
struct workload *kernel_workload(const struct kernel_spec *kernel, const struct machine *machine,
                                 struct error *error);

/* Its output goes to standard error. If its input is a file, each run reads it from the start.
 * Nothing that it starts outlives its run. */
struct workload *program_workload(char *const *argv, struct error *error);

#endif
