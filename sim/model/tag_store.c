#include "sim/model/tag_store.h"

#include <stdlib.h>

static bool keeps_exact_order(const struct tag_store *store)
{
    return store->replacer.form.kind == POLICY_LRU || store->replacer.form.kind == POLICY_FIFO;
}

bool tag_store_init(struct tag_store *store, const struct store_shape *shape)
{
    uint32_t ways = shape->ways;
    *store = (struct tag_store){
        .set_count = shape->index.sets,
        .ways = ways,
        .replacer = replacer_new(shape->policy, shape->rival, ways, shape->rare_odds, shape->seed),
    };
    store->sets = calloc(1, store->set_count * set_bytes(ways) + MATCH_OVERREAD);
    if (!store->sets || !set_index_init(&store->index, shape->index)) {
        return false;
    }
    store->form.replacer = store->replacer.form;
    store->form.index = store->index.form;
    store->form.is_wide = ways > (keeps_exact_order(store) ? LRU_PACKED_WAYS : MAX_PACKED_WAYS);
    if (store->form.is_wide) {
        return wide_sets_init(store);
    }
    uint64_t state = replacer_reset_state(&store->replacer);
    for (uint32_t number = 0; number < store->set_count; number++) {
        set_numbered(store, number)->order = (struct set_order){
            .state = state,
            .duel_role = shape->rival ? duel_role_of(number, store->set_count) : DUEL_FOLLOWER,
        };
    }
    return true;
}

bool tag_store_init_lru(struct tag_store *store, uint32_t entries, uint32_t ways,
                        enum index_function function)
{
    struct store_shape shape = {
        .index = {.function = function, .sets = entries / ways},
        .ways = ways,
        .policy = &LRU_POLICY,
    };
    return tag_store_init(store, &shape);
}

void tag_store_free(struct tag_store *store)
{
    free(store->sets);
    free(store->links);
    flat_map_free(&store->way_of_line);
    set_index_free(&store->index);
}

uint32_t tag_store_list_ways(const struct tag_store *store, uint32_t number, uint32_t *ways)
{
    const struct set *set = set_numbered(store, number);
    uint32_t count = 0;
    uint32_t way = set->order.state;
    for (uint32_t rank = 0; rank < store->ways; rank++) {
        if (store->links) {
            way = store->links[(size_t)number * store->ways + way].newer;
        } else {
            way =
                keeps_exact_order(store) ? lru_oldest(set->order.state, store->ways - rank) : rank;
        }
        if (set->flags[way]) {
            ways[count++] = way;
        }
    }
    return count;
}
