#include "sim/engine/model_runner.h"

#include "sim/engine/express/express.h"
#include "sim/engine/span.h"

enum {
    UNROLLED_ACCESSES = 4 * MAX_LOOP_STREAMS,
    SHORTEST_SKIPPED_LOOP = 4,
    LONGEST_SPAN = MAX_SITES, /* what express_repeat can take */
};

/* The counters that an undisturbed iteration can move. */
struct hit_counters {
    uint64_t *counters[4];
    uint64_t before[4];
};

void leave_express(struct model_runner *runner)
{
    express_hand_over(runner->express);
    express_free(runner->express);
    runner->express = NULL;
}

ALWAYS_INLINE void simulate(struct model_runner *runner, const struct access *accesses,
                            size_t count)
{
    size_t taken = 0;
    if (runner->express) {
        taken = runner->code->express_enter(runner->express, accesses, count);
        if (LIKELY(taken == count)) {
            return;
        }
        leave_express(runner);
    }
    struct model *model = runner->model;
    model->cores[0]->levels[LEVEL_L1D]->code.simulate(model, accesses + taken, count - taken);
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
static void simulate_span(struct model_runner *runner, struct access *accesses,
                          const struct run *loop, uint64_t iterations, struct hit_counters *hits)
{
    struct model *model = runner->model;
    do {
        for (size_t i = 0; i < COUNT_OF(hits->counters); i++) {
            hits->before[i] = *hits->counters[i];
        }
        model->disturbed = false;
        simulate(runner, accesses, loop->length);
        advance_streams(accesses, loop->strides, loop->length, 1);
    } while (--iterations > 0 && model->disturbed);
    if (iterations == 0) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(hits->counters); i++) {
        *hits->counters[i] += iterations * (*hits->counters[i] - hits->before[i]);
    }
    if (runner->express) {
        express_repeat(runner->express, iterations);
    } else if (model->observer) {
        note_repeats(model, &(struct run){accesses, loop->strides, loop->length, iterations});
    }
    advance_streams(accesses, loop->strides, loop->length, iterations);
}

/* Spells out several iterations at a time, so that a short loop needs fewer calls. */
static void simulate_unrolled(struct model_runner *runner, const struct run *loop)
{
    struct access accesses[UNROLLED_ACCESSES];
    int64_t strides[UNROLLED_ACCESSES];
    uint64_t at_once = MIN_OF(UNROLLED_ACCESSES / loop->length, loop->iterations);
    size_t count = 0;
    for (uint64_t iteration = 0; iteration < at_once; iteration++) {
        for (size_t i = 0; i < loop->length; i++, count++) {
            accesses[count] = run_access(loop, iteration, i);
            strides[count] = loop->strides[i];
        }
    }
    uint64_t left = loop->iterations;
    for (; left > at_once; left -= at_once) {
        simulate(runner, accesses, count);
        advance_streams(accesses, strides, count, at_once);
    }
    simulate(runner, accesses, left * loop->length);
}

/* The express engine charges a miss in a repeated iteration to the array of the first. */
static bool keeps_to_its_arrays(const struct catalog *catalog, const struct run *loop)
{
    for (size_t i = 0; i < loop->length; i++) {
        if (loop->strides[i] != 0) {
            struct access first = loop->accesses[i];
            uint64_t last = run_access(loop, loop->iterations - 1, i).address;
            struct extent extent = catalog_find(catalog, first.address);
            if (last < extent.first || last > extent.last ||
                (last < first.address) != (loop->strides[i] < 0)) {
                return false;
            }
        }
    }
    return true;
}

static void simulate_loop(struct model_runner *runner, const struct run *loop)
{
    struct model *model = runner->model;
    if (!runner->may_skip || loop->iterations < SHORTEST_SKIPPED_LOOP) {
        simulate_unrolled(runner, loop);
        return;
    }
    struct access accesses[MAX_LOOP_STREAMS];
    struct span_finder finder;
    span_finder_start(&finder);
    for (size_t i = 0; i < loop->length; i++) {
        accesses[i] = loop->accesses[i];
        span_finder_add(&finder, i, model_view(model, accesses[i]).size, loop->strides[i],
                        first_level_for(model, accesses[i])->line_bytes);
    }
    if (!finder.worthwhile || (runner->express && !keeps_to_its_arrays(model->catalog, loop))) {
        simulate_unrolled(runner, loop);
        return;
    }
    struct machine_counts *total = &model->counts->total;
    struct hit_counters hits = {.counters = {
                                    &total->levels[LEVEL_L1D].lookups[REQUEST_READ],
                                    &total->levels[LEVEL_L1D].lookups[model->store_request],
                                    &total->levels[LEVEL_L1I].lookups[REQUEST_FETCH],
                                    &total->tlbs[TLB_FIRST].lookups,
                                }};
    uint64_t length = 0;
    for (uint64_t left = loop->iterations; left > 0;) {
        if (length == 0 || length != finder.steady || length > left) {
            length = span_length(&finder, accesses, MIN_OF(left, LONGEST_SPAN));
        }
        simulate_span(runner, accesses, loop, length, &hits);
        left -= length;
    }
}

void run_model(struct model_runner *runner, const struct batch *batch)
{
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->iterations == 1) {
            simulate(runner, run->accesses, run->length);
        } else if (run->length > 0) {
            simulate_loop(runner, run);
        }
    }
}
