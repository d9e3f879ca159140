/* Taking a lesson. */
#include "sim/analysis/lessons/facts.h"

#include "sim/analysis/run.h"
#include "sim/config/request.h"
#include "sim/report/cell.h"
#include "sim/report/chart.h"
#include "trace/base/quote.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A prediction within this factor of the answer is close. */
static const double close_enough = 1.1;

static const struct trial *trial_in_hand(const struct sitting *sitting)
{
    return &sitting->lesson->trials[sitting->trials_run];
}

static bool set_up_trial(struct sitting *sitting, struct error *error)
{
    const struct trial *trial = trial_in_hand(sitting);
    struct machine_request request = {
        .caches = {sitting->lesson->cache},
        .cache_count = 1,
        .overrides = {trial->setting},
        .override_count = trial->setting != NULL,
    };
    if (!machine_build(&request, &sitting->machine, error) ||
        !kernel_spec_parse(trial->kernel, &sitting->spec, error)) {
        return false;
    }
    struct source_totals totals = {0};
    struct source *source = kernel_source_from_spec(&sitting->spec, error);
    bool measured = source && source->measure(source, &totals, error);
    source_close(source);
    sitting->accesses = totals.accesses;
    learn_setup(sitting);
    return measured;
}

static void say(const struct sitting *sitting, struct report *report, enum tone tone,
                const char *words)
{
    report_say(report, tone, "%s", with_facts(sitting, words).text);
}

bool sitting_begin(struct sitting *sitting, const struct lesson *lesson, struct report *report,
                   struct error *error)
{
    *sitting = (struct sitting){.lesson = lesson, .facts = json_object(), .results = json_array()};
    if (!sitting->facts || !sitting->results) {
        return out_of_memory(error);
    }
    if (!set_up_trial(sitting, error)) {
        return false;
    }
    say(sitting, report, TONE_PLAIN, lesson->introduction);
    report_say(report, TONE_COMMAND, "%s", lesson->code);
    say(sitting, report, TONE_NOTE,
        "The cache: {size} in {sets} sets of {ways} ways, {line}-byte lines, LRU, empty at first.");
    return true;
}

bool sitting_pose(struct sitting *sitting, struct report *report, struct error *error)
{
    if (!set_up_trial(sitting, error)) {
        return false;
    }
    report_heading(report, "Question %zu of %zu", sitting->trials_run + 1,
                   lesson_trial_count(sitting->lesson));
    report_say(report, TONE_PLAIN, "%s How many of the %s accesses miss?",
               with_facts(sitting, trial_in_hand(sitting)->question).text,
               format_count(sitting->accesses).text);
    return true;
}

bool sitting_read_prediction(const struct sitting *sitting, char *text, uint64_t *prediction,
                             struct error *error)
{
    if (strcasecmp(text, "all") == 0) {
        *prediction = sitting->accesses;
        return true;
    }
    char *sign = strchr(text, '%');
    if (!sign || sign[1]) {
        char *unit = strcasestr(text, " miss");
        if (unit) {
            *unit = '\0';
        }
        return parse_count(text, prediction, error);
    }
    double percent;
    *sign = '\0';
    if (!parse_real(trim(text), &percent, error)) {
        return false;
    }
    if (percent > 100) {
        return FAIL(error, "no more than 100%% of the accesses can miss");
    }
    *prediction = (uint64_t)round(percent / 100 * (double)sitting->accesses);
    return true;
}

static const char *judge(uint64_t prediction, uint64_t misses)
{
    double ratio = (double)prediction / (double)misses;
    if (prediction == misses) {
        return "exactly right";
    }
    if (ratio <= close_enough && ratio >= 1 / close_enough) {
        return "close";
    }
    return prediction > misses ? "too many" : "too few";
}

static void announce(const struct sitting *sitting, uint64_t misses, const uint64_t *prediction,
                     struct report *report)
{
    const char *judgement = "";
    if (prediction) {
        judgement = report_sprintf(report, " You said %s: %s.", format_count(*prediction).text,
                                   judge(*prediction, misses));
    }
    report_say(report, TONE_VERDICT, "%s miss%s, or %s.%s", format_count(misses).text,
               misses == 1 ? "" : "es",
               format_value((double)misses / (double)sitting->accesses, CELL_PERCENT).text,
               judgement ? judgement : "");
    say(sitting, report, TONE_PLAIN, trial_in_hand(sitting)->explanation);
}

