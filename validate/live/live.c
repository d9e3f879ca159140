#include "validate/live/live.h"

#include <stdio.h>

static bool add_doubts(struct measurement *run, const struct workload *workload)
{
    if (workload->exit_status != 0 &&
        !measurement_doubt(run, "exit-status", NULL, "The program exited with status %d.",
                           workload->exit_status)) {
        return false;
    }
    return !workload->input_is_pipe ||
           measurement_doubt(run, "piped-input", NULL,
                             "The program ran several times, but its input is a pipe, which can "
                             "be read only once. If it reads that, redirect from a file instead.");
}

static bool measure_workload(const struct measuring_request *request, struct measurer measurer,
                             struct measurement *run, struct error *error)
{
    struct workload *workload = request->kernel
                                    ? kernel_workload(request->kernel, request->machine, error)
                                    : program_workload(request->program, error);
    if (!workload) {
        return false;
    }
    bool ok = measurer.measure(measurer.context, workload, run, error) &&
              (add_doubts(run, workload) || out_of_memory(error));
    return workload->finish(workload, ok, error) && ok;
}

static bool name_cpu(struct measurement *run, const struct host_cpu *host, struct error *error)
{
    if (asprintf(&run->cpu, "%s, %s", host->name[0] ? host->name : "this machine",
                 family_name(host->family)) < 0) {
        run->cpu = NULL;
    }
    return run->cpu || out_of_memory(error);
}

bool measure_live(const struct measuring_request *request, const struct host_cpu *host,
                  struct measurer measurer, struct measurement *run, struct error *error)
{
    const uint64_t threads = request->kernel ? request->kernel->value[KEY_THREADS] : 1;
    cpu_set_t before;
    if (!pin_to_cpus(request->cpu, threads, host, &before, error)) {
        return false;
    }
    bool ok = measure_workload(request, measurer, run, error);
    unpin(&before);
    return ok && name_cpu(run, host, error);
}
