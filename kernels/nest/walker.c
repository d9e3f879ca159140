#include "kernels/nest/walker.h"

#include "trace/slice.h"

void walker_aim(struct walker *walker, uint64_t from, uint64_t to)
{
    walker->done = (struct tally){0};
    walker->from = from;
    walker->to = walker->failed ? 0 : to;
}

void walker_fail(struct walker *walker)
{
    walker->failed = true;
    walker->to = 0;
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

uint64_t walker_jump_even(struct walker *walker, struct loop *loop, uint64_t index)
{
    struct tally each = difference(walker->done, loop->mark);
    uint64_t skipped = iterations_before_last(loop, index);
    if (each.accesses > 0) {
        skipped = MIN_OF(skipped, (walker->from - walker->done.accesses) / each.accesses);
    }
    loop->mark = walker->done = add_times(walker->done, each, skipped);
    return index + skipped * loop->step;
}

/* `done` after `count` more iterations, each making `slope` more than the one before. */
static struct tally after_sloped(struct tally done, struct tally latest, struct tally slope,
                                 uint64_t count)
{
    return add_times(add_times(done, latest, count), slope, count * (count + 1) / 2);
}

uint64_t walker_jump_sloped(struct walker *walker, struct loop *loop, uint64_t index)
{
    struct tally latest = difference(walker->done, loop->mark);
    struct tally slope = difference(latest, loop->previous);
    uint64_t skipped = 0;
    uint64_t most = loop->has_previous ? iterations_before_last(loop, index) : 0;
    while (skipped < most) {
        uint64_t middle = most - (most - skipped) / 2;
        if (after_sloped(walker->done, latest, slope, middle).accesses <= walker->from) {
            skipped = middle;
        } else {
            most = middle - 1;
        }
    }
    loop->mark = walker->done = after_sloped(walker->done, latest, slope, skipped);
    loop->previous = add_times(latest, slope, skipped);
    loop->has_previous = true;
    return index + skipped * loop->step;
}

bool walker_skip(struct walker *walker, struct tally block)
{
    /* The first block is always entered, so that its sites are found. */
    bool may_skip = !walker->literal && walker->done.accesses > 0;
    bool before = may_skip && walker->done.accesses + block.accesses <= walker->from;
    if (!before && !walker_finished(walker)) {
        return false;
    }
    walker->done = add_times(walker->done, block, 1);
    return true;
}

/* `start` is the position of the run's first access. */
static bool deliver(struct walker *walker, const struct run *run, uint64_t start)
{
    struct batcher *batcher = &walker->batcher;
    if (run->iterations > 1 && start >= walker->from && walker->done.accesses <= walker->to) {
        return batcher_add_run(batcher, run);
    }
    uint64_t from = MAX_OF(walker->from, start) - start;
    return batcher_flush(batcher) &&
           slice_run(run, from, walker->to - start, batcher->sink, batcher->error);
}

void walker_add_run(struct walker *walker, const struct run *run)
{
    uint64_t start = walker->done.accesses;
    struct tally each = {run->length, 0};
    for (size_t i = 0; walker->from == SOURCE_END && i < run->length; i++) {
        each.writes += run->accesses[i].kind == ACCESS_WRITE;
    }
    walker->done = add_times(walker->done, each, run->iterations);
    bool in_window = walker->done.accesses > walker->from && start < walker->to;
    if (in_window && !deliver(walker, run, start)) {
        walker_fail(walker);
    }
}

void walker_add_captured(struct walker *walker, uint64_t iterations)
{
    size_t streams = (walker->captured_end - walker->captured) / 2;
    int64_t strides[MAX_LOOP_STREAMS];
    for (size_t i = 0; i < streams; i++) {
        strides[i] = (int64_t)(walker->captured[streams + i].address - walker->captured[i].address);
    }
    walker->capturing = false;
    walker_add_run(walker, &(struct run){walker->captured, strides, streams, iterations});
}

bool walker_end_burst(struct walker *walker)
{
    size_t length = walker->captured_end - walker->captured;
    walker->capturing = false;
    walker_add_run(walker, &(struct run){walker->captured, NULL, length, 1});
    return false;
}
