/* Lets several threads play one trace or program, which is parsed or run only once. */
#ifndef SIM_ANALYSIS_SWEEP_FEED_H
#define SIM_ANALYSIS_SWEEP_FEED_H

#include "sim/analysis/sweep/plan.h"

#include <pthread.h>
#include <stdio.h>

struct feed {
    const struct sweep *sweep;
    struct sweep_input *input;
    struct sweep_point **points; /* those that will be simulated */
    size_t point_count;
    size_t readers; /* who have yet to call feed_open */

    pthread_mutex_t lock;
    struct source *original;
    FILE *recording; /* NULL if the file itself will do */
    char *failure;
};

/* Records a program now, so that its signals are handled in the calling thread. */
bool feed_run_program(struct feed *feed, struct error *error);

/* A source of the caller's own. The first caller prepares the feed while the others wait. */
struct source *feed_open(struct feed *feed, struct error *error);

/* May be called again. */
void feed_release(struct feed *feed);

#endif
