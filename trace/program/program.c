#include "trace/program/program.h"

struct source *program_source_open(char *const argv[], const struct program_options *options,
                                   struct error *error)
{
    (void)options;
    error_set(error, "%s: this build cannot trace programs", argv[0]);
    return NULL;
}
