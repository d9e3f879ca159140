#include "sim/analysis/explain/profile.h"

#include "sim/analysis/explain/profiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void profile_halve_timelines(struct profile *profile)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        double(*timeline)[TIMELINE_ROWS] = profile->levels[id].timeline;
        for (size_t column = 0; column < TIMELINE_COLUMNS / 2; column++) {
            for (size_t row = 0; row < TIMELINE_ROWS; row++) {
                timeline[column][row] = timeline[2 * column][row] + timeline[2 * column + 1][row];
            }
        }
        memset(timeline[TIMELINE_COLUMNS / 2], 0, TIMELINE_COLUMNS / 2 * sizeof *timeline);
    }
    profile->time_shift++;
}

static void reclass_as_capacity(double counts[MISS_CLASSES], double cold_share)
{
    counts[MISS_CAPACITY] += counts[MISS_COLD] * (1 - cold_share);
    counts[MISS_COLD] *= cold_share;
}

/* A line that is new to a window may have been used in a part of the run that was skipped. An array
 * cannot have more new lines than lines, so any beyond those were used before, and long ago. */
static void limit_new_lines(struct array_profile *array, uint64_t known_bytes,
                            const struct machine *machine)
{
    double bytes = fmax((double)known_bytes, (double)(array->highest - array->lowest) + 1);
    array->lines = fmin(array->lines, ceil(bytes / machine->levels[LEVEL_L1D].line));
    for (enum level_id id = LEVEL_L1D; id < LEVEL_COUNT; id++) {
        double cold = array->fetches[id][MISS_COLD];
        if (cold > 0) {
            double cold_share = fmin(1, ceil(bytes / machine->levels[id].line) / cold);
            reclass_as_capacity(array->fetches[id], cold_share);
            reclass_as_capacity(array->misses[id], cold_share);
        }
    }
}

bool profile_run(struct source *source, const struct machine *machine,
                 const struct run_options *options, struct run_result *result,
                 struct profile *profile, struct error *error)
{
    struct run_options observed = *options;
    observed.observer = profiler_start(machine, profile);
    if (!observed.observer) {
        return out_of_memory(error);
    }
    bool ran = run_simulation(source, machine, &observed, result, error);
    profiler_finish(observed.observer);
    const struct catalog *catalog = &result->catalog;
    for (size_t id = 0; ran && result->sampling.windows > 0 && id < profile->array_count; id++) {
        uint64_t bytes = id < catalog->array_count ? catalog->arrays[id].bytes : 0;
        limit_new_lines(&profile->arrays[id], bytes, machine);
    }
    return ran;
}

void profile_free(struct profile *profile)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        free(profile->levels[id].fetches.events);
        free(profile->levels[id].evictions.events);
    }
    free(profile->arrays);
    line_table_free(&profile->fetches_of_line);
    reuse_free(&profile->reuse);
}
