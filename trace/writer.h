/* Writes a trace file, which appears under its name only when it is complete. */
#ifndef TRACE_WRITER_H
#define TRACE_WRITER_H

#include "trace/sink.h"

struct trace_writer;

/* "-" is standard output. `format` is "bin", "xdin" or "lackey"; NULL is "bin". */
struct trace_writer *trace_writer_open(const char *path, const char *format, struct error *error);
struct sink *trace_writer_sink(struct trace_writer *writer);

/* Whether trace_writer_open knows the format. */
bool trace_writer_check_format(const char *format, struct error *error);

/* Sentences for the user on accesses that the format could not hold as they were, numbered from 0;
 * NULL after the last. They outlive the writer. */
const char *trace_writer_loss(const struct trace_writer *writer, size_t index);

/* Commits the file and frees the writer, even on failure. */
bool trace_writer_finish(struct trace_writer *writer, struct error *error);

/* Leaves no file. Accepts NULL. */
void trace_writer_discard(struct trace_writer *writer);

#endif
