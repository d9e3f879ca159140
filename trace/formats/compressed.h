/* gzip, xz and zstd, known by their signatures. */
#ifndef TRACE_FORMATS_COMPRESSED_H
#define TRACE_FORMATS_COMPRESSED_H

#include "trace/input.h"

/* If the waiting bytes start a compressed stream, replaces *input with what that holds. Either
 * way the caller closes *input. */
bool decompress_input(struct input **input, struct error *error);

#endif
