/* Gathers perf's counts into runs. */
#include "validate/saved/perf.h"

#include "validate/events/event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "Performance counter stats"

struct perf_reader {
    struct reading *reading;
    struct cells fields;
    bool file_has_headings;
    bool in_run; /* the report's last run is still taking counts */
    bool under_heading;
    bool after_gap; /* other text has come since the last count */
    double last_time;
    const char *title; /* the last line of other text */
    struct event_count *last_event;
};

static struct measurement *start_run(struct perf_reader *reader)
{
    reader->in_run = true;
    reader->last_time = NAN;
    reader->last_event = NULL;
    return reading_start_run(reader->reading, TOOL_PERF);
}

/* "Performance counter stats for './a.out 500' (10 runs):". Leaves *text after it. */
static bool read_heading(struct perf_reader *reader, const char **text)
{
    struct measurement *run = start_run(reader);
    reader->under_heading = true;
    const char *opening = strchr(*text, '\'');
    const char *closing = opening ? strrchr(opening + 1, '\'') : NULL;
    if (!run || !closing) {
        *text = "";
        return run != NULL;
    }
    const char *repeats = after_prefix(skip_spaces(closing + 1), "(");
    run->repeats = repeats ? strtoull(repeats, NULL, 10) : 0;
    run->system_wide =
        after_prefix(opening + 1, "system wide'") || after_prefix(opening + 1, "CPU(s) ");
    const char *colon = strchr(closing, ':');
    *text = colon ? skip_spaces(colon + 1) : "";
    return reading_keep(reader->reading, &run->command, opening + 1, closing - opening - 1);
}

/* Counts with no heading belong to a new run when time starts again, or a name does after a gap. */
static bool begins_a_run(const struct perf_reader *reader, const struct perf_count *count)
{
    if (!reader->in_run) {
        return true;
    }
    const struct measurement *run = reading_last_run(reader->reading);
    if (run->event_count == 0) {
        return false;
    }
    if (!isnan(reader->last_time) || !isnan(count->part.time)) {
        return !(count->part.time >= reader->last_time);
    }
    return reader->after_gap && !reader->under_heading && !count->part.place[0] &&
           strcmp(run->events[0].name, count->name) == 0;
}

static void take_remarks(struct event_count *event, const struct perf_count *count)
{
    event->spread = fmax(event->spread, count->spread);
    /* With several parts, perf's rates are of running averages and match no pair of counts. */
    if (event->part_count > 1 || !isnan(count->part.time)) {
        event->rate = NAN;
    } else if (!isnan(count->rate.value)) {
        event->rate = count->rate.value;
        event->rate_step = count->rate.step;
    }
}

static bool add_count(struct perf_reader *reader, const struct perf_count *count)
{
    struct reading *reading = reader->reading;
    if (begins_a_run(reader, count)) {
        struct measurement *run = start_run(reader);
        const char *title = reader->title;
        bool is_label =
            title && strlen(title) <= 40 && !strpbrk(title, ",;$") && isnan(count->part.time);
        if (!run || (is_label && !reading_keep(reading, &run->label, title, strcspn(title, ":")))) {
            return false;
        }
    }
    struct measurement *run = reading_last_run(reading);
    struct event_count *event = measurement_add(run, count->name, &count->part, reading->error);
    if (!event) {
        return false;
    }
    memcpy(event->unit, count->unit, sizeof event->unit);
    take_remarks(event, count);
    /* The time stamps of an excerpt do not start near zero, and say nothing of its length. */
    const double step = count->part.time - reader->last_time;
    if (!isnan(run->elapsed) || event->parts[0].time < 1.5 * step) {
        run->elapsed = fmax(run->elapsed, count->part.time);
    }
    reader->last_time = count->part.time;
    reader->last_event = event;
    reader->after_gap = false;
    reader->title = NULL;
    return true;
}

static struct perf_count no_count(void)
{
    return (struct perf_count){
        .part = whole_count(COUNT_VALID, NAN), .spread = NAN, .rate = {.value = NAN}};
}

/* The field that "seconds time elapsed", "seconds user" or "seconds sys" names. */
static double *footer_field(struct measurement *run, const char **text)
{
    const char *words = after_prefix(*text, "seconds");
    const char *rest;
    double *field = NULL;
    if (words && (rest = after_prefix(words, "time elapsed"))) {
        field = &run->elapsed;
    } else if (words && (rest = after_prefix(words, "user"))) {
        field = &run->user_seconds;
    } else if (words && (rest = after_prefix(words, "sys"))) {
        field = &run->system_seconds;
    }
    *text = field ? rest : *text;
    return field;
}

/* "2.801282 +- 0.000530 seconds time elapsed". Moves *text only if it is such a line. */
static bool read_footer(struct perf_reader *reader, const char **text)
{
    struct reading *reading = reader->reading;
    const char *rest = skip_spaces(*text + number_length(*text));
    if (rest == *text || reading->report->run_count == 0 ||
        reading_last_run(reading)->tool != TOOL_PERF) {
        return true;
    }
    const char *deviation = after_prefix(rest, "+-");
    rest = deviation ? skip_spaces(deviation + number_length(deviation)) : rest;
    double *field = footer_field(reading_last_run(reading), &rest);
    struct amount amount;
    if (!field) {
        return true;
    }
    if (!read_amount(&reading->numerals, *text, NUMBER_UNGROUPED, &amount, reading->error)) {
        return false;
    }
    *field = amount.value;
    *text = rest;
    reader->in_run = reader->under_heading = false;
    reader->last_event = NULL;
    return true;
}

