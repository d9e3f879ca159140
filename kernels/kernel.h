/* The built-in kernels, chosen with a spec such as "matmul-ijk:n=512,type=f32". */
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "trace/source.h"

/* The kernel's accesses, as a source that can seek to any position at little cost. */
struct source *kernel_source_open(const char *spec, struct error *error);

#endif
