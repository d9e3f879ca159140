/* Runs the simulations that the variants' stages have planned. */
#ifndef VALIDATE_CLI_SIMULATE_H
#define VALIDATE_CLI_SIMULATE_H

#include "validate/cli/request.h"

/* Variant i takes source i, or the only one. Long sources are sampled unless the request forbids.
 */
bool simulate_variants(const struct request *request, struct comparison *comparison,
                       struct error *error);

#endif
