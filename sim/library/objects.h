/* What lies behind the library's opaque types. */
#ifndef SIM_LIBRARY_OBJECTS_H
#define SIM_LIBRARY_OBJECTS_H

#include "sim/engine/simulator.h"
#include "sim/library/cpucachesim.h"
#include "trace/batcher.h"
#include "trace/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct cachesim_machine {
    struct machine draft; /* unchecked, and not yet cut down to the rules */
    enum count_rules rules;
    struct error error;
};

struct named_array {
    UT_hash_handle hh;
    uint32_t id;
    char name[];
};

enum run_state {
    RUN_NEW,
    RUN_FEEDING,
    RUN_FINISHED,
    RUN_SPOILED,
};

struct cachesim_run {
    struct sink sink; /* passes on to the simulator and the writer */
    enum run_state state;
    uint8_t thread;
    uint64_t fed;
    struct simulator *simulator;
    struct trace_writer *writer;
    struct machine machine;
    struct catalog catalog;
    struct counts counts;
    struct named_array *arrays;
    size_t body_length;
    struct access body[MAX_LOOP_STREAMS];
    int64_t strides[MAX_LOOP_STREAMS];
    struct batcher batcher;
    struct error error;
};

static inline bool is_given(const void *argument, const char *name, struct error *error)
{
    return argument || FAIL(error, "the argument '%s' is NULL", name);
}

/* Brings the counts up to date. */
bool library_settle(struct cachesim_run *run);
struct named_array *library_find_array(const struct cachesim_run *run, const char *name);

#endif
