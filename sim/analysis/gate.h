/* A sink in front of a simulator that decides which accesses count: not those of the warm-up, nor
 * those outside the chosen region, and beyond the limit none are even simulated. */
#ifndef SIM_ANALYSIS_GATE_H
#define SIM_ANALYSIS_GATE_H

#include "sim/analysis/run.h"
#include "sim/engine/simulator.h"

struct gate {
    struct sink sink;
    struct simulator *simulator;
    const struct run_options *options;
    struct run_result *result;
    struct counts uncounted;
    uint64_t position;
    uint64_t end;
    uint64_t region_depth;
    bool region_seen;
    bool counting;
    char other_region[64]; /* a name that the trace does have, for the message */
};

/* The simulator must be counting into result->counts. */
void gate_start(struct gate *gate, struct simulator *simulator, const struct run_options *options,
                struct run_result *result);

bool gate_is_in_region(const struct gate *gate);

/* Finishes the simulation. It is an error if the options left nothing to count. */
bool gate_finish(struct gate *gate, struct error *error);
void gate_free(struct gate *gate);

#endif
