/* Runs the express engine's steps: look-ups at the first two levels. */
#ifndef SIM_ENGINE_EXPRESS_RUNNER_H
#define SIM_ENGINE_EXPRESS_RUNNER_H

#include "sim/engine/express/prefetching.h"
#include "sim/engine/express/scout.h"

static NEVER_INLINE void l2_serve(struct caches *caches, uint32_t line, struct payer *payer)
{
    uint32_t place = *place_of(caches, LEVEL_L2, line);
    if (place) {
        use(caches, LEVEL_L2, line, place);
    } else {
        l2_fill(caches, line, payer, 0);
    }
    if (trains_prefetchers(form_of(caches, LEVEL_L2), payer->kind)) {
        run_prefetcher(caches, LEVEL_L2, PREFETCHER_NEXT_LINE, line, place);
        run_prefetcher(caches, LEVEL_L2, PREFETCHER_ADJACENT, line, place);
        run_prefetcher(caches, LEVEL_L2, PREFETCHER_STREAMER, line, place);
    }
}

ALWAYS_INLINE void l1_fill(struct caches *caches, enum level_id id, uint32_t line,
                           struct payer *payer, uint32_t flags)
{
    payer->misses[id]++;
    l2_serve(caches, line, payer);
    install(caches, id, line, flags);
}

static inline void l1_prefetch(struct caches *caches, uint32_t line)
{
    l1_fill(caches, LEVEL_L1D, line, &caches->prefetches[LEVEL_L1D], LINE_PREFETCHED);
}

ALWAYS_INLINE struct payer *payer_for(struct caches *caches, struct step step, enum step_kind kind)
{
    if (kind == STEP_WALK) {
        return &caches->walks;
    }
    uint32_t owner = payer_owner(step_site(step), (enum request_kind)kind);
    uint64_t address = step_address(&caches->directory, step);
    struct payer *payer = &caches->demands[owner % DEMAND_PAYERS];
    if (UNLIKELY(payer->owner != owner || address - payer->first > payer->reach)) {
        payer_open(caches, payer, owner, address);
    }
    return payer;
}

/* The stride prefetcher's turn is in the middle, so this may take the next step too. */
ALWAYS_INLINE struct step *run_first_prefetchers(struct caches *caches, struct step *step,
                                                 uint32_t place)
{
    uint32_t line = step->line;
    run_prefetcher(caches, LEVEL_L1D, PREFETCHER_NEXT_LINE, line, place);
    if (step_kind(step[1]) == STEP_STRIDE) {
        step++;
        prefetch(caches, LEVEL_L1D, step->line);
    }
    run_prefetcher(caches, LEVEL_L1D, PREFETCHER_ADJACENT, line, place);
    run_prefetcher(caches, LEVEL_L1D, PREFETCHER_STREAMER, line, place);
    return step + 1;
}

/* Returns the step to go on with. */
ALWAYS_INLINE struct step *look_up(struct caches *caches, struct step *step, enum step_kind kind)
{
    enum level_id id = kind == STEP_FETCH ? LEVEL_L1I : LEVEL_L1D;
    uint32_t dirty = kind == STEP_WRITE ? LINE_DIRTY : 0;
    uint32_t line = step->line;
    uint32_t place = *place_of(caches, id, line);
    if (place && dirty) {
        place = *place_of(caches, id, line) = place | PLACE(dirty);
    }
    if (LIKELY((place & PLACE(LINE_VALID | LINE_PREFETCHED)) == PLACE(LINE_VALID))) {
        touch(caches, id, line, place);
        return step + 1;
    }
    caches->calm_from = step + 1;
    if (place) {
        use(caches, id, line, place);
    } else {
        if (kind != STEP_WALK && caches->scouts && !*place_of(caches, LEVEL_L3, line) &&
            !*place_of(caches, LEVEL_L2, line)) {
            scout(caches, step);
        }
        l1_fill(caches, id, line, payer_for(caches, *step, kind), dirty);
    }
    bool trains =
        kind <= STEP_WRITE && trains_prefetchers(form_of(caches, id), (enum request_kind)kind);
    return trains ? run_first_prefetchers(caches, step, place) : step + 1;
}

/* A non-temporal store. */
static NEVER_INLINE void bypass(struct caches *caches, uint32_t line)
{
#pragma GCC unroll 4
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        uint8_t *place = place_of(caches, id, line);
        if (*place & PLACE(LINE_DIRTY)) {
            *place -= PLACE(LINE_DIRTY);
            caches->levels[id].counts.writebacks++;
            caches->levels[id].cleaned_lines++;
            send_down(caches, id, line, LINE_VALID | LINE_DIRTY);
        }
        if (*place) {
            drop(caches, id, line);
        }
    }
}

/* Goes back over a repeat's steps for as long as they do more than hit, and counts down in it. */
ALWAYS_INLINE struct step *repeat(struct caches *caches, struct step *step)
{
    struct step *first = step - step->line;
    if (LIKELY(caches->calm_from <= first) || step_site(*step) == 0) {
        return step + 1;
    }
    *step = make_step(STEP_REPEAT, step->line, step_site(*step) - 1, 0);
    caches->calm_from = first;
    return first;
}

/* A software prefetch, or a stride prefetcher's after a plain hit. */
ALWAYS_INLINE void prefetch_alone(struct caches *caches, struct step *step)
{
    if (!*place_of(caches, LEVEL_L1D, step->line)) {
        caches->calm_from = step + 1;
        l1_prefetch(caches, step->line);
    }
}

ALWAYS_INLINE void run_steps(struct caches *caches, struct step *step)
{
    caches->calm_from = step;
    for (;;) {
        __builtin_prefetch(record_of(&caches->directory, step[STEPS_AHEAD].line));
        enum step_kind kind = step_kind(*step);
        if (kind == STEP_READ) {
            step = look_up(caches, step, STEP_READ);
        } else if (kind == STEP_WRITE) {
            step = look_up(caches, step, STEP_WRITE);
        } else if (kind == STEP_FETCH) {
            step = look_up(caches, step, STEP_FETCH);
        } else if (kind == STEP_REPEAT) {
            step = repeat(caches, step);
        } else if (kind == STEP_WALK) {
            step = look_up(caches, step, STEP_WALK);
        } else if (kind == STEP_BYPASS) {
            bypass(caches, step++->line);
        } else if (kind == STEP_SCOUTING) {
            caches->scouts = step_site(*step++);
        } else if (kind == STEP_END) {
            return;
        } else {
            prefetch_alone(caches, step++);
        }
    }
}

#endif
