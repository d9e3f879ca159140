#include "sim/engine/pipeline.h"

#include "sim/engine/recency.h"

#include <stdlib.h>
#include <string.h>

enum {
    HOST_LINE = 64
};

static bool level_suits(const struct level_config *level, uint32_t line)
{
    return level->policy.kind == POLICY_LRU && level->write == WRITE_BACK && level->allocate &&
           level->inclusion == INCLUSION_NONE && level->index == INDEX_PLAIN &&
           !level->prefetch.enabled && level->line == line && level_ways(level) <= RECENCY_MAX_WAYS;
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

static size_t words_in(const struct stage *stage)
{
    return (size_t)stage->set_count * stage->quads * RECENCY_QUAD;
}

static bool start_stage(struct stage *stage, const struct level_config *level, enum level_id id)
{
    uint32_t ways = level_ways(level);
    uint32_t sets = level_sets(level);
    *stage = (struct stage){
        .id = id,
        .ways = ways,
        .way_mask = UINT32_MAX >> (RECENCY_MAX_WAYS - ways),
        .quads = (ways + RECENCY_QUAD - 1) / RECENCY_QUAD,
        .set_count = sets,
        .set_reciprocal = IS_POWER_OF_TWO(sets) ? 0 : UINT64_MAX / sets + 1,
    };
    size_t bytes = (words_in(stage) * sizeof *stage->sets / HOST_LINE + 1) * HOST_LINE;
    stage->sets = aligned_alloc(HOST_LINE, bytes);
    return stage->sets && memset(stage->sets, 0, bytes);
}

struct pipeline *pipeline_new(struct model *model)
{
    struct pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) {
        return NULL;
    }
    pipeline->model = model;
    pipeline->line_shift = model->cores[0]->levels[LEVEL_L1D]->line_shift;
    pipeline->account_count = pipeline->first_current_account = WRITEBACK_ACCOUNT + 1;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct level_config *level = &model->machine.levels[id];
        if (level->present && !start_stage(&pipeline->stages[id], level, id)) {
            pipeline_free(pipeline);
            return NULL;
        }
    }
    return pipeline;
}

void pipeline_free(struct pipeline *pipeline)
{
    for (enum level_id id = 0; pipeline && id < LEVEL_COUNT; id++) {
        free(pipeline->stages[id].sets);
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
static void post_account(const struct model *model, const struct account *account)
{
    struct counts *counts = model->counts;
    enum request_kind class = account->owner % 4;
    enum level_id id = class == REQUEST_FETCH ? LEVEL_L1I : LEVEL_L1D;
    enum request_kind request = class == REQUEST_WRITE ? model->store_request : class;
    while (id < LEVEL_COUNT) {
        uint64_t misses = account->misses[id];
        counts->total.levels[id].misses[request] += misses;
        counts->total.levels[id].fills += misses;
        counts->sites[account->owner / 4].misses[id][class] += misses;
        counts->arrays[account->array].misses[id] += misses;
        id = machine_level_below(&model->machine, id);
        request = class;
        if (id < LEVEL_COUNT) {
            counts->total.levels[id].lookups[request] += misses;
        }
    }
}

static void post_stage(struct pipeline *pipeline, enum level_id id)
{
    struct level_counts *levels = pipeline->model->counts->total.levels;
    struct stage *stage = &pipeline->stages[id];
    enum level_id below = machine_level_below(&pipeline->model->machine, id);
    levels[id].evictions += stage->evictions;
    levels[id].writebacks += stage->writebacks;
    levels[id].bytes_out += stage->writebacks << pipeline->line_shift;
    levels[id].misses[REQUEST_WRITEBACK] += pipeline->accounts[WRITEBACK_ACCOUNT].misses[id];
    if (below < LEVEL_COUNT) {
        levels[below].lookups[REQUEST_WRITEBACK] += stage->writebacks;
    }
    stage->evictions = stage->writebacks = pipeline->accounts[WRITEBACK_ACCOUNT].misses[id] = 0;
}

void pipeline_post_accounts(struct pipeline *pipeline)
{
    for (uint32_t i = WRITEBACK_ACCOUNT + 1; i < pipeline->account_count; i++) {
        post_account(pipeline->model, &pipeline->accounts[i]);
    }
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        post_stage(pipeline, id);
    }
    pipeline->account_count = pipeline->first_current_account = WRITEBACK_ACCOUNT + 1;
}

static bool is_padding(const struct stage *stage, size_t at)
{
    return at % (stage->quads * RECENCY_QUAD) >= stage->ways;
}

void pipeline_hand_over(struct pipeline *pipeline)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct stage *stage = &pipeline->stages[id];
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
    const struct stage *stage = &pipeline->stages[id];
    uint64_t dirty = 0;
    for (size_t at = 0; at < words_in(stage); at++) {
        dirty += (stage->sets[at] & RECENCY_DIRTY) && !is_padding(stage, at);
    }
    return dirty;
}
