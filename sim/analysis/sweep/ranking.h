/* What a finished sweep shows: each point's score, the best points, and the spikes. */
#ifndef SIM_ANALYSIS_SWEEP_RANKING_H
#define SIM_ANALYSIS_SWEEP_RANKING_H

#include "sim/analysis/sweep/measure.h"
#include "sim/report/report.h"

#define SPIKE_FACTOR 1.5

struct standing {
    double score; /* NAN when the point has none */
    double best_rival;
    bool is_best;
    bool is_spike; /* more than SPIKE_FACTOR times both its neighbours on its curve */
};

/* A curve is the points that differ only along the x axis. */
struct ranking {
    const struct sweep *sweep;
    struct measure measure;
    bool per_source; /* traces are different work, so each has a best of its own */
    bool all_equal;
    size_t x;                   /* the longest axis of numbers; MAX_AXES if there is none */
    struct standing *standings; /* for each point */
    size_t *order;              /* of the points: curve by curve, x rising */
};

/* The report owns the ranking's memory. False when that runs out. */
bool rank_points(struct report *report, const struct sweep *sweep, struct measure measure,
                 struct ranking *ranking);

/* Where the curve that starts at this place of `order` ends. */
size_t curve_end(const struct ranking *ranking, size_t start);

static inline enum cell_style score_style(const struct ranking *ranking)
{
    return ranking->measure.per == PER_RUN ? CELL_COUNT : CELL_REAL;
}

/* The parts of the report, in the order they are shown. */
void sweep_show_verdict(struct report *report, const struct ranking *ranking);
void sweep_show_setting(struct report *report, const struct sweep *sweep);
void sweep_show_chart(struct report *report, const struct ranking *ranking);
void sweep_show_table(struct report *report, const struct ranking *ranking);
void sweep_add_data(struct report *report, const struct ranking *ranking);

#endif
