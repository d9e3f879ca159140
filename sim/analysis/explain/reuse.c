#include "sim/analysis/explain/reuse.h"

#include <stdlib.h>

/* A knee is a run of bands that each remove this share of the misses, and together the next. */
#define STEEP_BAND 0.04
#define KNEE_FALL 0.25
#define LEAST_KNEE_RATIO 0.0002

enum {
    FANOUT = 16,
    LANES = 4,
};

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

/* The stamps after a line's are all other lines' latest, unless they have been retired. So a tree
 * over the words of the bitmap counts, for each child of a node, those retired in later children.
 */
struct tree_node {
    lanes retired_later[FANOUT / LANES];
};

static void free_tree(struct reuse *reuse)
{
    while (reuse->tier_count > 0) {
        free(reuse->tiers[--reuse->tier_count]);
    }
}

void reuse_free(struct reuse *reuse)
{
    free_tree(reuse);
    history_free(&reuse->history);
}

static bool start_afresh(struct reuse *reuse)
{
    free_tree(reuse);
    if (!history_renumber(&reuse->history)) {
        return false;
    }
    for (size_t nodes = reuse->history.end / 64; nodes > 1; reuse->tier_count++) {
        nodes = (nodes + FANOUT - 1) / FANOUT;
        reuse->tiers[reuse->tier_count] = calloc(nodes, sizeof(struct tree_node));
        if (!reuse->tiers[reuse->tier_count]) {
            return false;
        }
    }
    return true;
}

/* Returns how many stamps had been retired in later words. */
static uint32_t retire_in_tree(struct reuse *reuse, uint32_t word)
{
    uint32_t retired = 0;
    for (unsigned tier = 0; tier < reuse->tier_count; tier++, word /= FANOUT) {
        lanes *counts = reuse->tiers[tier][word / FANOUT].retired_later;
        int32_t child = (int32_t)(word % FANOUT);
        retired += counts[child / LANES][child % LANES];
#pragma GCC unroll 4
        for (int32_t part = 0; part < FANOUT / LANES; part++) {
            /* A comparison that holds gives -1. */
            counts[part] -= (lanes){0, 1, 2, 3} + part * LANES < child;
        }
    }
    return retired;
}

static unsigned band_of(uint32_t distance)
{
    if (distance < BANDS_PER_OCTAVE) {
        return distance;
    }
    unsigned shift = __builtin_clz(BANDS_PER_OCTAVE) - __builtin_clz(distance);
    return shift * BANDS_PER_OCTAVE + (distance >> shift);
}

static uint64_t shortest_in_band(unsigned band)
{
    if (band < BANDS_PER_OCTAVE) {
        return band;
    }
    return (uint64_t)(BANDS_PER_OCTAVE + band % BANDS_PER_OCTAVE) << (band / BANDS_PER_OCTAVE - 1);
}

static void note_reuse(struct reuse *reuse, uint32_t stamp, double weight)
{
    struct history *history = &reuse->history;
    history_retire(history, stamp);
    uint32_t retired = retire_in_tree(reuse, stamp / 64);
    if (history->now - stamp <= reuse->fewest_lines || weight == 0) {
        return;
    }
    uint32_t next_word = MIN_OF((stamp / 64 + 1) * 64, history->now);
    uint32_t distance = __builtin_popcountll(history->latest[stamp / 64] >> stamp % 64) +
                        (history->now - next_word - retired);
    struct distance_band *band = &reuse->bands[band_of(distance)];
    band->uses += weight;
    band->longest = MAX_OF(band->longest, distance);
}

bool reuse_note(struct reuse *reuse, uint64_t line, double weight)
{
    if (UNLIKELY(history_is_full(&reuse->history)) && !start_afresh(reuse)) {
        return false;
    }
    uint32_t *stamp = line_table_at(&reuse->history.stamps, line);
    if (!stamp) {
        return false;
    }
    reuse->uses += weight;
    if (*stamp == STAMP_NEVER) {
        reuse->first_uses += weight;
    } else {
        note_reuse(reuse, *stamp, weight);
    }
    *stamp = history_issue(&reuse->history);
    return true;
}

static void find_knees(const struct reuse *reuse, struct miss_curve *curve)
{
    const struct distance_band *bands = &reuse->bands[band_of(reuse->fewest_lines)];
    for (size_t at = 0; at + 1 < curve->point_count && curve->knee_count < MOST_KNEES; at++) {
        struct knee knee = {.before = curve->points[at].misses};
        for (;
             at + 1 < curve->point_count && bands[at].uses > STEEP_BAND * curve->points[at].misses;
             at++) {
            knee.lines = bands[at].longest + 1;
        }
        knee.after = curve->points[at].misses;
        double fall = knee.before - knee.after;
        if (fall > KNEE_FALL * knee.before && fall > LEAST_KNEE_RATIO * curve->uses) {
            curve->knees[curve->knee_count++] = knee;
        }
    }
}

void reuse_make_curve(const struct reuse *reuse, uint64_t most_lines, struct miss_curve *curve)
{
    unsigned first = band_of(reuse->fewest_lines);
    unsigned last = DISTANCE_BANDS - 1;
    while (last > first && reuse->bands[last - 1].uses == 0 &&
           shortest_in_band(last - 1) >= most_lines) {
        last--;
    }
    *curve = (struct miss_curve){.uses = reuse->uses, .point_count = last - first + 1};
    double misses = reuse->first_uses;
    for (unsigned band = last + 1; band-- > first;) {
        misses += reuse->bands[band].uses;
        curve->points[band - first] = (struct curve_point){shortest_in_band(band), misses};
    }
    find_knees(reuse, curve);
}
