#include "sim/analysis/run.h"

#include "sim/analysis/gate_tally.h"
#include "sim/analysis/sample.h"

/* A source that can seek tells its length, so it need not be played beyond the limit. */
static bool play_through_gate(struct source *source, struct gate *gate, struct error *error)
{
    struct watcher *watcher = gate->options->watcher;
    if (!gate->options->limit || !source_can_seek(source)) {
        return play_watched(source, SOURCE_END, &gate->sink, watcher, error);
    }
    struct source_totals totals;
    if (!source->measure(source, &totals, error) ||
        !play_watched(source, gate->end, &gate->sink, watcher, error)) {
        return false;
    }
    gate->result->left_out.beyond_limit = totals.accesses - gate->position;
    return true;
}

static bool run_exactly(struct source *source, struct simulator *simulator,
                        const struct machine *machine, const struct run_options *options,
                        struct run_result *result, struct error *error)
{
    struct gate gate;
    gate_start(&gate, simulator, options, result);
    struct gate_tally tally;
    source->fetch_tally = gate_tally_start(&tally, &gate, machine);
    bool ran = play_through_gate(source, &gate, error) && gate_finish(&gate, error);
    source->fetch_tally = NULL;
    if (result->has_regions && !options->region) {
        source_add_note(source,
                        "The whole run is counted. To count only the marked region '%s', "
                        "give its name to --region.",
                        gate.other_region);
    }
    gate_free(&gate);
    return ran;
}

bool run_simulation(struct source *source, const struct machine *machine,
                    const struct run_options *options, struct run_result *result,
                    struct error *error)
{
    *result = (struct run_result){0};
    struct simulator_parts parts = {
        .engine = options->engine,
        .catalog = &result->catalog,
        .counts = &result->counts,
        .observer = options->observer,
    };
    struct simulator *simulator = simulator_new(machine, parts, error);
    if (!simulator) {
        return false;
    }
    bool ran = options->sample ? run_sampled(source, simulator, machine, options, result, error)
                               : run_exactly(source, simulator, machine, options, result, error);
    for (enum level_id id = 0; ran && id < LEVEL_COUNT; id++) {
        result->dirty_lines[id] = simulator_dirty_lines(simulator, id);
    }
    result->cores_used = simulator_cores_used(simulator);
    simulator_free(simulator);
    return ran;
}

void run_result_free(struct run_result *result)
{
    counts_free(&result->counts);
    catalog_free(&result->catalog);
}