/* A second metric, or the end of a wrapped line, has remarks on the count before it. */
static bool read_other_text(struct perf_reader *reader, const char *text)
{
    struct event_count *event = reader->last_event;
    if (event && strchr(text, '%') && strchr(text, '(')) {
        struct perf_count count = no_count();
        const char *brackets = strchr(text, '(');
        if (!perf_read_remarks(reader->reading, brackets, strlen(brackets), &count)) {
            return false;
        }
        struct count_part *part = &event->parts[event->part_count - 1];
        part->running = fmin(part->running, count.part.running);
        event->running = fmin(event->running, count.part.running);
        event->spread = fmax(event->spread, count.spread);
    } else if (*text != '#' || !event) {
        reader->after_gap = true;
        reader->last_event = NULL;
        reader->title = *text ? text + strspn(text, "#/=-* ") : reader->title;
    }
    return true;
}

static enum perf_context context_of(const struct perf_reader *reader)
{
    if (reader->under_heading) {
        return PERF_UNDER_HEADING;
    }
    return reader->file_has_headings && !reader->last_event ? PERF_OUTSIDE : PERF_NO_HEADINGS;
}

static bool read_for_people(struct perf_reader *reader, const char *text)
{
    do {
        const char *start = text;
        struct perf_count count = no_count();
        if (!read_footer(reader, &text)) {
            return false;
        }
        if (text != start) {
            continue;
        }
        if (!perf_read_plain(reader->reading, &text, context_of(reader), &count)) {
            return false;
        }
        if (!count.name[0]) {
            return read_other_text(reader, start);
        }
        if (!add_count(reader, &count)) {
            return false;
        }
    } while (*text);
    return true;
}

/* Joins a number that is alone on its line to a next line that starts with an event's name. */
static bool read_broken_line(struct perf_reader *reader, const char *line, bool *taken)
{
    struct reading *reading = reader->reading;
    *taken = false;
    if (!*line || line[amount_length(line)] || reading->at + 1 == reading->line_count ||
        !(reader->under_heading || reader->last_event)) {
        return true;
    }
    char joined[512];
    snprintf(joined, sizeof joined, "%s  %s", line, reading->lines[reading->at + 1]);
    const char *text = joined;
    struct perf_count count = no_count();
    if (!perf_read_plain(reading, &text, PERF_NO_HEADINGS, &count)) {
        return false;
    }
    *taken = count.name[0];
    reading->at += *taken;
    return !*taken || add_count(reader, &count);
}

static bool read_line(struct perf_reader *reader, const char *line)
{
    struct reading *reading = reader->reading;
    const char *heading = strcasestr(line, HEADING);
    if (heading) {
        return read_heading(reader, &heading) && (!*heading || read_for_people(reader, heading));
    }
    if (after_prefix(line, "# started on")) {
        reader->in_run = reader->under_heading = false;
        return true;
    }
    bool taken;
    struct perf_count count = no_count();
    if (!read_broken_line(reader, line, &taken)) {
        return false;
    }
    if (taken) {
        return true;
    }
    bool is_json = line[strspn(line, "[, ")] == '{';
    if (!(is_json ? perf_read_json(reading, &count)
                  : perf_read_separated(reading, line, &reader->fields, &count))) {
        return false;
    }
    return count.name[0] ? add_count(reader, &count) : read_for_people(reader, line);
}

/* With -I and --summary, perf ends by printing the totals of the intervals again. */
static bool repeats_the_totals(const struct measurement *intervals, const struct measurement *run)
{
    if (intervals->tool != TOOL_PERF || run->event_count == 0 ||
        intervals->event_count != run->event_count || isnan(intervals->events[0].parts[0].time) ||
        !isnan(run->events[0].parts[0].time)) {
        return false;
    }
    for (size_t i = 0; i < run->event_count; i++) {
        const struct event_count *summed = &intervals->events[i];
        double difference = fabs(summed->value - run->events[i].value);
        if (strcmp(summed->name, run->events[i].name) != 0 ||
            (!summed->unit[0] && difference > 0.05 * summed->value)) {
            return false;
        }
    }
    return true;
}

static void fold_summaries(struct saved_report *report)
{
    for (size_t i = 1; i < report->run_count; i++) {
        struct measurement *intervals = &report->runs[i - 1];
        struct measurement *summary = &report->runs[i];
        if (repeats_the_totals(intervals, summary)) {
            intervals->command = summary->command;
            intervals->system_wide = summary->system_wide;
            intervals->user_seconds = summary->user_seconds;
            intervals->system_seconds = summary->system_seconds;
            summary->command = NULL;
            measurement_free(summary);
        }
    }
}

bool read_perf(struct reading *reading)
{
    struct perf_reader reader = {.reading = reading};
    for (size_t i = 0; i < reading->line_count; i++) {
        reader.file_has_headings |= strcasestr(reading->lines[i], HEADING) != NULL;
    }
    bool ok = true;
    for (reading->at = 0; ok && reading->at < reading->line_count; reading->at += ok) {
        ok = read_line(&reader, skip_spaces(reading->lines[reading->at]));
    }
    cells_free(&reader.fields);
    if (ok) {
        fold_summaries(reading->report);
    }
    return ok;
}
