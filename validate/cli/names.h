/* What the report calls the variants, and how it writes the user's options in a command. */
#ifndef VALIDATE_CLI_NAMES_H
#define VALIDATE_CLI_NAMES_H

#include "validate/cli/request.h"

/* Short names that differ. `paths` has each variant's saved report, or NULL. */
void name_variants(struct comparison *comparison, const struct options *options,
                   const char *const *paths);

/* Each is a string to free; NULL when memory runs out. */
char *source_words(const struct source_choice *source);
char *machine_words(const struct machine_request *machine);

#endif
