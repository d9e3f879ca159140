/* The paths through the program's code that the tool has described, and the turning of their
 * records into accesses and loop records. */
#ifndef TRACE_PROGRAM_PATHS_H
#define TRACE_PROGRAM_PATHS_H

#include "trace/batcher.h"

struct path {
    uint32_t first_access;
    uint32_t first_slot;
    uint16_t access_count;
    uint16_t slot_count;
    bool is_conditional;
    uint8_t failures;     /* in a row, to find a loop that starts with it */
    uint8_t rest;         /* records to let pass before looking again */
    uint32_t last_offset; /* in its chunk, of the last record: a guess at a loop's period */
};

/* All zeros is empty. The paths of one block share its accesses and slots. */
struct paths {
    struct path *paths;
    struct access *accesses;
    uint16_t *slots; /* for each address in a record, which access of the path has it */
    size_t path_count;
    size_t path_capacity;
    size_t access_capacity;
    size_t slot_capacity;
    struct path block; /* the one being described */
    uint8_t thread;
};

void paths_start_block(struct paths *paths);
bool paths_add_access(struct paths *paths, struct access access, bool is_conditional,
                      struct error *error);
bool paths_add_path(struct paths *paths, struct error *error);

/* Plays records from words[*offset] on, as long as they are whole records of known paths. */
bool paths_play(struct paths *paths, const uint64_t *words, size_t count, size_t *offset,
                struct batcher *batcher);

void paths_free(struct paths *paths);

#endif
