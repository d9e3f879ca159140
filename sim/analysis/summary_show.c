/* How the figures of a simulation are laid out for people. */
#include "sim/analysis/summary.h"
#include "sim/report/cell.h"
#include "trace/base/append.h"

#include <string.h>

enum {
    SHOWN_ARRAYS = 10
};

/* A first-level instruction cache has nothing to say about a trace without fetches. */
bool summary_level_is_shown(const struct summary *summary, enum level_id id)
{
    return summary->machine->levels[id].present &&
           (id != LEVEL_L1I || summary->result->counts.total.accesses[ACCESS_FETCH] > 0);
}

static json_t *describe_accesses(const struct summary *summary)
{
    const uint64_t *accesses = summary->result->counts.total.accesses;
    uint64_t reads = access_reads(accesses);
    uint64_t writes = access_writes(accesses, summary->machine->count);
    uint64_t fetches = accesses[ACCESS_FETCH];
    struct description words = {""};
    APPEND(words.text, "%s read%s", format_count(reads).text, reads == 1 ? "" : "s");
    APPEND(words.text, ", %s write%s", format_count(writes).text, writes == 1 ? "" : "s");
    if (fetches > 0) {
        APPEND(words.text, ", %s instruction fetch%s", format_count(fetches).text,
               fetches == 1 ? "" : "es");
    }
    return json_text(words.text);
}

static void show_facts(struct report *report, const struct summary *summary)
{
    const struct source *source = summary->source;
    const struct machine *machine = summary->machine;
    const char *workload = summary->result->catalog.workload;
    struct column facts[5 + LEVEL_COUNT] = {
        {"source", "Source", CELL_TEXT},     {"format", "Format", CELL_TEXT},
        {"workload", "Trace of", CELL_TEXT}, {"accesses", "Accesses", CELL_TEXT},
        {"machine", "Machine", CELL_TEXT},
    };
    size_t count = 5;
    json_t *words = json_object();
    report_set(report, words, "source", json_text(source->name));
    if (strcmp(source->format, "kernel") != 0 && strcmp(source->format, "program") != 0) {
        report_set(report, words, "format", json_text(source->format));
        report_set(report, words, "workload", workload ? json_text(workload) : json_null());
    }
    report_set(report, words, "accesses", describe_accesses(summary));
    report_set(report, words, "machine", json_text(describe_machine(machine).text));
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (summary_level_is_shown(summary, id)) {
            const char *name = machine_level_name(machine, id);
            facts[count++] = (struct column){name, name, CELL_TEXT};
            report_set(report, words, name, json_text(describe_level(&machine->levels[id]).text));
        }
    }
    report_facts(report, NULL, words, facts, count);
    json_decref(words);
}

static void show_left_out(struct report *report, uint64_t count, const char *which)
{
    if (count > 0) {
        report_say(report, TONE_NOTE, "Not counted: %s accesses %s.", format_count(count).text,
                   which);
    }
}

static void show_sampling(struct report *report, const struct summary *summary)
{
    const struct sampling *sampling = &summary->result->sampling;
    if (sampling->windows == 0) {
        report_say(report, TONE_NOTE,
                   "The run is too short to gain from being sampled, so these counts are exact.");
        return;
    }
    char bounds[LEVEL_COUNT * 64] = "";
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (summary_level_is_shown(summary, id)) {
            APPEND(bounds, "%s%s at %s", *bounds ? ", " : "",
                   format_value(sampling->level_error[id], CELL_PERCENT).text,
                   machine_level_name(summary->machine, id));
        }
    }
    report_say(report, TONE_WARNING,
               "Sampled: the counts are estimates from %u windows, %s of the run. The error bound "
               "on misses is %s.",
               sampling->windows, format_value(sampling->fraction, CELL_PERCENT).text, bounds);
}

void summary_show_setting(struct report *report, const struct summary *summary)
{
    const struct run_result *result = summary->result;
    show_facts(report, summary);
    if (result->catalog.partial) {
        report_say(report, TONE_WARNING, "Partial run: %s", result->catalog.partial);
    }
    for (size_t i = 0; i < summary->source->note_count; i++) {
        report_say(report, TONE_NOTE, "%s", summary->source->notes[i]);
    }
    if (result->counts.total.accesses[ACCESS_FETCH] &&
        !summary->machine->levels[LEVEL_L1I].present) {
        report_say(report, TONE_NOTE, "There is no L1I, so instruction fetches reach no cache.");
    }
    show_left_out(report, result->left_out.warmup, "of warm-up");
    show_left_out(report, result->left_out.outside_region, "outside the function or region");
    show_left_out(report, result->left_out.beyond_limit, "beyond the limit");
    if (result->sampled) {
        show_sampling(report, summary);
    }
}

static bool always(const struct level_counts *counts)
{
    (void)counts;
    return true;
}

static bool prefetched(const struct level_counts *counts)
{
    return counts->prefetches_issued > 0;
}

static bool was_invalidated(const struct level_counts *counts)
{
    return counts->invalidations > 0;
}