static json_t *command_of_trial(const struct sitting *sitting)
{
    const struct trial *trial = trial_in_hand(sitting);
    const char *words[] = {"cachesim",    "--cache", sitting->lesson->cache, "--kernel",
                           trial->kernel, "--set",   trial->setting};
    char *command = shell_command(words, COUNT_OF(words) - (trial->setting ? 0 : 2));
    json_t *text = json_string(command);
    free(command);
    return text;
}

static void record(struct sitting *sitting, const struct level_counts *counts,
                   const uint64_t *prediction, struct report *report)
{
    uint64_t misses = level_demand(counts).misses;
    json_t *row = report_append(report, sitting->results, json_object());
    report_set(report, row, "name",
               json_text(with_facts(sitting, trial_in_hand(sitting)->label).text));
    report_set(report, row, "accesses", json_count(sitting->accesses));
    report_set(report, row, "prediction", prediction ? json_count(*prediction) : json_null());
    report_set(report, row, "misses", json_count(misses));
    report_set(report, row, "miss_rate", json_ratio((double)misses, (double)sitting->accesses));
    report_set(report, row, "fills", json_count(counts->fills));
    json_t *command = report_set(report, row, "command", command_of_trial(sitting));

    learn_outcome(sitting, counts);
    announce(sitting, misses, prediction, report);
    if (command) {
        report_say(report, TONE_COMMAND, "%s", json_string_value(command));
    }
}

bool sitting_run(struct sitting *sitting, const uint64_t *prediction, struct report *report,
                 struct error *error)
{
    struct source *source = kernel_source_from_spec(&sitting->spec, error);
    if (!source) {
        return false;
    }
    struct run_result result;
    bool done = run_simulation(source, &sitting->machine, &(struct run_options){0}, &result, error);
    if (done) {
        record(sitting, &result.counts.total.levels[LEVEL_L1D], prediction, report);
        sitting->trials_run++;
    }
    run_result_free(&result);
    source_close(source);
    return done;
}

static void chart_results(const struct sitting *sitting, struct report *report)
{
    const char *names[MAX_TRIALS];
    double misses[MAX_TRIALS];
    for (size_t i = 0; i < sitting->trials_run; i++) {
        json_t *row = json_array_get(sitting->results, i);
        names[i] = json_string_value(json_object_get(row, "name"));
        misses[i] = json_number_value(json_object_get(row, "misses"));
    }
    const char *series = "misses";
    struct bar_chart chart = {
        .axis = {series, CELL_COUNT, false},
        .categories = names,
        .category_count = sitting->trials_run,
        .series = &series,
        .series_count = 1,
        .values = misses,
    };
    report_bar_chart(report, &chart);
}

static void point_onward(const struct lesson *lesson, struct report *report)
{
    if (lesson->miniature) {
        report_say(report, TONE_PLAIN, "To follow the same thing in small, access by access:");
        report_say(report, TONE_COMMAND, "cachesim steps %s", lesson->miniature);
    }
    for (size_t i = 1; lesson_at(i); i++) {
        if (lesson_at(i - 1) == lesson) {
            report_say(report, TONE_NOTE, "Next: cachesim learn %s", lesson_at(i)->name);
        }
    }
}

void sitting_conclude(struct sitting *sitting, struct report *report)
{
    static const struct column columns[] = {
        {"name", "Trial", CELL_TEXT},
        {"accesses", "Accesses", CELL_COUNT},
        {"prediction", "You said", CELL_COUNT},
        {"misses", "Misses", CELL_COUNT},
        {"miss_rate", "Misses/accesses", CELL_PERCENT},
        {"fills", "Lines fetched", CELL_COUNT},
    };
    report_set(report, report_data(report), "lesson", json_text(sitting->lesson->name));
    report_set(report, report_data(report), "trials", json_incref(sitting->results));
    report_heading(report, "Summary");
    report_table(report, "trials", NULL, sitting->results, columns, COUNT_OF(columns));
    chart_results(sitting, report);
    say(sitting, report, TONE_VERDICT, sitting->lesson->moral);
    point_onward(sitting->lesson, report);
}

void sitting_free(struct sitting *sitting)
{
    json_decref(sitting->facts);
    json_decref(sitting->results);
}
