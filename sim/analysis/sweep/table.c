/* A sweep's rows: a narrow table for people, and everything for JSON and CSV. */
#include "sim/analysis/sweep/ranking.h"

#include <string.h>

enum {
    MAX_COLUMNS = MAX_AXES + LEVEL_COUNT + 4
};

static json_t *value_json(const struct sweep_value *value)
{
    if (!value) {
        return json_null();
    }
    return value->is_number ? json_count(value->number) : json_text(value->text);
}

/* A setting goes under its section, so that a path such as values.L1D.size leads to it. */
static void put_values(struct report *report, json_t *values, const struct sweep *sweep,
                       const struct sweep_point *point)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const struct sweep_axis *axis = &sweep->axes[i];
        json_t *owner = values;
        const char *key = axis->name;
        if (axis->section) {
            owner = json_object_get(values, axis->section);
            owner = owner ? owner : report_set(report, values, axis->section, json_object());
            key += strlen(axis->section) + 1;
        }
        report_set(report, owner, key, value_json(point_value(sweep, point, i)));
    }
}

void sweep_add_data(struct report *report, const struct ranking *ranking)
{
    const struct sweep *sweep = ranking->sweep;
    json_t *data = report_data(report);
    report_set(report, data, "measure", json_text(measure_name(ranking->measure).text));
    json_t *keys = report_set(report, data, "keys", json_array());
    for (size_t i = 0; i < sweep->axis_count; i++) {
        report_append(report, keys, json_text(sweep->axes[i].name));
    }
    json_t *rows = report_set(report, data, "rows", json_array());
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct standing *standing = &ranking->standings[i];
        json_t *row = report_append(report, rows, json_object());
        put_values(report, report_set(report, row, "values", json_object()), sweep,
                   &sweep->points[i]);
        report_set(report, row, "score", json_finite(standing->score));
        report_set(report, row, "best", json_boolean(standing->is_best));
        report_set(report, row, "spike", json_boolean(standing->is_spike));
        const char *key;
        json_t *member;
        json_object_foreach (sweep->points[i].row, key, member) {
            report_set(report, row, key, json_incref(member));
        }
    }
    static const struct column unseen = {"none", "", CELL_TEXT};
    report_table(report, "sweep", NULL, rows, &unseen, 1);
}

static void put_misses(struct report *report, json_t *line, const struct ranking *ranking,
                       const struct sweep_point *point)
{
    json_t *fetches = json_object_get(json_object_get(point->row, "accesses"), "fetches");
    for (enum level_id id = json_integer_value(fetches) ? LEVEL_L1I : LEVEL_L1D; id < LEVEL_COUNT;
         id++) {
        struct measure misses = {machine_level_name(&point->machine, id), "misses", PER_RUN};
        bool is_score = strcmp(measure_name(misses).text, measure_name(ranking->measure).text) == 0;
        if (point->machine.levels[id].present && !is_score) {
            report_set(report, line, level_sections[id],
                       json_finite(measure_score(misses, point->row)));
        }
    }
}

static void add_line(struct report *report, json_t *lines, const struct ranking *ranking,
                     size_t index)
{
    const struct sweep_point *point = &ranking->sweep->points[index];
    const struct standing *standing = &ranking->standings[index];
    json_t *line = report_append(report, lines, json_object());
    put_values(report, report_set(report, line, "values", json_object()), ranking->sweep, point);
    put_misses(report, line, ranking, point);
    report_set(report, line, "score", json_finite(standing->score));
    json_t *error = json_object_get(json_object_get(point->row, "sampling"), "error");
    report_set(report, line, "error", error ? json_incref(error) : json_null());
    if (!ranking->all_equal) {
        const char *mark = standing->is_spike ? "spike" : "";
        report_set(report, line, "ratio", json_ratio(standing->score, standing->best_rival));
        report_set(report, line, "mark", json_string(standing->is_best ? "best" : mark));
    }
}

static enum cell_style axis_style(const struct sweep_axis *axis)
{
    if (!axis->values[0].is_number) {
        return CELL_TEXT;
    }
    return axis->in_bytes ? CELL_BYTES : CELL_COUNT;
}

static const char *level_heading(struct report *report, const struct sweep *sweep, enum level_id id)
{
    size_t i = 0;
    while (i + 1 < sweep->point_count && !sweep->points[i].machine.levels[id].present) {
        i++;
    }
    return report_sprintf(report, "%s misses", machine_level_name(&sweep->points[i].machine, id));
}

void sweep_show_table(struct report *report, const struct ranking *ranking)
{
    const struct sweep *sweep = ranking->sweep;
    struct column columns[MAX_COLUMNS];
    size_t count = 0;
    for (size_t i = sweep->axes[0].count > 1 ? 0 : 1; i < sweep->axis_count; i++) {
        const struct sweep_axis *axis = &sweep->axes[i];
        columns[count++] = (struct column){report_sprintf(report, "values.%s", axis->name),
                                           axis->name, axis_style(axis)};
    }
    struct label measure = measure_words(ranking->measure);
    columns[count++] = (struct column){"score", measure.text, score_style(ranking)};
    columns[count++] = (struct column){"error", "Error", CELL_PERCENT};
    columns[count++] = (struct column){"ratio", "Times best", CELL_REAL};
    columns[count++] = (struct column){"mark", "", CELL_TEXT};
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        columns[count++] =
            (struct column){level_sections[id], level_heading(report, sweep, id), CELL_COUNT};
    }
    json_t *lines = json_array();
    for (size_t i = 0; i < sweep->point_count; i++) {
        add_line(report, lines, ranking, i);
    }
    report_table(report, NULL, NULL, lines, columns, count);
    json_decref(lines);
    bool by_fills = strcmp(ranking->measure.counter, "fills") == 0;
    report_say(report, TONE_NOTE, "Ranked by %s, lowest first; --by chooses another measure.%s",
               measure_name(ranking->measure).text,
               by_fills ? " Fills count prefetched lines, which misses leave out." : "");
}
