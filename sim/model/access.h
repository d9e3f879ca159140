/* How an access enters the model: cut into lines, translated, and looked up at the first level. */
#ifndef SIM_MODEL_ACCESS_H
#define SIM_MODEL_ACCESS_H

#include "sim/model/hierarchy.h"
#include "sim/model/maintenance.h"
#include "sim/model/translation.h"

/* A page walk reads through the data caches. */
static NEVER_INLINE void serve_tlb_miss(struct model *model, struct core *core, uint64_t address,
                                        bool is_store)
{
    struct walk walk;
    translate_slowly(model, core, address, is_store, &walk);
    struct level *level = core->levels[LEVEL_L1D];
    for (uint32_t i = 0; i < walk.count; i++) {
        uint64_t entry = physical_address(&model->page_map, walk.entries[i]);
        level->code.request(model, level, (struct request){entry, PAGE_TABLE_ENTRY, REQUEST_WALK});
    }
}

ALWAYS_INLINE void consult_tlbs(struct model *model, struct core *core, uint64_t address,
                                bool is_store)
{
    if (!translates_at_once(model, core, address)) {
        serve_tlb_miss(model, core, address, is_store);
    }
}

/* A store when other cores are running, to a line that this one does not own. */
static NEVER_INLINE void claim_and_store(struct model *model, struct level *level,
                                         struct request request)
{
    uint64_t line = request.address >> level->line_shift;
    bool owns = coherence_claim(model, level, request.address, request.size);
    model->disturbed = true;
    level->code.request(model, level, request);
    struct slot slot = tag_store_find(&level->store, line);
    if (owns && slot.way != NO_WAY) {
        *flags_at(slot) |= LINE_OWNED;
    }
}

/* Whether a hit does no more than refresh the line and perhaps dirty it. */
ALWAYS_INLINE bool is_plain_hit(const struct level_form *form, const struct level *level,
                                const struct access *access, enum request_kind kind, uint32_t flags)
{
    if ((flags & LINE_PREFETCHED) || (kind == REQUEST_STORE && form->write_through)) {
        return false;
    }
    return !(
        trains_prefetchers(form, kind) && (form->prefetchers & WITH(STRIDE)) &&
        stride_would_learn(&level->bank->stride, access->site, access->address, form->line_shift));
}

/* The access lies within one line. */
ALWAYS_INLINE void look_up_line(const struct level_form *form, struct model *model,
                                struct core *core, struct level *level, const struct access *access,
                                enum request_kind kind)
{
    model->current = *access;
    if (kind != REQUEST_FETCH) {
        consult_tlbs(model, core, access->address, kind == REQUEST_STORE);
    }
    struct request request = {physical_address(&model->page_map, access->address), access->size,
                              kind};
    uint64_t line = request.address >> form->line_shift;
    struct slot slot = tag_store_find_as(&form->store, &level->store, line);
    uint32_t flags = slot.way == NO_WAY ? 0 : *flags_at(slot);
    if (kind == REQUEST_STORE && UNLIKELY(model->core_count > 1) && !(flags & LINE_OWNED)) {
        claim_and_store(model, level, request);
    } else if (flags && is_plain_hit(form, level, access, kind, flags)) {
        level->counts->lookups[kind]++;
        note_outcome(model, level, OUTCOME_HIT, kind, line, slot);
        tag_store_touch_as(&form->store, &level->store, slot);
        *flags_at(slot) = kind == REQUEST_STORE ? flags | LINE_DIRTY : flags;
    } else {
        model->disturbed = true;
        level->code.request(model, level, request);
    }
}

static NEVER_INLINE void look_up_any_line(struct model *model, struct core *core,
                                          struct level *level, const struct access *access,
                                          enum request_kind kind)
{
    look_up_line(&level->form, model, core, level, access, kind);
}

/* Cachegrind's rule: an access is one look-up and at most one miss however many lines it touches,
 * and if any of them misses, the whole access goes on to the next level. */
