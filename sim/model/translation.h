/* The data TLBs, and the page-table entries that a miss in them has to read. */
#ifndef SIM_MODEL_TRANSLATION_H
#define SIM_MODEL_TRANSLATION_H

#include "sim/model/model.h"

/* As on x86-64: four levels of tables, each with 512 entries of 8 bytes. */
enum {
    PAGE_TABLE_BITS = 9,
    PAGE_TABLE_ENTRY = 8,
    PAGE_TABLE_LEVELS = 4,
    TOP_TABLE_SHIFT = 39,
};

/* The entries' virtual addresses, in the order of reading. */
struct walk {
    uint32_t count;
    uint64_t entries[PAGE_TABLE_LEVELS];
};

/* Each level's entries lie in address order, in a part of memory that no program uses. */
ALWAYS_INLINE uint64_t page_table_entry(uint64_t address, uint32_t shift)
{
    uint64_t table_level = (TOP_TABLE_SHIFT + PAGE_TABLE_BITS - 1 - shift) / PAGE_TABLE_BITS;
    return UINT64_C(0xfc00000000000000) + (table_level << 55) +
           (address >> shift) * PAGE_TABLE_ENTRY;
}

/* A walk mostly follows one through the same table, whose entry is then the newest. */
ALWAYS_INLINE bool walk_cache_visit(struct core *core, uint64_t entry)
{
    struct slot slot;
    bool held =
        entry == core->newest_walk_entry || tag_store_visit(&core->walk_cache, entry, &slot);
    core->newest_walk_entry = entry;
    return held;
}

/* The last-level entry, after any above it that the walk cache does not hold. */
ALWAYS_INLINE void walk_page_tables(const struct model *model, struct core *core, uint64_t address,
                                    struct walk *walk)
{
    uint32_t leaf_shift = model->page_map.page_shift;
    uint32_t shift = leaf_shift;
    while (shift < TOP_TABLE_SHIFT &&
           !walk_cache_visit(core, page_table_entry(address, shift + PAGE_TABLE_BITS))) {
        shift += PAGE_TABLE_BITS;
    }
    for (; shift >= leaf_shift; shift -= PAGE_TABLE_BITS) {
        walk->entries[walk->count++] = page_table_entry(address, shift);
    }
}

/* The two main presets' TLBs are busy enough to get code of their own. */
static const struct store_form tlb_forms[] = {
    [TLB_OF_4_WAYS] = {.replacer = {.kind = POLICY_LRU, .ways = 4}},
    [TLB_OF_8_WAYS] = {.replacer = {.kind = POLICY_LRU, .ways = 8}},
    [TLB_OF_12_HASHED_WAYS] = {.replacer = {.kind = POLICY_LRU, .ways = 12},
                               .index.function = INDEX_XOR},
    [TLB_OF_64_WAYS] = {.replacer = {.kind = POLICY_LRU, .ways = 64}, .is_wide = true},
};

ALWAYS_INLINE bool tlb_visit(struct core *core, enum tlb_id id, uint64_t page)
{
    struct tag_store *tlb = &core->tlbs[id];
    enum tlb_kind kind = core->tlb_kinds[id];
    struct slot slot;
    if (id == TLB_FIRST && LIKELY(kind == TLB_OF_4_WAYS)) {
        return tag_store_visit_as(&tlb_forms[TLB_OF_4_WAYS], tlb, page, &slot);
    }
    if (id == TLB_FIRST && kind == TLB_OF_64_WAYS) {
        return tag_store_visit_as(&tlb_forms[TLB_OF_64_WAYS], tlb, page, &slot);
    }
    if (id == TLB_SECOND && kind == TLB_OF_12_HASHED_WAYS) {
        return tag_store_visit_as(&tlb_forms[TLB_OF_12_HASHED_WAYS], tlb, page, &slot);
    }
    if (id == TLB_SECOND && kind == TLB_OF_8_WAYS) {
        return tag_store_visit_as(&tlb_forms[TLB_OF_8_WAYS], tlb, page, &slot);
    }
    return kind != TLB_ABSENT && tag_store_visit(tlb, page, &slot);
}

/* A TLB that is not there never hits, and counts nothing. */
ALWAYS_INLINE bool tlb_hits(struct model *model, struct core *core, enum tlb_id id,
                            uint64_t address)
{
    struct tlb_counts *counts = &model->counts->total.tlbs[id];
    if (LIKELY(tlb_visit(core, id, address >> model->page_map.page_shift))) {
        counts->lookups++;
        return true;
    }
    if (core->tlb_kinds[id] != TLB_ABSENT) {
        counts->lookups++;
        counts->misses++;
    }
    return false;
}

ALWAYS_INLINE bool translates_at_once(struct model *model, struct core *core, uint64_t address)
{
    return !model->has_tlb || LIKELY(tlb_hits(model, core, TLB_FIRST, address));
}

/* For an address that did not translate at once. */
ALWAYS_INLINE void translate_slowly(struct model *model, struct core *core, uint64_t address,
                                    bool is_store, struct walk *walk)
{
    model->disturbed = true;
    walk->count = 0;
    if (tlb_hits(model, core, TLB_SECOND, address)) {
        return;
    }
    model->counts->total.store_walks += is_store;
    model->counts->total.load_walks += !is_store;
    if (model->machine.page_walks) {
        walk_page_tables(model, core, address, walk);
    }
}

#endif
