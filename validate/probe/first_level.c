/* L1's ways, size and line, from rings of lines that compete for one set. Unlike a sweep over
 * sizes, these need only a few lines to stay in the cache, which a busy neighbour allows. */
#include "validate/probe/knees.h"
#include "validate/probe/probe.h"

enum {
    FIRST_STRIDE = 1024,
    STRIDES = 7, /* so a way may have 2 KiB to 32 KiB */
    MOST_LINES = 34,
    FIRST_SHIFT = POINTER_BYTES,
    SHIFTS = 7, /* so a line may have 16 to 512 bytes */
};

static struct way_shape shape_from(const struct patterns *rings)
{
    uint32_t fits[STRIDES];
    for (size_t stride = 0; stride < STRIDES; stride++) {
        double times[MOST_LINES];
        for (size_t i = 0; i < MOST_LINES; i++) {
            times[i] = rings->items[stride * MOST_LINES + i].nanoseconds;
        }
        fits[stride] = lines_that_fit(times, MOST_LINES);
    }
    return find_ways(fits, STRIDES, FIRST_STRIDE);
}

static bool probe_ways(struct stopwatch *stopwatch, struct probed_level *level, struct error *error)
{
    struct patterns rings = {0};
    for (size_t stride = 0; stride < STRIDES; stride++) {
        for (size_t lines = 1; lines <= MOST_LINES; lines++) {
            patterns_add_shuffled(&rings, lines, FIRST_STRIDE << stride);
        }
    }
    for (int attempt = 0; attempt < PROBE_ATTEMPTS && level->ways == 0; attempt++) {
        if (patterns_time(&rings, stopwatch, 0.25)) {
            struct way_shape shape = shape_from(&rings);
            level->ways = shape.ways;
            level->size = (uint64_t)shape.ways * shape.way_bytes;
            level->nanoseconds = rings.items[0].nanoseconds;
        }
    }
    return patterns_end(&rings, error);
}

static void add_split_ring(struct patterns *rings, const struct probed_level *level, uint32_t shift)
{
    uint32_t way_bytes = level->size / level->ways;
    size_t half = level->ways - level->ways / 4;
    struct pattern *ring = patterns_add_shuffled(rings, 2 * half, way_bytes);
    for (size_t i = 0; ring && i < ring->count; i++) {
        ring->offsets[i] += ring->offsets[i] / way_bytes % 2 * shift;
    }
}

static uint32_t line_from(const struct patterns *rings)
{
    double times[SHIFTS];
    for (size_t i = 0; i < SHIFTS; i++) {
        times[i] = rings->items[i].nanoseconds;
    }
    return find_line(times, SHIFTS, FIRST_SHIFT, rings->items[SHIFTS].nanoseconds);
}

static bool probe_line(struct stopwatch *stopwatch, struct probe *probe, struct error *error)
{
    struct patterns rings = {0};
    for (size_t i = 0; i < SHIFTS; i++) {
        add_split_ring(&rings, &probe->levels[PROBED_L1], FIRST_SHIFT << i);
    }
    patterns_add(&rings, 1, 0);
    for (int attempt = 0; attempt < PROBE_ATTEMPTS && probe->line == 0; attempt++) {
        if (patterns_time(&rings, stopwatch, 0.03)) {
            probe->line = line_from(&rings);
        }
    }
    return patterns_end(&rings, error);
}

bool probe_first_level(struct stopwatch *stopwatch, struct probe *probe, struct error *error)
{
    struct probed_level *level = &probe->levels[PROBED_L1];
    return probe_ways(stopwatch, level, error) &&
           (level->ways == 0 || probe_line(stopwatch, probe, error));
}
