#include "sim/analysis/sweep/measure.h"

#include "trace/base/nearest.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const divisor_names[] = {"run", "access", "element"};

enum {
    PART_FIRST_TLB = LEVEL_COUNT,
    PART_MEMORY = PART_FIRST_TLB + TLB_COUNT,
    PART_COUNT
};

/* Names the parts that at least one of the machines has. */
static void list_parts(const struct sweep *sweep, const char *names[PART_COUNT])
{
    names[PART_MEMORY] = "memory";
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct machine *machine = &sweep->points[i].machine;
        for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
            if (machine->levels[id].present) {
                names[id] = machine_level_name(machine, id);
            }
        }
        for (enum tlb_id id = 0; id < TLB_COUNT; id++) {
            if (machine_tlb_shape(machine, id).entries) {
                names[PART_FIRST_TLB + id] = tlb_sections[id];
            }
        }
    }
}

static const char *find_counter(int part, const char *typed, struct error *error)
{
    /* A TLB has only the first, and memory only the last. */
    static const char *const counters[] = {"misses",    "read_misses", "write_misses", "fills",
                                           "evictions", "writebacks",  "bytes"};
    const char *const *first = part == PART_MEMORY ? &counters[COUNT_OF(counters) - 1] : counters;
    size_t count = part < PART_FIRST_TLB ? COUNT_OF(counters) : 1;
    int found = find_name(first, count, sizeof *first, typed, "counter", error);
    return found < 0 ? NULL : first[found];
}

static bool parse_in_place(const struct sweep *sweep, char *text, struct measure *measure,
                           struct error *error)
{
    char *counter = strsep(&text, "/");
    const char *typed_part = strsep(&counter, ".");
    if (!counter) {
        return FAIL(error,
                    "expected a measure such as L2.misses, L1D.fills/element or memory.bytes");
    }
    const char *parts[PART_COUNT] = {0};
    list_parts(sweep, parts);
    int part = FIND_NAME(parts, typed_part, "level", error);
    if (part < 0) {
        return false;
    }
    int per = text ? FIND_NAME(divisor_names, text, "divisor", error) : PER_RUN;
    if (per < 0) {
        return false;
    }
    const struct run_options *run = sweep->run;
    if (per == PER_ELEMENT && (run->warmup || run->limit || run->region)) {
        return FAIL(error, "elements are known only for a whole run; use /access");
    }
    *measure = (struct measure){parts[part], find_counter(part, counter, error), per};
    return measure->counter != NULL;
}

bool measure_parse(const struct sweep *sweep, const char *text, struct measure *measure,
                   struct error *error)
{
    char copy[128];
    snprintf(copy, sizeof copy, "%s", text);
    return parse_in_place(sweep, copy, measure, error) || FAIL_AT(error, "--by %.100s", text);
}

static double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const json_t *named(const json_t *rows, const char *name)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(rows, i), "name"));
        if (own && strcmp(own, name) == 0) {
            return json_array_get(rows, i);
        }
    }
    return NULL;
}

double row_accesses(const json_t *row)
{
    const json_t *accesses = json_object_get(row, "accesses");
    return number_at(accesses, "reads") + number_at(accesses, "writes");
}

static double row_elements(const json_t *row)
{
    bool is_whole = !json_object_get(row, "left_out") && !json_object_get(row, "partial");
    return is_whole ? number_at(json_object_get(row, "source"), "elements") : NAN;
}

static double count_of(struct measure measure, const json_t *row)
{
    if (strcmp(measure.part, "memory") == 0) {
        const json_t *memory = json_object_get(row, "memory");
        return number_at(memory, "bytes_read") + number_at(memory, "bytes_written");
    }
    const json_t *part = named(json_object_get(row, "levels"), measure.part);
    part = part ? part : named(json_object_get(row, "tlbs"), measure.part);
    if (strcmp(measure.counter, "bytes") == 0) {
        return number_at(part, "bytes_in") + number_at(part, "bytes_out");
    }
    return number_at(part, measure.counter);
}

double measure_score(struct measure measure, const json_t *row)
{
    double divisors[] = {1, row_accesses(row), row_elements(row)};
    if (strcmp(measure.part, "L1I") == 0 || strcmp(measure.part, "I1") == 0) {
        divisors[PER_ACCESS] = number_at(json_object_get(row, "accesses"), "fetches");
    }
    return divisors[measure.per] > 0 ? count_of(measure, row) / divisors[measure.per] : NAN;
}

/* The last of the parts whose keys are varied, or else the first data cache. */
static int choose_part(const struct sweep *sweep, const char *const *parts)
{
    for (int part = PART_MEMORY - 1; part >= 0; part--) {
        const char *section =
            part < PART_FIRST_TLB ? level_sections[part] : tlb_sections[part - PART_FIRST_TLB];
        for (size_t i = 1; parts[part] && i < sweep->axis_count; i++) {
            if (sweep->axes[i].section && strcmp(sweep->axes[i].section, section) == 0) {
                return part;
            }
        }
    }
    int part = LEVEL_L1D;
    while (part < LEVEL_COUNT && !parts[part]) {
        part++;
    }
    return part < LEVEL_COUNT ? part : LEVEL_L1I;
}

static bool tunes_a_prefetcher(const struct sweep_axis *axis)
{
    static const char *const words[] = {"prefetch", "next_line", "stride", "stream", "adjacent"};
    for (size_t i = 0; axis->kind == AXIS_SETTING && i < COUNT_OF(words); i++) {
        if (strstr(axis->name, words[i])) {
            return true;
        }
    }
    return false;
}

/* A prefetcher hides misses but not traffic. Hiding them is the point when it is being tuned. */
static bool fills_are_fairer(const struct sweep *sweep)
{
    for (size_t i = 1; i < sweep->axis_count; i++) {
        if (tunes_a_prefetcher(&sweep->axes[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < sweep->point_count; i++) {
        for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
            const struct level_config *level = &sweep->points[i].machine.levels[id];
            if (level->present && level->prefetch.enabled) {
                return true;
            }
        }
    }
    return false;
}

static enum divisor choose_divisor(const struct sweep *sweep)
{
    const json_t *first = sweep->points[0].row;
    bool all_have_elements = true;
    bool elements_differ = false;
    bool accesses_differ = false;
    for (size_t i = 0; i < sweep->point_count; i++) {
        const json_t *row = sweep->points[i].row;
        all_have_elements &= !isnan(row_elements(row));
        elements_differ |= row_elements(row) != row_elements(first);
        accesses_differ |= row_accesses(row) != row_accesses(first);
    }
    if (all_have_elements) {
        return elements_differ ? PER_ELEMENT : PER_RUN;
    }
    return accesses_differ ? PER_ACCESS : PER_RUN;
}

struct measure measure_choose(const struct sweep *sweep)
{
    const char *parts[PART_COUNT] = {0};
    list_parts(sweep, parts);
    int part = choose_part(sweep, parts);
    bool by_fills = part < PART_FIRST_TLB && fills_are_fairer(sweep);
    return (struct measure){parts[part], by_fills ? "fills" : "misses", choose_divisor(sweep)};
}

static struct label spell(struct measure measure, const char *joint, const char *per)
{
    struct label label;
    bool divides = measure.per != PER_RUN;
    snprintf(label.text, sizeof label.text, "%s%s%s%s%s", measure.part, joint, measure.counter,
             divides ? per : "", divides ? divisor_names[measure.per] : "");
    return label;
}

struct label measure_name(struct measure measure)
{
    return spell(measure, ".", "/");
}

struct label measure_words(struct measure measure)
{
    return spell(measure, " ", " per ");
}
