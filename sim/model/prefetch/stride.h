/* Follows each instruction's addresses, and once it has made the same step twice running, fetches
 * some steps ahead. Like Intel's, it tells instructions apart by eight bits of their site.
 * It sees only steps that leave a line, so a small stride counts as one line. */
#ifndef SIM_MODEL_PREFETCH_STRIDE_H
#define SIM_MODEL_PREFETCH_STRIDE_H

#include "sim/model/prefetch/prefetcher.h"

enum {
    STRIDE_SITES = 256
};

struct stride_entry {
    uint64_t address;
    uint64_t step; /* modulo 2^64; 0 until the second sighting */
};

struct stride_table {
    struct stride_entry entries[STRIDE_SITES];
};

ALWAYS_INLINE bool stride_would_learn(const struct stride_table *table, uint32_t site,
                                      uint64_t address, uint32_t line_shift)
{
    return (table->entries[site % STRIDE_SITES].address ^ address) >> line_shift != 0;
}

ALWAYS_INLINE uint64_t step_length(uint64_t step)
{
    return (int64_t)step < 0 ? -step : step;
}

ALWAYS_INLINE struct wishes stride_watch(struct stride_table *table,
                                         const struct prefetch_config *config,
                                         const struct sighting *sighting, uint64_t boundary)
{
    uint32_t shift = sighting->line_shift;
    if (!stride_would_learn(table, sighting->site, sighting->address, shift)) {
        return NO_WISHES;
    }
    struct stride_entry *entry = &table->entries[sighting->site % STRIDE_SITES];
    uint64_t lines = (sighting->address >> shift) - (entry->address >> shift);
    uint64_t step = sighting->address - entry->address;
    bool repeats = step == entry->step;
    if (!repeats && step_length(lines) == 1 && step_length(entry->step) < UINT64_C(2) << shift) {
        repeats = entry->step != 0 && (int64_t)(step ^ entry->step) >= 0;
    }
    *entry = (struct stride_entry){sighting->address, step};
    if (step_length(step) < UINT64_C(1) << shift) {
        step = lines << shift;
    }
    if (!repeats || step_length(step) > config->stride_limit) {
        return NO_WISHES;
    }
    return wish_for(sighting, sighting->address + config->stride_distance * step, boundary);
}

#endif
