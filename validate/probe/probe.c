#include "validate/probe/probe.h"

enum {
    COLD_LOADS = 16384,
    COLD_STRIDE = 9 * 64, /* too far for a neighbour's fetch to help, and an odd number of lines */
    PREFETCH_STRIDE_LINES = 3,
};

static bool probe_memory(struct stopwatch *stopwatch, struct probe *probe, struct error *error)
{
    struct patterns rings = {0};
    struct pattern *ring = patterns_add_windowed(&rings, COLD_LOADS, COLD_STRIDE, 0);
    if (ring) {
        ring->cold = true;
    }
    if (patterns_time(&rings, stopwatch, 0.05) && ring) {
        probe->levels[PROBED_MEMORY].nanoseconds = ring->nanoseconds;
    }
    return patterns_end(&rings, error);
}

/* Too many lines for L1, a few lines apart: in order, a prefetcher can hide the trip to L2. */
static bool probe_stride_prefetch(struct stopwatch *stopwatch, struct probe *probe,
                                  struct error *error)
{
    size_t lines = 2 * probe->levels[PROBED_L1].size / probe->line;
    struct patterns rings = {0};
    patterns_add(&rings, lines, PREFETCH_STRIDE_LINES * probe->line);
    patterns_add_windowed(&rings, lines, PREFETCH_STRIDE_LINES * probe->line, 0);
    patterns_add(&rings, 1, 0);
    for (size_t i = 0; i < rings.count; i++) {
        rings.items[i].spaced = true;
    }
    if (patterns_time(&rings, stopwatch, 0.03)) {
        double shuffled = rings.items[1].nanoseconds;
        double hidden =
            (shuffled - rings.items[0].nanoseconds) / (shuffled - rings.items[2].nanoseconds);
        probe->stride_prefetch = hidden > 0.5    ? PRESENCE_YES
                                 : hidden < 0.15 ? PRESENCE_NO
                                                 : PRESENCE_UNKNOWN;
    }
    return patterns_end(&rings, error);
}

static void probe_bandwidths(struct stopwatch *stopwatch, struct probe *probe)
{
    struct probed_level *levels = probe->levels;
    uint64_t bytes[PROBED_LEVELS] = {
        [PROBED_L1] = levels[PROBED_L1].size / 2,
        [PROBED_L2] = levels[PROBED_L2].size / 2,
        [PROBED_L3] = levels[PROBED_L3].nanoseconds > 0 ? 3 * levels[PROBED_L2].size : 0,
        [PROBED_MEMORY] = PROBE_BYTES,
    };
    for (size_t i = 0; i < PROBED_LEVELS; i++) {
        if (bytes[i] > 0) {
            double share = i == PROBED_MEMORY ? 0.045 : 0.015;
            levels[i].bytes_per_nanosecond = stopwatch->read_rate(stopwatch, bytes[i], share);
        }
    }
}

bool probe_run(struct stopwatch *stopwatch, struct probe *probe, struct error *error)
{
    *probe = (struct probe){0};
    if (!probe_first_level(stopwatch, probe, error) || !probe_memory(stopwatch, probe, error)) {
        return false;
    }
    if (probe->line > 0 &&
        !(probe_lower_levels(stopwatch, probe, error) && probe_policy(stopwatch, probe, error) &&
          probe_stride_prefetch(stopwatch, probe, error))) {
        return false;
    }
    probe_bandwidths(stopwatch, probe);
    probe->ghz = stopwatch->ghz;
    return true;
}
