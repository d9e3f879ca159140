/* The data TLBs, and page walks whose reads go through the data caches. */
#ifndef SIM_MODEL_TRANSLATION_H
#define SIM_MODEL_TRANSLATION_H

#include "sim/model/hierarchy.h"

/* As on x86-64: four levels of tables, each with 512 entries of 8 bytes. */
enum {
    PAGE_TABLE_BITS = 9,
    PAGE_TABLE_ENTRY = 8,
    TOP_TABLE_SHIFT = 39,
};

/* Each level's entries lie in address order, in a part of memory that no program uses. */
ALWAYS_INLINE uint64_t page_table_entry(uint64_t address, uint32_t shift)
{
    uint64_t table_level = (TOP_TABLE_SHIFT + PAGE_TABLE_BITS - 1 - shift) / PAGE_TABLE_BITS;
    return UINT64_C(0xfc00000000000000) + (table_level << 55) +
           (address >> shift) * PAGE_TABLE_ENTRY;
}

/* Reads the last-level entry, after any above it that the walk cache does not hold. */
static inline void walk_page_tables(struct model *model, struct core *core, uint64_t address)
{
    uint32_t leaf_shift = model->page_map.page_shift;
    uint32_t shift = leaf_shift;
    struct slot slot;
    while (shift < TOP_TABLE_SHIFT &&
           !tag_store_visit(&core->walk_cache, page_table_entry(address, shift + PAGE_TABLE_BITS),
                            &slot)) {
        shift += PAGE_TABLE_BITS;
    }
    for (; shift >= leaf_shift; shift -= PAGE_TABLE_BITS) {
        uint64_t entry = physical_address(&model->page_map, page_table_entry(address, shift));
        struct level *level = core->levels[LEVEL_L1D];
        level->code.request(model, level, (struct request){entry, PAGE_TABLE_ENTRY, REQUEST_WALK});
    }
}

/* Intel's first-level TLBs are common and busy enough to get code of their own. */
ALWAYS_INLINE bool tlb_visit(struct tag_store *tlb, enum tlb_id id, uint64_t page)
{
    static const struct store_form four_ways = {.replacer = {.kind = POLICY_LRU, .ways = 4}};
    struct slot slot;
    if (id == TLB_FIRST && tlb->ways == 4 && tlb->form.index.function == INDEX_PLAIN &&
        !tlb->form.index.divides) {
        return tag_store_visit_as(&four_ways, tlb, page, &slot);
    }
    return tag_store_visit(tlb, page, &slot);
}

/* A TLB that is not there never hits. */
ALWAYS_INLINE bool tlb_hits(struct model *model, struct core *core, enum tlb_id id, uint64_t page)
{
    if (core->tlbs[id].set_count == 0) {
        return false;
    }
    struct tlb_counts *counts = &model->counts->total.tlbs[id];
    counts->lookups++;
    if (LIKELY(tlb_visit(&core->tlbs[id], id, page))) {
        return true;
    }
    counts->misses++;
    return false;
}

static NEVER_INLINE void serve_tlb_miss(struct model *model, struct core *core, uint64_t address,
                                        bool is_store)
{
    model->disturbed = true;
    if (tlb_hits(model, core, TLB_SECOND, address >> model->page_map.page_shift)) {
        return;
    }
    model->counts->total.store_walks += is_store;
    model->counts->total.load_walks += !is_store;
    if (model->machine.page_walks) {
        walk_page_tables(model, core, address);
    }
}

ALWAYS_INLINE void consult_tlbs(struct model *model, struct core *core, uint64_t address,
                                bool is_store)
{
    if (model->has_tlb &&
        UNLIKELY(!tlb_hits(model, core, TLB_FIRST, address >> model->page_map.page_shift))) {
        serve_tlb_miss(model, core, address, is_store);
    }
}

#endif
