/* c += a * b, `width` elements a step, and singly for those left over. */
#include "kernels/nest/loops.h"

enum {
    A,
    B,
    C
};

ALWAYS_INLINE void triad_in_vectors(struct nest *nest, uint64_t width)
{
    struct array a = nest->arrays[A];
    struct array b = nest->arrays[B];
    struct array c = nest->arrays[C];
    struct range share = thread_share(nest, KEY(N), width);
    uint64_t tail = share.end - (share.end - share.first) % width;
    INNER_BY (i, share.first, tail, width) {
        ADD_PRODUCTS(c, a, b, i, width);
    }
    INNER (i, tail, share.end) {
        ADD_PRODUCTS(c, a, b, i, 1);
    }
}

VECTOR_NEST(triad, triad_in_vectors)

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/triad.c");

enum {
    LARGEST = 30
};

static struct plan plan(const struct kernel_spec *spec)
{
    uint64_t n = spec->value[KEY_N];
    return (struct plan){
        .arrays = {{"a", 1, n, .largest = LARGEST},
                   {"b", 1, n, .largest = LARGEST},
                   {"c", 1, n, .largest = LARGEST}},
        .elements = (double)n,
        .multiply_adds = 1,
    };
}

static bool check(const struct nest *nest)
{
    for (uint64_t i = 0; i < KEY(N); i++) {
        any_number added =
            number_at(nest->arrays[C], 0, i) - initial_number(nest->arrays[C], LARGEST, 0, i);
        if (added != number_at(nest->arrays[A], 0, i) * number_at(nest->arrays[B], 0, i)) {
            return false;
        }
    }
    return true;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_N, 1000000), TAKES(KEY_WIDTH, 1), TAKES(KEY_SKEW, 0)},
    .plan = plan,
    .check = check,
    LOOPS(triad),
};

const struct kernel triad_kernel = {"triad", "c[i] += a[i] * b[i]", "triad", &definition};

#endif
