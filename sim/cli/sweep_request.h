/* The options of `cachesim sweep`. */
#ifndef SIM_CLI_SWEEP_REQUEST_H
#define SIM_CLI_SWEEP_REQUEST_H

#include "sim/analysis/sweep/tasks.h"
#include "sim/cli/options.h"

enum sweep_mode {
    SWEEP_WHOLE,
    SWEEP_SHARD,
    SWEEP_LIST_JOBS,
    SWEEP_SLURM,
    SWEEP_MERGE,
};

struct sweep_request {
    const char *varied[MAX_VARIED];
    size_t varied_count;
    const char *measure;
    size_t jobs; /* 0 when not given */
    const char *results;
    enum sweep_mode mode;
    struct shard shard;
    const char *
        *words; /* the arguments as typed, less the option that chose the mode; to be freed */
    size_t word_count;
};

/* Exits on a usage error, and is false when memory runs out. The request becomes the options'
 * `command`. */
bool sweep_request_parse(struct sweep_request *request, struct options *options, int argc,
                         char **argv);

#endif
