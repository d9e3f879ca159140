/* What a kernel's file provides, and what its loops are given. */
#ifndef KERNELS_NEST_DEFINITION_H
#define KERNELS_NEST_DEFINITION_H

#include "kernels/kernel.h"

enum {
    MAX_KERNEL_ARRAYS = 3,
    ELEMENT_TYPES = 4,
    KERNEL_PAGE_BYTES = 4096,
    COMPLEX_BYTES = 16,
};

/* A vector is an array of one row. */
struct array_shape {
    const char *name;
    uint64_t rows;
    uint64_t columns;
    uint64_t row_bytes; /* before padding; 0 when each row follows the last */
    bool padded;        /* the key `pad` lengthens its rows */
    bool kept;          /* not mapped anew by fresh=1 */

    /* A native run starts with whole numbers from -largest to largest, which every type holds
     * exactly, or else with the integers that `integer` gives. */
    unsigned largest;
    uint64_t (*integer)(const struct kernel_spec *spec, uint64_t index);
};

/* Sizes must not overflow for any values within the keys' limits; hence the double. */
struct plan {
    struct array_shape arrays[MAX_KERNEL_ARRAYS];
    double elements;        /* steps of the innermost loop in one repetition, if it were scalar */
    unsigned multiply_adds; /* in each of them */
    unsigned other_flops;
};

struct array {
    uint64_t address; /* in the trace */
    char *memory;     /* in a native run */
    uint64_t row_bytes;
    uint64_t element_bytes;
};

/* One thread's view of a kernel. */
struct nest {
    const struct kernel_spec *spec;
    struct array arrays[MAX_KERNEL_ARRAYS];
    unsigned thread;
    struct walker *walker; /* NULL in a native run */
    uint64_t sum;          /* the result of a kernel that only reads */
};

struct kernel_file {
    const char *name;
    const char *text;
};

struct key_use {
    bool taken;
    uint64_t preset;
};

/* Every kernel also takes type, offset, reps, threads and fresh. */
#define TAKES(key, preset) [key] = {true, (preset)}

struct kernel_definition {
    struct key_use keys[KERNEL_KEYS];
    bool (*accepts)(const struct kernel_spec *spec, struct error *error); /* may be NULL */
    struct plan (*plan)(const struct kernel_spec *spec);

    /* One repetition, of this thread's share. */
    void (*traced)(struct nest *nest);
    void (*native[ELEMENT_TYPES])(struct nest *nest);
    const struct kernel_file *file;
    bool lockstep; /* the traced loops take the threads in turn themselves, with EACH_THREAD */

    /* Whether the arrays, and the sum over all threads, are right after one repetition. */
    bool (*check)(const struct nest *nest);
};

#endif