static NEVER_INLINE void look_up_as_one(struct model *model, struct level *level,
                                        struct access access, enum request_kind kind)
{
    model->current = access;
    for (bool missed = true; missed && level; level = level->below) {
        struct line_span span = lines_under(level, access.address, access.size);
        missed = false;
        for (uint64_t n = 0; n < span.count; n++) {
            uint64_t line = span.first + n;
            struct slot slot = tag_store_find(&level->store, line);
            bool hit = slot.way != NO_WAY;
            note_outcome(model, level, hit ? OUTCOME_HIT : OUTCOME_MISS,
                         hit || !missed ? kind : REQUEST_PREFETCH, line, slot);
            if (hit) {
                tag_store_touch(&level->store, slot);
            } else {
                missed = model->disturbed = true;
                level->counts->fills++;
                install_line(&level->form, model, level, slot, line, 0, kind);
            }
        }
        level->counts->lookups[kind]++;
        if (missed) {
            count_miss(model, level, kind);
        }
    }
}

static inline void simulate_piece(struct model *model, struct core *core, struct level *level,
                                  struct access piece)
{
    model->current = piece;
    uint64_t address = physical_address(&model->page_map, piece.address);
    switch (piece.kind) {
    case ACCESS_PREFETCH:
        consult_tlbs(model, core, piece.address, false);
        level->code.prefetch(model, level, address);
        break;
    case ACCESS_NON_TEMPORAL:
        consult_tlbs(model, core, piece.address, true);
        maintenance_bypass(model, address, piece.size);
        break;
    case ACCESS_COPY_BACK:
    case ACCESS_INVALIDATE:
        piece.address = address;
        maintenance_apply(model, piece);
        break;
    default:
        look_up_any_line(model, core, level, &piece, request_for(model, piece.kind));
    }
}

/* Any access at all. */
static NEVER_INLINE void simulate_in_pieces(struct model *model, struct core *core,
                                            struct access access)
{
    struct level *level = core->levels[access.kind == ACCESS_FETCH ? LEVEL_L1I : LEVEL_L1D];
    if (access.kind == ACCESS_MODIFY) {
        access.kind = ACCESS_READ;
        simulate_in_pieces(model, core, access);
        access.kind = ACCESS_WRITE;
    }
    if (model->machine.count == COUNT_CACHEGRIND && access.kind <= ACCESS_FETCH) {
        look_up_as_one(model, level, access, request_for(model, access.kind));
        return;
    }
    if (access.size == 0) { /* the whole cache */
        simulate_piece(model, core, level, access);
    }
    struct access piece;
    while (cut_piece(&access, level->line_bytes, &piece)) {
        simulate_piece(model, core, level, piece);
    }
}

ALWAYS_INLINE bool fits_in_line(const struct level_form *form, const struct access *access)
{
    return (access->address & (line_bytes_of(form) - 1)) + access->size <= line_bytes_of(form);
}

/* The fetch's line is present, and nothing but its place in the order has to change. */
ALWAYS_INLINE bool fetch_hits(struct model *model, struct level *level, const struct access *access)
{
    if (level->form.prefetchers || model->observer || !fits_in_line(&level->form, access)) {
        return false;
    }
    uint64_t line = physical_address(&model->page_map, access->address) >> level->line_shift;
    struct slot slot = tag_store_find(&level->store, line);
    if (slot.way == NO_WAY) {
        return false;
    }
    level->counts->lookups[REQUEST_FETCH]++;
    tag_store_touch_as(&level->form.store, &level->store, slot);
    return true;
}

static NEVER_INLINE void simulate_other(struct model *model, struct core *core,
                                        const struct access *access)
{
    unsigned kind = model->treated_as[access->kind];
    if (kind != ACCESS_IGNORED &&
        !(kind == ACCESS_FETCH && fetch_hits(model, core->levels[LEVEL_L1I], access))) {
        simulate_in_pieces(model, core, model_view(model, *access));
    }
}

/* `form` is L1D's. Every access's thread has a core. */
ALWAYS_INLINE void simulate_accesses(const struct level_form *form, struct model *model,
                                     const struct access *accesses, size_t count)
{
    for (const struct access *access = accesses; access < accesses + count; access++) {
        struct core *core = model->core_of_thread[access->thread];
        struct level *data = core->levels[LEVEL_L1D];
        bool is_simple = LIKELY(model->counts_by_line && fits_in_line(form, access));
        if (is_simple && access->kind == ACCESS_READ) {
            look_up_line(form, model, core, data, access, REQUEST_READ);
        } else if (is_simple && access->kind == ACCESS_WRITE) {
            look_up_line(form, model, core, data, access, REQUEST_STORE);
        } else {
            simulate_other(model, core, access);
        }
    }
}

#endif
