/* Small macros that every part of the project uses. */
#ifndef TRACE_BASE_COMPILER_H
#define TRACE_BASE_COMPILER_H

#include <stddef.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define IS_POWER_OF_TWO(value) ((value) != 0 && ((value) & ((value)-1)) == 0)

#endif
