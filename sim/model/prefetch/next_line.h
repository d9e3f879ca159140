/* Fetches the following line after a miss, or after the first use of a prefetched line. Intel's
 * does so only for an ascending access, taken here as one whose preceding line was recently new. */
#ifndef SIM_MODEL_PREFETCH_NEXT_LINE_H
#define SIM_MODEL_PREFETCH_NEXT_LINE_H

#include "sim/model/match.h"
#include "sim/model/prefetch/prefetcher.h"

enum {
    NEXT_LINE_MEMORY = 8
};

struct next_line {
    uint64_t expected[NEXT_LINE_MEMORY]; /* the lines that follow the latest new ones */
    uint32_t oldest;
    uint32_t valid;
};

ALWAYS_INLINE void next_line_watch(struct next_line *state, const struct prefetch_config *config,
                                   const struct sighting *sighting, struct wish_list *list)
{
    if (!sighting->is_news) {
        return;
    }
    uint64_t line = sighting->address >> sighting->line_shift;
    bool triggered = true;
    if (config->next_line_trigger == NEXT_LINE_WHEN_ASCENDING) {
        triggered = match_tags(state->expected, NEXT_LINE_MEMORY, line) & state->valid;
        state->expected[state->oldest] = line + 1;
        state->valid |= 1U << state->oldest;
        state->oldest = (state->oldest + 1) % NEXT_LINE_MEMORY;
    }
    if (triggered) {
        wish_for(list, (line + 1) << sighting->line_shift, false);
    }
}

#endif
