/* Each inner point of the cube b becomes a multiple of the sum of the same point of a and its six
 * neighbours. Point (k, j, i) is column i of row k * n + j. */
#include "kernels/nest/loops.h"

#define WEIGHT 0.125F

NEST(stencil7)
{
    struct array a = nest->arrays[0];
    struct array b = nest->arrays[1];
    uint64_t n = KEY(N);
    struct range planes = thread_share(nest, n - 2, 1);
    FOR (k, planes.first + 1, planes.end + 1) {
        FOR (j, 1, n - 1) {
            uint64_t row = k * n + j;
            INNER (i, 1, n - 1) {
                number sum = LOAD(a, row, i);
                sum += LOAD(a, row, i - 1);
                sum += LOAD(a, row, i + 1);
                sum += LOAD(a, row - 1, i);
                sum += LOAD(a, row + 1, i);
                sum += LOAD(a, row - n, i);
                sum += LOAD(a, row + n, i);
                STORE(b, row, i, WEIGHT * sum);
            }
        }
    }
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/stencil7.c");

static bool accepts(const struct kernel_spec *spec, struct error *error)
{
    return spec->value[KEY_N] >= 3 || FAIL(error, "a cube has no inner points until n is 3");
}

static struct plan plan(const struct kernel_spec *spec)
{
    uint64_t n = spec->value[KEY_N];
    double inner = (double)(n - 2);
    return (struct plan){
        .arrays = {{"a", n * n, n, .padded = true, .largest = 200},
                   {"b", n * n, n, .padded = true}},
        .elements = inner * inner * inner,
        .other_flops = 7,
    };
}

static bool is_edge(uint64_t index, uint64_t n)
{
    return index == 0 || index == n - 1;
}

static any_number expected_at(struct array a, uint64_t n, uint64_t row, uint64_t i)
{
    if (is_edge(row / n, n) || is_edge(row % n, n) || is_edge(i, n)) {
        return 0;
    }
    /* Three lines of three points, which all pass through the centre. */
    any_number sum = -2 * number_at(a, row, i);
    for (uint64_t step = 0; step < 3; step++) {
        sum += number_at(a, row, i - 1 + step) + number_at(a, row - 1 + step, i) +
               number_at(a, row - n + step * n, i);
    }
    return WEIGHT * sum;
}

static bool check(const struct nest *nest)
{
    uint64_t n = KEY(N);
    for (uint64_t row = 0; row < n * n; row++) {
        for (uint64_t i = 0; i < n; i++) {
            if (number_at(nest->arrays[1], row, i) != expected_at(nest->arrays[0], n, row, i)) {
                return false;
            }
        }
    }
    return true;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_N, 100), TAKES(KEY_PAD, 0), TAKES(KEY_SKEW, 0)},
    .accepts = accepts,
    .plan = plan,
    .check = check,
    LOOPS(stencil7),
};

const struct kernel stencil7_kernel = {"stencil7", "a seven-point stencil over a cube", "stencil7",
                                       &definition};

#endif
