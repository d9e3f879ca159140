/* One level's prefetchers together. A new prefetcher gets a member and a call here. */
#ifndef SIM_MODEL_PREFETCH_BANK_H
#define SIM_MODEL_PREFETCH_BANK_H

#include "sim/model/prefetch/adjacent_line.h"
#include "sim/model/prefetch/next_line.h"
#include "sim/model/prefetch/streamer.h"
#include "sim/model/prefetch/stride.h"

struct prefetch_bank {
    struct prefetch_config config;
    uint64_t page_masks[PREFETCHER_COUNT];
    struct next_line next_line;
    struct streamer streamer;
    struct stride_table stride;
};

static inline void prefetch_bank_init(struct prefetch_bank *bank,
                                      const struct prefetch_config *config, uint64_t page)
{
    const uint64_t masks[] = {[BOUNDARY_4K] = -SMALL_PAGE, [BOUNDARY_PAGE] = -page};
    *bank = (struct prefetch_bank){.config = *config};
    for (int id = 0; id < PREFETCHER_COUNT; id++) {
        enum boundary boundary = config->boundary[id];
        bank->page_masks[id] = boundary == BOUNDARY_NONE ? 0 : masks[boundary];
    }
}

ALWAYS_INLINE bool takes_turn(const struct prefetch_bank *bank, uint32_t enabled,
                              enum prefetcher_id id, struct wish_list *list)
{
    if (!(enabled & 1U << id)) {
        return false;
    }
    list->page_mask = bank->page_masks[id];
    return true;
}

/* `enabled` is the config's, perhaps as a constant. `filtered` says that this level sees only what
 * missed above it. A first level sees every access, so its streamer attends only to the news. */
ALWAYS_INLINE void prefetch_bank_watch(struct prefetch_bank *bank, uint32_t enabled,
                                       const struct sighting *sighting, bool filtered,
                                       struct wish_list *list)
{
    list->count = 0;
    list->origin = sighting->address;
    if (takes_turn(bank, enabled, PREFETCHER_NEXT_LINE, list)) {
        next_line_watch(&bank->next_line, &bank->config, sighting, list);
    }
    if (takes_turn(bank, enabled, PREFETCHER_STRIDE, list)) {
        stride_watch(&bank->stride, &bank->config, sighting, list);
    }
    if (takes_turn(bank, enabled, PREFETCHER_ADJACENT, list)) {
        adjacent_line_watch(sighting, list);
    }
    if (takes_turn(bank, enabled, PREFETCHER_STREAMER, list) && (filtered || sighting->is_news)) {
        streamer_watch(&bank->streamer, &bank->config, sighting, list);
    }
}

#endif
