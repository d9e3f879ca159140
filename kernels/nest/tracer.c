#include "kernels/nest/tracer.h"

#include "trace/slice.h"

void tracer_aim(struct tracer *tracer, uint64_t from, uint64_t to)
{
    tracer->done = (struct tally){0};
    tracer->from = from;
    tracer->to = tracer->failed ? 0 : to;
}

void tracer_fail(struct tracer *tracer)
{
    tracer->failed = true;
    tracer->to = 0;
}

/* Counts are modulo 2^64, so a difference may stand for a negative number. */
static struct tally difference(struct tally a, struct tally b)
{
    return (struct tally){a.accesses - b.accesses, a.writes - b.writes};
}

static struct tally add_times(struct tally sum, struct tally term, uint64_t times)
{
    return (struct tally){sum.accesses + term.accesses * times, sum.writes + term.writes * times};
}

/* The last iteration may differ from the others, so it is always run. */
static uint64_t iterations_before_last(const struct loop *loop, uint64_t index)
{
    return index < loop->end ? (loop->end - index - 1) / loop->step : 0;
}

uint64_t tracer_jump_even(struct tracer *tracer, struct loop *loop, uint64_t index)
{
    struct tally each = difference(tracer->done, loop->mark);
    uint64_t skipped = iterations_before_last(loop, index);
    if (each.accesses > 0) {
        skipped = MIN_OF(skipped, (tracer->from - tracer->done.accesses) / each.accesses);
    }
    loop->mark = tracer->done = add_times(tracer->done, each, skipped);
    return index + skipped * loop->step;
}

/* `done` after `count` more iterations, each making `slope` more than the one before. */
static struct tally after_sloped(struct tally done, struct tally latest, struct tally slope,
                                 uint64_t count)
{
    return add_times(add_times(done, latest, count), slope, count * (count + 1) / 2);
}

uint64_t tracer_jump_sloped(struct tracer *tracer, struct loop *loop, uint64_t index)
{
    struct tally latest = difference(tracer->done, loop->mark);
    struct tally slope = difference(latest, loop->previous);
    uint64_t skipped = 0;
    uint64_t most = loop->has_previous ? iterations_before_last(loop, index) : 0;
    while (skipped < most) {
        uint64_t middle = most - (most - skipped) / 2;
        if (after_sloped(tracer->done, latest, slope, middle).accesses <= tracer->from) {
            skipped = middle;
        } else {
            most = middle - 1;
        }
    }
    loop->mark = tracer->done = after_sloped(tracer->done, latest, slope, skipped);
    loop->previous = add_times(latest, slope, skipped);
    loop->has_previous = true;
    return index + skipped * loop->step;
}

bool tracer_skip(struct tracer *tracer, struct tally block)
{
    /* The first block is always entered, so that its sites are found. */
    bool may_skip = !tracer->literal && tracer->done.accesses > 0;
    bool before = may_skip && tracer->done.accesses + block.accesses <= tracer->from;
    if (!before && !tracer_finished(tracer)) {
        return false;
    }
    tracer->done = add_times(tracer->done, block, 1);
    return true;
}

/* `start` is the position of the run's first access. */
static bool deliver(struct tracer *tracer, const struct run *run, uint64_t start)
{
    struct batcher *batcher = &tracer->batcher;
    if (start >= tracer->from && tracer->done.accesses <= tracer->to) {
        return batcher_add_run(batcher, run);
    }
    uint64_t from = MAX_OF(tracer->from, start) - start;
    return batcher_flush(batcher) &&
           slice_run(run, from, tracer->to - start, batcher->sink, batcher->error);
}

void tracer_add_run(struct tracer *tracer, const struct run *run)
{
    uint64_t start = tracer->done.accesses;
    struct tally each = {run->length, 0};
    for (size_t i = 0; i < run->length; i++) {
        each.writes += run->accesses[i].kind == ACCESS_WRITE;
    }
    tracer->done = add_times(tracer->done, each, run->iterations);
    bool in_window = tracer->done.accesses > tracer->from && start < tracer->to;
    if (in_window && !deliver(tracer, run, start)) {
        tracer_fail(tracer);
    }
}

void tracer_add_captured(struct tracer *tracer, uint64_t iterations)
{
    size_t streams = tracer->captured_count / 2;
    int64_t strides[MAX_LOOP_STREAMS];
    for (size_t i = 0; i < streams; i++) {
        strides[i] = (int64_t)(tracer->captured[streams + i].address - tracer->captured[i].address);
    }
    tracer->capturing = false;
    tracer_add_run(tracer, &(struct run){tracer->captured, strides, streams, iterations});
}
