#include "sim/engine/model_runner.h"

#include "sim/engine/span.h"

/* The counters that an undisturbed iteration can move. */
struct hit_counters {
    uint64_t *counters[4];
    uint64_t before[4];
};

static void simulate(struct model *model, const struct access *accesses, size_t count)
{
    model->cores[0]->levels[LEVEL_L1D]->code.simulate(model, accesses, count);
}

static struct level *first_level_for(const struct model *model, struct access access)
{
    bool is_fetch = model->treated_as[access.kind] == ACCESS_FETCH;
    return model->core_of_thread[access.thread]->levels[is_fetch ? LEVEL_L1I : LEVEL_L1D];
}

static void note_repeats(struct model *model, const struct run *rest)
{
    for (size_t i = 0; i < rest->length; i++) {
        model->current = model_view(model, rest->accesses[i]);
        enum access_kind kind = model->current.kind;
        for (int pass = 0; kind <= ACCESS_FETCH && pass <= (kind == ACCESS_MODIFY); pass++) {
            struct outcome *outcome =
                model_add_outcome(model, first_level_for(model, rest->accesses[i]), OUTCOME_REPEATS,
                                  request_for(model, pass ? ACCESS_WRITE : kind));
            outcome->repeats = (uint32_t)rest->iterations;
            outcome->stride = (int32_t)rest->strides[i];
        }
    }
}

/* Simulates a span until an iteration is undisturbed, and then only counts the rest. */
static void simulate_span(struct model *model, struct access *accesses, const struct run *loop,
                          uint64_t iterations, struct hit_counters *hits)
{
    do {
        for (size_t i = 0; i < COUNT_OF(hits->counters); i++) {
            hits->before[i] = *hits->counters[i];
        }
        model->disturbed = false;
        simulate(model, accesses, loop->length);
        advance_streams(accesses, loop->strides, loop->length, 1);
    } while (--iterations > 0 && model->disturbed);
    if (iterations == 0) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(hits->counters); i++) {
        *hits->counters[i] += iterations * (*hits->counters[i] - hits->before[i]);
    }
    if (model->observer) {
        note_repeats(model, &(struct run){accesses, loop->strides, loop->length, iterations});
    }
    advance_streams(accesses, loop->strides, loop->length, iterations);
}

static void simulate_loop(struct model *model, const struct run *loop, bool may_skip)
{
    struct access accesses[MAX_LOOP_STREAMS];
    struct span_finder finder;
    span_finder_start(&finder);
    for (size_t i = 0; i < loop->length; i++) {
        accesses[i] = loop->accesses[i];
        span_finder_add(&finder, i, model_view(model, accesses[i]).size, loop->strides[i],
                        first_level_for(model, accesses[i])->line_bytes);
    }
    if (!may_skip || !finder.worthwhile) {
        for (uint64_t iteration = 0; iteration < loop->iterations; iteration++) {
            simulate(model, accesses, loop->length);
            advance_streams(accesses, loop->strides, loop->length, 1);
        }
        return;
    }
    struct machine_counts *total = &model->counts->total;
    struct hit_counters hits = {.counters = {
                                    &total->levels[LEVEL_L1D].lookups[REQUEST_READ],
                                    &total->levels[LEVEL_L1D].lookups[model->store_request],
                                    &total->levels[LEVEL_L1I].lookups[REQUEST_FETCH],
                                    &total->tlbs[TLB_FIRST].lookups,
                                }};
    for (uint64_t left = loop->iterations; left > 0;) {
        uint64_t length = span_length(&finder, accesses, left);
        simulate_span(model, accesses, loop, length, &hits);
        left -= length;
    }
}

void run_model(struct model *model, const struct batch *batch, bool may_skip)
{
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->iterations == 1) {
            simulate(model, run->accesses, run->length);
        } else {
            simulate_loop(model, run, may_skip);
        }
    }
}
