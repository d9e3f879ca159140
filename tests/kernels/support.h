/* What the kernels' tests share. */
#ifndef TESTS_KERNELS_SUPPORT_H
#define TESTS_KERNELS_SUPPORT_H

#include "kernels/kernel.h"
#include "tests/support/harness.h"
#include "tests/support/recorder.h"

struct kernel_spec parsed(const char *text);
struct source *opened(const char *text);

/* The accesses numbered [from, to), from a source that has played nothing before. */
struct recorder recorded(const char *text, uint64_t from, uint64_t to);

/* Calls `test` with small specs of every kernel: each type, ragged tiles, threads, fresh pages. */
void for_small_specs(void (*test)(const struct kernel_spec *spec));

#endif
