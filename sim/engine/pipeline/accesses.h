/* The pipeline's first level, one access at a time: this takes any access that it accepts. */
#ifndef SIM_ENGINE_PIPELINE_ACCESSES_H
#define SIM_ENGINE_PIPELINE_ACCESSES_H

#include "sim/engine/pipeline/stages.h"

/* One look-up, within one line. */
ALWAYS_INLINE void enter_line(struct pipeline *pipeline, const struct entrance *entrance,
                              const struct stage_shape *shape, uint64_t address, uint32_t site)
{
    uint32_t word = word_at(address, pipeline->line_shift);
    uint32_t victim;
    if (stage_visit_first(shape, word, entrance->dirty, &victim)) {
        return;
    }
    uint32_t account = pipeline_account_for(pipeline, site, entrance->class, address);
    entrance->stage->misses[account]++;
    *pipeline->queue_end = (struct queued){word, account};
    pipeline->queue_end = stage_evict(entrance->stage, victim, pipeline->queue_end + 1);
    if (pipeline->queue_end >= pipeline->queue + QUEUE_LENGTH) {
        pipeline_flow(pipeline);
    }
}

/* Cachegrind's rule for two lines, as in look_up_as_one. */
static inline void enter_as_one(struct pipeline *pipeline, const struct entrance *entrance,
                                struct access access)
{
    uint32_t word = word_at(access.address, pipeline->line_shift);
    for (struct stage *stage = entrance->stage; stage;) {
        uint32_t missed_lines = 0;
        for (uint32_t line = 0; line < 2; line++) {
            uint32_t victim;
            if (!stage_visit(&stage->shape, word + 2 * line, &victim)) {
                missed_lines++;
                stage_evict(stage, victim, NULL);
            }
        }
        if (missed_lines == 0) {
            return;
        }
        pipeline_drain(pipeline);
        stage->misses[pipeline_account_for(pipeline, access.site, entrance->class,
                                           access.address)]++;
        stage->extra_fills += missed_lines - 1;
        stage = stage == pipeline->last ? NULL : pipeline->last;
    }
}

static NEVER_INLINE void enter_straddle(struct pipeline *pipeline, struct access access)
{
    const struct model *model = pipeline->model;
    if (access.kind == ACCESS_MODIFY) {
        access.kind = ACCESS_READ;
        enter_straddle(pipeline, access);
        access.kind = ACCESS_WRITE;
    }
    const struct entrance *entrance = &pipeline->entrances[access.kind];
    if (model->machine.count == COUNT_CACHEGRIND) {
        enter_as_one(pipeline, entrance, access);
        return;
    }
    uint64_t *extra = &entrance->stage->extra_lookups[request_for(model, access.kind)];
    uint64_t line_mask = (UINT64_C(1) << pipeline->line_shift) - 1;
    for (uint64_t at = access.address; at < access.address + access.size;
         at = (at | line_mask) + 1) {
        *extra += at != access.address;
        enter_line(pipeline, entrance, &entrance->stage->shape, at, access.site);
    }
}

/* `ways` is that of both first levels if it is one of the compiled shapes, else 0. */
ALWAYS_INLINE void enter_access(struct pipeline *pipeline, const struct access *access,
                                uint32_t ways)
{
    const struct entrance *entrance = &pipeline->entrances[access->kind];
    if (!entrance->stage) {
        return;
    }
    if (UNLIKELY(straddles(access->address, access->size, pipeline->line_shift))) {
        struct access viewed = model_view(pipeline->model, *access);
        if (straddles(viewed.address, viewed.size, pipeline->line_shift)) {
            enter_straddle(pipeline, viewed);
            return;
        }
    }
    struct stage_shape shape = entrance->stage->shape;
    if (ways) {
        shape = shape_with_ways(shape, ways, true);
    }
    enter_line(pipeline, entrance, &shape, access->address, access->site);
}

static NEVER_INLINE void enter_accesses(struct pipeline *pipeline, const struct access *access,
                                        size_t count)
{
    const struct access *end = access + count;
    const struct stage_shape *code = &pipeline->stages[LEVEL_L1I].shape;
    if (has_shape(&pipeline->stages[LEVEL_L1D].shape, 8, true) &&
        (!code->sets || has_shape(code, 8, true))) {
        for (; access < end; access++) {
            enter_access(pipeline, access, 8);
        }
    }
    for (; access < end; access++) {
        enter_access(pipeline, access, 0);
    }
}

#endif
