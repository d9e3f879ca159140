/* How a request travels down the levels. On a miss the fill goes down first, then any data written
 * through, then the victim, and last what the level's prefetchers ask for. */
#ifndef SIM_MODEL_HIERARCHY_H
#define SIM_MODEL_HIERARCHY_H

#include "sim/model/coherence.h"

struct line_span {
    uint64_t first;
    uint64_t count;
};

ALWAYS_INLINE struct line_span lines_under(const struct level *level, uint64_t address,
                                           uint64_t size)
{
    uint64_t first = address >> level->line_shift;
    uint64_t last = (address + MIN_OF(size - 1, UINT64_MAX - address)) >> level->line_shift;
    return (struct line_span){first, last - first + 1};
}

ALWAYS_INLINE uint32_t line_bytes_of(const struct level_form *form)
{
    return UINT32_C(1) << form->line_shift;
}

ALWAYS_INLINE bool brings_data(enum request_kind kind)
{
    return kind == REQUEST_STORE || kind == REQUEST_WRITEBACK;
}

ALWAYS_INLINE bool brings_line(enum request_kind kind)
{
    return kind >= REQUEST_WRITEBACK;
}

ALWAYS_INLINE struct outcome *note_outcome(struct model *model, const struct level *level,
                                           enum outcome_kind kind, enum request_kind request,
                                           uint64_t line, struct slot slot)
{
    if (LIKELY(!model->observer)) {
        return NULL;
    }
    struct outcome *outcome = model_add_outcome(model, level, kind, request);
    outcome->line = line;
    outcome->set = slot.number;
    outcome->way = slot.way;
    return outcome;
}

/* Charges a demand miss to the site and the array of the access in progress. */
ALWAYS_INLINE void count_miss(struct model *model, const struct level *level,
                              enum request_kind kind)
{
    level->counts->misses[kind]++;
    unsigned class = demand_class(kind);
    if (class >= DEMAND_CLASSES) {
        return;
    }
    uint64_t address = model->current.address;
    if (address < model->extent.first || address > model->extent.last) {
        model->extent = catalog_find(model->catalog, address);
    }
    uint32_t site = named_site(model->catalog, model->current.site);
    model->counts->arrays[model->extent.array].misses[level->id]++;
    model->counts->sites[site].misses[level->id][class]++;
}

/* Returns the flags that the line had, or 0 if it was absent. */
static inline uint32_t remove_line(struct model *model, struct level *level, uint64_t line)
{
    struct slot slot = tag_store_find(&level->store, line);
    if (slot.way == NO_WAY) {
        return 0;
    }
    uint32_t flags = tag_store_remove(&level->store, slot);
    level->counts->prefetches_wasted += (flags & LINE_PREFETCHED) != 0;
    note_outcome(model, level, OUTCOME_REMOVAL, REQUEST_VICTIM, line, slot);
    return flags;
}

/* Takes an inclusive level's victim from the levels above. Returns their flags together. */
static inline uint32_t invalidate_above(struct model *model, const struct level *level,
                                        uint64_t line)
{
    struct core *const *cores = level->shared ? model->cores : &model->core_of_thread[level->core];
    uint32_t core_count = level->shared ? model->core_count : 1;
    uint32_t all_flags = 0;
    for (uint32_t i = 0; i < core_count; i++) {
        for (enum level_id id = 0; id < level->id; id++) {
            struct level *upper = cores[i]->levels[id];
            if (!upper || !upper->ever_filled) {
                continue;
            }
            uint32_t shift = level->line_shift - upper->line_shift;
            for (uint64_t part = 0; part >> shift == 0; part++) {
                uint32_t flags = remove_line(model, upper, (line << shift) + part);
                upper->counts->back_invalidations += flags != 0;
                all_flags |= flags;
            }
        }
    }
    return all_flags;
}

ALWAYS_INLINE void pass_down(struct model *model, struct level *level, struct request request)
{
    level->counts->bytes_out += request.size;
    if (level->below) {
        level->below->code.request(model, level->below, request);
    }
}

/* A line that leaves, or is cleaned. A clean one matters only to an exclusive level. */
ALWAYS_INLINE void send_line_down(const struct level_form *form, struct model *model,
                                  struct level *level, uint64_t line, bool dirty)
{
    struct request request = {line << form->line_shift, line_bytes_of(form), REQUEST_VICTIM};
    if (dirty) {
        level->counts->writebacks++;
        request.kind = model->machine.count == COUNT_DINERO ? REQUEST_STORE : REQUEST_WRITEBACK;
    } else if (!form->feeds_exclusive) {
        return;
    }
    pass_down(model, level, request);
}

