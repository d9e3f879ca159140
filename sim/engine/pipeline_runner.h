/* The pipeline's first level, which turns batches into a queue of misses. */
#ifndef SIM_ENGINE_PIPELINE_RUNNER_H
#define SIM_ENGINE_PIPELINE_RUNNER_H

#include "sim/engine/pipeline_stages.h"
#include "sim/engine/span.h"

/* What an access of one kind does at the first level. */
struct entrance {
    struct stage *stage; /* NULL: it is ignored */
    uint32_t dirty;
    enum request_kind class;
};

ALWAYS_INLINE struct entrance entrance_for(struct pipeline *pipeline, enum access_kind kind)
{
    const struct model *model = pipeline->model;
    if (kind > ACCESS_FETCH) {
        return (struct entrance){0};
    }
    bool stores = kind == ACCESS_WRITE || kind == ACCESS_MODIFY;
    return (struct entrance){
        .stage = &pipeline->stages[kind == ACCESS_FETCH ? LEVEL_L1I : LEVEL_L1D],
        .dirty = stores && model->store_request == REQUEST_STORE,
        .class = demand_class(request_for(model, kind)),
    };
}

static NEVER_INLINE uint32_t open_account(struct pipeline *pipeline, uint32_t owner,
                                          uint64_t address)
{
    if (pipeline->account_count == MAX_ACCOUNTS) {
        drain_pipeline(pipeline);
        pipeline_post_accounts(pipeline);
    }
    return pipeline_open_account(pipeline, owner, address);
}

ALWAYS_INLINE uint32_t account_for(struct pipeline *pipeline, uint32_t site,
                                   enum request_kind class, uint64_t address)
{
    uint32_t owner = 4 * named_site(pipeline->model->catalog, site) + class;
    uint32_t hint = pipeline->account_hints[owner % ACCOUNT_HINTS];
    const struct account *account = &pipeline->accounts[hint];
    if (LIKELY(hint >= pipeline->first_current_account && hint < pipeline->account_count &&
               account->owner == owner && address - account->first <= account->reach)) {
        return hint;
    }
    return open_account(pipeline, owner, address);
}

ALWAYS_INLINE uint32_t word_at(const struct pipeline *pipeline, uint64_t address)
{
    return 2 * (uint32_t)(address >> pipeline->line_shift) + 2;
}

/* One look-up, within one line. True on a hit. */
ALWAYS_INLINE bool enter_line(struct pipeline *pipeline, struct entrance entrance, uint32_t quads,
                              uint64_t address, uint32_t site)
{
    struct stage *stage = entrance.stage;
    uint32_t word = word_at(pipeline, address);
    uint32_t victim;
    if (stage_visit(stage, quads, word | entrance.dirty, &victim)) {
        return true;
    }
    uint32_t account = account_for(pipeline, site, entrance.class, address);
    pipeline->accounts[account].misses[stage->id]++;
    stage->evictions += victim != 0;
    stage->writebacks += victim & RECENCY_DIRTY;
    struct queued *out = &pipeline->queue[pipeline->queue_length];
    out[0] = (struct queued){word, account};
    out[1] = (struct queued){victim, WRITEBACK_ACCOUNT};
    pipeline->queue_length += 1 + (victim & RECENCY_DIRTY);
    if (pipeline->queue_length >= QUEUE_LENGTH) {
        drain_pipeline(pipeline);
    }
    return false;
}

/* Cachegrind's rule for two lines, as in look_up_as_one. True if both hit at the first level. */
static inline bool enter_as_one(struct pipeline *pipeline, struct entrance entrance,
                                struct access access)
{
    const struct model *model = pipeline->model;
    uint32_t word = word_at(pipeline, access.address);
    enum level_id id = entrance.stage->id;
    for (; id < LEVEL_COUNT; id = machine_level_below(&model->machine, id)) {
        struct stage *stage = &pipeline->stages[id];
        uint32_t missed_lines = 0;
        for (uint32_t line = 0; line < 2; line++) {
            uint32_t victim;
            if (!stage_visit(stage, stage->quads, word + 2 * line, &victim)) {
                missed_lines++;
                stage->evictions += victim != 0;
            }
        }
        if (missed_lines == 0) {
            break;
        }
        drain_pipeline(pipeline);
        uint32_t account = account_for(pipeline, access.site, entrance.class, access.address);
        pipeline->accounts[account].misses[id]++;
        model->counts->total.levels[id].fills += missed_lines - 1;
    }
    return id == entrance.stage->id;
}

