/* Turns what the pipeline's stages have counted into the model's counts. */
#include "sim/engine/pipeline/pipeline.h"

#include <string.h>

void pipeline_count_lookups(struct pipeline *pipeline, const struct survey *survey)
{
    const struct model *model = pipeline->model;
    struct level_counts *levels = model->counts->total.levels;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        int treated_as = model->treated_as[kind];
        if (treated_as <= ACCESS_FETCH) {
            enum level_id id = treated_as == ACCESS_FETCH ? LEVEL_L1I : LEVEL_L1D;
            levels[id].lookups[request_for(model, treated_as)] += survey->of_kind[kind];
        }
        if (treated_as == ACCESS_MODIFY) {
            levels[LEVEL_L1D].lookups[REQUEST_STORE] += survey->of_kind[kind];
        }
    }
}

uint32_t pipeline_open_account(struct pipeline *pipeline, uint32_t owner, uint64_t address)
{
    pipeline_reserve_accounts(pipeline, 1);
    struct extent extent = catalog_find(pipeline->model->catalog, address);
    pipeline->accounts[pipeline->account_count] = (struct account){
        .first = extent.first,
        .reach = extent.last - extent.first,
        .owner = owner,
        .array = extent.array,
    };
    pipeline->account_hints[owner % ACCOUNT_HINTS] = pipeline->account_count;
    return pipeline->account_count++;
}

/* What missed at one level was looked up at the next. */
static void post_account(const struct pipeline *pipeline, uint32_t number, uint64_t times)
{
    const struct model *model = pipeline->model;
    const struct account *account = &pipeline->accounts[number];
    struct counts *counts = model->counts;
    enum request_kind class = account->owner % 4;
    enum request_kind request = class == REQUEST_WRITE ? model->store_request : class;
    const struct level *level =
        model->cores[0]->levels[class == REQUEST_FETCH ? LEVEL_L1I : LEVEL_L1D];
    for (; level; level = level->below, request = class) {
        uint64_t misses = times * pipeline->stages[level->id].misses[number];
        level->counts->misses[request] += misses;
        level->counts->fills += misses;
        level->counts->evictions += misses;
        counts->sites[account->owner / 4].misses[level->id][class] += misses;
        counts->arrays[account->array].misses[level->id] += misses;
        if (level->below) {
            level->below->counts->lookups[class] += misses;
        }
    }
}

static void post_stage(struct stage *stage, const struct level *level, uint32_t accounts,
                       uint64_t times)
{
    struct level_counts *counts = level->counts;
    uint64_t writebacks = times * stage->writebacks;
    uint64_t allocations = times * stage->misses[WRITEBACK_ACCOUNT];
    counts->misses[REQUEST_WRITEBACK] += allocations;
    counts->fills += times * stage->extra_fills;
    counts->evictions += allocations + times * (stage->extra_fills - stage->empty_ways_filled);
    for (int kind = 0; kind < REQUEST_KINDS; kind++) {
        counts->lookups[kind] += times * stage->extra_lookups[kind];
        stage->extra_lookups[kind] = 0;
    }
    counts->writebacks += writebacks;
    counts->bytes_out += writebacks * level->line_bytes;
    if (level->below) {
        level->below->counts->lookups[REQUEST_WRITEBACK] += writebacks;
    }
    stage->extra_fills = stage->empty_ways_filled = stage->writebacks = 0;
    memset(stage->misses, 0, accounts * sizeof *stage->misses);
}

void pipeline_post(struct pipeline *pipeline, uint64_t times)
{
    pipeline_drain(pipeline);
    pipeline->has_posted = true;
    for (uint32_t number = WRITEBACK_ACCOUNT + 1; number < pipeline->account_count; number++) {
        post_account(pipeline, number, times);
    }
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct level *level = pipeline->model->cores[0]->levels[id];
        if (level) {
            post_stage(&pipeline->stages[id], level, pipeline->account_count, times);
        }
    }
    pipeline->account_count = pipeline->first_current_account = WRITEBACK_ACCOUNT + 1;
}
