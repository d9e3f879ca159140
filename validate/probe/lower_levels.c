/* L2's size, and the latencies of L2 and L3, from rings over more and more memory. */
#include "validate/probe/knees.h"
#include "validate/probe/probe.h"

#include <math.h>

enum {
    DOUBLINGS = 8,  /* from twice L1's size */
    FINE_STEPS = 9, /* over two doublings */
    PLACEMENTS = 8, /* each has other physical pages, so that their luck averages out */
    PLACEMENT_BYTES = PROBE_BYTES / PLACEMENTS,
};

/* The next level is taken to have begun at this multiple of L2's latency. */
static const double clearly_slower = 1.6;

/* Memory takes at least this many times as long as a third level. */
static const double memory_beside_cache = 2.5;

struct coarse_sweep {
    uint64_t slow_bytes; /* the first power of two that is clearly slower than L2; 0 if none */
    double beyond;       /* the latency of the level after L2 */
};

/* One doubling after the rise L2 may still hit now and then; two may already overflow L3. */
static double plateau_after(const struct patterns *rings, size_t rise)
{
    double near = rings->items[rise + 1].nanoseconds;
    double far = rise + 2 < rings->count ? rings->items[rise + 2].nanoseconds : near;
    return far < clearly_slower * near ? far : near;
}

static bool sweep_coarsely(struct stopwatch *stopwatch, struct probe *probe,
                           struct coarse_sweep *sweep, struct error *error)
{
    uint64_t first_bytes = UINT64_C(1) << (int)ceil(log2(2.0 * probe->levels[PROBED_L1].size));
    struct patterns rings = {0};
    for (size_t i = 0; i < DOUBLINGS && first_bytes << i <= PLACEMENT_BYTES; i++) {
        patterns_add_windowed(&rings, (first_bytes << i) / probe->line, probe->line, 0);
    }
    bool timed = patterns_time(&rings, stopwatch, 0.15);
    *sweep = (struct coarse_sweep){0};
    for (size_t i = 0; timed && i + 1 < rings.count && sweep->slow_bytes == 0; i++) {
        probe->levels[PROBED_L2].nanoseconds = rings.items[0].nanoseconds;
        if (rings.items[i].nanoseconds > clearly_slower * rings.items[0].nanoseconds) {
            *sweep = (struct coarse_sweep){first_bytes << i, plateau_after(&rings, i)};
        }
    }
    return patterns_end(&rings, error);
}

/* Quarters of a doubling, from 3/8 to 3/2 of `middle`. */
static uint64_t fine_size(uint64_t middle, size_t step)
{
    size_t quarters = step + 2;
    return (middle / 16 << quarters / 4) * (4 + quarters % 4);
}

static struct capacity capacity_from(const struct patterns *rings, struct coarse_sweep sweep,
                                     double hit)
{
    struct size_time curve[FINE_STEPS] = {0};
    for (size_t i = 0; i < rings->count; i++) {
        curve[i / PLACEMENTS].bytes = fine_size(sweep.slow_bytes, i / PLACEMENTS);
        curve[i / PLACEMENTS].time += rings->items[i].nanoseconds / PLACEMENTS;
    }
    return find_capacity(curve, FINE_STEPS, hit, sweep.beyond);
}

static bool sweep_finely(struct stopwatch *stopwatch, struct probe *probe,
                         struct coarse_sweep sweep, struct error *error)
{
    struct probed_level *level = &probe->levels[PROBED_L2];
    struct patterns rings = {0};
    for (size_t i = 0; i < FINE_STEPS * PLACEMENTS; i++) {
        patterns_add_windowed(&rings, fine_size(sweep.slow_bytes, i / PLACEMENTS) / probe->line,
                              probe->line, i % PLACEMENTS * PLACEMENT_BYTES);
    }
    for (int attempt = 0; attempt < PROBE_ATTEMPTS && level->size == 0; attempt++) {
        if (patterns_time(&rings, stopwatch, 0.3)) {
            struct capacity found = capacity_from(&rings, sweep, level->nanoseconds);
            level->size = found.bytes;
            level->size_is_rough = found.is_rough;
        }
    }
    return patterns_end(&rings, error);
}

bool probe_lower_levels(struct stopwatch *stopwatch, struct probe *probe, struct error *error)
{
    struct coarse_sweep sweep;
    if (!sweep_coarsely(stopwatch, probe, &sweep, error)) {
        return false;
    }
    if (sweep.slow_bytes == 0) {
        return true;
    }
    if (memory_beside_cache * sweep.beyond < probe->levels[PROBED_MEMORY].nanoseconds) {
        probe->levels[PROBED_L3].nanoseconds = sweep.beyond;
    }
    return sweep_finely(stopwatch, probe, sweep, error);
}
