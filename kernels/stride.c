/* Reads `lines` addresses, `stride` bytes apart: one column of an array with rows that long. */
#include "kernels/nest/loops.h"

NEST(stride)
{
    struct array data = nest->arrays[0];
    struct range share = thread_share(nest, KEY(LINES), 1);
    uint64_t sum = 0;
    INNER (i, share.first, share.end) {
        sum += LOAD_INTEGER(data, i, 0);
    }
    nest->sum += sum;
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/stride.c");

static struct plan plan(const struct kernel_spec *spec)
{
    return (struct plan){
        .arrays = {{"data", spec->value[KEY_LINES], 1, spec->value[KEY_STRIDE], .padded = true,
                    .integer = scrambled_integer}},
        .elements = (double)spec->value[KEY_LINES],
    };
}

static bool check(const struct nest *nest)
{
    uint64_t left = nest->sum;
    for (uint64_t i = KEY(LINES); i > 0; i--) {
        left -= integer_at(nest->arrays[0], i - 1, 0);
    }
    return left == 0;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_LINES, 9), TAKES(KEY_STRIDE, 4096), TAKES(KEY_PAD, 0)},
    .plan = plan,
    .check = check,
    LOOPS(stride),
};

const struct kernel stride_kernel = {"stride", "reads addresses a fixed distance apart", "stride",
                                     &definition};

#endif
