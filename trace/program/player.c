#include "trace/program/player.h"

#include "trace/program/protocol.h"

#include <string.h>

enum {
    LEAST_ITERATIONS = 6,
    MOST_FAILURES = 128,
};

_Static_assert(MAX_BLOCK_ACCESSES + COPY_STEP < BATCHER_ACCESSES, "a path must fit in a batch");

ALWAYS_INLINE void write_all(const struct paths *paths, const struct path *path,
                             const uint64_t *addresses, struct access *accesses)
{
    const struct access *pattern = &paths->accesses[path->first_access];
    const uint16_t *slots = &paths->slots[path->first_slot];
    for (size_t i = 0, count = path->access_count; i < count; i += COPY_STEP) {
        memcpy(&accesses[i], &pattern[i], COPY_STEP * sizeof *accesses);
    }
    for (size_t i = 0, count = path->slot_count; i < count; i++) {
        accesses[slots[i]].address = addresses[i];
    }
}

ALWAYS_INLINE void write_data(const struct paths *paths, const struct path *path,
                              const uint64_t *addresses, struct access *accesses)
{
    const struct access *pattern = &paths->accesses[path->first_access];
    const uint16_t *slots = &paths->slots[path->first_slot];
    for (size_t i = 0, count = path->slot_count; i < count; i++) {
        accesses[i] = pattern[slots[i]];
        accesses[i].address = addresses[i];
    }
}

ALWAYS_INLINE void set_thread(const struct player *player, struct access *accesses, size_t count)
{
    for (size_t i = 0; UNLIKELY(player->thread) && i < count; i++) {
        accesses[i].thread = player->thread;
    }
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

ALWAYS_INLINE bool play_record(struct player *player, struct path *path, const uint64_t *record)
{
    struct batcher *batcher = player->batcher;
    bool fits = batcher->used + path->access_count + COPY_STEP < BATCHER_ACCESSES;
    if (!fits && !batcher_flush(batcher)) {
        return false;
    }
    struct access *accesses = &batcher->accesses[batcher->used];
    size_t count = path->slot_count;
    if (fetch_filter_is_quiet(&player->filter, path)) {
        write_data(&player->paths, path, record + 1, accesses);
        path->quiet_runs++;
    } else {
        write_all(&player->paths, path, record + 1, accesses);
        fetch_filter_count_runs(&player->filter, &player->paths, path, 1);
        count = fetch_filter_tracks_sets(&player->filter)
                    ? fetch_filter_apply(&player->filter, path, accesses)
                    : path->access_count;
    }
    set_thread(player, accesses, count);
    batcher->used += UNLIKELY(path->is_conditional) ? drop_skipped(accesses, count) : count;
    return true;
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

/* Whether whole records, the same in the next period, fill this one and fit in a loop record.
 * While the fetch filter tracks sets, a loop record is of quiet paths only. */
static bool is_loop_body(const struct player *player, const uint64_t *words, size_t period)
{
    const struct paths *paths = &player->paths;
    size_t streams = 0;
    size_t at = 0;
    while (at < period && words[at] < paths->path_count && words[at] == words[at + period]) {
        const struct path *path = &paths->paths[words[at]];
        bool is_quiet = fetch_filter_is_quiet(&player->filter, path);
        streams += is_quiet ? path->slot_count : path->access_count;
        if (path->is_conditional || streams > MAX_LOOP_STREAMS ||
            (fetch_filter_tracks_sets(&player->filter) && !is_quiet)) {
            return false;
        }
        at += 1 + path->slot_count;
    }
    return at == period;
}

/* The number of iterations of a loop that starts here with this period; 0 if too few. */
static size_t count_iterations(const struct player *player, const uint64_t *words, size_t count,
                               size_t period)
{
    size_t least = LEAST_ITERATIONS * period;
    if (period - 1 >= MAX_LOOP_STREAMS || least > count || words[least - period] != words[0] ||
        !is_loop_body(player, words, period)) {
        return 0;
    }
    size_t steady = steady_words(words, count, period);
    return steady < least ? 0 : steady / period;
}

static bool play_loop(struct player *player, const uint64_t *words, size_t period,
                      size_t iterations)
{
    const struct paths *paths = &player->paths;
    struct access accesses[MAX_LOOP_STREAMS + COPY_STEP];
    int64_t strides[MAX_LOOP_STREAMS] = {0};
    struct run loop = {.accesses = accesses, .strides = strides, .iterations = iterations};
    for (const uint64_t *word = words; word < words + period;) {
        struct path *path = &paths->paths[*word++];
        bool is_quiet = fetch_filter_is_quiet(&player->filter, path);
        for (size_t i = 0; i < path->slot_count; i++) {
            size_t stream = is_quiet ? i : paths->slots[path->first_slot + i];
            strides[loop.length + stream] = (int64_t)(word[period + i] - word[i]);
        }
        if (is_quiet) {
            write_data(paths, path, word, &accesses[loop.length]);
            path->quiet_runs += iterations;
        } else {
            write_all(paths, path, word, &accesses[loop.length]);
            fetch_filter_count_runs(&player->filter, paths, path, iterations);
        }
        loop.length += is_quiet ? path->slot_count : path->access_count;
        word += path->slot_count;
    }
    set_thread(player, accesses, loop.length);
    return loop.length == 0 || batcher_add_run(player->batcher, &loop);
}

/* Plays the loop that starts with this record, if there is one, and says how many words it took.
 * Looking costs time, so a path that starts none rests for longer and longer. */
static NEVER_INLINE bool try_loop(struct player *player, const uint64_t *words, size_t count,
                                  size_t at, size_t *taken)
{
    struct path *path = &player->paths.paths[words[at]];
    size_t length = 1 + path->slot_count;
    bool repeats = at + length < count && words[at + length] == words[at];
    size_t period = repeats ? length : at - path->last_offset;
    size_t iterations = count_iterations(player, &words[at], count - at, period);
    *taken = iterations * period;
    path->failures = iterations ? 0 : MIN_OF(path->failures + 1, MOST_FAILURES);
    path->rest = path->failures / 2;
    return iterations == 0 || play_loop(player, &words[at], period, iterations);
}

bool player_play(struct player *player, const uint64_t *words, size_t count, size_t *offset)
{
    struct path *const paths = player->paths.paths;
    const size_t path_count = player->paths.path_count;
    size_t at = *offset;
    while (at < count && words[at] < path_count) {
        struct path *path = &paths[words[at]];
        size_t length = 1 + path->slot_count;
        if (length > count - at) {
            break;
        }
        size_t taken = 0;
        if (path->rest > 0) {
            path->rest--;
        } else if (!try_loop(player, words, count, at, &taken)) {
            return false;
        }
        path->last_offset = at;
        if (taken == 0 && !play_record(player, path, &words[at])) {
            return false;
        }
        at += taken ? taken : length;
    }
    *offset = at;
    return true;
}
