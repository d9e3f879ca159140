/* Text from an input, a chunk of whole lines at a time, each ending in a newline. */
#ifndef TRACE_FORMATS_LINES_H
#define TRACE_FORMATS_LINES_H

#include "trace/input.h"

struct lines {
    const char *next;
    const char *end;
    uint64_t number;   /* of the line at `next`, from 1 */
    bool ends_in_cr;   /* as on the classic Mac */
    bool drops_hashes; /* records start with '#', so that it marks no comment */
};

/* Takes the first chunk, without a byte-order mark. */
bool lines_start(struct lines *lines, struct input *input, struct error *error);

/* Takes the next chunk, which is empty at the end of the input. */
bool lines_refill(struct lines *lines, struct input *input, struct error *error);

/* Blanks out a '#' that stands before a record, in this chunk and all later ones.
 * False, and of no effect, if this chunk has none. */
bool lines_drop_hashes(struct lines *lines);

#endif
