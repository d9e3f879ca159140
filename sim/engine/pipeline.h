/* The shortcut for textbook hierarchies: true LRU, write-back, one line size, one core.
 *
 * There no level affects the ones above it, so each can work through a queue of requests by itself,
 * in a tight loop over compact sets. When a trace does something that the pipeline cannot hold
 * (a second thread, an address too wide for its 31-bit keys), it hands its lines over to the
 * general model, which carries on. */
#ifndef SIM_ENGINE_PIPELINE_H
#define SIM_ENGINE_PIPELINE_H

#include "sim/engine/survey.h"
#include "sim/model/model.h"

enum {
    QUEUE_LENGTH = 512,
    MAX_ACCOUNTS = 1024,
    ACCOUNT_HINTS = 256,
    WRITEBACK_ACCOUNT = 0,
};

/* A line's key is its number plus one, so that no word of a cold cache matches. */
struct stage {
    uint32_t *sets; /* NULL if there is no such level */
    enum level_id id;
    uint32_t ways;
    uint32_t way_mask;
    uint32_t quads;
    uint32_t set_count;
    uint64_t set_reciprocal; /* 2^64 / set_count, rounded up; 0 for a power of two */
    uint64_t evictions;
    uint64_t writebacks;
};

/* A fill, or with the dirty bit in its word a write-back. */
struct queued {
    uint32_t word;
    uint32_t account;
};

/* The misses of one site's reads, writes or fetches in one block of memory. */
struct account {
    uint64_t first;
    uint64_t reach;
    uint32_t owner; /* the site times four, plus the demand class */
    uint32_t array;
    uint64_t misses[LEVEL_COUNT];
};

struct pipeline {
    struct model *model;
    uint32_t line_shift;
    struct stage stages[LEVEL_COUNT];
    size_t queue_length;
    struct queued queue[QUEUE_LENGTH + 2 * MAX_LOOP_STREAMS];
    struct queued second_queue[2 * (QUEUE_LENGTH + 2 * MAX_LOOP_STREAMS) + 1];

    uint32_t account_count;
    uint32_t first_current_account; /* those before it describe blocks that may have moved */
    uint16_t account_hints[ACCOUNT_HINTS];
    struct account accounts[MAX_ACCOUNTS];
};

bool pipeline_suits(const struct model *model);

/* NULL when memory runs out. */
struct pipeline *pipeline_new(struct model *model);
void pipeline_free(struct pipeline *pipeline);

bool pipeline_accepts(const struct pipeline *pipeline, const struct survey *survey);

/* Counts one first-level look-up per access; the runner adds those of straddles. */
void pipeline_count_lookups(struct pipeline *pipeline, const struct survey *survey);

/* Opens an account. There must be room for one. */
uint32_t pipeline_open_account(struct pipeline *pipeline, uint32_t owner, uint64_t address);

/* These three need the queue drained first. */
void pipeline_post_accounts(struct pipeline *pipeline);
void pipeline_hand_over(struct pipeline *pipeline);
uint64_t pipeline_dirty_lines(const struct pipeline *pipeline, enum level_id id);

#endif
