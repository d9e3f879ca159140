/* Holds back the fetches that trace/fetch_tally.h allows, and keeps count of them. */
#ifndef TRACE_PROGRAM_FETCH_FILTER_H
#define TRACE_PROGRAM_FETCH_FILTER_H

#include "trace/fetch_tally.h"
#include "trace/program/paths.h"

/* Starts as zeros and a tally, and is then reset. */
struct fetch_filter {
    struct fetch_tally *tally;
    uint64_t version; /* goes up whenever `newest` changes */
    uint64_t newest[MAX_TALLY_SETS];
    uint64_t changed_in[MAX_TALLY_SETS]; /* the version in which each of those last did */
    uint64_t *held;                      /* for each access of the paths, besides the quiet runs */
    uint32_t *owing_paths;
    size_t owing_count;
    size_t held_capacity;
    size_t owing_capacity;
};

/* Forgets the newest lines: another thread may be on another core. */
void fetch_filter_reset(struct fetch_filter *filter);

/* Call it after each new path. False when memory runs out. */
bool fetch_filter_make_room(struct fetch_filter *filter, const struct paths *paths);

/* Whether the block's next access is a fetch that directly follows another in its line. */
bool fetch_filter_is_follower(const struct fetch_filter *filter, const struct paths *paths,
                              struct access access);

/* Whether it can hold back more than followers. If not, no path is ever quiet. */
static inline bool fetch_filter_tracks_sets(const struct fetch_filter *filter)
{
    return filter->tally && !filter->tally->lines_may_leave;
}

/* Whether all the path's fetches can be held back. If so, its caller adds to `quiet_runs`. */
static inline bool fetch_filter_is_quiet(const struct fetch_filter *filter, const struct path *path)
{
    if (LIKELY(path->quiet_in == filter->version)) {
        return true;
    }
    for (uint64_t sets = path->sets; sets; sets &= sets - 1) {
        if (filter->changed_in[__builtin_ctzll(sets)] > path->quiet_in) {
            return false;
        }
    }
    return path->is_owing && path->quiet_in != 0;
}

/* For the runs of a path that is not quiet. */
static inline void fetch_filter_count_runs(struct fetch_filter *filter, const struct paths *paths,
                                           struct path *path, uint64_t runs)
{
    if (UNLIKELY(!path->is_owing) && filter->tally) {
        path->is_owing = true;
        filter->owing_paths[filter->owing_count++] = path - paths->paths;
    }
    path->other_runs += runs;
}

/* Removes what it can from the accesses of one run of the path; returns how many are left. */
size_t fetch_filter_apply(struct fetch_filter *filter, struct path *path, struct access *accesses);

/* Gives the tally what has been held back. */
bool fetch_filter_settle(struct fetch_filter *filter, const struct paths *paths,
                         struct error *error);

void fetch_filter_free(struct fetch_filter *filter);

#endif
