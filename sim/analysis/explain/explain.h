/* Whether a run thrashes, where and why, and what cures it. */
#ifndef SIM_ANALYSIS_EXPLAIN_EXPLAIN_H
#define SIM_ANALYSIS_EXPLAIN_EXPLAIN_H

#include "sim/analysis/explain/advice.h"
#include "sim/analysis/explain/roofline.h"
#include "sim/analysis/summary.h"

struct explain_options {
    uint64_t flops; /* of the counted part; 0 to take what the source says */
    bool no_advice; /* then the source is played only once */
};

struct explanation {
    struct subject subject;
    struct explain_options options;
    struct summary summary;
    struct run_result result;
    struct profile profile;
    struct findings findings;
    struct advice advice;
    struct miss_curve curve;
    struct roofline roofline;
};

/* What the subject points to is borrowed. NULL on failure. */
struct explanation *explain(struct subject subject, struct explain_options options,
                            struct error *error);
void explanation_free(struct explanation *explanation);

/* NULL when memory runs out. */
struct report *explanation_report(const struct explanation *explanation);

/* The parts of that report. The data has to come first. */
void explanation_add_data(struct report *report, const struct explanation *explanation);
void explanation_show_verdict(struct report *report, const struct explanation *explanation);
void explanation_show_advice(struct report *report, const struct explanation *explanation);
void explanation_show_classes(struct report *report, const struct explanation *explanation);
void explanation_show_maps(struct report *report, const struct explanation *explanation);
void explanation_show_curve(struct report *report, const struct explanation *explanation);
void explanation_show_roofline(struct report *report, const struct explanation *explanation);
void explanation_show_source(struct report *report, const struct explanation *explanation);

#endif
