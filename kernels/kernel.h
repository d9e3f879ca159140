/* The built-in kernels, chosen with a spec such as "matmul-ijk:n=512,type=f32".
 * kernels/native.h runs the same loops on the real machine. */
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "trace/source.h"

enum kernel_key {
    KEY_N,
    KEY_LINES,
    KEY_STRIDE,
    KEY_COUNT,
    KEY_BYTES,
    KEY_MATRICES,
    KEY_VECTORS,
    KEY_TYPE, /* as a number, the bytes in an element: 2, 4, 8 or 16 */
    KEY_TILE,
    KEY_WIDTH,
    KEY_LOOPS,
    KEY_STORE,
    KEY_SEED,
    KEY_CUBE,
    KEY_PAD,    /* elements added to each row */
    KEY_OFFSET, /* bytes into its first page at which every array starts */
    KEY_SKEW,   /* bytes by which each array is moved on from the one before */
    KEY_REPS,
    KEY_THREADS,
    KEY_FRESH,
    KERNEL_KEYS
};

struct kernel {
    const char *name;
    const char *summary;
    const char *family; /* shared by the kernels that compute the same result: "matmul" */
    const struct kernel_definition *definition;
};

/* A kernel with a value for each of its keys, within the limits. It may be copied. */
struct kernel_spec {
    const struct kernel *kernel;
    uint64_t value[KERNEL_KEYS];
};

/* Returned by value, so that kernel_spec_text(&spec).text can be an argument of printf. */
struct kernel_text {
    char text[320];
};

/* The kernels in the order they are listed in; NULL past the last. */
const struct kernel *kernel_at(size_t index);
const struct kernel *kernel_find(const char *name, struct error *error);

const char *kernel_key_name(enum kernel_key key);
const char *kernel_key_meaning(enum kernel_key key);
bool kernel_takes(const struct kernel *kernel, enum kernel_key key);

/* The text of a file that a kernel's site marker names; NULL for any other file. */
const char *kernel_file_text(const char *file);

struct kernel_spec kernel_spec_defaults(const struct kernel *kernel);
bool kernel_spec_parse(const char *text, struct kernel_spec *spec, struct error *error);

/* The canonical form, which parses to the same spec; and one value as it is written there. */
struct kernel_text kernel_spec_text(const struct kernel_spec *spec);
struct kernel_text kernel_spec_value_text(const struct kernel_spec *spec, enum kernel_key key);

/* Finds one of the kernel's keys by name, in any letter case. Read its value from spec->value. */
bool kernel_find_key(const struct kernel *kernel, const char *name, enum kernel_key *key,
                     struct error *error);

/* Each of these two checks the limits, and leaves the spec as it was when it fails. */
bool kernel_spec_set(struct kernel_spec *spec, enum kernel_key key, uint64_t value,
                     struct error *error);
/* Keeps the values of the keys that both kernels take. */
bool kernel_spec_set_kernel(struct kernel_spec *spec, const struct kernel *kernel,
                            struct error *error);

/* The kernel's accesses, as a source that can seek to any position at little cost. */
struct source *kernel_source_open(const char *spec, struct error *error);
struct source *kernel_source_from_spec(const struct kernel_spec *spec, struct error *error);

#endif
