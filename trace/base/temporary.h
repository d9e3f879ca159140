/* A scratch file in TMPDIR. It has no name, so nothing is left however the program ends. */
#ifndef TRACE_BASE_TEMPORARY_H
#define TRACE_BASE_TEMPORARY_H

#include "trace/base/error.h"

#include <stdio.h>

FILE *temporary_file(struct error *error);

#endif
