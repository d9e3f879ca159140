/* The stopwatch that times this machine. */
#ifndef VALIDATE_PROBE_STOPWATCH_H
#define VALIDATE_PROBE_STOPWATCH_H

#include "validate/probe/pattern.h"

/* `seconds` is the time for the whole probe. The caller should keep to one processor. */
struct stopwatch *stopwatch_new(double seconds, struct error *error);

/* Accepts NULL. */
void stopwatch_free(struct stopwatch *stopwatch);

#endif
