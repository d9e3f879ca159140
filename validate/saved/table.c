/* Tables that someone typed or exported. Events may run down the side, with a column of values for
 * each variant; or across the top, with a row for each variant. */
#include "validate/events/name.h"
#include "validate/saved/cells.h"
#include "validate/saved/table_cell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_TABLE_LINES = 20000,
    MAX_TABLE_COLUMNS = 256,
    NOWHERE = MAX_CELLS
};

struct table {
    struct reading *reading;
    char separator;
    struct cells row;
    struct cells heading;
    struct cells units;
    bool events_across;
    const char *scale; /* a line such as "Counts in billions" */
    const char *title; /* the last line of other text */
    bool after_gap;
    size_t first_run; /* of the present block of rows */
    size_t width;     /* values in each of its rows; 0 before the first */
};

static bool is_by_spaces(const struct table *table)
{
    return table->separator == BY_WORDS || table->separator == BY_WIDE_GAPS;
}

static bool is_name(const char *cell)
{
    return *cell && table_field_named(cell).kind != FIELD_UNKNOWN;
}

static size_t find_cell(const struct cells *row, size_t from, bool (*is_wanted)(const char *))
{
    for (size_t i = from; i < MIN_OF(row->count, MAX_TABLE_COLUMNS); i++) {
        if (is_wanted(row->cell[i])) {
            return i;
        }
    }
    return NOWHERE;
}

static bool is_word(const char *cell)
{
    return *cell && !table_is_value(cell) && !table_is_share(cell) && *cell != '#';
}

/* With only spaces between cells, "L1 miss rate 2.5 %" and "time = 40 ms" have two cells each. */
static void join_words(struct cells *row)
{
    if (find_cell(row, 0, table_is_value) == NOWHERE) {
        return;
    }
    size_t kept = 1;
    for (size_t i = 1; i < row->count; i++) {
        char *last = row->cell[kept - 1];
        bool is_unit = event_name_in(row->cell[i], "s sec seconds ms msec us ns min");
        if ((is_word(last) && is_word(row->cell[i])) || (table_is_value(last) && is_unit)) {
            char *end = last + strlen(last);
            *end = ' ';
            memmove(end + 1, row->cell[i], strlen(row->cell[i]) + 1);
        } else {
            row->cell[kept++] = row->cell[i];
        }
    }
    row->count = kept;
}

static bool split(struct table *table, struct cells *row, size_t line)
{
    const char *text = table->reading->lines[line];
    bool is_rule = text[strspn(text, "+-=|:,; \t")] == '\0';
    if (!cells_split(row, is_rule ? "" : text, table->separator, table->reading->error)) {
        return false;
    }
    if (table->separator == BY_WORDS) {
        join_words(row);
    }
    return true;
}

/* How many known names this separator sets apart in cells of their own. */
static bool count_names(struct table *table, size_t *names)
{
    const struct cells *row = &table->row;
    *names = 0;
    for (size_t line = 0; line < table->reading->line_count; line++) {
        if (!split(table, &table->row, line)) {
            return false;
        }
        bool has_values = find_cell(row, 0, table_is_value) != NOWHERE;
        size_t found = 0;
        for (size_t i = 0; (i = find_cell(row, i, is_name)) != NOWHERE; i++) {
            found++;
        }
        /* A line of prose may well have the word "time" or "cycles" in it. */
        bool is_heading = table->separator == BY_WORDS ? 2 * found >= row->count : row->count > 1;
        *names += has_values || is_heading ? found : 0;
    }
    return true;
}

static bool choose_separator(struct table *table, bool *found)
{
    static const char separators[] = {'\t', '|', ';', ',', BY_WIDE_GAPS, BY_WORDS, '=', ':'};
    char best = 0;
    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        size_t names;
        table->separator = separators[i];
        if (!count_names(table, &names)) {
            return false;
        }
        best = names > most ? separators[i] : best;
        most = MAX_OF(most, names);
    }
    table->separator = best;
    *found = most > 0;
    return true;
}

