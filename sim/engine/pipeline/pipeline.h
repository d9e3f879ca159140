/* The shortcut for textbook hierarchies: true LRU, write-back, one line size, one core.
 *
 * There no level affects the ones above it, so each can work through a queue of requests by itself,
 * in a tight loop over compact sets, and the last can do so on another core. When a trace does
 * something that the pipeline cannot hold (a second thread, an address too wide for its 31-bit
 * keys), it hands its lines over to the general model, which carries on. */
#ifndef SIM_ENGINE_PIPELINE_PIPELINE_H
#define SIM_ENGINE_PIPELINE_PIPELINE_H

#include "sim/engine/engine.h"
#include "sim/engine/relay.h"
#include "sim/engine/survey.h"
#include "sim/model/model.h"

enum {
    QUEUE_LENGTH = 512,
    QUEUE_SLACK = 512, /* a loop may add this many before the queue flows */
    QUEUE_ROOM = QUEUE_LENGTH + QUEUE_SLACK,
    RELAY_LENGTH = 1 << 15,
    MAX_ACCOUNTS = 2048,
    ACCOUNT_HINTS = 1024,
    WRITEBACK_ACCOUNT = 0,
};

/* A line's key is its number plus one, so that no word of a cold cache matches. */
struct stage_shape {
    uint32_t *sets; /* NULL if there is no such level */
    uint32_t last_way;
    uint32_t way_mask;
    uint32_t quads;
    uint32_t set_count;
    bool divides;            /* the sets are not a power of two */
    uint64_t set_reciprocal; /* 2^64 / set_count, rounded up */
};

/* Where a set is kept. The gaps stop a power-of-two stride from thrashing the host's own cache. */
ALWAYS_INLINE size_t stage_position(size_t number)
{
    return number + number / 64;
}

struct stage {
    struct stage_shape shape;
    enum level_id id;
    uint64_t extra_lookups[REQUEST_KINDS]; /* for the further lines of straddles */
    uint64_t extra_fills;                  /* the same, under cachegrind's rules */
    uint64_t empty_ways_filled;
    uint64_t writebacks;
    uint64_t misses[MAX_ACCOUNTS];
};

/* A fill, or with the dirty bit in its word a write-back. */
struct queued {
    uint32_t word;
    uint32_t account;
};

/* Misses are counted by account: one site's reads, writes or fetches in one block of memory. */
struct account {
    uint64_t first;
    uint64_t reach;
    uint32_t owner; /* the site times four, plus the demand class */
    uint32_t array;
};

/* What an access of one kind does at the first level. */
struct entrance {
    struct stage *stage; /* NULL: it is ignored */
    uint32_t dirty;
    enum request_kind class;
};

struct pipeline {
    struct model *model;
    const struct engine_code *code;
    uint32_t line_shift;
    struct entrance entrances[ACCESS_KINDS];
    struct stage *middle; /* L2 if there are three levels, else NULL */
    struct stage *last;   /* NULL if there is only the first */
    struct relay *relay;
    char apart[HOST_LINE]; /* the second core reads what is above */
    bool relays_middle;
    uint64_t idle_passes; /* buffers in a row that found the second core idle */
    uint64_t patience;    /* more than so many, and it gets the middle level */
    struct queued *relay_end;
    struct queued *queue_end;
    struct queued queue[QUEUE_ROOM];

    bool has_posted;
    uint32_t account_count;
    uint32_t first_current_account; /* those before it describe blocks that may have moved */
    uint16_t account_hints[ACCOUNT_HINTS];
    struct account accounts[MAX_ACCOUNTS];
    struct stage stages[LEVEL_COUNT];
};

bool pipeline_suits(const struct model *model);

/* NULL when memory runs out. */
struct pipeline *pipeline_new(struct model *model, const struct engine_code *code);
void pipeline_free(struct pipeline *pipeline);

bool pipeline_accepts(const struct pipeline *pipeline, const struct survey *survey);

/* Counts one first-level look-up per access; the runner adds those of straddles. */
void pipeline_count_lookups(struct pipeline *pipeline, const struct survey *survey);

/* Sends the first level's misses on their way; or waits for them to go all the way too. */
void pipeline_flow(struct pipeline *pipeline);
void pipeline_drain(struct pipeline *pipeline);

void pipeline_start_buffer(struct pipeline *pipeline);
relay_work pipeline_run_buffer;

/* Drains, adds the accounts to the model's counts `times` over, and closes them. */
void pipeline_post(struct pipeline *pipeline, uint64_t times);

/* These two follow a drain. */
void pipeline_hand_over(struct pipeline *pipeline);
uint64_t pipeline_dirty_lines(const struct pipeline *pipeline, enum level_id id);

uint32_t pipeline_open_account(struct pipeline *pipeline, uint32_t owner, uint64_t address);

/* After this, so many accounts can be opened without closing the others. */
ALWAYS_INLINE void pipeline_reserve_accounts(struct pipeline *pipeline, size_t count)
{
    if (UNLIKELY(pipeline->account_count + count > MAX_ACCOUNTS)) {
        pipeline_post(pipeline, 1);
    }
}

ALWAYS_INLINE uint32_t pipeline_account_for(struct pipeline *pipeline, uint32_t site,
                                            enum request_kind class, uint64_t address)
{
    uint32_t owner = 4 * named_site(pipeline->model->catalog, site) + class;
    uint32_t hint = pipeline->account_hints[owner % ACCOUNT_HINTS];
    const struct account *account = &pipeline->accounts[hint];
    if (LIKELY(hint >= pipeline->first_current_account && hint < pipeline->account_count &&
               account->owner == owner && address - account->first <= account->reach)) {
        return hint;
    }
    return pipeline_open_account(pipeline, owner, address);
}

ALWAYS_INLINE uint32_t word_at(uint64_t address, uint32_t line_shift)
{
    return 2 * (uint32_t)(address >> line_shift) + 2;
}

ALWAYS_INLINE bool straddles(uint64_t address, uint32_t size, uint32_t line_shift)
{
    return (address ^ (address + size - 1)) >> line_shift != 0;
}

#endif
