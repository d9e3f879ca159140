/* Follows one thread through one repetition of a kernel, and delivers the accesses that fall in a
 * window. Before the window it only counts, and jumps over iterations whose counts it can infer. */
#ifndef KERNELS_NEST_TRACER_H
#define KERNELS_NEST_TRACER_H

#include "trace/batcher.h"

enum {
    MAX_FILE_SITES = 64, /* loads and stores in one kernel file */
    SHORTEST_RECORD = 4, /* iterations; a shorter loop costs less written out */
};

struct tally {
    uint64_t accesses;
    uint64_t writes;
};

/* Ids are given in the order in which the sites first run. */
struct site_table {
    uint32_t count;
    uint32_t id_of_slot[MAX_FILE_SITES];
    uint32_t line_of_id[MAX_FILE_SITES + 1];
};

struct tracer {
    struct tally done;
    uint64_t from;
    uint64_t to;
    bool literal; /* runs every iteration: the reference that the shortcuts are tested against */
    bool failed;
    uint8_t thread;

    /* The first two iterations of an innermost loop. */
    bool capturing;
    size_t captured_count;
    struct access captured[2 * MAX_LOOP_STREAMS];

    struct site_table sites;
    struct batcher batcher;
};

struct loop {
    uint64_t end;
    uint64_t step;
    struct tally mark;     /* at the start of the current iteration */
    struct tally previous; /* the counts of the iteration before, once `has_previous` */
    bool has_previous;
};

/* Starts counting from 0 again, to deliver the accesses numbered [from, to). */
void tracer_aim(struct tracer *tracer, uint64_t from, uint64_t to);

/* Ends the tracing after the sink has failed. */
void tracer_fail(struct tracer *tracer);

/* Called after an iteration with the next index; they return the index to go on with. */
uint64_t tracer_jump_even(struct tracer *tracer, struct loop *loop, uint64_t index);
uint64_t tracer_jump_sloped(struct tracer *tracer, struct loop *loop, uint64_t index);

/* Counts a block of accesses as done, if all of it lies outside the window. */
bool tracer_skip(struct tracer *tracer, struct tally block);

void tracer_add_run(struct tracer *tracer, const struct run *run);
void tracer_add_captured(struct tracer *tracer, uint64_t iterations);

static inline bool tracer_finished(const struct tracer *tracer)
{
    return tracer->done.accesses >= tracer->to;
}

static inline bool tracer_skipping(const struct tracer *tracer)
{
    return UNLIKELY(tracer->done.accesses < tracer->from) && !tracer->literal;
}

static inline uint32_t tracer_site(struct tracer *tracer, size_t slot, uint32_t line)
{
    struct site_table *sites = &tracer->sites;
    if (UNLIKELY(sites->id_of_slot[slot] == 0)) {
        sites->id_of_slot[slot] = ++sites->count;
        sites->line_of_id[sites->count] = line;
    }
    return sites->id_of_slot[slot];
}

ALWAYS_INLINE void tracer_access(struct tracer *tracer, struct access access)
{
    if (tracer->capturing) {
        tracer->captured[tracer->captured_count++] = access;
        return;
    }
    uint64_t position = tracer->done.accesses++;
    tracer->done.writes += access.kind == ACCESS_WRITE;
    if (position >= tracer->from && position < tracer->to &&
        UNLIKELY(!batcher_add(&tracer->batcher, access))) {
        tracer_fail(tracer);
    }
}

static inline uint64_t tracer_enter_inner(struct tracer *tracer, uint64_t first, uint64_t end,
                                          uint64_t step)
{
    tracer->capturing = first + (SHORTEST_RECORD - 1) * step < end && !tracer->literal;
    tracer->captured_count = 0;
    return first;
}

static inline uint64_t tracer_next_inner(struct tracer *tracer, uint64_t index, uint64_t first,
                                         uint64_t end, uint64_t step)
{
    if (!tracer->capturing || index == first) {
        return index + step;
    }
    tracer_add_captured(tracer, (end - first + step - 1) / step);
    return end;
}

#endif
