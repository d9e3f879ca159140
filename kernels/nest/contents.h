/* The arrays of a native run, as filled before the loops and checked after them. */
#ifndef KERNELS_NEST_CONTENTS_H
#define KERNELS_NEST_CONTENTS_H

#include "kernels/nest/layout.h"

/* Holds an element of any type exactly. */
typedef double _Complex any_number;

void array_fill(const struct kernel_spec *spec, const struct placed_array *placed);

/* What array_fill puts in this place of an array whose shape has this `largest`. */
any_number initial_number(struct array array, unsigned largest, uint64_t row, uint64_t column);

any_number number_at(struct array array, uint64_t row, uint64_t column);
uint64_t integer_at(struct array array, uint64_t row, uint64_t column);

/* The sum of a row's first `count` elements times those of a vector. */
any_number row_times_vector(struct array matrix, uint64_t row, struct array vector, uint64_t count);

/* For a shape's `integer`: arbitrary bits. */
uint64_t scrambled_integer(const struct kernel_spec *spec, uint64_t index);

#endif
