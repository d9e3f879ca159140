/* The shortcut for a real machine's three levels, with one core at work.
 *
 * Its front (front.h) does all that depends on addresses alone: the TLBs, page walks and the stride
 * prefetcher. It leaves steps for the caches (runner.h), which run on another core and find lines
 * through a directory instead of searching sets. When a trace does something that they cannot (a
 * second thread, Dinero's maintenance, lines scattered over too many pages), they hand their lines
 * over to the general model, which carries on. */
#ifndef SIM_ENGINE_EXPRESS_EXPRESS_H
#define SIM_ENGINE_EXPRESS_EXPRESS_H

#include "sim/engine/express/caches.h"
#include "sim/engine/relay.h"
#include "sim/engine/survey.h"

enum {
    RECENT_BLOCKS = 64
};

struct recent_block {
    uint64_t key; /* as block_key gives it; 0 for none */
    uint32_t first_line;
};

struct express {
    struct model *model;
    struct caches *caches;
    step_runner *run_steps;
    struct relay *relay;
    struct step *next;
    struct step *limit;         /* an access that starts here or later must first make room */
    uint64_t steps_since_sweep; /* but for the buffer in hand */
    struct step *latest_call;   /* where the steps of the front's latest call begin */

    /* The parts of the model that the front uses on every access. */
    struct core *core;
    struct level_counts *levels;
    uint64_t *tlb_lookups;                              /* &no_tlb_lookups without a TLB */
    struct prefetch_bank *stride_banks[STEP_WRITE + 1]; /* NULL for a kind that trains none */
    size_t site_count;
    uint32_t page_shift;
    bool has_code_cache;
    bool scouts; /* as the caches were last told */
    uint64_t no_tlb_lookups;

    /* Each set of the first TLB has its newest page here, where a hit changes nothing. */
    struct recent_block recent_data[RECENT_BLOCKS];
    uint32_t recent_mask;
    struct recent_block recent_code;
};

ALWAYS_INLINE uint64_t block_key(uint64_t address)
{
    return address | (SMALL_PAGE - 1);
}

bool express_suits(const struct model *model);

/* NULL when memory is short. */
struct express *express_new(struct model *model);
void express_free(struct express *express);

/* Gets ready for a batch. False if the engine cannot run it. */
bool express_admit(struct express *express, const struct survey *survey);

/* False if the directory is too crowded, or too busy, to go on. */
bool express_make_room(struct express *express);

/* As directory_find_block, but sees to it that a sweep follows when one is due. */
uint32_t express_find_block(struct express *express, uint64_t address);

/* The latest call's accesses happen so many times more, fewer than MAX_SITES, in the same lines and
 * the same arrays, and would not disturb the front. */
ALWAYS_INLINE void express_repeat(struct express *express, uint32_t times)
{
    uint32_t steps = express->next - express->latest_call;
    if (steps > 0) {
        *express->next++ = make_step(STEP_REPEAT, steps, times, 0);
    }
}

/* Runs all steps so far. The catalog and the counts may change only after this. */
void express_drain(struct express *express);

/* Each of these drains first. */
void express_post(struct express *express);
void express_hand_over(struct express *express);

/* After a drain. */
uint64_t express_dirty_lines(const struct express *express, enum level_id id);

/* These two fill the caches from the model's empty levels, and the levels from the caches. */
void caches_take_over(struct caches *caches, const struct model *model);
void caches_hand_over(struct caches *caches, struct model *model);

#endif
