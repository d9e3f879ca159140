/* How an access enters the model: cut into lines, translated, and looked up at the first level. */
#ifndef SIM_MODEL_ACCESS_H
#define SIM_MODEL_ACCESS_H

#include "sim/model/maintenance.h"
#include "sim/model/translation.h"

static NEVER_INLINE void serve_first_level(struct model *model, struct level *level,
                                           struct request request, struct slot slot)
{
    model->disturbed = true;
    serve(model, level, request, slot);
}

/* A store when other cores are running, to a line that this one does not own. */
static NEVER_INLINE void claim_and_store(struct model *model, struct level *level,
                                         struct request request)
{
    uint64_t line = request.address >> level->line_shift;
    bool owns = coherence_claim(model, level, request.address, request.size);
    serve_first_level(model, level, request, tag_store_find(&level->store, line));
    struct slot slot = tag_store_find(&level->store, line);
    if (owns && slot.way != NO_WAY) {
        *flags_at(slot) |= LINE_OWNED;
    }
}

/* Whether a hit does no more than refresh the line and perhaps dirty it. */
ALWAYS_INLINE bool is_plain_hit(const struct level *level, struct access access,
                                enum request_kind kind, uint32_t flags)
{
    if ((flags & LINE_PREFETCHED) || (kind == REQUEST_STORE && level->write_through)) {
        return false;
    }
    return !(
        trains_prefetchers(level, kind) && prefetcher_is_on(level->bank, PREFETCHER_STRIDE) &&
        stride_would_learn(&level->bank->stride, access.site, access.address, level->line_shift));
}

/* The access lies within one line. */
ALWAYS_INLINE void look_up_line(struct model *model, struct core *core, struct level *level,
                                struct access access, enum request_kind kind)
{
    model->current = access;
    if (kind != REQUEST_FETCH) {
        consult_tlbs(model, core, access.address, kind == REQUEST_STORE);
    }
    struct request request = {physical_address(&model->page_map, access.address), access.size,
                              kind};
    uint64_t line = request.address >> level->line_shift;
    struct slot slot = tag_store_find(&level->store, line);
    uint32_t flags = slot.way == NO_WAY ? 0 : *flags_at(slot);
    if (kind == REQUEST_STORE && UNLIKELY(model->core_count > 1) && !(flags & LINE_OWNED)) {
        claim_and_store(model, level, request);
    } else if (flags && is_plain_hit(level, access, kind, flags)) {
        level->counts->lookups[kind]++;
        note_outcome(model, level, OUTCOME_HIT, kind, line, slot);
        tag_store_touch(&level->store, slot);
        *flags_at(slot) = kind == REQUEST_STORE ? flags | LINE_DIRTY : flags;
    } else {
        serve_first_level(model, level, request, slot);
    }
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
                install_line(model, level, slot, line, 0, kind);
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
        prefetch_line(model, level, address);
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
        look_up_line(model, core, level, piece, request_for(model, piece.kind));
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
    do {
        struct access piece = access;
        uint32_t room = level->line_bytes - (access.address & (level->line_bytes - 1));
        piece.size = MIN_OF(access.size, room);
        simulate_piece(model, core, level, piece);
        access.address += piece.size;
        access.size -= piece.size;
    } while (access.size > 0 && access.address != 0);
}

ALWAYS_INLINE bool fits_in_line(const struct level *level, struct access access)
{
    return (access.address & (level->line_bytes - 1)) + access.size <= level->line_bytes;
}

/* The access is as model_view gives it, and its thread has a core. */
ALWAYS_INLINE void simulate_access(struct model *model, struct access access)
{
    struct core *core = model->core_of_thread[access.thread];
    struct level *data = core->levels[LEVEL_L1D];
    bool by_line = LIKELY(model->machine.count != COUNT_CACHEGRIND);
    if (access.kind == ACCESS_READ && by_line && LIKELY(fits_in_line(data, access))) {
        look_up_line(model, core, data, access, REQUEST_READ);
    } else if (access.kind == ACCESS_WRITE && by_line && LIKELY(fits_in_line(data, access))) {
        look_up_line(model, core, data, access, REQUEST_STORE);
    } else if (access.kind == ACCESS_FETCH && by_line &&
               LIKELY(fits_in_line(core->levels[LEVEL_L1I], access))) {
        look_up_line(model, core, core->levels[LEVEL_L1I], access, REQUEST_FETCH);
    } else if (access.kind != ACCESS_IGNORED) {
        simulate_in_pieces(model, core, access);
    }
}

#endif
