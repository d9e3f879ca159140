/* Finds what cannot be right, or cannot be trusted, in a run's counts. */
#ifndef VALIDATE_DOUBTS_H
#define VALIDATE_DOUBTS_H

#include "validate/measurement.h"

/* Adds to the run's doubts. False when memory runs out. */
bool find_doubts(struct measurement *run);

#endif
