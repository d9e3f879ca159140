/* Runs a kernel's loops on the real machine, in steps, so that only the loops are measured. */
#ifndef KERNELS_NATIVE_H
#define KERNELS_NATIVE_H

#include "kernels/kernel.h"

struct kernel_native;

/* Maps the arrays, at the same offsets in their pages as in the trace, and fills them. Huge pages
 * are a request that the operating system may ignore. Refuses what does not fit in memory. */
struct kernel_native *kernel_native_prepare(const struct kernel_spec *spec, bool huge_pages,
                                            struct error *error);

/* Makes the accesses of the trace: every repetition, on every thread, and with fresh=1 the page
 * faults too. It may be called again and again. With one thread it runs on the caller's; more
 * threads inherit the caller's processor affinity. */
bool kernel_native_run(struct kernel_native *native, struct error *error);

/* Compares the result of one repetition with one worked out in another way. After more than one,
 * or with fresh=1, it fills the arrays again and runs one more. */
bool kernel_native_check(struct kernel_native *native, struct error *error);

/* Accepts NULL. */
void kernel_native_free(struct kernel_native *native);

#endif
