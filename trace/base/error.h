/* A function that can fail returns false or NULL and leaves a message for the user in a struct
 * error. A message names the place, then the cause, then the cure if there is one. */
#ifndef TRACE_BASE_ERROR_H
#define TRACE_BASE_ERROR_H

#include "trace/base/compiler.h"

#include <stdbool.h>

struct error {
    char message[2048];
};

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "PLACE: " in front of the message. */
void error_locate(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both are false, for `return FAIL(...)`. Macros, so that static analysis sees that too. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_AT(...) (error_locate(__VA_ARGS__), false)

static inline bool out_of_memory(struct error *error)
{
    return FAIL(error, "out of memory");
}

#endif
