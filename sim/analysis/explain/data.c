/* What an explanation adds to the figures of a simulation, as docs/explain.md lists them. */
#include "sim/analysis/explain/explain.h"

#include <math.h>

static const char *const finding_names[] = {"thrashing", "false-sharing", "true-sharing"};
static const char *const effect_names[EFFECTS] = {"helps", "partial", "mixed", "little", "worse"};
static const char *const change_names[CHANGE_KINDS] = {
    "padding", "offset", "tiling", "loop-order", "element-size", "huge-pages",
};

static json_t *json_rounded(double count)
{
    return json_count((uint64_t)(count + 0.5));
}

/* A sampled run's classes and its total are rounded apart; the largest class takes up the rest. */
static json_t *json_classes(struct report *report, const double counts[MISS_CLASSES], json_t *row)
{
    uint64_t rounded[MISS_CLASSES];
    uint64_t sum = 0;
    enum miss_class largest = MISS_COLD;
    bool is_sampled = json_object_get(report_data(report), "sampling") != NULL;
    for (enum miss_class class = 0; class < MISS_CLASSES; class ++) {
        rounded[class] = (uint64_t)counts[class];
        sum += rounded[class];
        largest = counts[class] > counts[largest] ? class : largest;
    }
    if (is_sampled) {
        rounded[largest] += json_integer_value(json_object_get(row, "misses")) - sum;
    }
    json_t *classes = json_object();
    for (enum miss_class class = 0; class < MISS_CLASSES; class ++) {
        report_set(report, classes, miss_class_names[class], json_count(rounded[class]));
    }
    return classes;
}

static void add_level_classes(struct report *report, const struct explanation *explanation,
                              enum level_id id)
{
    const struct profile *profile = &explanation->profile;
    double counts[MISS_CLASSES] = {0};
    for (size_t array = 0; array < profile->array_count; array++) {
        for (enum miss_class class = 0; class < MISS_CLASSES; class ++) {
            counts[class] += profile->arrays[array].misses[id][class];
        }
    }
    json_t *row = summary_level_row(report_data(report), explanation->subject.machine, id);
    report_set(report, row, "classes", json_classes(report, counts, row));
}

static void add_array_classes(struct report *report, const struct explanation *explanation,
                              json_t *row)
{
    const struct machine *machine = explanation->subject.machine;
    const struct profile *profile = &explanation->profile;
    size_t array = json_integer_value(json_object_get(row, "id"));
    for (enum level_id id = 0; array < profile->array_count && id < LEVEL_COUNT; id++) {
        if (!machine->levels[id].present) {
            continue;
        }
        json_t *cell = summary_level_row(row, machine, id);
        report_set(report, cell, "classes",
                   json_classes(report, profile->arrays[array].misses[id], cell));
        struct finding figures = finding_measure(profile, machine, id, array);
        report_set(report, cell, "fetches_per_line", json_finite(figures.fetches_per_line));
        report_set(report, cell, "line_used", json_finite(figures.used));
    }
}

static void add_site(struct report *report, json_t *row, const struct catalog *catalog, uint32_t id)
{
    const struct site_info *site = id < catalog->site_count ? &catalog->sites[id] : NULL;
    if (site && site->function && *site->function) {
        report_set(report, row, "function", json_text(site->function));
    }
    if (site && site->function && *site->file) {
        report_set(report, row, "file", json_text(site->file));
        report_set(report, row, "line", json_count(site->line));
    }
}

static json_t *json_finding(struct report *report, const struct explanation *explanation,
                            const struct finding *finding)
{
    const struct machine *machine = explanation->subject.machine;
    const struct catalog *catalog = &explanation->result.catalog;
    const struct pattern *pattern = &finding->pattern;
    json_t *row = json_object();
    report_set(report, row, "kind", json_string(finding_names[finding->kind]));
    report_set(report, row, "level", json_string(machine_level_name(machine, finding->level)));
    report_set(report, row, "array", json_text(array_name(catalog, finding->array)));
    report_set(report, row, "cause", json_string(miss_class_names[finding->cause]));
    add_site(report, row, catalog, pattern->site);
    report_set(report, row, "fetches", json_rounded(finding->fetches));
    report_set(report, row, "fetches_per_line", json_finite(finding->fetches_per_line));
    report_set(report, row, "line_used", json_finite(finding->used));
    report_set(report, row, "prefetched", json_finite(finding->prefetched));
    if (pattern->stride) {
        report_set(report, row, "stride", json_count(pattern->stride));
        report_set(report, row, "sets_reached", json_count(pattern->sets));
        report_set(report, row, "sets", json_count(level_sets(&machine->levels[finding->level])));
    }
    if (pattern->has_evictor && finding->kind == FINDING_THRASHING) {
        report_set(report, row, "evicted_by", json_text(array_name(catalog, pattern->evictor)));
    }
    return row;
}

static json_t *put_change(struct report *report, json_t *object, uint64_t before, uint64_t after)
{
    report_set(report, object, "before", json_count(before));
    report_set(report, object, "after", json_count(after));
    return object;
}

