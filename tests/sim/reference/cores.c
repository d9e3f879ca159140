/* Coherence between cores. Every store and every fill looks into every other core. */
#include "tests/sim/reference/naive.h"
#include "tests/support/harness.h"

#include <string.h>

static struct lost_line *find_loss(struct cache *cache, uint64_t line)
{
    for (size_t i = 0; i < cache->lost_count; i++) {
        if (cache->lost[i].line == line) {
            return &cache->lost[i];
        }
    }
    return NULL;
}

static void remove_loss(struct cache *cache, struct lost_line *loss)
{
    cache->lost_count--;
    memmove(loss, loss + 1, (cache->lost + cache->lost_count - loss) * sizeof *loss);
}

static void remember_loss(struct cache *cache, uint64_t line)
{
    size_t most = cache->table.config.size / cache->line_bytes;
    cache->lost = cache->lost ? cache->lost : calloc(most, sizeof *cache->lost);
    REQUIRE(cache->lost);
    struct lost_line *earlier = find_loss(cache, line);
    if (earlier || cache->lost_count == most) {
        remove_loss(cache, earlier ? earlier : cache->lost);
    }
    cache->lost[cache->lost_count++] = (struct lost_line){.line = line};
}

static size_t part_of(const struct cache *cache, uint64_t address)
{
    return address % cache->line_bytes * LINE_PARTS / cache->line_bytes;
}

static void note_written(struct cache *cache, struct ask store)
{
    for (uint64_t i = 0; cache->lost_count > 0 && i < store.bytes; i++) {
        struct lost_line *loss = find_loss(cache, (store.address + i) / cache->line_bytes);
        if (loss) {
            loss->written[part_of(cache, store.address + i)] = true;
        }
    }
}

/* Cleans another core's copies of the range or, given a store, removes them. */
static void snoop(struct naive *naive, struct naive_core *core, struct ask range,
                  const struct ask *store)
{
    struct way found = {0};
    struct cache *last = NULL;
    for (struct cache *cache = core->caches[LEVEL_L1D]; cache && !cache->is_shared;
         cache = cache->below) {
        struct way *way;
        for (uint64_t at = 0; (way = naive_next_copy(cache, range, &at));) {
            found.valid = true;
            found.dirty |= way->dirty;
            way->dirty = false;
            if (store) {
                counts_of(naive, cache)->invalidations++;
                remember_loss(cache, way->line);
                naive_drop(naive, cache, way);
            }
        }
        if (store) {
            note_written(cache, *store);
        }
        last = cache;
    }
    if (found.valid) {
        found.line = (store ? store->address : range.address) / last->line_bytes;
        naive_send_away(naive, last, found);
    }
}

static void snoop_others(struct naive *naive, const struct cache *cache, uint64_t line,
                         const struct ask *store)
{
    struct ask range = {.address = line * cache->line_bytes, .bytes = cache->line_bytes};
    for (size_t i = 0; i < naive->running_count; i++) {
        if (naive->running[i]->caches[cache->id] != cache) {
            snoop(naive, naive->running[i], range, store);
        }
    }
}

void naive_before_store(struct naive *naive, struct ask store)
{
    const struct cache *cache = naive->core->caches[LEVEL_L1D];
    snoop_others(naive, cache, store.address / cache->line_bytes, &store);
}

void naive_before_fill(struct naive *naive, struct cache *cache, uint64_t line)
{
    if (!cache->is_shared && (!cache->below || cache->below->is_shared)) {
        snoop_others(naive, cache, line, NULL);
    }
}

void naive_note_miss(struct naive *naive, struct cache *cache, uint64_t line, bool is_demand)
{
    struct lost_line *loss = find_loss(cache, line);
    if (!loss) {
        return;
    }
    uint64_t first = naive_physical(&naive->machine, naive->access.address);
    bool was_written = false;
    for (uint64_t i = 0; i < naive->access.size; i++) {
        was_written |=
            (first + i) / cache->line_bytes == line && loss->written[part_of(cache, first + i)];
    }
    counts_of(naive, cache)->coherence_misses += is_demand;
    counts_of(naive, cache)->false_sharing_misses += is_demand && !was_written;
    remove_loss(cache, loss);
}
