/* Reuse distances: how many other lines were used between two uses of a line. A fully associative
 * LRU cache hits just when it has more lines than that, so one pass gives its misses at every size
 * (Mattson, Gecsei, Slutz and Traiger, 1970). */
#ifndef SIM_ANALYSIS_EXPLAIN_REUSE_H
#define SIM_ANALYSIS_EXPLAIN_REUSE_H

#include "sim/analysis/explain/history.h"

enum {
    BANDS_PER_OCTAVE = 8,
    DISTANCE_BANDS = 30 * BANDS_PER_OCTAVE,
    TREE_TIERS = 7,
    MOST_KNEES = 6,
};

struct distance_band {
    double uses;
    uint32_t longest;
};

/* All zeros is a fresh start. */
struct reuse {
    struct history history;
    struct tree_node *tiers[TREE_TIERS];
    unsigned tier_count;
    uint32_t fewest_lines; /* the smallest cache of interest; shorter distances are not measured */
    double uses;           /* a caller may add uses that it knows to be at shorter distances */
    double first_uses;
    struct distance_band bands[DISTANCE_BANDS];
};

/* False when memory runs out. */
bool reuse_note(struct reuse *reuse, uint64_t line, double weight);
void reuse_free(struct reuse *reuse);

struct curve_point {
    uint64_t lines;
    double misses;
};

/* A working set: a cache of `lines` lines is the smallest that has `after` misses. */
struct knee {
    uint64_t lines;
    double before;
    double after;
};

struct miss_curve {
    double uses;
    struct curve_point points[DISTANCE_BANDS];
    size_t point_count;
    struct knee knees[MOST_KNEES];
    size_t knee_count;
};

/* The curve goes on until it is flat, and at least to `most_lines`. */
void reuse_make_curve(const struct reuse *reuse, uint64_t most_lines, struct miss_curve *curve);

#endif
