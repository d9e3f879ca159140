#include "sim/analysis/explain/classifier.h"

#include "sim/analysis/explain/history.h"

#include <stdlib.h>

const char *const miss_class_names[MISS_CLASSES] = {"cold", "capacity", "conflict", "coherence"};

struct shadow {
    struct history history;
    uint32_t lines; /* that it holds */
};

/* What a shadow copies from its level. Each mask has a bit for each kind of request. */
struct shadow_rules {
    uint32_t capacity;
    uint32_t allocating; /* a miss brings the line in */
    uint32_t refreshing; /* a hit makes it the newest */
    uint32_t removing;   /* a hit takes it away */
    enum miss_class when_held;
};

struct classifier {
    struct shadow_rules rules[LEVEL_COUNT];
    struct shadow shadows[MAX_THREADS][LEVEL_COUNT];
};

static struct shadow_rules rules_of(const struct level_config *level)
{
    const uint32_t every = (1 << REQUEST_KINDS) - 1;
    const uint32_t with_data = 1 << REQUEST_STORE | 1 << REQUEST_WRITEBACK;
    const uint32_t with_line = 1 << REQUEST_WRITEBACK | 1 << REQUEST_VICTIM;
    struct shadow_rules rules = {
        .capacity = level_lines(level),
        .allocating = level->allocate ? every : every & ~with_data,
        .refreshing = level->policy.kind == POLICY_FIFO ? 0 : every,
        .when_held = level_sets(level) > 1 ? MISS_CONFLICT : MISS_CAPACITY,
    };
    if (level->inclusion == INCLUSION_EXCLUSIVE) {
        rules.allocating &= with_line;
        rules.removing = every & ~(with_line | with_data | 1 << REQUEST_FETCH);
    }
    return rules;
}

struct classifier *classifier_new(const struct machine *machine)
{
    struct classifier *classifier = calloc(1, sizeof *classifier);
    for (enum level_id id = 0; classifier && id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            classifier->rules[id] = rules_of(&machine->levels[id]);
        }
    }
    return classifier;
}

void classifier_free(struct classifier *classifier)
{
    for (size_t core = 0; classifier && core < MAX_THREADS; core++) {
        for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
            history_free(&classifier->shadows[core][id].history);
        }
    }
    free(classifier);
}

/* Hits that change nothing in the real cache can still miss in a FIFO shadow. */
bool classifier_needs_every_access(const struct machine *machine)
{
    return machine->levels[LEVEL_L1D].policy.kind == POLICY_FIFO ||
           machine->levels[LEVEL_L1I].policy.kind == POLICY_FIFO;
}

ALWAYS_INLINE void drop(struct shadow *shadow, uint32_t *stamp)
{
    if (*stamp >= shadow->history.horizon) {
        history_retire(&shadow->history, *stamp);
        shadow->lines--;
        *stamp = STAMP_FORGOTTEN;
    }
}

/* Returns the class that the request has if the real cache misses. */
ALWAYS_INLINE enum miss_class look_up(struct shadow *shadow, const struct shadow_rules *rules,
                                      uint32_t *stamp, enum request_kind request)
{
    struct history *history = &shadow->history;
    if (*stamp >= history->horizon) {
        if (UNLIKELY(rules->removing >> request & 1)) {
            drop(shadow, stamp);
        } else if (rules->refreshing >> request & 1) {
            history_retire(history, *stamp);
            *stamp = history_issue(history);
        }
        return rules->when_held;
    }
    enum miss_class class = *stamp == STAMP_NEVER ? MISS_COLD : MISS_CAPACITY;
    if (!(rules->allocating >> request & 1)) {
        *stamp = STAMP_FORGOTTEN;
        return class;
    }
    if (shadow->lines == rules->capacity) {
        history_forget_oldest(history);
    } else {
        shadow->lines++;
    }
    *stamp = history_issue(history);
    return class;
}

ALWAYS_INLINE bool classify_one(struct classifier *classifier, const struct outcome *outcome,
                                enum miss_class *class)
{
    enum outcome_kind kind = outcome->kind;
    *class = NOT_A_MISS;
    if (kind == OUTCOME_FILL || kind == OUTCOME_REPLACEMENT || kind == OUTCOME_REPEATS) {
        return true;
    }
    struct shadow *shadow = &classifier->shadows[outcome->core][outcome->level];
    if (UNLIKELY(history_is_full(&shadow->history)) && !history_renumber(&shadow->history)) {
        return false;
    }
    uint32_t *stamp = line_table_at(&shadow->history.stamps, outcome->line);
    if (UNLIKELY(!stamp)) {
        return false;
    }
    if (UNLIKELY(kind == OUTCOME_REMOVAL)) {
        drop(shadow, stamp);
        return true;
    }
    enum miss_class found =
        look_up(shadow, &classifier->rules[outcome->level], stamp, outcome->request);
    *class = kind == OUTCOME_COHERENCE_MISS ? MISS_COHERENCE : found;
    return true;
}

/* First-level hits are on lines that were looked up lately. */
ALWAYS_INLINE void prefetch_stamps(const struct classifier *classifier,
                                   const struct outcome *outcomes, size_t count,
                                   enum table_part part)
{
    for (const struct outcome *each = outcomes; each < outcomes + count; each++) {
        if (each->kind == OUTCOME_MISS || (each->kind == OUTCOME_HIT && each->level > LEVEL_L1D)) {
            line_table_prefetch(&classifier->shadows[each->core][each->level].history.stamps,
                                each->line, part);
        }
    }
}

bool classify_hits_too(struct classifier *classifier, const struct outcome *outcomes, size_t count,
                       enum miss_class *classes)
{
    prefetch_stamps(classifier, outcomes, count, TABLE_ENTRY);
    prefetch_stamps(classifier, outcomes, count, TABLE_VALUE);
    for (size_t i = 0; i < count; i++) {
        if (!classify_one(classifier, &outcomes[i], &classes[i])) {
            return false;
        }
    }
    return true;
}

bool classify(struct classifier *classifier, const struct outcome *outcomes, size_t count,
              enum miss_class *classes)
{
    bool classed = classify_hits_too(classifier, outcomes, count, classes);
    for (size_t i = 0; classed && i < count; i++) {
        classes[i] = outcomes[i].kind == OUTCOME_HIT ? NOT_A_MISS : classes[i];
    }
    return classed;
}
