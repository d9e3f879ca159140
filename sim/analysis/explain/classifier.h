/* Says why each miss happened. Every cache has a shadow: a fully associative cache of the same size
 * that sees the same requests, but prefetches nothing itself. It replaces by FIFO if the real one
 * does, and otherwise by LRU. */
#ifndef SIM_ANALYSIS_EXPLAIN_CLASSIFIER_H
#define SIM_ANALYSIS_EXPLAIN_CLASSIFIER_H

#include "sim/model/observer.h"

enum miss_class {
    MISS_COLD,      /* this cache was never asked for the line before */
    MISS_CAPACITY,  /* the shadow missed too */
    MISS_CONFLICT,  /* the shadow hit */
    MISS_COHERENCE, /* another core's write took the line away */
    MISS_CLASSES,
    NOT_A_MISS = MISS_CLASSES
};

extern const char *const miss_class_names[MISS_CLASSES];

struct classifier;

/* NULL when memory runs out. */
struct classifier *classifier_new(const struct machine *machine);
void classifier_free(struct classifier *classifier);

/* Whether the observer that feeds it must set wants_every_access. */
bool classifier_needs_every_access(const struct machine *machine);

/* Give it every outcome, in order. It sets a class for each miss, of any kind of request, and
 * NOT_A_MISS for the rest. False when memory runs out. */
bool classify(struct classifier *classifier, const struct outcome *outcomes, size_t count,
              enum miss_class *classes);

/* The same, but a hit gets the class that it would have had as a miss. */
bool classify_hits_too(struct classifier *classifier, const struct outcome *outcomes, size_t count,
                       enum miss_class *classes);

/* Whether the outcome is among its level's `misses`. */
static inline bool is_demand_miss(const struct outcome *outcome)
{
    return (outcome->kind == OUTCOME_MISS || outcome->kind == OUTCOME_COHERENCE_MISS) &&
           (unsigned)demand_class(outcome->request) < DEMAND_CLASSES;
}

#endif
