/* The pipeline's lower levels, each of which works through a whole queue at a time. */
#ifndef SIM_ENGINE_PIPELINE_STAGES_H
#define SIM_ENGINE_PIPELINE_STAGES_H

#include "sim/engine/pipeline.h"
#include "sim/engine/recency.h"

ALWAYS_INLINE uint32_t *stage_set(const struct stage *stage, uint32_t quads, uint32_t word)
{
    uint32_t key = word / 2;
    uint32_t number = stage->set_reciprocal
                          ? random_scale(stage->set_reciprocal * key, stage->set_count)
                          : key & (stage->set_count - 1);
    return stage->sets + (size_t)number * quads * RECENCY_QUAD;
}

/* Makes the word's line the newest. On a miss, returns false and the word that made room. */
ALWAYS_INLINE bool stage_visit(const struct stage *stage, uint32_t quads, uint32_t word,
                               uint32_t *victim)
{
    uint32_t *set = stage_set(stage, quads, word);
    uint32_t matches = recency_matches(set, quads, word) & stage->way_mask;
    if (matches) {
        uint32_t way = __builtin_ctz(matches);
        uint32_t held = set[way];
        if (way > 0 || (word | held) != held) {
            recency_promote(set, quads, way, word | held);
        }
        return true;
    }
    *victim = set[stage->ways - 1];
    recency_push(set, quads, word);
    return false;
}

/* Returns the end of what the next level has to do. */
ALWAYS_INLINE struct queued *work_through(struct pipeline *pipeline, struct stage *stage,
                                          uint32_t quads, const struct queued *request,
                                          const struct queued *end, struct queued *out)
{
    const struct stage shape = *stage;
    uint64_t evictions = 0;
    uint64_t writebacks = 0;
    for (; request < end; request++) {
        struct queued asked = *request;
        uint32_t victim;
        if (stage_visit(&shape, quads, asked.word, &victim)) {
            continue;
        }
        pipeline->accounts[asked.account].misses[shape.id]++;
        evictions += victim != 0;
        writebacks += victim & RECENCY_DIRTY;
        if (out) {
            *out = asked;
            out += !(asked.word & RECENCY_DIRTY);
            *out = (struct queued){victim, WRITEBACK_ACCOUNT};
            out += victim & RECENCY_DIRTY;
        }
    }
    stage->evictions += evictions;
    stage->writebacks += writebacks;
    return out;
}

/* Gives the compiler the common set lengths as constants. */
ALWAYS_INLINE struct queued *run_stage(struct pipeline *pipeline, struct stage *stage,
                                       const struct queued *first, const struct queued *end,
                                       struct queued *out)
{
    switch (stage->quads) {
    case 1:
        return work_through(pipeline, stage, 1, first, end, out);
    case 2:
        return work_through(pipeline, stage, 2, first, end, out);
    case 3:
        return work_through(pipeline, stage, 3, first, end, out);
    case 4:
        return work_through(pipeline, stage, 4, first, end, out);
    default:
        return work_through(pipeline, stage, stage->quads, first, end, out);
    }
}

static NEVER_INLINE void drain_pipeline(struct pipeline *pipeline)
{
    const struct queued *first = pipeline->queue;
    const struct queued *end = first + pipeline->queue_length;
    struct stage *last = &pipeline->stages[LEVEL_L3];
    struct stage *middle = &pipeline->stages[LEVEL_L2];
    if (!last->sets) {
        last = middle;
    } else if (middle->sets) {
        end = run_stage(pipeline, middle, first, end, pipeline->second_queue);
        first = pipeline->second_queue;
    }
    if (last->sets) {
        run_stage(pipeline, last, first, end, NULL);
    }
    pipeline->queue_length = 0;
}

#endif
