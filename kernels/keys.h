/* The values that each key may take. */
#ifndef KERNELS_KEYS_H
#define KERNELS_KEYS_H

#include "kernels/kernel.h"

uint64_t key_default(const struct kernel *kernel, enum kernel_key key);

/* Whether a value is worth writing in a spec: pad=0 and reps=1 are not. */
bool key_is_telling(const struct kernel_spec *spec, enum kernel_key key);

bool key_check(enum kernel_key key, uint64_t value, struct error *error);
bool key_parse(enum kernel_key key, const char *text, uint64_t *value, struct error *error);

#endif
