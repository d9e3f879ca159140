/* The express engine's front: turns accesses into steps. It counts the first level's look-ups, and
 * works on the model's own TLBs and stride table. Each function returns the end of its steps. */
#ifndef SIM_ENGINE_EXPRESS_FRONT_H
#define SIM_ENGINE_EXPRESS_FRONT_H

#include "sim/engine/express/express.h"
#include "sim/model/translation.h"

ALWAYS_INLINE uint32_t line_at(struct express *express, uint64_t address)
{
    uint64_t start = address & -SMALL_PAGE;
    uint32_t first = flat_map_probe(&express->caches->directory.first_lines, start)->value;
    if (UNLIKELY(first == NO_LINE || first & UNLINKED)) {
        first = express_add_block(express, start);
    }
    return first + address % SMALL_PAGE / EXPRESS_LINE_BYTES;
}

static NEVER_INLINE struct step *add_walk(struct express *express, struct step *out,
                                          uint64_t address, bool is_store)
{
    struct model *model = express->model;
    struct walk walk;
    translate_slowly(model, model->cores[0], address, is_store, &walk);
    for (uint32_t i = 0; i < walk.count; i++) {
        model->counts->total.levels[LEVEL_L1D].lookups[REQUEST_WALK]++;
        *out++ = make_step(STEP_WALK, line_at(express, walk.entries[i]), 0, 0);
    }
    return out;
}

ALWAYS_INLINE struct step *add_translation(struct express *express, struct step *out,
                                           uint64_t address, bool is_store)
{
    struct model *model = express->model;
    return translates_at_once(model, model->cores[0], address)
               ? out
               : add_walk(express, out, address, is_store);
}

ALWAYS_INLINE struct step *add_stride_wish(struct express *express, struct step *out,
                                           const struct access *access, enum request_kind kind)
{
    const struct level *level = express->model->cores[0]->levels[LEVEL_L1D];
    struct prefetch_bank *bank = level->bank;
    if (!(level->form.prefetchers & WITH(STRIDE)) || !trains_prefetchers(&level->form, kind) ||
        !stride_would_learn(&bank->stride, access->site, access->address, EXPRESS_LINE_SHIFT)) {
        return out;
    }
    express->model->disturbed = true;
    struct sighting sighting = {access->address, access->site, .line_shift = EXPRESS_LINE_SHIFT};
    struct wishes wish = prefetch_bank_ask(bank, PREFETCHER_STRIDE, &sighting, false, NULL);
    if (wish.count > 0) {
        *out++ = make_step(STEP_STRIDE, line_at(express, wish.address), 0, 0);
    }
    return out;
}

/* A read, write or fetch within one line. */
ALWAYS_INLINE struct step *add_look_up(struct express *express, struct step *out,
                                       const struct access *access, enum step_kind kind)
{
    struct model *model = express->model;
    enum request_kind request = kind == STEP_WRITE ? REQUEST_STORE : (enum request_kind)kind;
    model->counts->total.levels[kind == STEP_FETCH ? LEVEL_L1I : LEVEL_L1D].lookups[request]++;
    if (kind != STEP_FETCH) {
        out = add_translation(express, out, access->address, kind == STEP_WRITE);
    }
    *out++ = make_step(kind, line_at(express, access->address),
                       named_site(model->catalog, access->site), access->address);
    return kind == STEP_FETCH ? out : add_stride_wish(express, out, access, request);
}

static inline struct step *add_piece(struct express *express, struct step *out, struct access piece)
{
    bool bypasses = piece.kind == ACCESS_NON_TEMPORAL;
    if (piece.kind <= ACCESS_FETCH) {
        return add_look_up(express, out, &piece,
                           (enum step_kind)demand_class(request_for(express->model, piece.kind)));
    }
    if (bypasses) {
        express->model->disturbed = true;
        express->model->counts->total.bypassed_bytes += piece.size;
    }
    out = add_translation(express, out, piece.address, bypasses);
    *out++ =
        make_step(bypasses ? STEP_BYPASS : STEP_PREFETCH, line_at(express, piece.address), 0, 0);
    return out;
}

/* Any access that the engine accepts, as the counting rules see it. */
static NEVER_INLINE struct step *add_pieces(struct express *express, struct step *out,
                                            struct access access)
{
    if (access.kind == ACCESS_MODIFY) {
        access.kind = ACCESS_READ;
        out = add_pieces(express, out, access);
        access.kind = ACCESS_WRITE;
    }
    struct access piece;
    while (cut_piece(&access, EXPRESS_LINE_BYTES, &piece)) {
        out = add_piece(express, out, piece);
    }
    return out;
}

/* Returns how many it took: fewer than `count` only if the engine must hand over. */
static size_t express_enter(struct express *express, const struct access *accesses, size_t count)
{
    struct model *model = express->model;
    struct step *out = express->latest_call = express->next;
    /* A fetch that directly follows another in the same line hits, and changes nothing. */
    const struct step *after_fetch = NULL;
    uint64_t fetched_line = 0;
    for (const struct access *access = accesses; access < accesses + count; access++) {
        if (UNLIKELY(out >= express->limit)) {
            express->next = out;
            if (!express_make_room(express)) {
                return access - accesses;
            }
            out = express->next;
            after_fetch = NULL;
        }
        unsigned kind = model->treated_as[access->kind];
        bool fits =
            LIKELY(access->address % EXPRESS_LINE_BYTES + access->size <= EXPRESS_LINE_BYTES);
        if (fits && kind == ACCESS_READ) {
            out = add_look_up(express, out, access, STEP_READ);
        } else if (fits && kind == ACCESS_WRITE) {
            out = add_look_up(express, out, access, STEP_WRITE);
        } else if (fits && kind == ACCESS_FETCH) {
            uint64_t line = access->address >> EXPRESS_LINE_SHIFT;
            if (out == after_fetch && line == fetched_line) {
                model->counts->total.levels[LEVEL_L1I].lookups[REQUEST_FETCH]++;
            } else {
                after_fetch = out = add_look_up(express, out, access, STEP_FETCH);
                fetched_line = line;
            }
        } else if (kind != ACCESS_IGNORED) {
            out = add_pieces(express, out, model_view(model, *access));
        }
    }
    express->next = out;
    return count;
}

#endif
