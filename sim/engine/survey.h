/* One pass over a batch before it is simulated: counts its accesses, and finds out what the
 * simulator must be ready for. */
#ifndef SIM_ENGINE_SURVEY_H
#define SIM_ENGINE_SURVEY_H

#include "sim/model/counts.h"

struct survey {
    uint64_t of_kind[ACCESS_KINDS];
    uint64_t highest_address;
    bool has_other_threads;
    bool is_mostly_loops;
};

/* Adds the accesses to `counts`, by site for the first `site_count` sites. */
struct survey survey_batch(const struct batch *batch, struct counts *counts, size_t site_count);

#endif
