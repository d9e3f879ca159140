/* Files that people give in place of a trace, and what to tell them. */
#ifndef TRACE_FORMATS_FOREIGN_H
#define TRACE_FORMATS_FOREIGN_H

#include "trace/formats/survey.h"
#include "trace/input.h"

/* Fails for archives, programs and UTF-16, going by the waiting bytes, with a command that works
 * instead. */
bool check_not_foreign(const struct input *input, const char *path, struct error *error);

/* What to do with a config or another tool's report; NULL for anything else. */
const char *explain_foreign_text(const struct survey *survey);

#endif