ALWAYS_INLINE void install_line(const struct level_form *form, struct model *model,
                                struct level *level, struct slot slot, uint64_t line,
                                uint32_t flags, enum request_kind cause)
{
    struct victim victim = tag_store_insert_as(&form->store, &level->store, &slot, line, flags);
    struct outcome *outcome = note_outcome(
        model, level, victim.flags ? OUTCOME_REPLACEMENT : OUTCOME_FILL, cause, line, slot);
    if (!victim.flags) {
        level->ever_filled = true;
        return;
    }
    if (outcome) {
        outcome->victim = victim.line;
        outcome->victim_was_dirty = victim.flags & LINE_DIRTY;
    }
    level->counts->evictions++;
    level->counts->prefetches_wasted += (victim.flags & LINE_PREFETCHED) != 0;
    if (form->inclusive) {
        victim.flags |= invalidate_above(model, level, victim.line);
    }
    send_line_down(form, model, level, victim.line, victim.flags & LINE_DIRTY);
}

/* Returns the flags with which the line arrives. */
ALWAYS_INLINE uint32_t fetch_line(const struct level_form *form, struct model *model,
                                  struct level *level, uint64_t line, enum request_kind kind)
{
    level->counts->fills++;
    if (UNLIKELY(model->core_count > 1) && level->last_private) {
        coherence_share(model, level, line);
    }
    struct request request = {line << form->line_shift, line_bytes_of(form), kind};
    return level->below && level->below->code.request(model, level->below, request) ? LINE_DIRTY
                                                                                    : 0;
}

ALWAYS_INLINE void prefetch_line(const struct level_form *form, struct model *model,
                                 struct level *level, uint64_t address)
{
    uint64_t line = address >> form->line_shift;
    struct slot slot = tag_store_find_as(&form->store, &level->store, line);
    if (slot.way != NO_WAY) {
        return;
    }
    model->disturbed = true;
    level->counts->prefetches_issued++;
    if (UNLIKELY(level->lost)) {
        coherence_explain_miss(model, level, line, false);
    }
    uint32_t flags = fetch_line(form, model, level, line, REQUEST_PREFETCH);
    install_line(form, model, level, slot, line, flags | LINE_PREFETCHED, REQUEST_PREFETCH);
}

/* Has the next level prefetch a line that this one lacks. */
ALWAYS_INLINE void prefetch_far(const struct level_form *form, struct model *model,
                                struct level *level, uint64_t address)
{
    struct level *below = level->below;
    uint64_t line = address >> form->line_shift;
    if (below && !form->feeds_exclusive &&
        tag_store_find_as(&form->store, &level->store, line).way == NO_WAY) {
        below->counts->lookups[REQUEST_PREFETCH]++;
        below->code.prefetch(model, below, address);
    }
}

/* A first level's prefetchers wish for virtual addresses. */
ALWAYS_INLINE uint64_t wished_target(const struct level_form *form, const struct model *model,
                                     struct wishes wishes, uint32_t index)
{
    uint64_t address = wished_address(wishes, index, form->line_shift);
    return form->is_first ? physical_address(&model->page_map, address) : address;
}

/* Serving a wish cannot affect this level's prefetchers, so each is served before the next is
 * asked. */
ALWAYS_INLINE void run_prefetchers(const struct level_form *form, struct model *model,
                                   struct level *level, uint64_t address, bool missed, bool is_news)
{
    struct sighting sighting = {
        .address = form->is_first ? model->current.address : address,
        .site = model->current.site,
        .line_shift = form->line_shift,
        .missed = missed,
        .is_news = is_news,
    };
    struct wishes far = NO_WISHES;
#pragma GCC unroll 4
    for (enum prefetcher_id id = 0; id < PREFETCHER_COUNT; id++) {
        if (form->prefetchers & 1U << id) {
            struct wishes near =
                prefetch_bank_ask(level->bank, id, &sighting, !form->is_first, &far);
            for (uint32_t i = 0; i < near.count; i++) {
                level->code.prefetch(model, level, wished_target(form, model, near, i));
            }
        }
    }
    for (uint32_t i = 0; i < far.count; i++) {
        prefetch_far(form, model, level, wished_target(form, model, far, i));
    }
}

/* What a look-up leaves for the requester and the prefetchers. */
struct service {
    bool comes_up_dirty;
    bool is_held; /* the line is in this level now */
    bool is_news;
};

