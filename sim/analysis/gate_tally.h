/* Counts the fetches that a source leaves out, as the gate and the simulator would have. */
#ifndef SIM_ANALYSIS_GATE_TALLY_H
#define SIM_ANALYSIS_GATE_TALLY_H

#include "sim/analysis/gate.h"
#include "trace/fetch_tally.h"

struct gate_tally {
    struct fetch_tally tally;
    struct gate *gate;
    const struct machine *machine;
};

/* NULL if leaving fetches out could change a count. */
struct fetch_tally *gate_tally_start(struct gate_tally *tally, struct gate *gate,
                                     const struct machine *machine);

#endif
