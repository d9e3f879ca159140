/* The state of the express engine's caches. It is all in one piece, so that the code reaches any of
 * it from one pointer; the parts that a machine does not need are never touched. */
#ifndef SIM_ENGINE_EXPRESS_CACHES_H
#define SIM_ENGINE_EXPRESS_CACHES_H

#include "sim/engine/express/step.h"
#include "sim/engine/relay.h"
#include "sim/model/model.h"
#include "sim/policy/automaton.h"

enum {
    MOST_SETS = UINT16_MAX,
    MOST_SET_WORDS = 1 << 20,
    ORDER_WORDS = 4,
    DEMAND_PAYERS = 256,
};

enum {
    SETTLING_WAYS = 16
};

/* A way is settled once a hit has left the order as it was, and until the order changes. Its line's
 * record says so too, which spares a loop that lives in L3 its visits to the sets. */
struct express_order {
    struct set_order order;
    uint16_t settled_ways;
};

_Static_assert(sizeof(struct express_order) <= ORDER_WORDS * sizeof(uint32_t), "it heads a set");

struct cache {
    struct level_form form;
    uint32_t set_count;
    uint32_t last_set;
    struct set_index index; /* its tables are the model's */
    struct replacer replacer;
    struct level_counts counts; /* but for what the payers hold, and what follows from evictions */
    uint64_t cleaned_lines;     /* the write-backs that were not evictions */
    struct prefetch_bank bank;  /* but for the stride table, which the front has */
    struct automaton automaton;
    /* Each set is an automaton's state or a struct express_order, and then its ways' lines. */
    _Alignas(HOST_LINE) uint32_t sets[MOST_SET_WORDS];
};

/* Whoever a fill is for: one site's reads, writes or fetches in one block of memory, or a source of
 * other requests. Look-ups below L1 and fills all follow from the payers' misses. */
struct payer {
    uint64_t misses[LEVEL_COUNT];
    uint64_t first;
    uint64_t reach;
    uint32_t owner; /* as payer_owner gives it; 0 while a demand payer is closed */
    uint32_t array;
    enum request_kind kind;
    enum level_id origin; /* the level that it asks first */
};

struct caches {
    struct directory directory;
    struct cache levels[LEVEL_COUNT];
    struct step *calm_from; /* the steps since have only hit */
    bool scouts;
    const struct step *scouted;
    const struct step *end;
    const struct model *model;
    struct payer walks;
    struct payer prefetches[LEVEL_COUNT];
    struct payer demands[DEMAND_PAYERS];
    uint32_t open_count;
    uint8_t open_demands[DEMAND_PAYERS];
};

ALWAYS_INLINE uint32_t order_words(const struct level_form *form)
{
    return automaton_suits(&form->store.replacer) ? 1 : ORDER_WORDS;
}

ALWAYS_INLINE uint32_t set_words(const struct level_form *form)
{
    return order_words(form) + form->store.replacer.ways;
}

ALWAYS_INLINE uint32_t payer_owner(uint32_t site, enum request_kind class)
{
    return 4 * site + class + 1;
}

/* A line's address for a prefetcher. Those at L2 that compare nothing between blocks are given its
 * number instead, which is at hand. */
ALWAYS_INLINE uint64_t address_as_seen(struct directory *directory, enum level_id id,
                                       enum prefetcher_id prefetcher, uint32_t line)
{
    if (id == LEVEL_L1D) {
        return block_of(directory, line)->address + offset_in_block(line);
    }
    uint64_t number = prefetcher == PREFETCHER_NEXT_LINE ? physical_line(directory, line) : line;
    return number << EXPRESS_LINE_SHIFT;
}

/* Runs steps up to a STEP_END. Each is the same code, compiled for its machines. */
typedef void step_runner(struct caches *caches, struct step *first);
step_runner run_steps_on_coffee_lake;
step_runner run_steps_on_zen;
step_runner run_steps_on_any;

void payers_init(struct caches *caches);
void payer_open(struct caches *caches, struct payer *payer, uint32_t owner, uint64_t address);

/* Posts the misses of sites and arrays to the model's counts, and forgets where the arrays lay. */
void payers_close(struct caches *caches);

/* The same, and posts everything else too. */
void caches_post(struct caches *caches);

#endif
