#include "validate/saved/table_cell.h"

#include "trace/base/grow.h"
#include "validate/events/event.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Seconds in the unit; 0 if it is not a unit of time. */
static double time_unit(const char *unit)
{
    static const struct {
        const char *words;
        double seconds;
    } units[] = {
        {"s sec secs second seconds", 1},
        {"ms msec milliseconds", 1e-3},
        {"us \u00b5s microseconds", 1e-6},
        {"ns nanoseconds", 1e-9},
        {"min minutes", 60},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (event_name_in(unit, units[i].words)) {
            return units[i].seconds;
        }
    }
    return 0;
}

static double multiplier(const char *unit)
{
    size_t length;
    double factor = multiplier_at(unit, &length);
    return factor > 0 && unit[length] == '\0' ? factor : 0;
}

void table_field_take_unit(struct table_field *field, const char *cell)
{
    const char *start = strpbrk(cell, "([");
    const char *in = strcasestr(cell, "in ");
    start = start ? start + 1 : cell;
    start = in && (in == cell || !isalnum((unsigned char)in[-1])) ? in + 3 : start;
    start = after_prefix(start, "units of") ? after_prefix(start, "units of") : start;
    start += *start == 'x' && isdigit((unsigned char)start[1]);
    char unit[sizeof field->unit];
    snprintf(unit, sizeof unit, "%.*s", (int)strcspn(start, ")].,;:"), start);
    bool is_time = field->kind >= FIELD_ELAPSED || strstr(field->name, "-clock");
    /* A bare letter is more likely the name of a variant. */
    bool is_multiplier = multiplier(unit) > 0 && (start > cell || strlen(unit) > 1);
    if (is_time ? time_unit(unit) > 0 : is_multiplier || strcmp(unit, "%") == 0) {
        memcpy(field->unit, unit, sizeof unit);
    }
}

static const char *event_of_rate(const char *name)
{
    static const char *const clues[][2] = {
        {"branch", "branch-misses"},
        {"tlb", "dTLB-load-misses"},
        {"llc", "LLC-load-misses"},
        {"icache", "L1-icache-load-misses"},
        {"l1", "L1-dcache-load-misses"},
        {"l2", NULL},
        {"l3", NULL},
        {"cache", "cache-misses"},
    };
    if (event_name_in(name, "ipc insn-per-cycle instructions-per-cycle")) {
        return "instructions";
    }
    bool says_rate = strcasestr(name, "rate") || strcasestr(name, "ratio") || strchr(name, '%') ||
                     strcasestr(name, "pct") || strcasestr(name, "percent");
    for (size_t i = 0; says_rate && strcasestr(name, "miss") && i < COUNT_OF(clues); i++) {
        if (strcasestr(name, clues[i][0])) {
            return clues[i][1];
        }
    }
    return NULL;
}

static enum field_kind kind_of(const char *name)
{
    if (event_name_in(name, "time seconds elapsed time-elapsed elapsed-time seconds-time-elapsed "
                            "wall-time runtime run-time execution-time real time-s elapsed-s")) {
        return FIELD_ELAPSED;
    }
    if (event_name_in(name, "user seconds-user user-s")) {
        return FIELD_USER;
    }
    if (event_name_in(name, "sys seconds-sys sys-s")) {
        return FIELD_SYSTEM;
    }
    bool is_cachegrinds = strlen(name) > 1 && cachegrind_meaning(name);
    return event_is_known(name) || is_cachegrinds ? FIELD_EVENT : FIELD_UNKNOWN;
}

struct table_field table_field_named(const char *cell)
{
    struct table_field field = {0};
    char name[MAX_EVENT_NAME];
    cell += (*cell == '-' || *cell == '*') && cell[1] == ' ' ? 2 : 0;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(cell, "(["), cell);
    size_t length = strlen(name);
    while (length > 0 && strchr(":= ", name[length - 1])) {
        name[--length] = '\0';
    }
    const char *rated = event_of_rate(name);
    snprintf(field.name, sizeof field.name, "%s", rated ? rated : name);
    field.kind = rated ? FIELD_RATE : kind_of(name);
    if (strpbrk(cell, "([")) {
        table_field_take_unit(&field, cell);
    } else if (strchr(name, '%') || strcasestr(name, "pct") || strcasestr(name, "percent")) {
        field.unit[0] = '%';
    }
    return field;
}

static bool says_none(const char *cell)
{
    return event_name_in(cell, "na n/a #n/a nan none null - -- ? \u2014");
}

bool table_is_value(const char *cell)
{
    cell += *cell == '~' || *cell == '-' ? isdigit((unsigned char)cell[1]) != 0 : 0;
    return amount_length(cell) > 0 || says_none(cell);
}

static const char *without_opening(const char *cell)
{
    return cell + strspn(cell, "(#~ ");
}

bool table_is_share(const char *cell)
{
    cell = without_opening(cell);
    size_t length = amount_length(cell);
    return length > 0 && cell[length - 1] == '%';
}

/* An event that the table has so far given only as a rate, or else a new one. */
static struct event_count *event_to_fill(struct reading *reading, struct measurement *run,
                                         const char *name, bool for_rate)
{
    for (size_t i = run->event_count; i-- > 0;) {
        struct event_count *event = &run->events[i];
        if (event_name_in(event_name_parse(event->name).base, event_name_parse(name).base) &&
            (for_rate || event->derived)) {
            return event;
        }
    }
    struct count_part none = whole_count(COUNT_NOT_COUNTED, NAN);
    struct event_count *event = measurement_add(run, name, &none, reading->error);
    if (event) {
        event->derived = for_rate;
    }
    return event;
}

