/* One level of the pipeline, working through a whole queue at a time. */
#ifndef SIM_ENGINE_PIPELINE_STAGES_H
#define SIM_ENGINE_PIPELINE_STAGES_H

#include "sim/engine/pipeline/pipeline.h"
#include "sim/engine/pipeline/recency.h"

/* The same shape, with what the caller has checked spelled as constants for the compiler. */
ALWAYS_INLINE struct stage_shape shape_with_ways(struct stage_shape shape, uint32_t ways,
                                                 bool is_power_of_two)
{
    shape.last_way = ways - 1;
    shape.way_mask = UINT32_MAX;
    shape.quads = ways / RECENCY_QUAD;
    shape.divides = !is_power_of_two;
    return shape;
}

ALWAYS_INLINE bool has_shape(const struct stage_shape *shape, uint32_t ways, bool is_power_of_two)
{
    return shape->last_way == ways - 1 && shape->divides != is_power_of_two;
}

ALWAYS_INLINE uint32_t *stage_set(const struct stage_shape *shape, uint32_t word)
{
    uint32_t key = word / 2;
    size_t number = shape->divides ? random_scale(shape->set_reciprocal * key, shape->set_count)
                                   : key & (shape->set_count - 1);
    return shape->sets + stage_position(number) * shape->quads * RECENCY_QUAD;
}

/* Makes the word's line the newest of its set. On a miss, returns false and the word that made
 * room. */
ALWAYS_INLINE bool stage_visit_set(const struct stage_shape *shape, uint32_t *set, uint32_t word,
                                   uint32_t *victim)
{
    uint32_t matches = recency_matches(set, shape->quads, word) & shape->way_mask;
    if (matches) {
        size_t way = (uint32_t)__builtin_ctz(matches);
        /* A write-back need not wait to learn whether the line was dirty. */
        if (word & RECENCY_DIRTY) {
            recency_promote(set, shape->quads, way, word);
        } else {
            recency_promote(set, shape->quads, way, set[way]);
        }
        return true;
    }
    *victim = set[shape->last_way];
    recency_push(set, shape->quads, word);
    return false;
}

ALWAYS_INLINE bool stage_visit(const struct stage_shape *shape, uint32_t word, uint32_t *victim)
{
    return stage_visit_set(shape, stage_set(shape, word), word, victim);
}

/* For a first level, where the line is mostly the newest already, and as dirty as need be. */
ALWAYS_INLINE bool stage_visit_first(const struct stage_shape *shape, uint32_t clean_word,
                                     uint32_t dirty, uint32_t *victim)
{
    uint32_t *set = stage_set(shape, clean_word);
    if ((*set ^ clean_word) <= RECENCY_DIRTY && (*set & dirty) == dirty) {
        return true;
    }
    return stage_visit_set(shape, set, clean_word | dirty, victim);
}

/* Counts what a miss evicted. If it was dirty, queues its write-back unless `out` is NULL. */
ALWAYS_INLINE struct queued *stage_evict(struct stage *stage, uint32_t victim, struct queued *out)
{
    if (victim & RECENCY_DIRTY) {
        stage->writebacks++;
        if (out) {
            *out++ = (struct queued){victim, WRITEBACK_ACCOUNT};
        }
    } else if (UNLIKELY(victim == 0)) {
        stage->empty_ways_filled++;
    }
    return out;
}

ALWAYS_INLINE struct queued *work_through(struct stage *stage, struct stage_shape shape,
                                          const struct queued *request, const struct queued *end,
                                          struct queued *out)
{
    for (; request < end; request++) {
        struct queued asked = *request;
        uint32_t victim;
        if (stage_visit(&shape, asked.word, &victim)) {
            continue;
        }
        stage->misses[asked.account]++;
        if (out && !(asked.word & RECENCY_DIRTY)) {
            *out++ = asked;
        }
        out = stage_evict(stage, victim, out);
    }
    return out;
}

static struct queued *run_stage(struct stage *stage, const struct queued *first,
                                const struct queued *end, struct queued *out)
{
    const struct stage_shape *shape = &stage->shape;
    if (out && has_shape(shape, 4, true)) {
        return work_through(stage, shape_with_ways(*shape, 4, true), first, end, out);
    }
    if (out && has_shape(shape, 8, true)) {
        return work_through(stage, shape_with_ways(*shape, 8, true), first, end, out);
    }
    if (!out && has_shape(shape, 12, false)) {
        return work_through(stage, shape_with_ways(*shape, 12, false), first, end, NULL);
    }
    if (!out && has_shape(shape, 16, true)) {
        return work_through(stage, shape_with_ways(*shape, 16, true), first, end, NULL);
    }
    return work_through(stage, *shape, first, end, out);
}

#endif
