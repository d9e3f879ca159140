/* The functions and source lines that miss most. */
#include "sim/analysis/site_groups.h"
#include "sim/analysis/summary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_ROWS = 5,
    LISTED_LINES = 100,
    LONGEST_SHOWN_NAME = 60,
};

static uint64_t misses_at(const struct site_counts *counts, enum level_id level)
{
    const uint64_t *misses = counts->misses[level];
    return misses[REQUEST_READ] + misses[REQUEST_WRITE] + misses[REQUEST_FETCH];
}

static int by_misses(const void *left, const void *right)
{
    const struct site_group *a = left;
    const struct site_group *b = right;
    for (enum level_id level = LEVEL_L1D; level < LEVEL_COUNT; level++) {
        if (misses_at(&a->counts, level) != misses_at(&b->counts, level)) {
            return misses_at(&a->counts, level) > misses_at(&b->counts, level) ? -1 : 1;
        }
    }
    return compare_places(a, b);
}

static void put_counts(struct report *report, json_t *row, const struct machine *machine,
                       const struct site_counts *counts)
{
    report_set(report, row, "fetches", json_count(counts->accesses[ACCESS_FETCH]));
    report_set(report, row, "reads", json_count(access_reads(counts->accesses)));
    report_set(report, row, "writes", json_count(access_writes(counts->accesses, machine->count)));
    json_t *levels = report_set(report, row, "levels", json_array());
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            uint64_t write_misses = counts->misses[id][REQUEST_WRITE];
            json_t *level = report_append(report, levels, json_object());
            report_set(report, level, "name", json_text(machine_level_name(machine, id)));
            report_set(report, level, "read_misses",
                       json_count(misses_at(counts, id) - write_misses));
            report_set(report, level, "write_misses", json_count(write_misses));
            report_set(report, level, "misses", json_count(misses_at(counts, id)));
        }
    }
}

static json_t *function_name(const struct site_group *group)
{
    return json_text(*group->function ? group->function : "(other)");
}

static void add_row(struct report *report, json_t *rows, const struct machine *machine,
                    const struct site_group *group, enum site_grouping grouping)
{
    json_t *row = report_append(report, rows, json_object());
    if (grouping == BY_LINE) {
        report_set(report, row, "file", json_text(group->file));
        report_set(report, row, "line", json_count(group->line));
    }
    report_set(report, row, grouping == BY_LINE ? "function" : "name", function_name(group));
    put_counts(report, row, machine, &group->counts);
}

static json_t *add_rows(struct report *report, const char *key, const struct summary *summary,
                        enum site_grouping grouping)
{
    struct site_groups groups;
    if (!group_sites(&summary->result->catalog, &summary->result->counts, grouping, &groups)) {
        return report_set(report, report_data(report), key, NULL);
    }
    json_t *rows = report_set(report, report_data(report), key, json_array());
    qsort(groups.list, groups.count, sizeof *groups.list, by_misses);
    for (size_t i = 0; i < groups.count; i++) {
        const struct site_group *group = &groups.list[i];
        bool is_missing_line = *group->file && misses_at(&group->counts, LEVEL_L1D) > 0;
        if (grouping == BY_FUNCTION || (is_missing_line && json_array_size(rows) < LISTED_LINES)) {
            add_row(report, rows, summary->machine, group, grouping);
        }
    }
    free(groups.list);
    return rows;
}

static const char *text_of(json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

/* A C++ name can fill a screen. */
static const char *shortened(struct report *report, const char *name)
{
    if (strlen(name) <= LONGEST_SHOWN_NAME) {
        return name;
    }
    int kept = LONGEST_SHOWN_NAME - 3;
    while (kept > 0 && !isascii(name[kept])) {
        kept--;
    }
    return report_sprintf(report, "%.*s...", kept, name);
}

static json_t *label_of(struct report *report, json_t *row)
{
    json_t *line = json_object_get(row, "line");
    if (!line) {
        return json_text(shortened(report, text_of(row, "name")));
    }
    return json_text(report_sprintf(report, "%s:%" JSON_INTEGER_FORMAT " (%s)",
                                    basename(text_of(row, "file")), json_integer_value(line),
                                    shortened(report, text_of(row, "function"))));
}

static void show_rows(struct report *report, const struct machine *machine, const char *id,
                      const char *heading, json_t *rows)
{
    struct column columns[3 + LEVEL_COUNT] = {
        {"label", heading, CELL_TEXT},
        {"reads", "Reads", CELL_COUNT},
        {"writes", "Writes", CELL_COUNT},
    };
    size_t column_count = 3 + summary_miss_columns(report, machine, &columns[3]);
    json_t *shown = json_array();
    for (size_t i = 0; i < MIN_OF(json_array_size(rows), SHOWN_ROWS); i++) {
        json_t *row = report_append(report, shown, json_copy(json_array_get(rows, i)));
        report_set(report, row, "label", label_of(report, row));
    }
    if (json_array_size(shown) > 0) {
        report_table(report, id, NULL, shown, columns, column_count);
    }
    json_decref(shown);
}

void summary_show_code(struct report *report, const struct summary *summary)
{
    bool is_program = summary->result->counts.total.accesses[ACCESS_FETCH] > 0;
    if (is_program && summary->result->catalog.site_count > 0) {
        json_t *functions = add_rows(report, "functions", summary, BY_FUNCTION);
        json_t *lines = add_rows(report, "lines", summary, BY_LINE);
        show_rows(report, summary->machine, "functions", "Function", functions);
        show_rows(report, summary->machine, "lines", "Source line", lines);
    }
}
