/* Fetches the other line of an aligned pair after a miss. */
#ifndef SIM_MODEL_PREFETCH_ADJACENT_LINE_H
#define SIM_MODEL_PREFETCH_ADJACENT_LINE_H

#include "sim/model/prefetch/prefetcher.h"

ALWAYS_INLINE struct wishes adjacent_line_watch(const struct sighting *sighting, uint64_t boundary)
{
    if (!sighting->missed) {
        return NO_WISHES;
    }
    return wish_for(sighting, sighting->address ^ UINT64_C(1) << sighting->line_shift, boundary);
}

#endif