static struct table_field field_for(const struct table *table, const char *name, const char *unit)
{
    struct table_field field = table_field_named(name);
    if (!field.unit[0]) {
        table_field_take_unit(&field, unit);
    }
    if (!field.unit[0] && table->scale && field.kind <= FIELD_EVENT) {
        table_field_take_unit(&field, table->scale);
    }
    return field;
}

struct label {
    char text[128];
};

static void add_to_label(struct label *label, const char *cell)
{
    size_t length = strlen(label->text);
    if (*cell && !(table_is_value(cell) && !amount_length(cell))) {
        snprintf(label->text + length, sizeof label->text - length, "%s%s", length ? " " : "",
                 cell);
    }
}

static struct measurement *start_run(struct table *table, const char *label)
{
    struct measurement *run = reading_start_run(table->reading, TOOL_TABLE);
    bool ok = run && (!*label || reading_keep(table->reading, &run->label, label, strlen(label)));
    return ok ? run : NULL;
}

static bool refuse_width(const struct table *table, size_t cells, size_t expected)
{
    return FAIL(table->reading->error,
                "this row has %zu cells where %zu were expected; put tabs between the cells, and "
                "n/a where there is no value",
                cells, expected);
}

static bool read_variant_row(struct table *table)
{
    const struct cells *row = &table->row;
    const struct cells *heading = &table->heading;

    if (row->count > heading->count || (is_by_spaces(table) && row->count < heading->count)) {
        return refuse_width(table, row->count, heading->count);
    }
    bool is_label[MAX_TABLE_COLUMNS];
    struct label label = {""};
    const size_t first_name = find_cell(heading, 0, is_name);
    for (size_t i = 0; i < heading->count; i++) {
        is_label[i] = !is_name(heading->cell[i]) &&
                      (i < first_name || !heading->cell[i][0] || is_word(cell_at(row, i)));
        add_to_label(&label, is_label[i] ? cell_at(row, i) : "");
    }
    if (event_name_in(label.text, "total sum average mean")) {
        return true;
    }
    struct measurement *run = start_run(table, label.text);
    for (size_t i = 0; run && i < heading->count; i++) {
        struct table_field field = field_for(table, heading->cell[i], cell_at(&table->units, i));
        if (!is_label[i] && !table_put(table->reading, run, &field, cell_at(row, i))) {
            return false;
        }
    }
    return run != NULL;
}

/* The heading above a cell of a row of one event. With spaces between, it may lack its corner. */
static const char *heading_over(const struct table *table, size_t column)
{

    bool has_corner = event_name_in(cell_at(&table->heading, 0), "event counter metric name");
    bool shifted =
        is_by_spaces(table) && !has_corner && table->heading.count + 1 == table->row.count;
    return column == 0 && shifted ? "" : cell_at(&table->heading, column - shifted);
}

static bool heads_values(const char *heading)
{
    return event_name_in(table_field_named(heading).name, "value values count counts total");
}

static bool heads_remarks(const char *heading)
{
    return event_name_in(heading, "unit units note notes comment comments description id # no "
                                  "stddev spread error change difference diff ratio speedup");
}

/* The run of this block that has the label or, with no label, that stands at this position. */
static struct measurement *run_for(struct table *table, const char *label, size_t position)
{
    struct saved_report *report = table->reading->report;
    for (size_t i = table->first_run; i < report->run_count; i++) {
        const char *other = report->runs[i].label;
        if (*label ? other && strcmp(other, label) == 0 : i == table->first_run + position) {
            return &report->runs[i];
        }
    }
    return start_run(table, *label || !table->title ? label : table->title);
}

