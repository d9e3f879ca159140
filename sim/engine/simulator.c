#include "sim/engine/simulator.h"

#include "sim/engine/engine.h"
#include "sim/engine/express/express.h"
#include "sim/engine/model_runner.h"
#include "sim/engine/pipeline/rounds.h"
#include "sim/model/maintenance.h"

#include <stdlib.h>

struct simulator {
    struct sink sink;
    struct catalog *catalog;
    struct model *model;
    struct pipeline *pipeline; /* holds the lines instead of the model, unless it is NULL */
    struct model_runner runner;
};

static bool make_room_for_counts(struct simulator *simulator)
{
    const struct catalog *catalog = simulator->catalog;
    return counts_reserve(simulator->model->counts, catalog->site_count, catalog->array_count);
}

bool simulator_settle(struct simulator *simulator, struct error *error)
{
    if (simulator->pipeline) {
        pipeline_post(simulator->pipeline, 1);
    }
    if (simulator->runner.express) {
        express_post(simulator->runner.express);
    }
    model_deliver_outcomes(simulator->model);
    return !simulator->model->out_of_memory || out_of_memory(error);
}

static bool start_threads(struct model *model, const struct batch *batch)
{
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        for (size_t i = 0; i < run->length; i++) {
            uint8_t thread = run->accesses[i].thread;
            if (!model->core_of_thread[thread] && !model_start_thread(model, thread)) {
                return false;
            }
        }
    }
    return true;
}

static bool take_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    struct simulator *simulator = (struct simulator *)sink;
    struct model *model = simulator->model;
    struct survey survey = survey_batch(batch, model->counts, simulator->catalog->site_count);
    if (survey.has_other_threads && !start_threads(model, batch)) {
        return out_of_memory(error);
    }
    if (simulator->pipeline && pipeline_accepts(simulator->pipeline, &survey)) {
        pipeline_count_lookups(simulator->pipeline, &survey);
        run_skipping_rounds(simulator->pipeline, batch);
        return true;
    }
    if (simulator->pipeline) {
        pipeline_post(simulator->pipeline, 1);
        pipeline_hand_over(simulator->pipeline);
        pipeline_free(simulator->pipeline);
        simulator->pipeline = NULL;
    }
    if (simulator->runner.express && !express_admit(simulator->runner.express, &survey)) {
        leave_express(&simulator->runner);
    }
    run_model(&simulator->runner, batch);
    return !model->out_of_memory || out_of_memory(error);
}

static void forget_extents(struct simulator *simulator)
{
    model_forget_extent(simulator->model);
    if (simulator->pipeline) {
        simulator->pipeline->first_current_account = simulator->pipeline->account_count;
    }
    if (simulator->runner.express) {
        payers_close(simulator->runner.express->caches);
    }
}

static bool take_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    struct simulator *simulator = (struct simulator *)sink;
    struct model *model = simulator->model;
    model_deliver_outcomes(model);
    if (simulator->runner.express) {
        express_drain(simulator->runner.express);
    }
    if (marker->kind == MARKER_FRESH_PAGES) {
        model->counts->total.fresh_bytes += marker->bytes;
        maintenance_unmap(model, marker->address, marker->bytes);
    } else if (marker->kind == MARKER_PLACE || marker->kind == MARKER_RELEASE) {
        forget_extents(simulator);
    }
    return catalog_apply(simulator->catalog, marker, error) &&
           (make_room_for_counts(simulator) || out_of_memory(error));
}

static bool repeats_change_nothing(const struct machine *machine, const struct observer *observer)
{
    return policy_ignores_repeats(&machine->levels[LEVEL_L1I].policy) &&
           policy_ignores_repeats(&machine->levels[LEVEL_L1D].policy) &&
           !(observer && observer->wants_every_access);
}

static bool start(struct simulator *simulator, const struct machine *machine,
                  struct simulator_parts parts, bool takes_shortcuts)
{
    const struct level_code *codes = simulator->runner.code->level_codes;
    while (!takes_shortcuts && codes->form) {
        codes++;
    }
    simulator->model = model_new(machine, codes, parts.catalog, parts.observer);
    if (!simulator->model) {
        return false;
    }
    simulator->runner.model = simulator->model;
    simulator->model->weight = 1;
    model_count_into(simulator->model, parts.counts);
    if (takes_shortcuts && pipeline_suits(simulator->model)) {
        simulator->pipeline = pipeline_new(simulator->model, simulator->runner.code);
    } else if (simulator->runner.may_skip && express_suits(simulator->model)) {
        simulator->runner.express = express_new(simulator->model);
    }
    return make_room_for_counts(simulator);
}

struct simulator *simulator_new(const struct machine *machine, struct simulator_parts parts,
                                struct error *error)
{
    const struct engine *engine = engine_find(parts.engine, error);
    if (!engine) {
        return NULL;
    }
    struct simulator *simulator = malloc(sizeof *simulator);
    if (simulator) {
        *simulator = (struct simulator){
            .sink = {take_batch, take_marker},
            .runner.code = engine->code,
            .catalog = parts.catalog,
            .runner.may_skip =
                engine->takes_shortcuts && repeats_change_nothing(machine, parts.observer),
        };
    }
    if (!simulator || !start(simulator, machine, parts, engine->takes_shortcuts)) {
        simulator_free(simulator);
        out_of_memory(error);
        return NULL;
    }
    return simulator;
}

void simulator_free(struct simulator *simulator)
{
    if (simulator) {
        pipeline_free(simulator->pipeline);
        express_free(simulator->runner.express);
        model_free(simulator->model);
        free(simulator);
    }
}

struct sink *simulator_sink(struct simulator *simulator)
{
    return &simulator->sink;
}

bool simulator_count_into(struct simulator *simulator, struct counts *counts, double weight,
                          struct error *error)
{
    if (!simulator_settle(simulator, error)) {
        return false;
    }
    simulator->model->weight = weight;
    model_count_into(simulator->model, counts);
    return make_room_for_counts(simulator) || out_of_memory(error);
}

bool simulator_finish(struct simulator *simulator, struct error *error)
{
    if (simulator->model->machine.count == COUNT_DINERO) {
        maintenance_clean_all(simulator->model);
    }
    return simulator_settle(simulator, error);
}

uint64_t simulator_dirty_lines(const struct simulator *simulator, enum level_id level)
{
    if (simulator->runner.express) {
        return express_dirty_lines(simulator->runner.express, level);
    }
    return simulator->pipeline ? pipeline_dirty_lines(simulator->pipeline, level)
                               : maintenance_dirty_lines(simulator->model, level);
}

uint32_t simulator_cores_used(const struct simulator *simulator)
{
    return simulator->model->core_count;
}