ALWAYS_INLINE struct service serve_hit(const struct level_form *form, struct model *model,
                                       struct level *level, struct request request,
                                       struct slot slot)
{
    uint64_t line = request.address >> form->line_shift;
    uint8_t *flags = flags_at(slot);
    bool first_use = (*flags & LINE_PREFETCHED) && !brings_line(request.kind);
    if (first_use) {
        *flags &= ~LINE_PREFETCHED;
        level->counts->prefetches_useful++;
    }
    note_outcome(model, level, OUTCOME_HIT, request.kind, line, slot);
    if (form->exclusive && !brings_line(request.kind) && request.kind != REQUEST_STORE &&
        request.kind != REQUEST_FETCH) {
        note_outcome(model, level, OUTCOME_REMOVAL, request.kind, line, slot);
        return (struct service){.comes_up_dirty =
                                    tag_store_remove(&level->store, slot) & LINE_DIRTY};
    }
    if (!form->refreshes_on_reuse || !(first_use || brings_line(request.kind))) {
        tag_store_touch_as(&form->store, &level->store, slot);
    }
    if (brings_data(request.kind) && form->write_through) {
        pass_down(model, level, request);
    } else if (brings_data(request.kind)) {
        *flags |= LINE_DIRTY;
    }
    return (struct service){.is_held = true, .is_news = first_use};
}

/* Gets what the request itself does not bring. Returns the flags with which the line arrives. */
ALWAYS_INLINE uint32_t fetch_for(const struct level_form *form, struct model *model,
                                 struct level *level, struct request request)
{
    bool is_dinero_store = request.kind == REQUEST_STORE && model->machine.count == COUNT_DINERO;
    if (brings_line(request.kind) || (is_dinero_store && request.size == line_bytes_of(form))) {
        return 0;
    }
    return fetch_line(form, model, level, request.address >> form->line_shift,
                      is_dinero_store ? REQUEST_READ : demand_class(request.kind));
}

ALWAYS_INLINE struct service serve_miss(const struct level_form *form, struct model *model,
                                        struct level *level, struct request request,
                                        struct slot slot)
{
    uint64_t line = request.address >> form->line_shift;
    bool is_demand = (unsigned)demand_class(request.kind) < DEMAND_CLASSES;
    bool was_lost = UNLIKELY(level->lost) && coherence_explain_miss(model, level, line, is_demand);
    count_miss(model, level, request.kind);
    note_outcome(model, level, was_lost ? OUTCOME_COHERENCE_MISS : OUTCOME_MISS, request.kind, line,
                 slot);
    bool has_data = brings_data(request.kind);
    if (has_data && (form->no_allocate || (form->exclusive && request.kind == REQUEST_STORE))) {
        pass_down(model, level, request);
        return (struct service){0};
    }
    uint32_t flags = fetch_for(form, model, level, request);
    if (form->exclusive && !brings_line(request.kind)) {
        return (struct service){.comes_up_dirty = flags & LINE_DIRTY};
    }
    if (has_data && form->write_through) {
        pass_down(model, level, request);
    } else if (has_data) {
        flags |= LINE_DIRTY;
    }
    install_line(form, model, level, slot, line, flags, request.kind);
    return (struct service){.is_held = true, .is_news = true};
}

/* For a level whose lines are shorter than the request. */
static inline void request_in_pieces(struct model *model, struct level *level,
                                     struct request request)
{
    while (request.size > 0) {
        struct request piece = request;
        uint32_t room = level->line_bytes - (request.address & (level->line_bytes - 1));
        piece.size = MIN_OF(request.size, room);
        level->code.request(model, level, piece);
        request.address += piece.size;
        request.size -= piece.size;
    }
}

ALWAYS_INLINE bool request_bytes(const struct level_form *form, struct model *model,
                                 struct level *level, struct request request)
{
    if (UNLIKELY((request.address & (line_bytes_of(form) - 1)) + request.size >
                 line_bytes_of(form))) {
        request_in_pieces(model, level, request);
        return false;
    }
    uint64_t line = request.address >> form->line_shift;
    struct slot slot = tag_store_find_as(&form->store, &level->store, line);
    bool missed = slot.way == NO_WAY;
    level->counts->lookups[request.kind]++;
    struct service service = missed ? serve_miss(form, model, level, request, slot)
                                    : serve_hit(form, model, level, request, slot);
    if (service.is_held && trains_prefetchers(form, request.kind)) {
        run_prefetchers(form, model, level, request.address, missed, service.is_news);
    }
    return service.comes_up_dirty;
}

#endif
