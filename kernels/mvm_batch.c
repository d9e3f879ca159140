/* Applies each of several small n by n matrices to each of many vectors. A vector's products are
 * added up, or with store=1 all kept. */
#include "kernels/nest/loops.h"

enum {
    MATRICES,
    VECTORS,
    RESULTS
};

ALWAYS_INLINE void multiply(struct nest *nest, struct array matrix, struct array x, struct array y,
                            uint64_t n, bool accumulate)
{
    FOR (i, 0, n) {
        number sum = accumulate ? LOAD(y, 0, i) : 0;
        INNER (j, 0, n) {
            number a = LOAD(matrix, i, j);
            sum += a * LOAD(x, 0, j);
        }
        STORE(y, 0, i, sum);
    }
}

NEST(mvm_batch)
{
    struct array matrices = nest->arrays[MATRICES];
    struct array vectors = nest->arrays[VECTORS];
    struct array results = nest->arrays[RESULTS];
    uint64_t n = KEY(N);
    uint64_t matrix_count = KEY(MATRICES);
    bool store = KEY(STORE);
    struct range share = thread_share(nest, KEY(VECTORS), 1);
    FOR (v, share.first, share.end) {
        FOR (m, 0, matrix_count) {
            multiply(nest, array_from(matrices, m * n, 0), array_from(vectors, v, 0),
                     array_from(results, store ? v * matrix_count + m : v, 0), n, !store);
        }
    }
}

#ifndef NATIVE_BYTES

KERNEL_FILE("kernels/mvm_batch.c");

static struct plan plan(const struct kernel_spec *spec)
{
    uint64_t n = spec->value[KEY_N];
    uint64_t matrices = spec->value[KEY_MATRICES];
    uint64_t vectors = spec->value[KEY_VECTORS];
    uint64_t results = spec->value[KEY_STORE] ? vectors * matrices : vectors;
    return (struct plan){
        .arrays = {{"matrices", matrices * n, n, .padded = true, .largest = 1},
                   {"vectors", vectors, n, .padded = true, .largest = 1},
                   {"results", results, n, .padded = true}},
        .elements = (double)(vectors * matrices) * (double)n * (double)n,
        .multiply_adds = 1,
    };
}

static bool check_element(const struct nest *nest, uint64_t v, uint64_t i)
{
    struct array x = array_from(nest->arrays[VECTORS], v, 0);
    any_number sum = 0;
    for (uint64_t m = 0; m < KEY(MATRICES); m++) {
        any_number product = row_times_vector(nest->arrays[MATRICES], m * KEY(N) + i, x, KEY(N));
        if (KEY(STORE) && product != number_at(nest->arrays[RESULTS], v * KEY(MATRICES) + m, i)) {
            return false;
        }
        sum += product;
    }
    return KEY(STORE) || sum == number_at(nest->arrays[RESULTS], v, i);
}

static bool check(const struct nest *nest)
{
    for (uint64_t v = 0; v < KEY(VECTORS); v++) {
        for (uint64_t i = 0; i < KEY(N); i++) {
            if (!check_element(nest, v, i)) {
                return false;
            }
        }
    }
    return true;
}

static const struct kernel_definition definition = {
    .keys = {TAKES(KEY_N, 8), TAKES(KEY_MATRICES, 26), TAKES(KEY_VECTORS, 4000),
             TAKES(KEY_TYPE, COMPLEX_BYTES), TAKES(KEY_STORE, 0), TAKES(KEY_PAD, 0),
             TAKES(KEY_SKEW, 0)},
    .plan = plan,
    .check = check,
    LOOPS(mvm_batch),
};

const struct kernel mvm_batch_kernel = {"mvm-batch", "a few small matrices times many vectors",
                                        "mvm-batch", &definition};

#endif
