/* The figures of a simulation, as docs/output.md lists them. */
#include "sim/analysis/summary.h"

#include <stdlib.h>

/* A kernel's arrays are all listed; of a program's thousands, only those that missed. */
enum {
    FEW_ARRAYS = 16
};

struct writer {
    struct report *report;
    json_t *object;
};

static void put(struct writer to, const char *key, json_t *value)
{
    report_set(to.report, to.object, key, value);
}

static void put_count(struct writer to, const char *key, uint64_t count)
{
    put(to, key, json_count(count));
}

static struct writer put_part(struct writer to, const char *key, json_t *container)
{
    return (struct writer){to.report, report_set(to.report, to.object, key, container)};
}

static struct writer add_row(struct writer to, const char *name)
{
    struct writer row = {to.report, report_append(to.report, to.object, json_object())};
    put(row, "name", json_text(name));
    return row;
}

static void put_source(struct writer to, const struct source *source, const struct catalog *catalog)
{
    put(to, "name", json_text(source->name));
    put(to, "format", json_text(source->format));
    if (catalog->workload) {
        put(to, "workload", json_text(catalog->workload));
    }
    if (catalog->elements) {
        put_count(to, "elements", catalog->elements);
    }
    struct writer notes = put_part(to, "notes", json_array());
    for (size_t i = 0; i < source->note_count; i++) {
        report_append(to.report, notes.object, json_text(source->notes[i]));
    }
}

static void put_machine(struct writer to, const struct machine *machine, uint32_t cores_used)
{
    put(to, "name", json_text(machine->name));
    if (machine->description[0]) {
        put(to, "description", json_text(machine->description));
    }
    put(to, "count", json_string(count_rule_names[machine->count]));
    put(to, "ideal", json_boolean(machine->ideal));
    put_count(to, "page", machine->page);
    put_count(to, "cores_used", cores_used);
}

static void put_accesses(struct writer to, const uint64_t *accesses, enum count_rules rules)
{
    put_count(to, "reads", access_reads(accesses));
    put_count(to, "writes", access_writes(accesses, rules));
    put_count(to, "fetches", accesses[ACCESS_FETCH]);
    put_count(to, "software_prefetches", accesses[ACCESS_PREFETCH]);
    put_count(to, "non_temporal_writes", accesses[ACCESS_NON_TEMPORAL]);
}

static void put_demand(struct writer to, const struct level_counts *counts, uint64_t elements)
{
    struct demand demand = level_demand(counts);
    uint64_t accesses = demand.reads + demand.writes;
    put_count(to, "accesses", accesses);
    put_count(to, "reads", demand.reads);
    put_count(to, "writes", demand.writes);
    put_count(to, "hits", accesses - MIN_OF(demand.misses, accesses));
    put_count(to, "read_misses", demand.read_misses);
    put_count(to, "write_misses", demand.write_misses);
    put_count(to, "misses", demand.misses);
    put_count(to, "fetch_misses", counts->misses[REQUEST_FETCH]);
    put(to, "miss_rate", json_ratio((double)demand.misses, (double)accesses));
    if (elements) {
        put(to, "misses_per_element", json_ratio((double)demand.misses, (double)elements));
    }
}

static void put_mechanisms(struct writer to, const struct level_counts *counts)
{
    struct writer prefetches = put_part(to, "prefetches", json_object());
    put_count(prefetches, "issued", counts->prefetches_issued);
    put_count(prefetches, "useful", counts->prefetches_useful);
    put_count(prefetches, "wasted", counts->prefetches_wasted);
    put_count(prefetches, "from_above", counts->lookups[REQUEST_PREFETCH]);
    put_count(to, "walk_reads", counts->lookups[REQUEST_WALK]);
    put_count(to, "walk_misses", counts->misses[REQUEST_WALK]);
    put_count(to, "back_invalidations", counts->back_invalidations);
    put_count(to, "invalidations", counts->invalidations);
    put_count(to, "coherence_misses", counts->coherence_misses);
    put_count(to, "false_sharing_misses", counts->false_sharing_misses);
}

/* Misses per element mean something only if the whole workload was counted. */
static uint64_t counted_elements(const struct run_result *result)
{
    const struct left_out *left = &result->left_out;
    bool whole = !left->warmup && !left->outside_region && !left->beyond_limit;
    return whole ? result->catalog.elements : 0;
}

static void put_level(struct writer to, const struct summary *summary, enum level_id id)
{
    const struct level_config *config = &summary->machine->levels[id];
    const struct run_result *result = summary->result;
    const struct level_counts *counts = &result->counts.total.levels[id];
    put_count(to, "size", config->size);
    put_count(to, "ways", level_ways(config));
    put_count(to, "line", config->line);
    put_count(to, "sets", level_sets(config));
    put(to, "policy", json_text(config->policy.name));
    put_demand(to, counts, counted_elements(result));
    put_count(to, "fills", counts->fills);
    put_count(to, "evictions", counts->evictions);
    put_count(to, "writebacks", counts->writebacks);
    put_count(to, "dirty_at_end", result->dirty_lines[id]);
    put_count(to, "bytes_in", counts->fills * config->line);
    put_count(to, "bytes_out", counts->bytes_out);
    put_mechanisms(to, counts);
    if (result->sampled) {
        put(to, "sampling_error", json_finite(result->sampling.level_error[id]));
    }
}

