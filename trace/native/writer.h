/* Writes the native format to a stream, finding loop records on the way. */
#ifndef TRACE_NATIVE_WRITER_H
#define TRACE_NATIVE_WRITER_H

#include "trace/sink.h"

#include <stdio.h>

struct native_writer;

/* The stream, and the name that messages give it, stay the caller's. */
struct native_writer *native_writer_new(FILE *stream, const char *name, struct error *error);
struct sink *native_writer_sink(struct native_writer *writer);

/* Writes what is held back and the end record, without which no reader accepts the trace. */
bool native_writer_finish(struct native_writer *writer, struct error *error);

/* Accepts NULL. */
void native_writer_free(struct native_writer *writer);

#endif
