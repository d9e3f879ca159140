#include "sim/engine/pipeline/pipeline.h"

#include "sim/engine/pipeline/recency.h"

#include <stdlib.h>
#include <string.h>

static bool level_suits(const struct level_config *level, uint32_t line)
{
    return level->policy.kind == POLICY_LRU && level->write == WRITE_BACK && level->allocate &&
           level->refresh == REFRESH_ALWAYS && level->inclusion == INCLUSION_NONE &&
           level->index == INDEX_PLAIN && !level->prefetch.enabled && level->line == line &&
           level_ways(level) <= RECENCY_MAX_WAYS;
}

bool pipeline_suits(const struct model *model)
{
    const struct machine *machine = &model->machine;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct level_config *level = &machine->levels[id];
        if (level->present && !level_suits(level, machine->levels[LEVEL_L1D].line)) {
            return false;
        }
    }
    return !model->observer && !model->has_tlb && machine->mapping == MAPPING_IDENTITY &&
           machine->count != COUNT_DINERO;
}

static size_t words_in(const struct stage_shape *shape)
{
    return stage_position(shape->set_count) * shape->quads * RECENCY_QUAD;
}

static bool start_stage(struct stage_shape *shape, const struct level_config *level)
{
    uint32_t ways = level_ways(level);
    uint32_t sets = level_sets(level);
    *shape = (struct stage_shape){
        .last_way = ways - 1,
        .way_mask = UINT32_MAX >> (RECENCY_MAX_WAYS - ways),
        .quads = (ways + RECENCY_QUAD - 1) / RECENCY_QUAD,
        .set_count = sets,
        .divides = !IS_POWER_OF_TWO(sets),
        .set_reciprocal = UINT64_MAX / sets + 1,
    };
    size_t bytes = (words_in(shape) * sizeof *shape->sets / HOST_LINE + 1) * HOST_LINE;
    shape->sets = aligned_alloc(HOST_LINE, bytes);
    return shape->sets && memset(shape->sets, 0, bytes);
}

static bool start_stages(struct pipeline *pipeline)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct level_config *level = &pipeline->model->machine.levels[id];
        pipeline->stages[id].id = id;
        if (level->present && !start_stage(&pipeline->stages[id].shape, level)) {
            return false;
        }
        if (level->present && id >= LEVEL_L2) {
            pipeline->middle = pipeline->last;
            pipeline->last = &pipeline->stages[id];
        }
    }
    return true;
}

static struct entrance entrance_for(struct pipeline *pipeline, unsigned kind)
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

struct pipeline *pipeline_new(struct model *model, const struct engine_code *code)
{
    struct pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) {
        return NULL;
    }
    pipeline->model = model;
    pipeline->code = code;
    pipeline->line_shift = model->cores[0]->levels[LEVEL_L1D]->line_shift;
    pipeline->account_count = pipeline->first_current_account = WRITEBACK_ACCOUNT + 1;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        pipeline->entrances[kind] = entrance_for(pipeline, model->treated_as[kind]);
    }
    pipeline->relay = relay_new((1 + RELAY_LENGTH + 2 * QUEUE_ROOM) * sizeof(struct queued),
                                pipeline_run_buffer, pipeline);
    if (!pipeline->relay || !start_stages(pipeline)) {
        pipeline_free(pipeline);
        return NULL;
    }
    pipeline->queue_end = pipeline->queue;
    pipeline->patience = 1;
    pipeline_start_buffer(pipeline);
    return pipeline;
}

void pipeline_free(struct pipeline *pipeline)
{
    if (!pipeline) {
        return;
    }
    relay_free(pipeline->relay);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        free(pipeline->stages[id].shape.sets);
    }
    free(pipeline);
}

bool pipeline_accepts(const struct pipeline *pipeline, const struct survey *survey)
{
    const struct model *model = pipeline->model;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        int treated_as = model->treated_as[kind];
        if (survey->of_kind[kind] && treated_as > ACCESS_FETCH && treated_as != ACCESS_IGNORED) {
            return false;
        }
    }
    uint64_t key_limit = INT32_MAX - 2 - (MAX_ACCESS_SIZE >> pipeline->line_shift);
    return model->core_count == 1 && survey->highest_address >> pipeline->line_shift < key_limit;
}

static bool is_padding(const struct stage_shape *stage, size_t at)
{
    return at % (stage->quads * RECENCY_QUAD) > stage->last_way;
}

void pipeline_hand_over(struct pipeline *pipeline)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct stage_shape *stage = &pipeline->stages[id].shape;
        struct level *level = pipeline->model->cores[0]->levels[id];
        /* Backwards, so that each set's oldest line goes in first. */
        for (size_t at = words_in(stage); at-- > 0;) {
            uint32_t word = stage->sets[at];
            if (word && !is_padding(stage, at)) {
                uint64_t line = word / 2 - 1;
                struct slot slot = tag_store_find(&level->store, line);
                tag_store_insert(&level->store, &slot, line, word & RECENCY_DIRTY ? LINE_DIRTY : 0);
                level->ever_filled = true;
            }
        }
    }
}

uint64_t pipeline_dirty_lines(const struct pipeline *pipeline, enum level_id id)
{
    const struct stage_shape *stage = &pipeline->stages[id].shape;
    uint64_t dirty = 0;
    for (size_t at = 0; at < words_in(stage); at++) {
        dirty += (stage->sets[at] & RECENCY_DIRTY) && !is_padding(stage, at);
    }
    return dirty;
}
