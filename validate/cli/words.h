/* The user's options, written out again for a command that the report suggests. */
#ifndef VALIDATE_CLI_WORDS_H
#define VALIDATE_CLI_WORDS_H

#include "sim/cli/options.h"

/* Each is a string to free; NULL when memory runs out. */
char *source_words(const struct source_choice *source);
char *machine_words(const struct machine_request *machine);

#endif
