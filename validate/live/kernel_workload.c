#include "kernels/native.h"
#include "validate/live/workload.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BALLAST = 256 << 20,
    SMALLEST_LINE = 32
};

struct native_kernel {
    struct workload workload;
    struct kernel_native *native;
    unsigned char *ballast;
    size_t ballast_bytes;
};

/* The ballast is only read, so that the kernel does not have to write it back. */
static void prepare(struct workload *workload)
{
    const struct native_kernel *kernel = (struct native_kernel *)workload;
    const volatile unsigned char *ballast = kernel->ballast;
    for (size_t i = 0; i < kernel->ballast_bytes; i += SMALLEST_LINE) {
        (void)ballast[i];
    }
}

static bool run(struct workload *workload, struct error *error)
{
    return kernel_native_run(((struct native_kernel *)workload)->native, error);
}

static bool finish(struct workload *workload, bool ran, struct error *error)
{
    struct native_kernel *kernel = (struct native_kernel *)workload;
    bool ok = !ran || kernel_native_check(kernel->native, error);
    kernel_native_free(kernel->native);
    free(kernel->ballast);
    free(kernel);
    return ok;
}

struct workload *kernel_workload(const struct kernel_spec *kernel, const struct machine *machine,
                                 struct error *error)
{
    struct native_kernel *made = calloc(1, sizeof *made);
    if (!made) {
        out_of_memory(error);
        return NULL;
    }
    made->workload = (struct workload){.prepare = prepare, .run = run, .finish = finish};
    made->ballast_bytes =
        MIN_OF(2 * machine->levels[machine_last_level(machine)].size, MOST_BALLAST);
    made->ballast = malloc(made->ballast_bytes);
    if (made->ballast || out_of_memory(error)) {
        memset(made->ballast, 1, made->ballast_bytes); /* untouched pages would all be one */
        made->native = kernel_native_prepare(kernel, machine->page >= HUGE_PAGE, error);
    }
    if (!made->native) {
        finish(&made->workload, false, error);
        return NULL;
    }
    return &made->workload;
}
