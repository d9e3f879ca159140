#include "sim/analysis/run.h"

#include "sim/analysis/gate_tally.h"
#include "sim/analysis/sample.h"

#include <string.h>

/* A sink that passes everything to each of several gates. */
struct fan {
    struct sink sink;
    struct gate gates[MAX_TOGETHER];
    size_t count;
};

static bool take_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    struct fan *fan = (struct fan *)sink;
    for (struct gate *gate = fan->gates; gate < fan->gates + fan->count; gate++) {
        if (!gate->sink.take_batch(&gate->sink, batch, error)) {
            return false;
        }
    }
    return true;
}

static bool take_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    struct fan *fan = (struct fan *)sink;
    for (struct gate *gate = fan->gates; gate < fan->gates + fan->count; gate++) {
        if (!gate->sink.take_marker(&gate->sink, marker, error)) {
            return false;
        }
    }
    return true;
}

/* A source that can seek tells its length, so it need not be played beyond the limit. */
static bool play_through_gates(struct source *source, struct fan *fan, struct error *error)
{
    const struct gate *first = &fan->gates[0];
    struct watched_play play = {
        .sink = &fan->sink,
        .watcher = first->options->watcher,
        .to = source_can_seek(source) ? first->end : SOURCE_END,
    };
    if (!play_watched(source, &play, error)) {
        return false;
    }
    for (size_t i = 0; i < fan->count; i++) {
        fan->gates[i].result->left_out.beyond_limit += play.unplayed;
    }
    return true;
}

static bool run_exactly(struct source *source, struct fan *fan, const struct machine *first_machine,
                        struct error *error)
{
    struct gate *first = &fan->gates[0];
    struct gate_tally tally;
    source->fetch_tally = fan->count == 1 ? gate_tally_start(&tally, first, first_machine) : NULL;
    bool ran = play_through_gates(source, fan, error);
    for (size_t i = 0; ran && i < fan->count; i++) {
        ran = gate_finish(&fan->gates[i], error);
    }
    source->fetch_tally = NULL;
    if (first->result->has_regions && !first->options->region) {
        source_add_note(source,
                        "The whole run is counted. To count only the marked region '%s', "
                        "give its name to --region.",
                        first->other_region);
    }
    return ran;
}

static bool add_gate(struct fan *fan, const struct machine *machine,
                     const struct run_options *options, struct run_result *result,
                     struct error *error)
{
    struct simulator_parts parts = {
        .engine = options->engine,
        .catalog = &result->catalog,
        .counts = &result->counts,
        .observer = options->observer,
    };
    struct simulator *simulator = simulator_new(machine, parts, error);
    if (simulator) {
        gate_start(&fan->gates[fan->count++], simulator, options, result);
    }
    return simulator != NULL;
}

static void close_gate(struct gate *gate, bool ran)
{
    for (enum level_id id = 0; ran && id < LEVEL_COUNT; id++) {
        gate->result->dirty_lines[id] = simulator_dirty_lines(gate->simulator, id);
    }
    gate->result->cores_used = simulator_cores_used(gate->simulator);
    simulator_free(gate->simulator);
    gate_free(gate);
}

/* A trace does not say by which rules it was recorded. */
static void note_stored_program(struct source *source, const struct machine *machine,
                                const struct catalog *catalog)
{
    if (machine->count == COUNT_CACHEGRIND && catalog_is_of_program(catalog) &&
        strcmp(source->format, "native") == 0) {
        source_add_note(source, "A program's stored trace gives exactly cachegrind's counts only "
                                "if it was recorded with cachesim trace --as-cachegrind.");
    }
}

static bool run_once(struct source *source, const struct machine *const *machines, size_t count,
                     const struct run_options *options, struct run_result *results,
                     struct error *error)
{
    struct fan fan = {.sink = {take_batch, take_marker}};
    bool ran = true;
    for (size_t i = 0; i < count; i++) {
        results[i] = (struct run_result){0};
        ran = ran && add_gate(&fan, machines[i], options, &results[i], error);
    }
    struct simulator *simulator = fan.gates[0].simulator;
    ran = ran &&
          (options->sample ? run_sampled(source, simulator, machines[0], options, results, error)
                           : run_exactly(source, &fan, machines[0], error));
    for (size_t i = 0; i < fan.count; i++) {
        close_gate(&fan.gates[i], ran);
        note_stored_program(source, machines[i], &results[i].catalog);
    }
    return ran;
}

bool run_together(struct source *source, const struct machine *const *machines, size_t count,
                  const struct run_options *options, struct run_result *results,
                  struct error *error)
{
    bool ran = run_once(source, machines, count, options, results, error);
    /* An observer cannot unsee the first attempt. */
    if (ran && options->sample && !options->observer && exact_run_is_better(options, results)) {
        struct run_options exact = *options;
        exact.sample = false;
        run_result_free(results);
        ran = run_once(source, machines, count, &exact, results, error);
        results->sampled = true;
        results->sampling.fraction = 1;
    }
    return ran;
}

bool run_simulation(struct source *source, const struct machine *machine,
                    const struct run_options *options, struct run_result *result,
                    struct error *error)
{
    return run_together(source, &machine, 1, options, result, error);
}

void run_result_free(struct run_result *result)
{
    counts_free(&result->counts);
    catalog_free(&result->catalog);
}
