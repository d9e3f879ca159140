#include "sim/model/coherence.h"

#include "sim/model/hierarchy.h"

#include <stdlib.h>

/* What a core turned out to hold of the bytes in question. */
struct holding {
    struct level *last_private;
    uint32_t flags;
};

/* Which 64ths of the level's line the bytes touch. */
static uint64_t parts_touched(const struct level *level, uint64_t line, uint64_t address,
                              uint32_t size)
{
    uint64_t start = line << level->line_shift;
    uint64_t first = MAX_OF(address, start);
    uint64_t last = MIN_OF(address + (size - 1), start + (level->line_bytes - 1));
    if (first > last) {
        return 0;
    }
    uint32_t shift = level->line_shift > 6 ? level->line_shift - 6 : 0;
    return UINT64_MAX << ((first - start) >> shift) &
           UINT64_MAX >> (63 - ((last - start) >> shift));
}

/* A level remembers as many lost lines as it has lines: by then it would have evicted them. */
static bool start_remembering(struct level *level)
{
    uint32_t lines = level->store.set_count * level->store.ways;
    level->lost = calloc(1, sizeof *level->lost);
    if (!level->lost) {
        return false;
    }
    level->lost->written = calloc(lines, sizeof *level->lost->written);
    return level->lost->written &&
           tag_store_init_lru(&level->lost->lines, lines, lines, INDEX_PLAIN);
}

static void remember_loss(struct model *model, struct level *level, uint64_t line)
{
    if (!level->lost && !start_remembering(level)) {
        model->out_of_memory = true;
        lost_lines_free(level);
        return;
    }
    struct slot slot;
    tag_store_visit(&level->lost->lines, line, &slot);
    level->lost->written[slot.way] = 0;
}

/* True if the level is still missing the line. */
static bool note_write_to_lost(struct level *level, uint64_t line, uint64_t address, uint32_t size)
{
    uint32_t way = level->lost ? tag_store_find(&level->lost->lines, line).way : NO_WAY;
    if (way != NO_WAY) {
        level->lost->written[way] |= parts_touched(level, line, address, size);
    }
    return way != NO_WAY;
}

static bool is_private_data_level(const struct level *level)
{
    return level && !level->shared;
}

/* Changed data goes to the shared level. So does clean data if that level is exclusive, since it
 * holds no copy for the other core to find. */
static void hand_down(struct model *model, struct holding holding, uint64_t address)
{
    if (holding.flags) {
        struct level *level = holding.last_private;
        send_line_down(&level->form, model, level, address >> level->line_shift,
                       holding.flags & LINE_DIRTY);
    }
}

bool coherence_claim(struct model *model, const struct level *writer, uint64_t address,
                     uint32_t size)
{
    bool is_missed = false;
    for (uint32_t i = 0; i < model->core_count; i++) {
        struct level *level = model->cores[i]->levels[LEVEL_L1D];
        struct holding holding = {0};
        for (; level != writer && is_private_data_level(level); level = level->below) {
            struct line_span span =
                lines_under(level, address & -(uint64_t)writer->line_bytes, writer->line_bytes);
            for (uint64_t n = 0; n < span.count; n++) {
                uint32_t flags = remove_line(model, level, span.first + n);
                if (flags) {
                    level->counts->invalidations++;
                    remember_loss(model, level, span.first + n);
                }
                holding.flags |= flags;
                is_missed |= note_write_to_lost(level, span.first + n, address, size);
            }
            holding.last_private = level;
        }
        hand_down(model, holding, address);
    }
    return !is_missed;
}

void coherence_share(struct model *model, const struct level *reader, uint64_t line)
{
    uint64_t address = line << reader->line_shift;
    for (uint32_t i = 0; i < model->core_count; i++) {
        struct level *level = model->cores[i]->levels[LEVEL_L1D];
        struct holding holding = {0};
        for (; is_private_data_level(level) && level->core != reader->core; level = level->below) {
            struct line_span span = lines_under(level, address, reader->line_bytes);
            for (uint64_t n = 0; n < span.count; n++) {
                struct slot slot = tag_store_find(&level->store, span.first + n);
                if (slot.way != NO_WAY) {
                    holding.flags |= *flags_at(slot);
                    *flags_at(slot) &= ~(LINE_DIRTY | LINE_OWNED);
                }
            }
            holding.last_private = level;
        }
        hand_down(model, holding, address);
    }
}

bool coherence_explain_miss(struct model *model, struct level *level, uint64_t line, bool is_demand)
{
    struct slot slot = tag_store_find(&level->lost->lines, line);
    if (slot.way == NO_WAY) {
        return false;
    }
    tag_store_remove(&level->lost->lines, slot);
    if (is_demand) {
        uint64_t address = physical_address(&model->page_map, model->current.address);
        uint64_t wanted = parts_touched(level, line, address, model->current.size);
        level->counts->coherence_misses++;
        level->counts->false_sharing_misses += !(wanted & level->lost->written[slot.way]);
    }
    return is_demand;
}
