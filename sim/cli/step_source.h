/* What `cachesim steps` follows: a source like any other, or a list of addresses. */
#ifndef SIM_CLI_STEP_SOURCE_H
#define SIM_CLI_STEP_SOURCE_H

#include "sim/cli/options.h"

/* Arguments that do not name a file are addresses, and so is a file or pipe of just one line, or of
 * one decimal number a line. */
struct source *open_step_source(const struct options *options, const struct machine *machine,
                                struct error *error);

#endif
