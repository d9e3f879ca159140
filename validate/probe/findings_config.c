#include "validate/probe/findings.h"

#include <inttypes.h>

#define MEASURED "measured"
#define DESCRIBED "not measured: as the operating system describes it"

static void put_count(FILE *stream, const char *key, uint64_t value, const char *origin)
{
    fprintf(stream, "%s = %" PRIu64 " ; %s\n", key, value, origin);
}

static void put_figure(FILE *stream, const char *key, double value)
{
    if (value > 0) {
        fprintf(stream, "%s = %.2f ; " MEASURED "\n", key, value);
    }
}

static void put_speeds(FILE *stream, const struct probed_level *level, double ghz)
{
    put_figure(stream, "latency", level->nanoseconds * ghz);
    put_figure(stream, "bandwidth", level->bytes_per_nanosecond / ghz);
}

static void put_first_level(FILE *stream, const struct probe *probe)
{
    const struct probed_level *level = &probe->levels[PROBED_L1];
    fputs("\n[L1D]\n", stream);
    put_count(stream, "size", level->size, MEASURED);
    put_count(stream, "ways", level->ways, MEASURED);
    put_count(stream, "line", probe->line, MEASURED);
    put_speeds(stream, level, probe->ghz);
    if (probe->policy) {
        fprintf(stream, "policy = %s ; fitted to timed miss ratios\n", probe->policy);
    }
    if (probe->stride_prefetch == PRESENCE_YES) {
        fputs("prefetch = stride ; its presence is measured, its reach is not\n", stream);
    }
}

/* From 8 to 15, so that the number of sets is a power of two. */
static uint32_t likely_ways(uint64_t size)
{
    return size >> (63 - __builtin_clzll(size) - 3);
}

/* A size read from a gradual rise gives way to the system's. */
static void put_lower_level(FILE *stream, const struct probe *probe, enum probed_level_id id,
                            const struct level_config *said)
{
    const struct probed_level *level = &probe->levels[id];
    const char *section = level_sections[LEVEL_L1D + id];
    if (level->size == 0 && !said) {
        fprintf(stream, "\n; No %s: its size is unknown.\n", section);
        return;
    }
    fprintf(stream, "\n[%s]\n", section);
    if (said && (level->size == 0 || level->size_is_rough || level->size == said->size)) {
        put_count(stream, "size", said->size, level->size == said->size ? MEASURED : DESCRIBED);
        put_count(stream, "ways", level_ways(said), DESCRIBED);
        put_count(stream, "line", said->line, DESCRIBED);
    } else {
        put_count(stream, "size", level->size,
                  level->size_is_rough ? MEASURED " roughly" : MEASURED);
        put_count(stream, "ways", likely_ways(level->size), "not measured: assumed");
        put_count(stream, "line", probe->line, "not measured: assumed to be L1's");
    }
    put_speeds(stream, level, probe->ghz);
}

bool probe_write_config(FILE *stream, const struct probe *probe, const struct machine *described,
                        struct error *error)
{
    if (probe->line == 0) {
        return FAIL(error, "no config was written, because the times did not show L1's shape; try "
                           "again when the machine is idle, or with more --seconds");
    }
    fputs("; Written by cachesim probe. What is left out is unknown, and takes its default.\n"
          "\n[machine]\nname = probed\n",
          stream);
    put_figure(stream, "ghz", probe->ghz);
    put_first_level(stream, probe);
    put_lower_level(stream, probe, PROBED_L2, described_level(described, PROBED_L2));
    put_lower_level(stream, probe, PROBED_L3, described_level(described, PROBED_L3));
    fputs("\n[memory]\n", stream);
    put_speeds(stream, &probe->levels[PROBED_MEMORY], probe->ghz);
    return true;
}
