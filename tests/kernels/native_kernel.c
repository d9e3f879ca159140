/* Runs one kernel natively, for other tools to watch. The loops run inside kernel_native_run.
 *
 *   native-kernel SPEC                fills the arrays, runs the loops and checks the result
 *   native-kernel --no-check SPEC     fills the arrays and runs the loops
 *   native-kernel --setup-only SPEC   only fills the arrays */
#include "kernels/native.h"

#include <stdio.h>
#include <string.h>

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
    bool succeeded = native && (setup_only || kernel_native_run(native, &error)) &&
                     (setup_only || unchecked || kernel_native_check(native, &error));
    kernel_native_free(native);
    if (!succeeded) {
        fprintf(stderr, "native-kernel: %s\n", error.message);
    }
    return succeeded ? 0 : 1;
}