static json_t *json_trial_level(struct report *report, const struct explanation *explanation,
                                const struct trial *trial, enum level_id id)
{
    const struct level_counts *before = &explanation->result.counts.total.levels[id];
    const struct level_counts *after = &trial->after.levels[id];
    json_t *row = json_object();
    report_set(report, row, "name",
               json_string(machine_level_name(explanation->subject.machine, id)));
    put_change(report, row, level_demand(before).misses, level_demand(after).misses);
    report_set(report, row, "fills",
               put_change(report, json_object(), before->fills, after->fills));
    if (explanation->result.sampled) {
        report_set(report, row, "sampling_error", json_finite(trial->sampling_error[id]));
    }
    return row;
}

static json_t *json_trial(struct report *report, const struct explanation *explanation,
                          const struct trial *trial)
{
    const struct machine *machine = explanation->subject.machine;
    const struct machine_counts *before = &explanation->result.counts.total;
    json_t *row = json_object();
    report_set(report, row, "change", json_text(trial->change));
    report_set(report, row, "kind", json_string(change_names[trial->kind]));
    report_set(report, row, "effect", json_string(effect_names[trial->effect]));
    report_set(report, row, "level", json_string(machine_level_name(machine, trial->level)));
    put_change(report, row, level_demand(&before->levels[trial->level]).misses,
               level_demand(&trial->after.levels[trial->level]).misses);
    if (explanation->subject.kernel) {
        report_set(report, row, "kernel", json_string(kernel_spec_text(&trial->kernel).text));
    }
    json_t *levels = report_set(report, row, "levels", json_array());
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            report_append(report, levels, json_trial_level(report, explanation, trial, id));
        }
    }
    if (page_walks(before) > 0) {
        report_set(
            report, row, "page_walks",
            put_change(report, json_object(), page_walks(before), page_walks(&trial->after)));
    }
    return row;
}

static void add_curve(struct report *report, const struct miss_curve *curve, uint64_t line)
{
    json_t *points = report_set(report, report_data(report), "miss_ratio_curve", json_array());
    for (size_t i = 0; i < curve->point_count; i++) {
        json_t *row = report_append(report, points, json_object());
        report_set(report, row, "size", json_count(curve->points[i].lines * line));
        report_set(report, row, "misses", json_rounded(curve->points[i].misses));
        report_set(report, row, "miss_ratio", json_ratio(curve->points[i].misses, curve->uses));
    }
    json_t *knees = report_set(report, report_data(report), "working_sets", json_array());
    for (size_t i = 0; i < curve->knee_count; i++) {
        const struct knee *knee = &curve->knees[i];
        json_t *row = report_append(report, knees, json_object());
        report_set(report, row, "size", json_count(knee->lines * line));
        report_set(report, row, "miss_ratio_before", json_ratio(knee->before, curve->uses));
        report_set(report, row, "miss_ratio_after", json_ratio(knee->after, curve->uses));
    }
}

static void add_roofline(struct report *report, const struct roofline *roofline)
{
    json_t *object = report_set(report, report_data(report), "roofline", json_object());
    const char *bound = roofline->bound == BOUND_CPU ? "cpu" : "memory";
    double hertz = roofline->hertz;
    report_set(report, object, "bound",
               roofline->bound == BOUND_UNKNOWN ? json_null() : json_string(bound));
    report_set(report, object, "flops",
               isnan(roofline->flops) ? json_null() : json_rounded(roofline->flops));
    report_set(report, object, "peak_flops_per_second",
               json_finite(roofline->flops_per_cycle * hertz));
    report_set(report, object, "compute_seconds", json_finite(roofline->compute_cycles / hertz));
    report_set(report, object, "waiting_seconds", json_finite(roofline->waiting_cycles / hertz));
    json_t *links = report_set(report, object, "traffic", json_array());
    for (size_t i = 0; i < roofline->link_count; i++) {
        const struct link *link = &roofline->links[i];
        json_t *row = report_append(report, links, json_object());
        report_set(report, row, "name", json_string(link->supplier));
        report_set(report, row, "bytes", json_rounded(link->bytes));
        report_set(report, row, "bytes_per_flop", json_finite(link->bytes / roofline->flops));
        report_set(report, row, "bytes_per_second", json_finite(link->bytes_per_cycle * hertz));
        report_set(report, row, "seconds", json_finite(link->cycles / hertz));
    }
}

void explanation_add_data(struct report *report, const struct explanation *explanation)
{
    const struct machine *machine = explanation->subject.machine;
    json_t *data = report_data(report);
    summary_add_data(report, data, &explanation->summary);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            add_level_classes(report, explanation, id);
        }
    }
    json_t *arrays = json_object_get(data, "arrays");
    for (size_t i = 0; i < json_array_size(arrays); i++) {
        add_array_classes(report, explanation, json_array_get(arrays, i));
    }
    json_t *findings = report_set(report, data, "findings", json_array());
    for (size_t i = 0; i < explanation->findings.fault_count; i++) {
        report_append(report, findings,
                      json_finding(report, explanation, &explanation->findings.all[i]));
    }
    json_t *advice = report_set(report, data, "advice", json_array());
    for (size_t i = 0; i < explanation->advice.count; i++) {
        report_append(report, advice,
                      json_trial(report, explanation, &explanation->advice.trials[i]));
    }
    add_curve(report, &explanation->curve, machine->levels[LEVEL_L1D].line);
    add_roofline(report, &explanation->roofline);
}
