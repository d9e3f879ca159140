#include "validate/counters/refusal.h"

#include <errno.h>
#include <string.h>

bool explain_refusal(const struct host_cpu *host, int code, bool with_kernel_mode,
                     struct error *error)
{
    const int allowed = with_kernel_mode ? 1 : 2;
    if (code == EACCES && host->paranoid > allowed) {
        return FAIL(error,
                    "kernel.perf_event_paranoid is %d, which forbids counting%s; lower it with "
                    "'sudo sysctl kernel.perf_event_paranoid=%d'",
                    host->paranoid, with_kernel_mode ? " in kernel mode" : "", allowed);
    }
    if (code == EPERM || (host->filtered && (code == ENOSYS || code == EACCES))) {
        return FAIL(error, "a filter such as a container's blocks perf_event_open; start the "
                           "container with '--cap-add PERFMON --security-opt seccomp=unconfined', "
                           "or measure outside it");
    }
    if (code == ENOSYS) {
        return FAIL(error, "this kernel was built without perf events");
    }
    if (code == ENOENT || code == EOPNOTSUPP || code == ENODEV) {
        return FAIL(error,
                    "this machine %s, as is usual in a virtual machine; run 'perf stat -d -o FILE "
                    "PROGRAM' on one that has them and give FILE to --measured",
                    host->has_pmu ? "has a PMU that offers no hardware counters"
                                  : "has no hardware counters (no PMU)");
    }
    return FAIL(error, "perf_event_open: %s", strerror(code));
}