static NEVER_INLINE bool enter_straddle(struct pipeline *pipeline, struct access access)
{
    const struct model *model = pipeline->model;
    bool hit = true;
    if (access.kind == ACCESS_MODIFY) {
        access.kind = ACCESS_READ;
        hit = enter_straddle(pipeline, access);
        access.kind = ACCESS_WRITE;
    }
    struct entrance entrance = entrance_for(pipeline, access.kind);
    if (model->machine.count == COUNT_CACHEGRIND) {
        return enter_as_one(pipeline, entrance, access);
    }
    uint64_t *lookups = model->counts->total.levels[entrance.stage->id].lookups;
    uint64_t line_mask = (UINT64_C(1) << pipeline->line_shift) - 1;
    for (uint64_t at = access.address; at < access.address + access.size;
         at = (at | line_mask) + 1) {
        lookups[request_for(model, access.kind)] += at != access.address;
        hit &= enter_line(pipeline, entrance, entrance.stage->quads, at, access.site);
    }
    return hit;
}

ALWAYS_INLINE bool straddles(const struct pipeline *pipeline, uint64_t address, uint32_t size)
{
    return (address ^ (address + size - 1)) >> pipeline->line_shift != 0;
}

/* `quads` is the first levels' set length, or 0 if it is not one constant. */
ALWAYS_INLINE bool enter(struct pipeline *pipeline, const struct entrance *entrances,
                         uint32_t quads, const struct access *access)
{
    struct entrance entrance = entrances[access->kind];
    if (!entrance.stage) {
        return true;
    }
    if (UNLIKELY(straddles(pipeline, access->address, access->size))) {
        struct access viewed = model_view(pipeline->model, *access);
        if (straddles(pipeline, viewed.address, viewed.size)) {
            return enter_straddle(pipeline, viewed);
        }
    }
    return enter_line(pipeline, entrance, quads ? quads : entrance.stage->quads, access->address,
                      access->site);
}

ALWAYS_INLINE void enter_loop(struct pipeline *pipeline, const struct entrance *entrances,
                              uint32_t quads, const struct run *loop)
{
    struct access accesses[MAX_LOOP_STREAMS];
    struct span_finder finder;
    span_finder_start(&finder);
    for (size_t i = 0; i < loop->length; i++) {
        accesses[i] = loop->accesses[i];
        span_finder_add(&finder, i, accesses[i].size, loop->strides[i], 1U << pipeline->line_shift);
        finder.worthwhile &=
            !straddles(pipeline, accesses[i].address, accesses[i].size) || loop->strides[i] != 0;
    }
    bool fits = loop->length <= pipeline->stages[LEVEL_L1D].ways;
    for (uint64_t left = loop->iterations; left > 0;) {
        uint64_t span = finder.worthwhile ? span_length(&finder, accesses, left) : 1;
        bool hit = true;
        for (size_t i = 0; i < loop->length; i++) {
            hit &= enter(pipeline, entrances, quads, &accesses[i]);
        }
        span = hit || (fits && !pipeline->stages[LEVEL_L1I].sets) ? span : 1;
        advance_streams(accesses, loop->strides, loop->length, span);
        left -= span;
    }
}

ALWAYS_INLINE void enter_batch(struct pipeline *pipeline, const struct batch *batch, uint32_t quads)
{
    struct entrance entrances[ACCESS_KINDS];
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        entrances[kind] = entrance_for(pipeline, pipeline->model->treated_as[kind]);
    }
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->iterations > 1) {
            enter_loop(pipeline, entrances, quads, run);
            continue;
        }
        for (size_t i = 0; i < run->length; i++) {
            enter(pipeline, entrances, quads, &run->accesses[i]);
        }
    }
}

static void run_pipeline(struct pipeline *pipeline, const struct batch *batch)
{
    const struct stage *code = &pipeline->stages[LEVEL_L1I];
    if (pipeline->stages[LEVEL_L1D].quads == 2 && (!code->sets || code->quads == 2)) {
        enter_batch(pipeline, batch, 2);
    } else {
        enter_batch(pipeline, batch, 0);
    }
}

#endif
