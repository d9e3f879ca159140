/* Moves the levels' state between the general model and the express engine. */
#include "sim/engine/express/express.h"

#include <string.h>

static const uint32_t *lines_in(const struct cache *cache, uint32_t number)
{
    return &cache->sets[number * set_words(&cache->form) + order_words(&cache->form)];
}

static void take_over_level(struct cache *cache, const struct level *level)
{
    const struct replacer_form *form = &level->form.store.replacer;
    cache->form = level->form;
    cache->set_count = level->store.set_count;
    cache->last_set = cache->set_count - 1;
    cache->index = level->store.index;
    cache->replacer = level->store.replacer;
    if (level->bank) {
        cache->bank = *level->bank;
    }
    if (automaton_suits(form)) {
        automaton_build(&cache->automaton, &cache->replacer);
    }
    for (uint32_t number = 0; number < cache->set_count; number++) {
        uint32_t *set = &cache->sets[number * set_words(&cache->form)];
        struct set_order order = set_numbered(&level->store, number)->order;
        if (automaton_suits(form)) {
            *set = automaton_state_of(&cache->automaton, form, order);
        } else {
            memcpy(set, &order, sizeof order);
        }
    }
}

void caches_take_over(struct caches *caches, const struct model *model)
{
    caches->model = model;
    payers_init(caches);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (model->cores[0]->levels[id]) {
            take_over_level(&caches->levels[id], model->cores[0]->levels[id]);
        }
    }
}

static void hand_over_set(struct caches *caches, struct level *level, uint32_t number)
{
    const struct cache *cache = &caches->levels[level->id];
    const struct replacer_form *form = &cache->form.store.replacer;
    const uint32_t *order = &cache->sets[number * set_words(&cache->form)];
    const uint32_t *lines = lines_in(cache, number);
    struct set *set = set_numbered(&level->store, number);
    if (automaton_suits(form)) {
        set->order = automaton_order_of(form, *order);
    } else {
        memcpy(&set->order, order, sizeof set->order);
    }
    for (uint32_t way = 0; way < form->ways; way++) {
        if (lines[way] != NO_LINE) {
            set->order.valid |= UINT32_C(1) << way;
            set->flags[way] =
                record_of(&caches->directory, lines[way])->places[level->id] >> PLACE_WAY_BITS;
            tags_of(&level->store, set)[way] = physical_line(&caches->directory, lines[way]);
            level->ever_filled = true;
        }
    }
}

/* Undoes address_as_seen for L2's streamer. */
static void give_streams_addresses(struct streamer *streamer, struct directory *directory)
{
    for (size_t entry = 0; entry < MAX_STREAMS && streamer->pages[entry]; entry++) {
        struct stream *stream = &streamer->streams[entry];
        stream->line = physical_line(directory, stream->line);
        streamer->pages[entry] = streamer_key(stream->line << EXPRESS_LINE_SHIFT);
    }
}

void caches_hand_over(struct caches *caches, struct model *model)
{
    give_streams_addresses(&caches->levels[LEVEL_L2].bank.streamer, &caches->directory);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct cache *cache = &caches->levels[id];
        struct level *level = model->cores[0]->levels[id];
        if (!level) {
            continue;
        }
        level->store.replacer = cache->replacer;
        if (level->bank) {
            level->bank->next_line = cache->bank.next_line;
            level->bank->streamer = cache->bank.streamer;
        }
        for (uint32_t number = 0; number < cache->set_count; number++) {
            hand_over_set(caches, level, number);
        }
    }
}

uint64_t express_dirty_lines(const struct express *express, enum level_id id)
{
    const struct cache *cache = &express->caches->levels[id];
    uint64_t dirty = 0;
    for (uint32_t number = 0; number < cache->set_count; number++) {
        const uint32_t *lines = lines_in(cache, number);
        for (uint32_t way = 0; way < cache->form.store.replacer.ways; way++) {
            uint32_t place = record_of(&express->caches->directory, lines[way])->places[id];
            dirty += (place & PLACE(LINE_DIRTY)) != 0;
        }
    }
    return dirty;
}
