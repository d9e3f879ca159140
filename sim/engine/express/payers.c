/* Turns what the express engine's caches have counted into the model's counts. */
#include "sim/engine/express/caches.h"

#include <string.h>

void payers_init(struct caches *caches)
{
    caches->walks = (struct payer){.kind = REQUEST_WALK, .origin = LEVEL_L1D};
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        caches->prefetches[id] = (struct payer){.kind = REQUEST_PREFETCH, .origin = id};
    }
}

/* What missed at one level was looked up at the next. */
static void post_fills(struct caches *caches, struct payer *payer)
{
    uint64_t asked = payer->misses[payer->origin];
    struct level_counts *counts = &caches->levels[payer->origin].counts;
    counts->fills += asked;
    if (payer->kind == REQUEST_PREFETCH) {
        counts->prefetches_issued += asked;
    } else {
        counts->misses[payer->kind == REQUEST_WRITE ? REQUEST_STORE : payer->kind] += asked;
    }
    for (enum level_id id = MAX_OF(payer->origin + 1, LEVEL_L2); id < LEVEL_COUNT; id++) {
        counts = &caches->levels[id].counts;
        counts->lookups[payer->kind] += asked;
        asked = payer->misses[id];
        counts->misses[payer->kind] += asked;
        counts->fills += asked;
    }
    memset(payer->misses, 0, sizeof payer->misses);
}

static void post_demand(struct caches *caches, struct payer *payer)
{
    struct counts *counts = caches->model->counts;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        counts->sites[payer->owner / 4].misses[id][payer->kind] += payer->misses[id];
        counts->arrays[payer->array].misses[id] += payer->misses[id];
    }
    post_fills(caches, payer);
}

void payer_open(struct caches *caches, struct payer *payer, uint32_t owner, uint64_t address)
{
    if (payer->owner) {
        post_demand(caches, payer);
    } else {
        caches->open_demands[caches->open_count++] = payer - caches->demands;
    }
    struct extent extent = catalog_find(caches->model->catalog, address);
    enum request_kind class = (owner - 1) % 4;
    *payer = (struct payer){
        .first = extent.first,
        .reach = extent.last - extent.first,
        .owner = owner,
        .array = extent.array,
        .kind = class,
        .origin = class == REQUEST_FETCH ? LEVEL_L1I : LEVEL_L1D,
    };
}

void payers_close(struct caches *caches)
{
    while (caches->open_count > 0) {
        struct payer *payer = &caches->demands[caches->open_demands[--caches->open_count]];
        post_demand(caches, payer);
        payer->owner = 0;
    }
}

static void post_departures(struct caches *caches, enum level_id id)
{
    struct cache *cache = &caches->levels[id];
    struct level_counts *counts = &cache->counts;
    uint64_t clean = counts->evictions - (counts->writebacks - cache->cleaned_lines);
    cache->cleaned_lines = 0;
    uint64_t victims = cache->form.feeds_exclusive ? clean : 0;
    counts->bytes_out = (counts->writebacks + victims) * EXPRESS_LINE_BYTES;
    if (id < LEVEL_L3) {
        struct level_counts *below = &caches->levels[MAX_OF(id + 1, LEVEL_L2)].counts;
        below->lookups[REQUEST_WRITEBACK] += counts->writebacks;
        below->lookups[REQUEST_VICTIM] += victims;
    }
}

void caches_post(struct caches *caches)
{
    payers_close(caches);
    post_fills(caches, &caches->walks);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        post_fills(caches, &caches->prefetches[id]);
        post_departures(caches, id);
        level_counts_add(&caches->model->counts->total.levels[id], &caches->levels[id].counts);
        caches->levels[id].counts = (struct level_counts){0};
    }
}
