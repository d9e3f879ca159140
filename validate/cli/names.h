/* What the report calls the variants. */
#ifndef VALIDATE_CLI_NAMES_H
#define VALIDATE_CLI_NAMES_H

#include "validate/cli/request.h"

/* Short names that differ. `paths` has each variant's saved report, or NULL. */
void name_variants(struct comparison *comparison, const struct options *options,
                   const char *const *paths);

#endif
