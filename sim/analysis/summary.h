/* The report of one simulation. Other commands build on its parts. */
#ifndef SIM_ANALYSIS_SUMMARY_H
#define SIM_ANALYSIS_SUMMARY_H

#include "sim/analysis/run.h"
#include "sim/report/report.h"

struct summary {
    const struct source *source;
    const struct machine *machine;
    const struct run_result *result;
};

/* Puts "source", "machine", "accesses", "levels", "arrays" and the like into `object`, which is
 * usually the report's data. It shows nothing. */
void summary_add_data(struct report *report, json_t *object, const struct summary *summary);

/* The row of the level in data made as above. */
json_t *summary_level_row(json_t *object, const struct machine *machine, enum level_id level);

/* These show parts of the report's data: what was run on what, with any warnings; the levels,
 * and what else the machine did; and the arrays. */
void summary_show_setting(struct report *report, const struct summary *summary);
void summary_show_levels(struct report *report, const struct summary *summary);
void summary_show_arrays(struct report *report, const struct summary *summary);
bool summary_level_is_shown(const struct summary *summary, enum level_id id);

/* Adds a traced program's "functions" and "lines" to the data, and shows those that miss most. */
void summary_show_code(struct report *report, const struct summary *summary);

/* Columns of the data caches' misses, for rows that have "levels". Returns how many. */
size_t summary_miss_columns(struct report *report, const struct machine *machine,
                            struct column *columns);

/* A diagram for the page. `highlighted` has a bit for each level that should stand out. */
void summary_show_traffic(struct report *report, const struct summary *summary,
                          unsigned highlighted);

/* In words: "i5-8400, textbook rules", and "32 KiB, 8-way, 64 B lines, plru". */
struct description {
    char text[320];
};

struct description describe_machine(const struct machine *machine);
struct description describe_level(const struct level_config *level);

#endif
