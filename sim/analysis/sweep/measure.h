/* The figure by which a sweep's points are ranked, lowest first: such as L2.fills/element. */
#ifndef SIM_ANALYSIS_SWEEP_MEASURE_H
#define SIM_ANALYSIS_SWEEP_MEASURE_H

#include "sim/analysis/sweep/plan.h"

enum divisor {
    PER_RUN,
    PER_ACCESS,
    PER_ELEMENT,
};

struct measure {
    const char *part; /* a level, a TLB or "memory" */
    const char *counter;
    enum divisor per;
};

bool measure_parse(const struct sweep *sweep, const char *text, struct measure *measure,
                   struct error *error);

/* What compares these points fairly. All must have their rows. */
struct measure measure_choose(const struct sweep *sweep);

/* NAN if the row lacks what it takes. */
double measure_score(struct measure measure, const json_t *row);
double row_accesses(const json_t *row);

/* As --by takes it, and as in a sentence. */
struct label measure_name(struct measure measure);
struct label measure_words(struct measure measure);

#endif
