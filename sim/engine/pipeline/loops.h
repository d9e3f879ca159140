/* The pipeline's first level on loop records. A loop is first boiled down to its data streams, each
 * with its account found once; if it cannot be, it goes through access by access. */
#ifndef SIM_ENGINE_PIPELINE_LOOPS_H
#define SIM_ENGINE_PIPELINE_LOOPS_H

#include "sim/engine/pipeline/accesses.h"
#include "sim/engine/span.h"

#include <string.h>

enum {
    SHORTEST_LEAN_LOOP = 6
};

struct lean_loop {
    size_t length;
    struct access accesses[MAX_LOOP_STREAMS];
    int64_t strides[MAX_LOOP_STREAMS];
    uint32_t dirty[MAX_LOOP_STREAMS];
    uint32_t accounts[MAX_LOOP_STREAMS];
    uint32_t iterations_at_once; /* that the queue has room for */
    bool has_fetches;
    uint64_t fetch_straddles;
};

ALWAYS_INLINE bool never_straddles(struct access access, int64_t stride, uint32_t line_shift)
{
    /* The offset in a line can reach any value that is congruent modulo this. */
    uint64_t step = (uint64_t)stride | UINT64_C(1) << line_shift;
    step &= -step;
    return (access.address & (step - 1)) + access.size <= step;
}

ALWAYS_INLINE bool add_data_stream(struct pipeline *pipeline, struct lean_loop *lean,
                                   struct access access, int64_t stride, uint64_t iterations)
{
    const struct entrance *entrance = &pipeline->entrances[access.kind];
    size_t next = lean->length;
    if (!never_straddles(access, stride, pipeline->line_shift)) {
        return false;
    }
    /* An access that repeats the one before can only hit, and dirty the line. */
    if (next > 0 && lean->accesses[next - 1].address == access.address &&
        lean->strides[next - 1] == stride) {
        lean->dirty[next - 1] |= entrance->dirty;
        return true;
    }
    lean->accesses[next] = access;
    lean->strides[next] = stride;
    lean->dirty[next] = entrance->dirty;
    lean->accounts[next] =
        pipeline_account_for(pipeline, access.site, entrance->class, access.address);
    lean->length++;
    const struct account *account = &pipeline->accounts[lean->accounts[next]];
    return access.address + (iterations - 1) * (uint64_t)stride - account->first <= account->reach;
}

/* Fetches that stay where they are, in no more lines than there are ways, hit after one round. */
ALWAYS_INLINE bool boil_down(struct pipeline *pipeline, const struct run *loop,
                             struct lean_loop *lean)
{
    uint32_t shift = pipeline->line_shift;
    uint64_t code_lines = 0;
    uint64_t code_line = UINT64_MAX;
    lean->length = lean->fetch_straddles = 0;
    /* Enough for the streams, and for every line of a first round of fetches and data. */
    pipeline_reserve_accounts(pipeline, 3 * loop->length + 2 * RECENCY_MAX_WAYS);
    for (size_t i = 0; i < loop->length; i++) {
        struct access access = model_view(pipeline->model, loop->accesses[i]);
        if (access.kind == ACCESS_FETCH) {
            uint64_t first = access.address >> shift;
            uint64_t last = (access.address + access.size - 1) >> shift;
            code_lines += last - first + (first != code_line);
            code_line = last;
            lean->fetch_straddles += last - first;
            if (loop->strides[i] != 0 ||
                code_lines > pipeline->stages[LEVEL_L1I].shape.last_way + 1) {
                return false;
            }
        } else if (access.kind != ACCESS_IGNORED &&
                   !add_data_stream(pipeline, lean, access, loop->strides[i], loop->iterations)) {
            return false;
        }
    }
    lean->iterations_at_once = QUEUE_SLACK / 2 / MAX_OF((uint32_t)lean->length, 1);
    lean->has_fetches = code_lines > 0;
    return true;
}

/* Visits each stream's line, `count` times, moving `step` iterations on after each. The queue must
 * have room for that. `length` is the loop's. */
ALWAYS_INLINE void visit_streams(struct pipeline *pipeline, struct stage_shape shape,
                                 uint32_t line_shift, struct lean_loop *lean, size_t length,
                                 uint64_t count, uint64_t step)
{
    struct stage *stage = &pipeline->stages[LEVEL_L1D];
    struct queued *out = pipeline->queue_end;
    uint64_t addresses[MAX_LOOP_STREAMS];
    uint64_t strides[MAX_LOOP_STREAMS];
#pragma GCC unroll 3
    for (size_t i = 0; i < length; i++) {
        addresses[i] = lean->accesses[i].address;
        strides[i] = step * (uint64_t)lean->strides[i];
        lean->accesses[i].address += count * strides[i];
    }
    for (; count > 0; count--) {
#pragma GCC unroll 3
        for (size_t i = 0; i < length; i++) {
            uint32_t word = word_at(addresses[i], line_shift);
            uint32_t victim;
            addresses[i] += strides[i];
            if (!stage_visit_first(&shape, word, lean->dirty[i], &victim)) {
                uint32_t account = lean->accounts[i];
                stage->misses[account]++;
                *out = (struct queued){word, account};
                out = stage_evict(stage, victim, out + 1);
            }
        }
    }
    pipeline->queue_end = out;
}

