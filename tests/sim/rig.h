/* A simulator to poke at, one access at a time. */
#ifndef TESTS_SIM_RIG_H
#define TESTS_SIM_RIG_H

#include "sim/engine/simulator.h"
#include "trace/catalog.h"

enum {
    RIG_LINE = 64
};

struct rig {
    struct catalog catalog;
    struct counts counts;
    struct simulator *simulator;
};

/* `settings` are words such as L1D.policy=plru, applied over an L1D of this many 64-byte lines. */
void rig_start(struct rig *rig, uint32_t sets, uint32_t ways, const char *settings);
void rig_free(struct rig *rig);

/* The counts are up to date afterwards. */
void rig_play(struct rig *rig, struct access access);

/* Reads a line by its number, and returns whether L1D missed. */
bool rig_misses(struct rig *rig, uint64_t line);

#endif
