/* Trace files of every format, for reading. */
#ifndef TRACE_OPEN_H
#define TRACE_OPEN_H

#include "trace/source.h"

/* "-" is standard input. `format` is NULL to detect it. */
struct source *trace_open(const char *path, const char *format, struct error *error);

/* Replaces a source that cannot seek with one that can, by playing up to `limit` of its accesses
 * into a temporary native trace. Name, format and notes carry over. On failure the caller still
 * closes *source. */
bool trace_make_seekable(struct source **source, uint64_t limit, struct error *error);

struct format_info {
    const char *name;
    const char *description;
    bool writable;
};

/* The formats, numbered from 0; NULL after the last. */
const struct format_info *trace_format_at(size_t index);

#endif
