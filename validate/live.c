#include "validate/live.h"

#include <stdio.h>

static bool choose_cpus(int first, uint64_t count, const struct host_cpu *host,
                        const cpu_set_t *allowed, cpu_set_t *chosen, struct error *error)
{
    cpu_set_t usable = *allowed;
    if (host->is_hybrid) {
        CPU_AND(&usable, allowed, &host->performance_cpus);
    }
    uint64_t wanted = first == EVERY_CPU ? CPU_SETSIZE : count;
    CPU_ZERO(chosen);
    if (first >= 0 && (first >= CPU_SETSIZE || !CPU_ISSET(first, &usable))) {
        return FAIL(error, "CPU %d is not %s that this process may use", first,
                    host->is_hybrid ? "a performance core" : "one");
    }
    for (int cpu = MAX_OF(first, 0); cpu < CPU_SETSIZE && wanted > 0; cpu++) {
        if (CPU_ISSET(cpu, &usable)) {
            CPU_SET(cpu, chosen);
            wanted--;
        }
    }
    return CPU_COUNT(chosen) > 0 || FAIL(error, "this process may use no performance core");
}

bool pin_to_cpus(int cpu, uint64_t count, const struct host_cpu *host, cpu_set_t *before,
                 struct error *error)
{
    cpu_set_t chosen;
    if (sched_getaffinity(0, sizeof *before, before) != 0) {
        return FAIL(error, "cannot find out which CPUs this process may use");
    }
    return choose_cpus(cpu, count, host, before, &chosen, error) &&
           (sched_setaffinity(0, sizeof chosen, &chosen) == 0 ||
            FAIL(error, "cannot pin this process to a CPU"));
}

void unpin(const cpu_set_t *before)
{
    sched_setaffinity(0, sizeof *before, before);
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
    bool ok = measurer.measure(measurer.context, workload, run, error);
    if (ok && workload->exit_status != 0 &&
        !measurement_doubt(run, "exit-status", NULL, "The program exited with status %d.",
                           workload->exit_status)) {
        ok = out_of_memory(error);
    }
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
