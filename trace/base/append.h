/* Builds up a string in an array. What does not fit is cut off. */
#ifndef TRACE_BASE_APPEND_H
#define TRACE_BASE_APPEND_H

#include "trace/base/compiler.h"

#define APPEND(array, ...) append_text((array), sizeof(array), __VA_ARGS__)

void append_text(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
