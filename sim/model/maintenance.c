#include "sim/model/maintenance.h"

#include "sim/model/hierarchy.h"

#include <stdlib.h>

enum action {
    CLEAN = 1,
    DROP = 2,
};

/* A core's level, unless it is a shared one that an earlier core has already shown. */
static struct level *distinct_level(const struct model *model, uint32_t core, enum level_id id)
{
    struct level *level = model->cores[core]->levels[id];
    return level && (core == 0 || !level->shared) ? level : NULL;
}

static void treat_line(struct model *model, struct level *level, uint64_t line, unsigned actions)
{
    struct slot slot = tag_store_find(&level->store, line);
    if (slot.way == NO_WAY) {
        return;
    }
    if ((actions & CLEAN) && (*flags_at(slot) & LINE_DIRTY)) {
        *flags_at(slot) &= ~LINE_DIRTY;
        send_line_down(&level->form, model, level, line, true);
    }
    if (actions & DROP) {
        remove_line(model, level, line);
    }
}

static void treat_whole_level(struct model *model, struct level *level, unsigned actions)
{
    uint32_t *ways = calloc(level->store.ways, sizeof *ways);
    model->out_of_memory |= !ways;
    for (uint32_t number = ways ? level->store.set_count : 0; number-- > 0;) {
        const uint64_t *tags = tags_of(&level->store, set_numbered(&level->store, number));
        uint32_t count = tag_store_list_ways(&level->store, number, ways);
        for (uint32_t i = 0; i < count; i++) {
            model->current =
                (struct access){.address = tags[ways[i]] << level->line_shift, .size = 1};
            treat_line(model, level, tags[ways[i]], actions);
        }
    }
    free(ways);
}

/* A size of 0 stands for all of memory. */
static void treat_everywhere(struct model *model, uint64_t address, uint32_t size, unsigned actions)
{
    model->disturbed = true;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        for (uint32_t core = 0; core < model->core_count; core++) {
            struct level *level = distinct_level(model, core, id);
            if (level && size == 0) {
                treat_whole_level(model, level, actions);
            } else if (level && level->ever_filled) {
                struct line_span span = lines_under(level, address, size);
                for (uint64_t n = 0; n < span.count; n++) {
                    treat_line(model, level, span.first + n, actions);
                }
            }
        }
    }
}

void maintenance_bypass(struct model *model, uint64_t address, uint32_t size)
{
    treat_everywhere(model, address, size, CLEAN | DROP);
    model->counts->total.bypassed_bytes += size;
}

void maintenance_apply(struct model *model, struct access access)
{
    treat_everywhere(model, access.address, access.size,
                     access.kind == ACCESS_COPY_BACK ? CLEAN : DROP);
}

void maintenance_clean_all(struct model *model)
{
    treat_everywhere(model, 0, 0, CLEAN);
}

static void unmap_from_tlb(struct tag_store *tlb, uint64_t first_page, uint64_t last_page)
{
    for (uint32_t number = 0; number < tlb->set_count; number++) {
        struct slot slot = {set_numbered(tlb, number), number, 0};
        for (; slot.way < tlb->ways; slot.way++) {
            uint64_t page = tags_of(tlb, slot.set)[slot.way];
            if (*flags_at(slot) && page >= first_page && page <= last_page) {
                tag_store_remove(tlb, slot);
            }
        }
    }
}

void maintenance_unmap(struct model *model, uint64_t address, uint64_t bytes)
{
    uint32_t shift = model->page_map.page_shift;
    uint64_t last = address + MIN_OF(bytes - 1, UINT64_MAX - address);
    for (uint32_t core = 0; bytes > 0 && core < model->core_count; core++) {
        for (enum tlb_id id = 0; id < TLB_COUNT; id++) {
            unmap_from_tlb(&model->cores[core]->tlbs[id], address >> shift, last >> shift);
        }
    }
}

uint64_t maintenance_dirty_lines(const struct model *model, enum level_id id)
{
    uint64_t dirty = 0;
    for (uint32_t core = 0; core < model->core_count; core++) {
        const struct level *level = distinct_level(model, core, id);
        for (uint32_t number = 0; level && number < level->store.set_count; number++) {
            const struct set *set = set_numbered(&level->store, number);
            for (uint32_t way = 0; way < level->store.ways; way++) {
                dirty += (set->flags[way] & LINE_DIRTY) != 0;
            }
        }
    }
    return dirty;
}
