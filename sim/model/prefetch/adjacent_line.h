/* Fetches the other line of an aligned pair after a miss. */
#ifndef SIM_MODEL_PREFETCH_ADJACENT_LINE_H
#define SIM_MODEL_PREFETCH_ADJACENT_LINE_H

#include "sim/model/prefetch/prefetcher.h"

ALWAYS_INLINE void adjacent_line_watch(const struct sighting *sighting, struct wish_list *list)
{
    if (sighting->missed) {
        wish_for(list, sighting->address ^ UINT64_C(1) << sighting->line_shift, false);
    }
}

#endif
