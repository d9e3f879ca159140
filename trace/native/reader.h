/* Reads the native format. */
#ifndef TRACE_NATIVE_READER_H
#define TRACE_NATIVE_READER_H

#include "trace/input.h"
#include "trace/source.h"

/* Judges by the waiting bytes. A signature that is cut or has one wrong byte counts, so that the
 * damage is reported as such. */
bool native_recognises(const struct input *input);

enum native_origin {
    NATIVE_FROM_USER, /* and so an error if it holds no access */
    NATIVE_SPOOLED,
};

/* Takes over the input, even on failure. The source can seek if the input can. */
struct source *native_open(struct input *input, const char *name, enum native_origin origin,
                           struct error *error);

#endif