/* A table of the levels that have something to show, if there are any. */
static void show_levels_that(struct report *report, const struct summary *summary,
                             bool (*qualifies)(const struct level_counts *), const char *title,
                             const struct column *columns, size_t column_count)
{
    json_t *rows = json_array();
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (summary_level_is_shown(summary, id) &&
            qualifies(&summary->result->counts.total.levels[id])) {
            json_t *row = summary_level_row(report_data(report), summary->machine, id);
            report_append(report, rows, json_incref(row));
        }
    }
    if (json_array_size(rows) > 0) {
        report_table(report, qualifies == always ? "levels" : NULL, title, rows, columns,
                     column_count);
    }
    json_decref(rows);
}

static void show_memory(struct report *report, const struct summary *summary)
{
    const struct machine *machine = summary->machine;
    const struct machine_counts *counts = &summary->result->counts.total;
    const uint64_t *dirty = summary->result->dirty_lines;
    report_say(report, TONE_NOTE,
               "Misses are demand misses, and the rate is of that level's own accesses. Memory: %s "
               "read, %s written; %s dirty lines remain in the caches.",
               format_bytes(memory_bytes_read(machine, counts)).text,
               format_bytes(memory_bytes_written(machine, counts)).text,
               format_count(dirty[LEVEL_L1D] + dirty[LEVEL_L2] + dirty[LEVEL_L3]).text);
}

static void show_translation(struct report *report)
{
    static const struct column tlbs[] = {
        {"name", "TLB", CELL_TEXT},
        {"entries", "Entries", CELL_COUNT},
        {"accesses", "Accesses", CELL_COUNT},
        {"misses", "Misses", CELL_COUNT},
    };
    json_t *rows = json_object_get(report_data(report), "tlbs");
    if (json_array_size(rows) > 0) {
        report_table(report, "tlbs", NULL, rows, tlbs, COUNT_OF(tlbs));
    }
}

void summary_show_levels(struct report *report, const struct summary *summary)
{
    static const struct column demand[] = {
        {"name", "Level", CELL_TEXT},
        {"accesses", "Accesses", CELL_COUNT},
        {"misses", "Misses", CELL_COUNT},
        {"miss_rate", "Misses/accesses", CELL_PERCENT},
        {"misses_per_element", "Per element", CELL_REAL},
        {"bytes_in", "Bytes in", CELL_BYTES},
        {"bytes_out", "Bytes out", CELL_BYTES},
    };
    static const struct column lab[] = {
        {"name", "Level", CELL_TEXT},           {"accesses", "Accesses", CELL_COUNT},
        {"hits", "Hits", CELL_COUNT},           {"misses", "Misses", CELL_COUNT},
        {"evictions", "Evictions", CELL_COUNT}, {"miss_rate", "Misses/accesses", CELL_PERCENT},
    };
    static const struct column prefetch[] = {
        {"name", "Prefetch at", CELL_TEXT},
        {"prefetches.issued", "Issued", CELL_COUNT},
        {"prefetches.useful", "Useful", CELL_COUNT},
        {"prefetches.wasted", "Wasted", CELL_COUNT},
    };
    static const struct column coherence[] = {
        {"name", "Coherence at", CELL_TEXT},
        {"invalidations", "Invalidations", CELL_COUNT},
        {"coherence_misses", "Coherence misses", CELL_COUNT},
        {"false_sharing_misses", "By false sharing", CELL_COUNT},
    };
    bool is_lab = summary->machine->count == COUNT_CACHELAB;
    show_levels_that(report, summary, always, NULL, is_lab ? lab : demand,
                     is_lab ? COUNT_OF(lab) : COUNT_OF(demand));
    show_memory(report, summary);
    show_levels_that(report, summary, prefetched, NULL, prefetch, COUNT_OF(prefetch));
    show_levels_that(report, summary, was_invalidated, NULL, coherence, COUNT_OF(coherence));
    show_translation(report);
}

size_t summary_miss_columns(struct report *report, const struct machine *machine,
                            struct column *columns)
{
    size_t count = 0;
    size_t position = 0;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (id != LEVEL_L1I && machine->levels[id].present) {
            columns[count++] = (struct column){
                report_sprintf(report, "levels.%zu.misses", position),
                report_sprintf(report, "%s misses", machine_level_name(machine, id)),
                CELL_COUNT,
            };
        }
        position += machine->levels[id].present;
    }
    return count;
}

void summary_show_arrays(struct report *report, const struct summary *summary)
{
    struct column columns[1 + LEVEL_COUNT] = {{"name", "Array", CELL_TEXT}};
    size_t column_count = 1 + summary_miss_columns(report, summary->machine, &columns[1]);
    json_t *arrays = json_object_get(report_data(report), "arrays");
    json_t *shown = json_array();
    for (size_t i = 0; i < MIN_OF(json_array_size(arrays), SHOWN_ARRAYS); i++) {
        report_append(report, shown, json_incref(json_array_get(arrays, i)));
    }
    if (json_array_size(shown) > 0) {
        report_table(report, NULL, NULL, shown, columns, column_count);
        report_table(report, "arrays", NULL, arrays, NULL, 0);
    }
    if (json_array_size(arrays) > SHOWN_ARRAYS) {
        report_say(report, TONE_NOTE, "--json and --csv list the other %zu arrays.",
                   json_array_size(arrays) - SHOWN_ARRAYS);
    }
    json_decref(shown);
}
