/* LRU, FIFO and random replacement in constant time for any number of ways. Empty ways are kept at
 * the old end of a set's ring, so the oldest way is empty whenever any is. */
#include "sim/model/tag_store.h"

#include <stdlib.h>

static struct way_links *ring_of(const struct tag_store *store, uint32_t number)
{
    return &store->links[(size_t)number * store->ways];
}

bool wide_sets_init(struct tag_store *store)
{
    uint32_t ways = store->ways;
    size_t lines = (size_t)store->set_count * ways;
    store->links = calloc(lines, sizeof *store->links);
    /* Inserting asks for room for one more, and a sparse table keeps the probes short. */
    if (!store->links || !flat_map_reserve(&store->way_of_line, MAX_OF(lines + 1, 512))) {
        return false;
    }
    for (uint32_t number = 0; number < store->set_count; number++) {
        set_numbered(store, number)->order.state = ways - 1;
        for (uint32_t way = 0; way < ways; way++) {
            ring_of(store, number)[way] =
                (struct way_links){.newer = (way + 1) % ways, .older = (way + ways - 1) % ways};
        }
    }
    return true;
}

static void make_newest(struct tag_store *store, struct slot slot)
{
    struct way_links *ring = ring_of(store, slot.number);
    uint32_t newest = slot.set->order.state;
    uint32_t oldest = ring[newest].newer;
    uint32_t way = slot.way;
    if (way != newest && way != oldest) {
        ring[ring[way].newer].older = ring[way].older;
        ring[ring[way].older].newer = ring[way].newer;
        ring[way] = (struct way_links){.newer = oldest, .older = newest};
        ring[newest].newer = way;
        ring[oldest].older = way;
    }
    slot.set->order.state = way;
}

void wide_set_touch(struct tag_store *store, struct slot slot)
{
    if (store->replacer.form.kind == POLICY_LRU) {
        make_newest(store, slot);
    }
}

uint32_t wide_set_insert(struct tag_store *store, struct slot slot, uint64_t line)
{
    slot.way = ring_of(store, slot.number)[slot.set->order.state].newer;
    if (*flags_at(slot)) {
        if (store->replacer.form.kind == POLICY_RANDOM) {
            slot.way = random_below(&store->replacer.random, store->ways);
        }
        flat_map_remove(&store->way_of_line, tags_of(store, slot.set)[slot.way]);
    }
    make_newest(store, slot);
    flat_map_put(&store->way_of_line, line, slot.way + 1);
    return slot.way;
}

void wide_set_remove(struct tag_store *store, struct slot slot)
{
    flat_map_remove(&store->way_of_line, tags_of(store, slot.set)[slot.way]);
    make_newest(store, slot);
    slot.set->order.state = ring_of(store, slot.number)[slot.way].older;
}
