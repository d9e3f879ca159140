/* Turns the records of paths into accesses, and their repeats into loop records. */
#ifndef TRACE_PROGRAM_PLAYER_H
#define TRACE_PROGRAM_PLAYER_H

#include "trace/batcher.h"
#include "trace/program/fetch_filter.h"

struct player {
    struct paths paths;
    struct fetch_filter filter;
    struct batcher *batcher;
    uint8_t thread;
};

/* Plays records from words[*offset] on, as long as they are whole records of known paths. */
bool player_play(struct player *player, const uint64_t *words, size_t count, size_t *offset);

#endif
