/* The changes that were tried, side by side. */
#include "sim/analysis/explain/explain.h"

#include <string.h>

/* A row of the table of advice. `side` is "before" or "after". */
static void add_trial_row(struct report *report, json_t *rows, json_t *trial, const char *side)
{
    bool is_original = strcmp(side, "before") == 0;
    json_t *row = report_append(report, rows, json_object());
    report_set(report, row, "change",
               is_original ? json_string("as it is")
                           : json_incref(json_object_get(trial, "change")));
    if (!is_original) {
        report_set(report, row, "effect", json_incref(json_object_get(trial, "effect")));
    }
    size_t index;
    json_t *level;
    json_t *fills = report_set(report, row, "fills", json_object());
    json_array_foreach (json_object_get(trial, "levels"), index, level) {
        const char *name = json_string_value(json_object_get(level, "name"));
        report_set(report, row, name, json_incref(json_object_get(level, side)));
        report_set(report, fills, name,
                   json_incref(json_object_get(json_object_get(level, "fills"), side)));
    }
    json_t *walks = json_object_get(json_object_get(trial, "page_walks"), side);
    if (walks) {
        report_set(report, row, "page_walks", json_incref(walks));
    }
}

static void show_specs(struct report *report, const struct advice *advice)
{
    const char *lines = "";
    for (size_t i = 0; lines && i < advice->count && advice->trials[i].effect == EFFECT_HELPS;
         i++) {
        const struct trial *trial = &advice->trials[i];
        lines = report_sprintf(report, "%s%s--kernel %s%s", lines, i ? "\n" : "",
                               kernel_spec_text(&trial->kernel).text,
                               trial->kind == CHANGE_HUGE_PAGES ? " --set machine.page=2M" : "");
    }
    if (lines && *lines) {
        report_say(report, TONE_NOTE, "To run the changes that help, in the same order:");
        report_say(report, TONE_COMMAND, "%s", lines);
    }
}

void explanation_show_advice(struct report *report, const struct explanation *explanation)
{
    const struct machine *machine = explanation->subject.machine;
    struct column columns[4 + LEVEL_COUNT] = {{"change", "Change", CELL_TEXT}};
    size_t count = 1;
    for (enum level_id id = LEVEL_L1D; id < LEVEL_COUNT; id = machine_level_below(machine, id)) {
        const char *name = machine_level_name(machine, id);
        columns[count++] = (struct column){name, name, CELL_COUNT};
    }
    enum level_id judged = explanation->advice.trials[0].level;
    if (prefetching_hides_misses(&explanation->result.counts.total.levels[judged])) {
        const char *name = machine_level_name(machine, judged);
        columns[count++] = (struct column){report_sprintf(report, "fills.%s", name),
                                           report_sprintf(report, "%s fills", name), CELL_COUNT};
    }
    columns[count++] = (struct column){"page_walks", "Page walks", CELL_COUNT};
    columns[count++] = (struct column){"effect", "Effect", CELL_TEXT};
    json_t *advice = json_object_get(report_data(report), "advice");
    json_t *rows = json_array();
    add_trial_row(report, rows, json_array_get(advice, 0), "before");
    for (size_t i = 0; i < json_array_size(advice); i++) {
        add_trial_row(report, rows, json_array_get(advice, i), "after");
    }
    report_table(report, "advice", "Misses after each change, simulated", rows, columns, count);
    json_decref(rows);
    if (!explanation->subject.kernel) {
        report_say(report, TONE_NOTE,
                   "These replay the same accesses at other addresses. A change to the loops "
                   "themselves, such as tiling, cannot be tried on a trace.");
        return;
    }
    if (!loops_may_change(&explanation->subject)) {
        report_say(
            report, TONE_NOTE,
            "With --limit or --warmup, changes to the loops, such as tiling, are not tried.");
    }
    show_specs(report, &explanation->advice);
}
