#include "trace/program/fetch_filter.h"

#include "trace/base/grow.h"

#include <stdlib.h>

_Static_assert(MAX_TALLY_SETS <= 64, "a path has one bit for each set");

void fetch_filter_reset(struct fetch_filter *filter)
{
    filter->version++;
    for (size_t set = 0; set < MAX_TALLY_SETS; set++) {
        filter->newest[set] = NO_NEWEST_LINE;
        filter->changed_in[set] = filter->version;
    }
}

bool fetch_filter_make_room(struct fetch_filter *filter, const struct paths *paths)
{
    return !filter->tally || (GROW(filter->held, filter->held_capacity, paths->access_capacity) &&
                              GROW(filter->owing_paths, filter->owing_capacity, paths->path_count));
}

bool fetch_filter_is_follower(const struct fetch_filter *filter, const struct paths *paths,
                              struct access access)
{
    const struct path *block = &paths->block;
    if (!filter->tally || access.kind != ACCESS_FETCH || block->access_count == 0) {
        return false;
    }
    struct access before = paths->accesses[(size_t)block->first_access + block->access_count - 1];
    uint64_t line = last_line_of(filter->tally, before);
    return before.kind == ACCESS_FETCH && first_line_of(filter->tally, access) == line &&
           last_line_of(filter->tally, access) == line;
}

/* True if it was the newest already. */
static bool touch(struct fetch_filter *filter, struct path *path, uint64_t line)
{
    size_t set = line & filter->tally->set_mask;
    path->sets |= UINT64_C(1) << set;
    if (LIKELY(filter->newest[set] == line)) {
        return true;
    }
    filter->newest[set] = line;
    filter->changed_in[set] = ++filter->version;
    return false;
}

static bool changes_nothing(struct fetch_filter *filter, struct path *path, struct access fetch,
                            uint64_t *latest_line)
{
    uint64_t first = first_line_of(filter->tally, fetch);
    uint64_t last = last_line_of(filter->tally, fetch);
    bool first_was_newest = first == *latest_line || touch(filter, path, first);
    *latest_line = last;
    return (last == first || touch(filter, path, last)) && first_was_newest;
}

size_t fetch_filter_apply(struct fetch_filter *filter, struct path *path, struct access *accesses)
{
    /* If any fetch has to pass, the version moves on from this one. */
    path->quiet_in = filter->version;
    uint64_t *held = &filter->held[path->first_access];
    uint64_t latest_line = NO_NEWEST_LINE;
    size_t kept = 0;
    for (size_t i = 0, count = path->access_count; i < count; i++) {
        if (accesses[i].kind == ACCESS_FETCH &&
            changes_nothing(filter, path, accesses[i], &latest_line)) {
            held[i]++;
        } else {
            accesses[kept++] = accesses[i];
        }
    }
    return kept;
}

static bool settle_path(struct fetch_filter *filter, const struct paths *paths, struct path *path,
                        struct error *error)
{
    for (size_t i = path->first_access; i < (size_t)path->first_access + path->access_count; i++) {
        uint64_t count = filter->held[i] + path->quiet_runs;
        filter->held[i] = 0;
        if (paths->accesses[i].kind == ACCESS_FETCH && count > 0 &&
            !filter->tally->add(filter->tally, paths->accesses[i], count, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < path->follower_count; i++) {
        if (!filter->tally->add(filter->tally, paths->followers[path->first_follower + i],
                                path->quiet_runs + path->other_runs, error)) {
            return false;
        }
    }
    path->quiet_runs = path->other_runs = 0;
    path->quiet_in = 0; /* so that its next run makes it owing again */
    path->is_owing = false;
    return true;
}

bool fetch_filter_settle(struct fetch_filter *filter, const struct paths *paths,
                         struct error *error)
{
    while (filter->owing_count > 0) {
        struct path *path = &paths->paths[filter->owing_paths[--filter->owing_count]];
        if (!settle_path(filter, paths, path, error)) {
            return false;
        }
    }
    return true;
}

void fetch_filter_free(struct fetch_filter *filter)
{
    free(filter->held);
    free(filter->owing_paths);
}
