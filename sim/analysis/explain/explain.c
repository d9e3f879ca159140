#include "sim/analysis/explain/explain.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_FINDINGS = 8
};

/* The source's own figure is for the whole of it. */
static uint64_t counted_flops(const struct explanation *explanation)
{
    const struct left_out *left = &explanation->result.left_out;
    if (explanation->options.flops || left->warmup || left->outside_region || left->beyond_limit) {
        return explanation->options.flops;
    }
    return explanation->result.catalog.flops;
}

static bool investigate(struct explanation *explanation, struct error *error)
{
    const struct subject *subject = &explanation->subject;
    const struct machine *machine = subject->machine;
    struct run_result *result = &explanation->result;
    struct profile *profile = &explanation->profile;
    if (!profile_run(subject->source, machine, subject->options, result, profile, error)) {
        return false;
    }
    if (!findings_make(profile, machine, result, &explanation->findings)) {
        return out_of_memory(error);
    }
    uint64_t largest = machine->levels[machine_last_level(machine)].size;
    reuse_make_curve(&profile->reuse, 2 * largest / machine->levels[LEVEL_L1D].line,
                     &explanation->curve);
    roofline_make(machine, result, counted_flops(explanation), &explanation->roofline);
    if (explanation->options.no_advice) {
        return true;
    }
    advice_propose(subject, result, profile, &explanation->findings, &explanation->advice);
    return advice_try(subject, result, &explanation->advice, error);
}

struct explanation *explain(struct subject subject, struct explain_options options,
                            struct error *error)
{
    struct explanation *explanation = calloc(1, sizeof *explanation);
    if (!explanation) {
        out_of_memory(error);
        return NULL;
    }
    explanation->subject = subject;
    explanation->options = options;
    explanation->summary = (struct summary){subject.source, subject.machine, &explanation->result};
    if (!investigate(explanation, error)) {
        explanation_free(explanation);
        return NULL;
    }
    return explanation;
}

void explanation_free(struct explanation *explanation)
{
    if (explanation) {
        run_result_free(&explanation->result);
        profile_free(&explanation->profile);
        free(explanation);
    }
}

static void show_findings(struct report *report)
{
    static const struct column columns[] = {
        {"level", "Level", CELL_TEXT},        {"array", "Array", CELL_TEXT},
        {"cause", "Cause", CELL_TEXT},        {"fetches_per_line", "Fetches/line", CELL_REAL},
        {"line_used", "Used", CELL_PERCENT},  {"stride", "Stride", CELL_COUNT},
        {"sets_reached", "Sets", CELL_COUNT}, {"evicted_by", "Evicted by", CELL_TEXT},
    };
    json_t *findings = json_object_get(report_data(report), "findings");
    json_t *shown = json_array();
    for (size_t i = 0; i < MIN_OF(json_array_size(findings), SHOWN_FINDINGS); i++) {
        report_append(report, shown, json_incref(json_array_get(findings, i)));
    }
    if (json_array_size(shown) > 0) {
        report_table(report, "findings", "Findings", shown, columns, COUNT_OF(columns));
    }
    if (json_array_size(findings) > SHOWN_FINDINGS) {
        report_say(report, TONE_NOTE, "--json lists all %zu findings.", json_array_size(findings));
    }
    json_decref(shown);
}

struct report *explanation_report(const struct explanation *explanation)
{
    const struct findings *findings = &explanation->findings;
    struct report *report = report_new("Why the caches miss");
    if (!report) {
        return NULL;
    }
    explanation_add_data(report, explanation);
    explanation_show_verdict(report, explanation);
    summary_show_setting(report, &explanation->summary);
    if (explanation->advice.count > 0) {
        explanation_show_advice(report, explanation);
    }
    unsigned faulty = 0;
    for (size_t i = 0; i < findings->fault_count; i++) {
        faulty |= 1U << findings->all[i].level;
    }
    summary_show_traffic(report, &explanation->summary, faulty);
    explanation_show_classes(report, explanation);
    show_findings(report);
    explanation_show_maps(report, explanation);
    explanation_show_source(report, explanation);
    explanation_show_curve(report, explanation);
    explanation_show_roofline(report, explanation);
    return report;
}
