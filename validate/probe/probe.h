/* Recovers a machine's caches from the times of dependent loads. What is not recovered is 0. */
#ifndef VALIDATE_PROBE_PROBE_H
#define VALIDATE_PROBE_PROBE_H

#include "validate/probe/pattern.h"

enum probed_level_id {
    PROBED_L1,
    PROBED_L2,
    PROBED_L3,
    PROBED_MEMORY,
    PROBED_LEVELS
};

enum {
    MAX_POLICY_FITS = 7
};

enum presence {
    PRESENCE_UNKNOWN,
    PRESENCE_NO,
    PRESENCE_YES,
};

struct probed_level {
    uint64_t size;
    bool size_is_rough; /* the latency rose gradually, so a neighbouring size would fit too */
    uint32_t ways;
    double nanoseconds; /* from load to use */
    double bytes_per_nanosecond;
};

struct policy_fit {
    const char *name;
    double error; /* the mean distance between its miss ratios and the timed ones */
};

struct probe {
    uint32_t line;
    struct probed_level levels[PROBED_LEVELS];
    double ghz;
    enum presence stride_prefetch;
    const char *policy;                      /* of L1: the best fit, if it is a good one */
    struct policy_fit fits[MAX_POLICY_FITS]; /* best first */
    size_t fit_count;
};

bool probe_run(struct stopwatch *stopwatch, struct probe *probe, struct error *error);

/* Its steps. Each needs what those before it recovered, and takes a share of the time. */
bool probe_first_level(struct stopwatch *stopwatch, struct probe *probe, struct error *error);
bool probe_lower_levels(struct stopwatch *stopwatch, struct probe *probe, struct error *error);
bool probe_policy(struct stopwatch *stopwatch, struct probe *probe, struct error *error);

#endif
