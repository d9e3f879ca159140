/* The express engine's front: turns accesses into steps. It counts the first level's look-ups, and
 * works on the model's own TLBs and stride table. Each add_ function returns the end of its steps.
 */
#ifndef SIM_ENGINE_EXPRESS_FRONT_H
#define SIM_ENGINE_EXPRESS_FRONT_H

#include "sim/engine/express/express.h"
#include "sim/model/translation.h"

ALWAYS_INLINE uint32_t first_line_at(struct express *express, uint64_t address)
{
    uint32_t first = directory_recall_block(&express->caches->directory, address);
    return LIKELY(first != NO_LINE) ? first : express_find_block(express, address);
}

static inline uint32_t line_at(struct express *express, uint64_t address)
{
    return line_in_block(first_line_at(express, address), address);
}

/* Consults the TLBs, and makes `recent` the address's block. */
static NEVER_INLINE struct step *add_translation(struct express *express, struct step *out,
                                                 struct recent_block *recent, uint64_t address,
                                                 bool is_store)
{
    struct model *model = express->model;
    *recent = (struct recent_block){block_key(address), first_line_at(express, address)};
    if (translates_at_once(model, express->core, address)) {
        return out;
    }
    struct walk walk;
    translate_slowly(model, express->core, address, is_store, &walk);
    for (uint32_t i = 0; i < walk.count; i++) {
        express->levels[LEVEL_L1D].lookups[REQUEST_WALK]++;
        *out++ = make_step(STEP_WALK, line_at(express, walk.entries[i]), 0, 0);
    }
    return out;
}

/* A data access's line, after any walk that it causes. */
ALWAYS_INLINE uint32_t translate(struct express *express, struct step **out, uint64_t address,
                                 bool is_store)
{
    struct recent_block *recent =
        &express->recent_data[address >> express->page_shift & express->recent_mask];
    if (LIKELY(recent->key == block_key(address))) {
        ++*express->tlb_lookups;
    } else {
        *out = add_translation(express, *out, recent, address, is_store);
    }
    return line_in_block(recent->first_line, address);
}

ALWAYS_INLINE struct step *add_stride_wish(struct express *express, struct step *out,
                                           const struct access *access, uint32_t line,
                                           enum step_kind kind)
{
    struct prefetch_bank *bank = express->stride_banks[kind];
    uint64_t address = access->address;
    if (!bank || !stride_would_learn(&bank->stride, access->site, address, EXPRESS_LINE_SHIFT)) {
        return out;
    }
    express->model->disturbed = true;
    struct sighting sighting = {address, access->site, .line_shift = EXPRESS_LINE_SHIFT};
    struct wishes wish = prefetch_bank_ask(bank, PREFETCHER_STRIDE, &sighting, false, NULL);
    if (wish.count == 0) {
        return out;
    }
    uint32_t wished = LIKELY(block_key(wish.address) == block_key(address))
                          ? line_in_block(line - line % BLOCK_LINES, wish.address)
                          : line_at(express, wish.address);
    *out = make_step(STEP_STRIDE, wished, 0, 0);
    return out + 1;
}

ALWAYS_INLINE struct step step_for(const struct express *express, const struct access *access,
                                   enum step_kind kind, uint32_t line)
{
    return make_step(kind, line, access->site < express->site_count ? access->site : 0,
                     access->address);
}

/* A read or write within one line. */
ALWAYS_INLINE struct step *add_data(struct express *express, struct step *out,
                                    const struct access *access, enum step_kind kind)
{
    express->levels[LEVEL_L1D].lookups[kind == STEP_WRITE ? REQUEST_STORE : REQUEST_READ]++;
    uint32_t line = translate(express, &out, access->address, kind == STEP_WRITE);
    *out = step_for(express, access, kind, line);
    return add_stride_wish(express, out + 1, access, line, kind);
}

/* A fetch that directly follows another in the same line hits, and changes nothing. */
ALWAYS_INLINE struct step *add_fetch(struct express *express, struct step *out,
                                     const struct access *access)
{
    struct recent_block *recent = &express->recent_code;
    express->levels[LEVEL_L1I].lookups[REQUEST_FETCH]++;
    if (UNLIKELY(recent->key != block_key(access->address))) {
        *recent = (struct recent_block){block_key(access->address),
                                        first_line_at(express, access->address)};
    }
    uint32_t line = line_in_block(recent->first_line, access->address);
    if (out > express->latest_call && out[-1].line == line && step_kind(out[-1]) == STEP_FETCH) {
        return out;
    }
    *out = step_for(express, access, STEP_FETCH, line);
    return out + 1;
}

static inline struct step *add_piece(struct express *express, struct step *out, struct access piece)
{
    if (piece.kind == ACCESS_FETCH) {
        return add_fetch(express, out, &piece);
    }
    if (piece.kind == ACCESS_READ || piece.kind == ACCESS_WRITE) {
        return add_data(express, out, &piece, piece.kind == ACCESS_READ ? STEP_READ : STEP_WRITE);
    }
    bool bypasses = piece.kind == ACCESS_NON_TEMPORAL;
    if (bypasses) {
        express->model->disturbed = true;
        express->model->counts->total.bypassed_bytes += piece.size;
    }
    uint32_t line = translate(express, &out, piece.address, bypasses);
    *out = make_step(bypasses ? STEP_BYPASS : STEP_PREFETCH, line, 0, 0);
    return out + 1;
}

/* Any access that the engine accepts. */
static NEVER_INLINE struct step *add_pieces(struct express *express, struct step *out,
                                            struct access access)
{
    access = model_view(express->model, access);
    if (access.kind == ACCESS_MODIFY) {
        access.kind = ACCESS_READ;
        out = add_pieces(express, out, access);
        access.kind = ACCESS_WRITE;
    }
    struct access piece;
    while (access.kind != ACCESS_IGNORED && cut_piece(&access, EXPRESS_LINE_BYTES, &piece)) {
        out = add_piece(express, out, piece);
    }
    return out;
}

ALWAYS_INLINE struct step *add_access(struct express *express, struct step *out,
                                      const struct access *access)
{
    if (LIKELY(access->address % EXPRESS_LINE_BYTES + access->size <= EXPRESS_LINE_BYTES)) {
        if (access->kind == ACCESS_READ) {
            return add_data(express, out, access, STEP_READ);
        }
        if (access->kind == ACCESS_WRITE) {
            return add_data(express, out, access, STEP_WRITE);
        }
        if (access->kind == ACCESS_FETCH && express->has_code_cache) {
            return add_fetch(express, out, access);
        }
    }
    return add_pieces(express, out, *access);
}

/* Returns how many it took: fewer than `count` only if the engine must hand over. */
static size_t express_enter(struct express *express, const struct access *accesses, size_t count)
{
    struct step *out = express->latest_call = express->next;
    for (const struct access *access = accesses; access < accesses + count; access++) {
        if (UNLIKELY(out >= express->limit)) {
            express->next = out;
            if (!express_make_room(express)) {
                return access - accesses;
            }
            out = express->next;
        }
        out = add_access(express, out, access);
    }
    express->next = out;
    return count;
}

#endif
