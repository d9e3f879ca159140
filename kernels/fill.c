/* Stores 1 in every element, in ascending order. */
#include "kernels/nest/loops.h"

NEST(fill)
{
    struct array data = nest->arrays[0];
    struct range share = thread_share(nest, KEY(N), 1);
    INNER (i, share.first, share.end) {
        STORE(data, 0, i, 1);
    }
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/fill.c");

static struct plan plan(const struct kernel_spec *spec)
{
    return (struct plan){
        .arrays = {{.name = "data", .rows = 1, .columns = spec->value[KEY_N]}},
        .elements = (double)spec->value[KEY_N],
    };
}

static bool check(const struct nest *nest)
{
    for (uint64_t i = 0; i < KEY(N); i++) {
        if (number_at(nest->arrays[0], 0, i) != 1) {
            return false;
        }
    }
    return true;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_N, 1 << 20)},
    .plan = plan,
    .check = check,
    LOOPS(fill),
};

const struct kernel fill_kernel = {"fill", "stores 1 in every element", "fill", &definition};

#endif
