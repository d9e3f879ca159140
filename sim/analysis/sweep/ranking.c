#include "sim/analysis/sweep/ranking.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHORTEST_CURVE = 3
};

static size_t choose_x(const struct sweep *sweep)
{
    size_t x = MAX_AXES;
    size_t longest = SHORTEST_CURVE - 1;
    for (size_t i = 1; i < sweep->axis_count; i++) {
        const struct sweep_axis *axis = &sweep->axes[i];
        size_t numbers = 0;
        while (numbers < axis->count && axis->values[numbers].is_number) {
            numbers++;
        }
        if (numbers == axis->count && numbers > longest) {
            longest = numbers;
            x = i;
        }
    }
    return x;
}

static int compare_curves(const struct ranking *ranking, size_t left, size_t right)
{
    const struct sweep *sweep = ranking->sweep;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        int difference = sweep->points[left].choice[i] - sweep->points[right].choice[i];
        if (i != ranking->x && difference != 0) {
            return difference;
        }
    }
    return 0;
}

static int by_curve_then_x(const void *left, const void *right, void *context)
{
    const struct ranking *ranking = context;
    const struct sweep *sweep = ranking->sweep;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    int difference = compare_curves(ranking, a, b);
    if (difference != 0 || a == b) {
        return difference;
    }
    uint64_t a_x = point_value(sweep, &sweep->points[a], ranking->x)->number;
    uint64_t b_x = point_value(sweep, &sweep->points[b], ranking->x)->number;
    return (a_x > b_x) - (a_x < b_x);
}

size_t curve_end(const struct ranking *ranking, size_t start)
{
    size_t end = start + 1;
    while (end < ranking->sweep->point_count &&
           compare_curves(ranking, ranking->order[start], ranking->order[end]) == 0) {
        end++;
    }
    return end;
}

static void find_spikes(struct ranking *ranking)
{
    const size_t *order = ranking->order;
    for (size_t i = 1; i + 1 < ranking->sweep->point_count; i++) {
        struct standing *standing = &ranking->standings[order[i]];
        standing->is_spike =
            compare_curves(ranking, order[i - 1], order[i + 1]) == 0 &&
            standing->score > SPIKE_FACTOR * ranking->standings[order[i - 1]].score &&
            standing->score > SPIKE_FACTOR * ranking->standings[order[i + 1]].score;
    }
}

static void find_best(struct ranking *ranking, size_t start, size_t end)
{
    double best = NAN;
    for (size_t i = start; i < end; i++) {
        best = fmin(best, ranking->standings[i].score);
    }
    for (size_t i = start; i < end; i++) {
        struct standing *standing = &ranking->standings[i];
        standing->best_rival = best;
        standing->is_best = standing->score == best;
        ranking->all_equal &= standing->is_best;
    }
}

bool rank_points(struct report *report, const struct sweep *sweep, struct measure measure,
                 struct ranking *ranking)
{
    size_t count = sweep->point_count;
    *ranking = (struct ranking){
        .sweep = sweep,
        .measure = measure,
        .per_source = sweep->axes[0].count > 1 && count > sweep->axes[0].count &&
                      !point_is_kernel(&sweep->points[0]),
        .all_equal = true,
        .x = choose_x(sweep),
        .standings = report_allocate(report, count, sizeof(struct standing)),
        .order = report_allocate(report, count, sizeof(size_t)),
    };
    if (!ranking->standings || !ranking->order) {
        return false;
    }
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        ranking->order[i] = i;
        ranking->standings[i].score = measure_score(measure, sweep->points[i].row);
        if (i + 1 == count ||
            (ranking->per_source && sweep->points[i + 1].choice[0] != sweep->points[i].choice[0])) {
            find_best(ranking, start, i + 1);
            start = i + 1;
        }
    }
    qsort_r(ranking->order, count, sizeof *ranking->order, by_curve_then_x, ranking);
    find_spikes(ranking);
    return true;
}
