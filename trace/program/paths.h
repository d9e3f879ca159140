/* The paths through the program's code that the tool has described. */
#ifndef TRACE_PROGRAM_PATHS_H
#define TRACE_PROGRAM_PATHS_H

#include "trace/access.h"
#include "trace/base/error.h"

/* Accesses are copied this many at a time, so each list of them has room for a few more. */
enum {
    COPY_STEP = 4
};

struct path {
    uint32_t first_access;
    uint32_t first_slot;
    uint32_t first_follower;
    uint16_t access_count;
    uint16_t slot_count;
    uint16_t follower_count;
    bool is_conditional;

    /* For finding the loops that start with it. */
    uint8_t failures;     /* in a row */
    uint8_t rest;         /* records to let pass before looking again */
    uint32_t last_offset; /* in its chunk, of the last record: a guess at the period */

    /* For the fetch filter. */
    bool is_owing;
    uint64_t sets;       /* a bit for each that it is fetched from */
    uint64_t quiet_in;   /* the filter's version in which none of its fetches had to pass */
    uint64_t quiet_runs; /* not yet tallied */
    uint64_t other_runs; /* the same */
};

/* All zeros is empty. The paths of one block share its accesses, slots and followers. */
struct paths {
    struct path *paths;
    struct access *accesses;
    uint16_t *slots;          /* for each address in a record, which access of the path has it */
    struct access *followers; /* fetches that never have to pass, and are not among the accesses */
    size_t path_count;
    size_t path_capacity;
    size_t access_capacity;
    size_t slot_capacity;
    size_t follower_capacity;
    struct path block; /* the one being described */
};

void paths_start_block(struct paths *paths);
bool paths_add_access(struct paths *paths, struct access access, bool is_conditional,
                      struct error *error);
bool paths_add_follower(struct paths *paths, struct access fetch, struct error *error);
bool paths_add_path(struct paths *paths, struct error *error);
void paths_free(struct paths *paths);

#endif
