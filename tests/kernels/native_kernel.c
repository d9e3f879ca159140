/* Runs one kernel natively, for other tools to watch. The loops run inside kernel_native_run.
 *
 *   native-kernel SPEC                fills the arrays, runs the loops and checks the result
 *   native-kernel --no-check SPEC     fills the arrays, runs the loops and prints their seconds
 *   native-kernel --setup-only SPEC   only fills the arrays */
#include "kernels/native.h"
#include "validate/live/clock.h"

#include <stdio.h>
#include <string.h>

static bool run_timed(struct kernel_native *native, struct error *error)
{
    double start = seconds_on(CLOCK_MONOTONIC);
    bool ran = kernel_native_run(native, error);
    printf("%f\n", seconds_on(CLOCK_MONOTONIC) - start);
    return ran;
}

int main(int argc, char **argv)
{
    bool setup_only = argc == 3 && strcmp(argv[1], "--setup-only") == 0;
    bool unchecked = argc == 3 && strcmp(argv[1], "--no-check") == 0;
    if (argc != 2 && !setup_only && !unchecked) {
        fputs("usage: native-kernel [--setup-only | --no-check] SPEC\n", stderr);
        return 2;
    }
    struct error error;
    struct kernel_spec spec;
    struct kernel_native *native = NULL;
    if (kernel_spec_parse(argv[argc - 1], &spec, &error)) {
        native = kernel_native_prepare(&spec, false, &error);
    }
    bool succeeded = native != NULL;
    if (succeeded && unchecked) {
        succeeded = run_timed(native, &error);
    } else if (succeeded && !setup_only) {
        succeeded = kernel_native_run(native, &error) && kernel_native_check(native, &error);
    }
    kernel_native_free(native);
    if (!succeeded) {
        fprintf(stderr, "native-kernel: %s\n", error.message);
    }
    return succeeded ? 0 : 1;
}
