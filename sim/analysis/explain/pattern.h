/* What the excerpts of a level's events show about one array. */
#ifndef SIM_ANALYSIS_EXPLAIN_PATTERN_H
#define SIM_ANALYSIS_EXPLAIN_PATTERN_H

#include "sim/analysis/explain/profile.h"

/* It describes the fetches that were not cold. */
struct pattern {
    uint64_t stride;    /* between runs of neighbouring lines; a line if there are hardly any
                           jumps, and 0 if they follow no rule */
    uint32_t run_lines; /* in a typical run */
    uint32_t sets;      /* that such runs can reach; 0 without a stride */
    uint32_t site;      /* the one that fetches most */
    uint32_t evictor;   /* the array that evicts it most, if has_evictor */
    bool has_evictor;
    /* Of its coherence misses: their addresses, and the smallest access. */
    uint64_t shared_first;
    uint64_t shared_last;
    uint32_t shared_size;
};

/* False when memory runs out. */
bool pattern_find(const struct profile *profile, const struct machine *machine, enum level_id level,
                  uint32_t array, struct pattern *pattern);

#endif
