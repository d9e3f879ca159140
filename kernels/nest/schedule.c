#include "kernels/nest/schedule.h"

#include <string.h>

static void trace_share(struct schedule *schedule, unsigned thread, uint64_t from, uint64_t to)
{
    struct nest nest = layout_nest(&schedule->spec, &schedule->layout, thread);
    nest.walker = &schedule->walker;
    nest.walker->thread = thread;
    walker_aim(nest.walker, from, to);
    schedule->spec.kernel->definition->traced(&nest);
}

static void count_shares(struct schedule *schedule)
{
    const struct kernel_spec *spec = &schedule->spec;
    schedule->share_count = spec->kernel->definition->lockstep ? 1 : spec->value[KEY_THREADS];
    for (unsigned thread = 0; thread < schedule->share_count; thread++) {
        trace_share(schedule, thread, SOURCE_END, SOURCE_END);
        schedule->share_accesses[thread] = schedule->walker.done.accesses;
        schedule->repetition.accesses += schedule->walker.done.accesses;
        schedule->repetition.writes += schedule->walker.done.writes;
    }
}

static void count_touches(struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->layout.array_count; i++) {
        const struct placed_array *placed = &schedule->layout.arrays[i];
        if (layout_maps_anew(&schedule->spec, placed)) {
            schedule->touches += placed->pages;
            schedule->touch_site = schedule->walker.sites.count + 1;
        }
    }
    schedule->repetition.accesses += schedule->touches;
    schedule->repetition.writes += schedule->touches;
}

bool schedule_init(struct schedule *schedule, const struct kernel_spec *spec, bool literal,
                   struct error *error)
{
    memset(schedule, 0, sizeof *schedule);
    schedule->spec = *spec;
    schedule->walker.literal = literal;
    if (!layout_plan(spec, &schedule->layout, error)) {
        return false;
    }
    count_shares(schedule);
    count_touches(schedule);
    if (schedule->repetition.accesses > MAX_TRACE_ACCESSES / spec->value[KEY_REPS]) {
        return FAIL(error, "the loops would make %.3g accesses; the limit is %.3g",
                    (double)schedule->repetition.accesses * (double)spec->value[KEY_REPS],
                    (double)MAX_TRACE_ACCESSES);
    }
    return true;
}

struct source_totals schedule_totals(const struct schedule *schedule)
{
    uint64_t reps = schedule->spec.value[KEY_REPS];
    struct source_totals totals = {.accesses = schedule->repetition.accesses * reps};
    totals.of_kind[ACCESS_WRITE] = schedule->repetition.writes * reps;
    totals.of_kind[ACCESS_READ] = totals.accesses - totals.of_kind[ACCESS_WRITE];
    totals.fresh_bytes = schedule->touches * reps * KERNEL_PAGE_BYTES;
    return totals;
}

/* One byte of each page is written: the array's first, then the first of each later page. */
static void touch_array(struct schedule *schedule, const struct placed_array *placed)
{
    struct walker *walker = &schedule->walker;
    struct marker fresh = {
        .kind = MARKER_FRESH_PAGES,
        .address = placed->first_page,
        .bytes = placed->pages * KERNEL_PAGE_BYTES,
    };
    bool in_window = walker->done.accesses >= walker->from && !walker_finished(walker);
    if (in_window && !batcher_add_marker(&walker->batcher, &fresh)) {
        walker_fail(walker);
    }
    struct access touch = {placed->array.address, schedule->touch_site, 1, ACCESS_WRITE, 0};
    walker_access(walker, touch);
    touch.address = placed->first_page + KERNEL_PAGE_BYTES;
    int64_t stride = KERNEL_PAGE_BYTES;
    walker_add_run(walker, &(struct run){&touch, &stride, 1, placed->pages - 1});
}

static void play_touches(struct schedule *schedule, uint64_t from, uint64_t to)
{
    walker_aim(&schedule->walker, from, to);
    for (size_t i = 0; i < schedule->layout.array_count; i++) {
        if (layout_maps_anew(&schedule->spec, &schedule->layout.arrays[i])) {
            touch_array(schedule, &schedule->layout.arrays[i]);
        }
    }
}

/* The accesses made by all threads in the rounds of turns before this one. */
static uint64_t round_start(const struct schedule *schedule, uint64_t round)
{
    uint64_t position = 0;
    for (unsigned thread = 0; thread < schedule->share_count; thread++) {
        position += MIN_OF(schedule->share_accesses[thread], round * TURN_ACCESSES);
    }
    return position;
}

static uint64_t round_containing(const struct schedule *schedule, uint64_t position)
{
    uint64_t least = 0;
    uint64_t most = position / TURN_ACCESSES;
    while (least < most) {
        uint64_t middle = most - (most - least) / 2;
        if (round_start(schedule, middle) <= position) {
            least = middle;
        } else {
            most = middle - 1;
        }
    }
    return least;
}

static void play_turns(struct schedule *schedule, uint64_t from, uint64_t to)
{
    uint64_t round = round_containing(schedule, from);
    uint64_t position = round_start(schedule, round);
    for (; position < to && !schedule->walker.failed; round++) {
        for (unsigned thread = 0; thread < schedule->share_count && position < to; thread++) {
            uint64_t made = MIN_OF(schedule->share_accesses[thread], round * TURN_ACCESSES);
            uint64_t turn = MIN_OF(schedule->share_accesses[thread] - made, TURN_ACCESSES);
            uint64_t first = MAX_OF(from, position) - position;
            uint64_t end = MIN_OF(turn, to - position);
            if (first < end) {
                trace_share(schedule, thread, made + first, made + end);
            }
            position += turn;
        }
    }
}

static void play_repetition(struct schedule *schedule, uint64_t from, uint64_t to)
{
    if (from < schedule->touches) {
        play_touches(schedule, from, to);
    }
    if (to <= schedule->touches) {
        return;
    }
    from = MAX_OF(from, schedule->touches) - schedule->touches;
    to -= schedule->touches;
    if (schedule->share_count == 1) {
        trace_share(schedule, 0, from, to);
    } else {
        play_turns(schedule, from, to);
    }
}

bool schedule_play(struct schedule *schedule, uint64_t from, uint64_t to, struct sink *sink,
                   struct error *error)
{
    struct walker *walker = &schedule->walker;
    uint64_t length = schedule->repetition.accesses;
    walker->failed = false;
    batcher_start(&walker->batcher, sink, error);
    while (from < to && !walker->failed) {
        uint64_t start = from - from % length;
        uint64_t end = MIN_OF(to, start + length);
        play_repetition(schedule, from - start, end - start);
        from = end;
    }
    return !walker->failed && batcher_flush(&walker->batcher);
}