static void put_translation(struct writer to, const struct machine *machine,
                            const struct machine_counts *counts)
{
    struct writer tlbs = put_part(to, "tlbs", json_array());
    for (enum tlb_id id = 0; id < TLB_COUNT; id++) {
        struct tlb_shape shape = machine_tlb_shape(machine, id);
        if (shape.entries) {
            struct writer row = add_row(tlbs, tlb_sections[id]);
            put_count(row, "entries", shape.entries);
            put_count(row, "accesses", counts->tlbs[id].lookups);
            put_count(row, "misses", counts->tlbs[id].misses);
        }
    }
    if (json_array_size(tlbs.object) > 0) {
        put_count(to, "page_walks", counts->load_walks + counts->store_walks);
    }
    if (counts->fresh_bytes) {
        put_count(to, "fresh_pages", (counts->fresh_bytes + machine->page - 1) / machine->page);
    }
}

struct ranked_array {
    uint64_t misses;
    uint32_t id;
};

static int by_misses_then_id(const void *left, const void *right)
{
    const struct ranked_array *a = left;
    const struct ranked_array *b = right;
    if (a->misses != b->misses) {
        return a->misses > b->misses ? -1 : 1;
    }
    return (a->id > b->id) - (a->id < b->id);
}

static void put_array(struct writer arrays, const struct summary *summary, uint32_t id)
{
    const struct run_result *result = summary->result;
    struct writer row = add_row(arrays, id ? result->catalog.arrays[id].name : "(other)");
    put_count(row, "id", id);
    struct writer levels = put_part(row, "levels", json_array());
    for (enum level_id level = 0; level < LEVEL_COUNT; level++) {
        if (summary->machine->levels[level].present) {
            struct writer cell = add_row(levels, machine_level_name(summary->machine, level));
            put_count(cell, "misses", result->counts.arrays[id].misses[level]);
        }
    }
}

static void put_arrays(struct writer to, const struct summary *summary)
{
    const struct catalog *catalog = &summary->result->catalog;
    struct ranked_array *ranked = calloc(catalog->array_count + 1, sizeof *ranked);
    struct writer arrays = put_part(to, "arrays", ranked ? json_array() : NULL);
    bool are_few = catalog->array_count <= FEW_ARRAYS &&
                   summary->result->counts.total.accesses[ACCESS_FETCH] == 0;
    size_t count = 0;
    for (uint32_t id = 0; ranked && id < catalog->array_count; id++) {
        const uint64_t *misses = summary->result->counts.arrays[id].misses;
        bool missed =
            misses[LEVEL_L1I] || misses[LEVEL_L1D] || misses[LEVEL_L2] || misses[LEVEL_L3];
        if (missed || (are_few && catalog->arrays[id].name)) {
            ranked[count++] = (struct ranked_array){are_few ? id != 0 : misses[LEVEL_L1D], id};
        }
    }
    if (count > 0) {
        qsort(ranked, count, sizeof *ranked, by_misses_then_id);
    }
    for (size_t i = 0; i < count; i++) {
        put_array(arrays, summary, ranked[i].id);
    }
    free(ranked);
}

static void put_caveats(struct writer to, const struct run_result *result)
{
    const struct left_out *left = &result->left_out;
    if (left->warmup || left->outside_region || left->beyond_limit) {
        struct writer left_out = put_part(to, "left_out", json_object());
        put_count(left_out, "warmup", left->warmup);
        put_count(left_out, "outside_region", left->outside_region);
        put_count(left_out, "beyond_limit", left->beyond_limit);
    }
    if (result->sampled) {
        struct writer sampling = put_part(to, "sampling", json_object());
        put(sampling, "fraction", json_finite(result->sampling.fraction));
        put(sampling, "error", json_finite(result->sampling.error));
        put_count(sampling, "windows", result->sampling.windows);
    }
    if (result->catalog.partial) {
        put(to, "partial", json_text(result->catalog.partial));
    }
}

void summary_add_data(struct report *report, json_t *object, const struct summary *summary)
{
    const struct machine *machine = summary->machine;
    const struct run_result *result = summary->result;
    const struct machine_counts *total = &result->counts.total;
    struct writer to = {report, object};
    put_source(put_part(to, "source", json_object()), summary->source, &result->catalog);
    put_machine(put_part(to, "machine", json_object()), machine, result->cores_used);
    put_caveats(to, result);
    put_accesses(put_part(to, "accesses", json_object()), total->accesses, machine->count);
    struct writer levels = put_part(to, "levels", json_array());
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            put_level(add_row(levels, machine_level_name(machine, id)), summary, id);
        }
    }
    struct writer memory = put_part(to, "memory", json_object());
    put_count(memory, "bytes_read", memory_bytes_read(machine, total));
    put_count(memory, "bytes_written", memory_bytes_written(machine, total));
    put_translation(to, machine, total);
    put_arrays(to, summary);
}

json_t *summary_level_row(json_t *object, const struct machine *machine, enum level_id level)
{
    size_t index = 0;
    for (enum level_id id = 0; id < level; id++) {
        index += machine->levels[id].present;
    }
    return json_array_get(json_object_get(object, "levels"), index);
}
