/* Each thread adds 1 to a counter of its own n times. In the trace the threads take turns at every
 * increment, which is the worst that can happen. */
#include "kernels/nest/loops.h"

NEST(false_sharing)
{
    struct array counters = nest->arrays[0];
    uint64_t n = KEY(N);
    uint64_t self = nest->thread;
    FOR (i, 0, n) {
        EACH_THREAD (thread, self) {
            uint64_t count = LOAD_INTEGER(counters, thread, 0);
            STORE_INTEGER(counters, thread, 0, count + 1);
        }
    }
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/false_sharing.c");

static struct plan plan(const struct kernel_spec *spec)
{
    return (struct plan){
        .arrays = {{"counters", spec->value[KEY_THREADS], 1, .padded = true}},
        .elements = (double)(spec->value[KEY_N] * spec->value[KEY_THREADS]),
    };
}

static bool check(const struct nest *nest)
{
    uint64_t expected = KEY(TYPE) == 2 ? (uint16_t)KEY(N) : KEY(N);
    for (uint64_t thread = 0; thread < KEY(THREADS); thread++) {
        if (integer_at(nest->arrays[0], thread, 0) != expected) {
            return false;
        }
    }
    return true;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_N, 1000), TAKES(KEY_THREADS, 2), TAKES(KEY_PAD, 0)},
    .plan = plan,
    .lockstep = true,
    .check = check,
    LOOPS(false_sharing),
};

const struct kernel false_sharing_kernel = {
    "false-sharing", "each thread increments its own counter", "false-sharing", &definition};

#endif