/* A block of rows ends where, after a gap, its first event comes again. */
static void notice_new_block(struct table *table, const struct table_field *field)
{
    const struct saved_report *report = table->reading->report;
    if (table->after_gap && table->first_run < report->run_count) {
        const struct measurement *run = &report->runs[table->first_run];
        bool repeats = field->kind == FIELD_ELAPSED
                           ? !isnan(run->elapsed)
                           : field->kind != FIELD_RATE && measurement_find(run, field->name);
        table->first_run = repeats ? report->run_count : table->first_run;
        table->width = repeats ? 0 : table->width;
    }
    table->after_gap = false;
}

/* "cycles,1,234,567" is one count or three. */
static bool may_be_one_count(const struct table *table, size_t name_at)
{
    const struct cells *row = &table->row;
    bool may = table->separator == ',' && !table->heading.count && row->count > name_at + 2 &&
               strlen(row->cell[name_at + 1]) <= 3;
    for (size_t i = name_at + 2; may && i < row->count; i++) {
        may = strlen(row->cell[i]) == 3 && number_length(row->cell[i]) == 3;
    }
    return may;
}

/* The cells before the name, as in "variant, event, value", and the unit in a cell of its own. */
static struct label label_of_row(const struct table *table, size_t name_at, const char **unit)
{
    struct label label = {""};
    for (size_t i = 0; i < table->row.count; i++) {
        const char *cell = table->row.cell[i];
        if (event_name_in(heading_over(table, i), "unit units") ||
            (i > name_at && !table->heading.count && is_word(cell))) {
            *unit = cell;
        } else if (i < name_at && is_word(cell) && !heads_remarks(heading_over(table, i))) {
            add_to_label(&label, cell);
        }
    }
    return label;
}

static bool holds_value(const struct table *table, size_t column, size_t name_at)
{
    const char *heading = heading_over(table, column);
    const char *cell = table->row.cell[column];
    if (column == name_at || heads_remarks(heading) ||
        (*cell == '#' && !table_is_share(cell) && !table_is_value(cell))) {
        return false;
    }
    if (column < name_at) {
        return *heading && table_is_value(cell);
    }
    return *heading ? *cell || !heads_values(heading)
                    : *cell && (column == name_at + 1 || !is_word(cell));
}

/* Without a heading, or with spaces between cells, a missing value would shift the others. */
static bool check_width(struct table *table, size_t values)
{
    const size_t headings = table->heading.count;
    table->width = table->width ? table->width : values;
    if (headings > table->row.count && is_by_spaces(table) &&
        !heads_remarks(table->heading.cell[headings - 1])) {
        return refuse_width(table, table->row.count, headings);
    }
    return (headings && !is_by_spaces(table)) || values == table->width ||
           refuse_width(table, values + 1, table->width + 1);
}

static bool read_event_row(struct table *table, size_t name_at)
{
    const struct cells *row = &table->row;
    const char *unit = "";
    const struct label row_label = label_of_row(table, name_at, &unit);
    if (may_be_one_count(table, name_at)) {
        return FAIL(table->reading->error, "are these several counts, or one with commas in it? "
                                           "Add a heading row, or put the count in quotes");
    }
    struct table_field named = table_field_named(row->cell[name_at]);
    notice_new_block(table, &named);
    struct measurement *run = NULL;
    size_t values = 0;
    bool after_count = false;
    for (size_t i = 0; i < row->count; i++) {
        const char *heading = heading_over(table, i);
        bool is_rate_of_last = after_count && table_is_share(row->cell[i]);
        if (!holds_value(table, i, name_at) || (!row->cell[i][0] && strcasestr(heading, "rate"))) {
            continue;
        }
        if (!is_rate_of_last && table->heading.count && !*heading) {
            return refuse_width(table, row->count, table->heading.count);
        }
        struct label label = row_label;
        add_to_label(&label, heads_values(heading) ? "" : heading);
        struct table_field field = field_for(table, row->cell[name_at], *unit ? unit : heading);
        run = is_rate_of_last ? run : run_for(table, label.text, values++);
        if (!run || !table_put(table->reading, run, &field, row->cell[i])) {
            return false;
        }
        after_count = !table_is_share(row->cell[i]);
    }
    return check_width(table, values);
}