static NEVER_INLINE void visit_within_room(struct pipeline *pipeline, struct lean_loop *lean,
                                           uint64_t count, uint64_t step)
{
    const struct stage_shape *shape = &pipeline->stages[LEVEL_L1D].shape;
    uint32_t shift = pipeline->line_shift;
    if (!has_shape(shape, 8, true)) {
        visit_streams(pipeline, *shape, shift, lean, lean->length, count, step);
        return;
    }
    struct stage_shape usual = shape_with_ways(*shape, 8, true);
    if (lean->length == 2 && shift == 6 && shape->set_count == 64) {
        usual.set_count = 64;
        visit_streams(pipeline, usual, 6, lean, 2, count, step);
    } else {
        visit_streams(pipeline, usual, shift, lean, lean->length, count, step);
    }
}

/* True if there were only hits. */
ALWAYS_INLINE bool visit(struct pipeline *pipeline, struct lean_loop *lean, uint64_t count,
                         uint64_t step)
{
    bool only_hits = true;
    while (count > 0) {
        const struct queued *before = pipeline->queue_end;
        uint64_t part = MIN_OF(count, lean->iterations_at_once);
        visit_within_room(pipeline, lean, part, step);
        count -= part;
        only_hits &= pipeline->queue_end == before;
        if (pipeline->queue_end >= pipeline->queue + QUEUE_LENGTH) {
            pipeline_flow(pipeline);
        }
    }
    return only_hits;
}

static inline void run_lean_loop(struct pipeline *pipeline, struct lean_loop *lean, uint64_t left)
{
    struct span_finder finder;
    span_finder_start(&finder);
    for (size_t i = 0; i < lean->length; i++) {
        span_finder_add(&finder, i, 1, lean->strides[i], UINT32_C(1) << pipeline->line_shift);
    }
    if (!finder.worthwhile) {
        visit(pipeline, lean, left, 1);
        return;
    }
    /* With a way for each stream, the first iteration of a span leaves all its lines in. */
    bool settles_at_once = lean->length <= pipeline->stages[LEVEL_L1D].shape.last_way + 1;
    while (left > 0) {
        uint64_t span = span_length(&finder, lean->accesses, left);
        uint64_t count = span == finder.steady && settles_at_once ? left / span : 1;
        if (settles_at_once) {
            visit(pipeline, lean, count, span);
        } else if (visit(pipeline, lean, 1, 1)) {
            advance_streams(lean->accesses, lean->strides, lean->length, span - 1);
        } else {
            span = 1;
        }
        left -= count * span;
    }
}

static inline void run_loop_in_full(struct pipeline *pipeline, const struct run *loop)
{
    struct access accesses[MAX_LOOP_STREAMS];
    memcpy(accesses, loop->accesses, loop->length * sizeof *accesses);
    for (uint64_t iteration = 0; iteration < loop->iterations; iteration++) {
        enter_accesses(pipeline, accesses, loop->length);
        advance_streams(accesses, loop->strides, loop->length, 1);
    }
}

static inline void run_loop(struct pipeline *pipeline, const struct run *loop)
{
    struct lean_loop lean;
    uint64_t left = loop->iterations;
    if (left < SHORTEST_LEAN_LOOP || !boil_down(pipeline, loop, &lean)) {
        run_loop_in_full(pipeline, loop);
        return;
    }
    if (lean.has_fetches) {
        enter_accesses(pipeline, loop->accesses, loop->length);
        advance_streams(lean.accesses, lean.strides, lean.length, 1);
        left--;
        if (pipeline->model->machine.count != COUNT_CACHEGRIND) {
            pipeline->stages[LEVEL_L1I].extra_lookups[REQUEST_FETCH] += left * lean.fetch_straddles;
        }
    }
    run_lean_loop(pipeline, &lean, left);
}

static void run_pipeline(struct pipeline *pipeline, const struct batch *batch)
{
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->iterations > 1) {
            run_loop(pipeline, run);
        } else {
            enter_accesses(pipeline, run->accesses, run->length);
        }
    }
}

#endif
