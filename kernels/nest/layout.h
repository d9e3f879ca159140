/* Where a kernel's arrays lie, and how much work it does. */
#ifndef KERNELS_NEST_LAYOUT_H
#define KERNELS_NEST_LAYOUT_H

#include "kernels/nest/definition.h"

#define FIRST_ARRAY_ADDRESS UINT64_C(0x10000000)
#define MAX_ARRAY_BYTES (UINT64_C(1) << 40)

struct placed_array {
    struct array_shape shape;
    struct array array;
    uint64_t bytes;
    uint64_t first_page; /* its address */
    uint64_t pages;
};

struct layout {
    struct placed_array arrays[MAX_KERNEL_ARRAYS];
    size_t array_count;
    uint64_t end;      /* the address after the last array's last page */
    uint64_t elements; /* over all repetitions */
    uint64_t flops;
};

/* Fails when the arrays or the loops are past the limits. */
bool layout_plan(const struct kernel_spec *spec, struct layout *layout, struct error *error);

struct nest layout_nest(const struct kernel_spec *spec, const struct layout *layout,
                        unsigned thread);

static inline bool layout_maps_anew(const struct kernel_spec *spec,
                                    const struct placed_array *placed)
{
    return spec->value[KEY_FRESH] && !placed->shape.kept;
}

#endif
