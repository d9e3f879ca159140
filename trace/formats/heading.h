/* What stands above the records of a text file: titles, and a header that names the columns. */
#ifndef TRACE_FORMATS_HEADING_H
#define TRACE_FORMATS_HEADING_H

#include "trace/formats/survey.h"

/* Finds the header, if there is one, and notes in the survey what it says of each column. */
void heading_read(struct survey *survey);

/* Whether a line can be passed over, rather than being a record, whole or damaged. `parses` says
 * whether the format's parser takes it. */
bool heading_includes(const struct survey *survey, const char *line, bool parses);

#endif