static bool put_rate(struct reading *reading, struct measurement *run,
                     const struct table_field *field, const char *cell)
{
    struct amount amount;
    if (!read_amount(&reading->numerals, without_opening(cell), NUMBER_UNGROUPED, &amount,
                     reading->error)) {
        return false;
    }
    bool is_ipc = strcmp(field->name, "instructions") == 0;
    if (!amount.percent && !is_ipc && field->unit[0] != '%' && amount.value > 1) {
        return FAIL(reading->error, "is the rate '%.20s' a percentage? Then write %% after it",
                    cell);
    }
    struct event_count *event = event_to_fill(reading, run, field->name, true);
    if (event) {
        double scale = !amount.percent && field->unit[0] == '%' ? 0.01 : 1;
        event->rate = amount.value * scale;
        event->rate_step = amount.step * scale;
    }
    return event != NULL;
}

static bool put_time(struct reading *reading, struct measurement *run,
                     const struct table_field *field, const char *cell)
{
    size_t length = number_length(cell);
    const char *unit = *skip_spaces(cell + length) ? skip_spaces(cell + length) : field->unit;
    double seconds = *unit ? time_unit(unit) : 1;
    struct amount amount;
    if (length == 0 || seconds == 0) {
        return FAIL(reading->error, "'%.40s' is not a time; write it like 2.5 s or 40 ms", cell);
    }
    if (!read_amount(&reading->numerals, cell, NUMBER_REAL, &amount, reading->error)) {
        return false;
    }
    double *const times[] = {&run->elapsed, &run->user_seconds, &run->system_seconds};
    *times[field->kind - FIELD_ELAPSED] = amount.value * seconds;
    return true;
}

static bool put_count(struct reading *reading, struct measurement *run,
                      const struct table_field *field, const char *cell)
{
    size_t length = amount_length(cell);
    const char *rest = skip_spaces(cell + length);
    bool is_clock = strstr(field->name, "-clock");
    double factor = length == number_length(cell) ? multiplier(field->unit) : 0;
    bool whole = field->kind == FIELD_EVENT && !is_clock && factor == 0;
    struct amount amount = {.state = COUNT_NOT_COUNTED, .value = NAN};
    if (!says_none(cell) && (length == 0 || (*rest && !strchr("(#", *rest) && !is_clock))) {
        return FAIL(reading->error, "'%.40s' is not a count of %s", cell, field->name);
    }
    if (length > 0 && !read_amount(&reading->numerals, cell, whole ? NUMBER_COUNT : NUMBER_REAL,
                                   &amount, reading->error)) {
        return false;
    }
    if (whole && amount.value > floor(amount.value)) {
        return FAIL(reading->error,
                    "'%.40s' is not a whole count of %s; for billions, write it like 71.92B", cell,
                    field->name);
    }
    struct event_count *event = event_to_fill(reading, run, field->name, false);
    if (!event) {
        return false;
    }
    double value = factor > 0 ? round(amount.value * factor) : amount.value;
    measurement_set(event, whole_count(amount.state, value));
    snprintf(event->unit, sizeof event->unit, "%.15s", !is_clock ? "" : *rest ? rest : field->unit);
    return length == 0 || !table_is_share(rest) || !event_denominator(field->name) ||
           put_rate(reading, run, field, rest);
}

bool table_put(struct reading *reading, struct measurement *run, const struct table_field *field,
               const char *cell)
{
    cell += *cell == '~';
    bool is_count = field->kind <= FIELD_EVENT && !table_is_share(cell) && field->unit[0] != '%';
    if (is_count) {
        return put_count(reading, run, field, *cell ? cell : "-");
    }
    if (!*cell || says_none(cell)) {
        return true;
    }
    if (field->kind >= FIELD_ELAPSED) {
        return table_is_share(cell) || put_time(reading, run, field, cell);
    }
    return !event_denominator(event_name_parse(field->name).base) ||
           put_rate(reading, run, field, cell);
}

static void derive_counts(struct measurement *run)
{
    for (size_t i = 0; i < run->event_count; i++) {
        struct event_count *event = &run->events[i];
        const char *whole = event_denominator(event_name_parse(event->name).base);
        double value = whole ? round(event->rate * measurement_value(run, whole)) : NAN;
        event->derived = event->state != COUNT_VALID && !isnan(value);
        if (event->derived) {
            measurement_set(event, whole_count(COUNT_VALID, value));
            event->derived = true;
        }
    }
}

static bool set_cachegrinds_apart(struct reading *reading, size_t index)
{
    struct measurement *apart = reading_start_run(reading, TOOL_CACHEGRIND);
    struct measurement *run = &reading->report->runs[index];
    if (!apart || (run->label && !reading_keep(reading, &apart->label, run->label, SIZE_MAX))) {
        return false;
    }
    if (!GROW(apart->events, apart->event_capacity, run->event_count)) {
        return out_of_memory(reading->error);
    }
    const size_t count = run->event_count;
    apart->user_only = true;
    run->event_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct measurement *owner = cachegrind_meaning(run->events[i].name) ? apart : run;
        owner->events[owner->event_count++] = run->events[i];
    }
    return true;
}

bool table_finish(struct reading *reading)
{
    const size_t count = reading->report->run_count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        derive_counts(&reading->report->runs[i]);
        ok = !measurement_find(&reading->report->runs[i], "Ir Dr D1mr D1m") ||
             set_cachegrinds_apart(reading, i);
    }
    return ok;
}