/* Where the name is in a row of one event. Unknown names count only among known ones. */
static size_t name_position(const struct table *table)
{
    const struct cells *row = &table->row;
    size_t at = find_cell(row, 0, is_name);
    bool among_known = table->width > 0 && !table->after_gap;
    if (at == NOWHERE && among_known && is_word(cell_at(row, 0)) && row->count > table->width &&
        amount_length(row->cell[1]) && !event_name_in(row->cell[0], "total sum")) {
        return 0;
    }
    bool has_value = find_cell(row, 0, table_is_value) != NOWHERE;
    return has_value || (among_known && row->count > 1) ? at : NOWHERE;
}

static bool read_heading(struct table *table, bool has_names)
{
    if (table->row.count > MAX_TABLE_COLUMNS) {
        return FAIL(table->reading->error, "a table may have at most %d columns",
                    MAX_TABLE_COLUMNS);
    }
    if (table->events_across && !has_names) {
        return split(table, &table->units, table->reading->at);
    }
    table->events_across = has_names;
    table->units.count = 0;
    return split(table, &table->heading, table->reading->at);
}

/* With spaces between cells, a line of words is a heading only if it is as wide as the next row. */
static bool fits_next_row(struct table *table, bool *fits)
{
    struct cells next = {0};
    bool ok = true;
    size_t line = table->reading->at + 1;
    for (size_t tried = 0; ok && next.count == 0 && line < table->reading->line_count && tried < 3;
         tried++) {
        ok = split(table, &next, line++);
    }
    bool has_corner = event_name_in(table->row.cell[0], "event counter metric name");
    *fits = has_corner || (next.count > 2 &&
                           (next.count == table->row.count || next.count == table->row.count + 1));
    cells_free(&next);
    return ok;
}

static void note_other_text(struct table *table, const char *line)
{
    struct table_field probe = {.kind = FIELD_EVENT};
    table_field_take_unit(&probe, line);
    line += strspn(line, "#/=-* \t");
    if (probe.unit[0] && probe.unit[0] != '%' && strlen(probe.unit) > 1) {
        table->scale = line;
    } else if (*line) {
        table->title = strlen(line) <= 40 ? line : NULL;
    }
    table->after_gap = true;
}

static bool read_line(struct table *table, const char *line)
{
    const struct cells *row = &table->row;
    if (!split(table, &table->row, table->reading->at)) {
        return false;
    }
    if (row->count < 2 || (*line == '#' && line[1] != table->separator)) {
        note_other_text(table, line);
        return true;
    }
    bool has_values = find_cell(row, 0, table_is_value) != NOWHERE;
    bool has_names = find_cell(row, 0, is_name) != NOWHERE;
    size_t name_at = name_position(table);
    if (table->events_across && has_values && find_cell(row, 1, table_is_value) != NOWHERE) {
        return read_variant_row(table);
    }
    if (name_at != NOWHERE) {
        return read_event_row(table, name_at);
    }
    bool is_heading = table->width == 0 || table->after_gap;
    if (is_heading && !has_names && !table->events_across && !fits_next_row(table, &is_heading)) {
        return false;
    }
    if (is_heading) {
        return read_heading(table, has_names);
    }
    note_other_text(table, line);
    return true;
}

bool read_table(struct reading *reading)
{
    struct table table = {.reading = reading};
    bool found = false;
    bool ok = reading->line_count > MAX_TABLE_LINES || choose_separator(&table, &found);
    for (reading->at = 0; ok && found && reading->at < reading->line_count; reading->at += ok) {
        ok = read_line(&table, reading->lines[reading->at]);
    }
    ok = ok && table_finish(reading);
    cells_free(&table.row);
    cells_free(&table.heading);
    cells_free(&table.units);
    return ok;
}
