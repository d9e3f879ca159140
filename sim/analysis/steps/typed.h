/* Accesses as people copy them from a blackboard: "0, 4, 0x10, w 0b1100 8". Numbers are decimal
 * unless they start with 0x or 0b, or unless one has a hex letter, which makes all of them hex.
 * An address is read, unless the word before it is w, write, s or store. */
#ifndef SIM_ANALYSIS_STEPS_TYPED_H
#define SIM_ANALYSIS_STEPS_TYPED_H

#include "trace/source.h"

#define TYPED_FORMAT "list"

struct source *typed_source_open(const char *text, struct error *error);

#endif
