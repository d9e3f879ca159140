#include "trace/program/paths.h"

#include "trace/base/grow.h"
#include "trace/program/protocol.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ITERATIONS = 6,
    MOST_FAILURES = 128,
    /* Accesses are copied this many at a time, so each list of them has room for a few more. */
    COPY_STEP = 4,
};

_Static_assert(MAX_BLOCK_ACCESSES + COPY_STEP < BATCHER_ACCESSES, "a path must fit in a batch");

void paths_start_block(struct paths *paths)
{
    paths->block = (struct path){
        .first_access = paths->block.first_access + paths->block.access_count,
        .first_slot = paths->block.first_slot + paths->block.slot_count,
    };
}

bool paths_add_access(struct paths *paths, struct access access, bool is_conditional,
                      struct error *error)
{
    struct path *block = &paths->block;
    size_t index = (size_t)block->first_access + block->access_count;
    size_t slot = (size_t)block->first_slot + block->slot_count;
    if (block->access_count == MAX_BLOCK_ACCESSES || index == UINT32_MAX) {
        return FAIL(error, "the program has too much code to trace");
    }
    if (!GROW(paths->accesses, paths->access_capacity, index + COPY_STEP) ||
        !GROW(paths->slots, paths->slot_capacity, slot + 1)) {
        return out_of_memory(error);
    }
    if (access.kind != ACCESS_FETCH) {
        paths->slots[slot] = block->access_count;
        block->slot_count++;
    }
    paths->accesses[index] = access;
    block->access_count++;
    block->is_conditional |= is_conditional;
    return true;
}

bool paths_add_path(struct paths *paths, struct error *error)
{
    if (!GROW(paths->paths, paths->path_capacity, paths->path_count + 1)) {
        return out_of_memory(error);
    }
    paths->paths[paths->path_count++] = paths->block;
    return true;
}

static size_t drop_skipped(struct access *accesses, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (accesses[i].address != ADDRESS_SKIPPED) {
            accesses[kept++] = accesses[i];
        }
    }
    return kept;
}

/* Returns how many accesses it wrote. */
ALWAYS_INLINE size_t expand(const struct paths *paths, const struct path *path,
                            const uint64_t *addresses, struct access *accesses)
{
    size_t count = path->access_count;
    size_t slot_count = path->slot_count;
    const struct access *pattern = &paths->accesses[path->first_access];
    const uint16_t *slots = &paths->slots[path->first_slot];
    for (size_t i = 0; i < count; i += COPY_STEP) {
        memcpy(&accesses[i], &pattern[i], COPY_STEP * sizeof *accesses);
    }
    for (size_t i = 0; i < slot_count; i++) {
        accesses[slots[i]].address = addresses[i];
    }
    for (size_t i = 0; UNLIKELY(paths->thread) && i < count; i++) {
        accesses[i].thread = paths->thread;
    }
    return UNLIKELY(path->is_conditional) ? drop_skipped(accesses, count) : count;
}

/* In a loop each word differs by a constant from the word one period before it, and for the
 * numbers of paths that constant is 0. This is how far the first of those holds. */
static size_t steady_words(const uint64_t *words, size_t count, size_t period)
{
    size_t at = 2 * period;
    while (at < count && words[at] + words[at - 2 * period] == 2 * words[at - period]) {
        at++;
    }
    return at;
}

/* Whether whole records, the same in the next period, fill this one and fit in a loop record. */
static bool is_loop_body(const struct paths *paths, const uint64_t *words, size_t period)
{
    size_t streams = 0;
    size_t at = 0;
    while (at < period && words[at] < paths->path_count && words[at] == words[at + period]) {
        const struct path *path = &paths->paths[words[at]];
        streams += path->access_count;
        if (path->is_conditional || streams > MAX_LOOP_STREAMS) {
            return false;
        }
        at += 1 + path->slot_count;
    }
    return at == period;
}

/* The number of iterations of a loop that starts here with this period; 0 if too few. */
static size_t count_iterations(const struct paths *paths, const uint64_t *words, size_t count,
                               size_t period)
{
    size_t least = LEAST_ITERATIONS * period;
    if (period - 1 >= MAX_LOOP_STREAMS || least > count || words[least - period] != words[0] ||
        !is_loop_body(paths, words, period)) {
        return 0;
    }
    size_t steady = steady_words(words, count, period);
    return steady < least ? 0 : steady / period;
}

static bool play_loop(const struct paths *paths, const uint64_t *words, size_t period,
                      size_t iterations, struct batcher *batcher)
{
    struct access accesses[MAX_LOOP_STREAMS + COPY_STEP];
    int64_t strides[MAX_LOOP_STREAMS] = {0};
    struct run loop = {.accesses = accesses, .strides = strides, .iterations = iterations};
    for (size_t at = 0; at < period;) {
        const struct path *path = &paths->paths[words[at++]];
        const uint16_t *slots = &paths->slots[path->first_slot];
        for (size_t i = 0; i < path->slot_count; i++) {
            strides[loop.length + slots[i]] = (int64_t)(words[at + period + i] - words[at + i]);
        }
        loop.length += expand(paths, path, &words[at], &accesses[loop.length]);
        at += path->slot_count;
    }
    return batcher_add_run(batcher, &loop);
}

ALWAYS_INLINE bool play_record(const struct paths *paths, const struct path *path,
                               const uint64_t *record, struct batcher *batcher)
{
    bool fits = batcher->used + path->access_count + COPY_STEP < BATCHER_ACCESSES;
    if (!fits && !batcher_flush(batcher)) {
        return false;
    }
    batcher->used += expand(paths, path, record + 1, &batcher->accesses[batcher->used]);
    return true;
}

/* Plays the loop that starts with this record, if there is one, and says how many words it took.
 * Looking costs time, so a path that starts none rests for longer and longer. */
static NEVER_INLINE bool try_loop(struct paths *paths, const uint64_t *words, size_t count,
                                  size_t at, size_t *taken, struct batcher *batcher)
{
    struct path *path = &paths->paths[words[at]];
    size_t length = 1 + path->slot_count;
    bool repeats = at + length < count && words[at + length] == words[at];
    size_t period = repeats ? length : at - path->last_offset;
    size_t iterations = count_iterations(paths, &words[at], count - at, period);
    *taken = iterations * period;
    path->failures = iterations ? 0 : MIN_OF(path->failures + 1, MOST_FAILURES);
    path->rest = path->failures / 2;
    return iterations == 0 || play_loop(paths, &words[at], period, iterations, batcher);
}

bool paths_play(struct paths *paths, const uint64_t *words, size_t count, size_t *offset,
                struct batcher *batcher)
{
    size_t at = *offset;
    while (at < count && words[at] < paths->path_count) {
        struct path *path = &paths->paths[words[at]];
        size_t length = 1 + path->slot_count;
        if (length > count - at) {
            break;
        }
        size_t taken = 0;
        if (path->rest > 0) {
            path->rest--;
        } else if (!try_loop(paths, words, count, at, &taken, batcher)) {
            return false;
        }
        path->last_offset = at;
        if (taken == 0 && !play_record(paths, path, &words[at], batcher)) {
            return false;
        }
        at += taken ? taken : length;
    }
    *offset = at;
    return true;
}

void paths_free(struct paths *paths)
{
    free(paths->paths);
    free(paths->accesses);
    free(paths->slots);
    *paths = (struct paths){0};
}
