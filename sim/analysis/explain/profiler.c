#include "sim/analysis/explain/profiler.h"

#include "sim/analysis/explain/line_use.h"
#include "trace/base/grow.h"

#include <stdlib.h>

#define NO_ARRAY UINT32_MAX

enum {
    KNOWN_EXTENTS = 4,
    RECENT_HITS = 2 * MAX_LOOP_STREAMS,
    CLASSED_AT_ONCE = 256,
    /* With fewer lines than this in L1D, the curve has to begin at one line. */
    TINY_CACHE_LINES = 4 * MAX_LOOP_STREAMS,
};

/* What is known about the line in one way of a cache. */
struct tenant {
    uint64_t used; /* at L1D: which 64ths of it */
    float weight;
    uint32_t array;
    bool unclaimed; /* it is the level's own prefetch, and nothing has used it yet */
};

struct cache {
    struct tenant *tenants; /* by set, then way */
    struct tenant awaited;  /* the line of the last miss */
    uint64_t awaited_line;
    bool awaits_fill;
};

struct recent_hit {
    uint64_t line; /* virtual */
    struct tenant *tenant;
};

struct profiler {
    struct observer observer;
    struct profile *profile;
    const struct machine *machine;
    struct classifier *classifier;
    const struct catalog *catalog;
    double weight;
    bool out_of_memory;
    struct line_grain grain; /* of L1D */
    uint32_t ways[LEVEL_COUNT];
    uint32_t fetching[LEVEL_COUNT]; /* a bit for each kind of request whose miss is a fetch */
    struct extent extents[KNOWN_EXTENTS];
    unsigned extent_count;
    struct recent_hit hits[RECENT_HITS];
    unsigned hit_count;
    struct cache caches[MAX_THREADS][LEVEL_COUNT];
};

ALWAYS_INLINE uint32_t array_at(struct profiler *profiler, uint64_t address)
{
    for (unsigned i = 0; i < MIN_OF(profiler->extent_count, KNOWN_EXTENTS); i++) {
        if (address >= profiler->extents[i].first && address <= profiler->extents[i].last) {
            return profiler->extents[i].array;
        }
    }
    struct extent extent = catalog_find(profiler->catalog, address);
    profiler->extents[profiler->extent_count++ % KNOWN_EXTENTS] = extent;
    return extent.array;
}

ALWAYS_INLINE struct tenant *tenant_of(struct profiler *profiler, const struct outcome *outcome)
{
    struct tenant *tenants = profiler->caches[outcome->core][outcome->level].tenants;
    return &tenants[outcome->set * profiler->ways[outcome->level] + outcome->way];
}

ALWAYS_INLINE void pass_time(struct profiler *profiler, uint64_t lookups)
{
    struct profile *profile = profiler->profile;
    profile->time += profiler->weight > 0 ? lookups : 0;
    while (UNLIKELY(profile->time >> profile->time_shift >= TIMELINE_COLUMNS)) {
        profile_halve_timelines(profile);
    }
}

ALWAYS_INLINE void count_line(struct profiler *profiler, struct array_profile *array,
                              uint64_t address)
{
    uint32_t *fetches =
        line_table_at(&profiler->profile->fetches_of_line, address >> profiler->grain.line_shift);
    if (UNLIKELY(!fetches)) {
        profiler->out_of_memory = true;
        return;
    }
    if (*fetches == 0) {
        array->lowest = array->lines > 0 ? MIN_OF(array->lowest, address) : address;
        array->highest = MAX_OF(array->highest, address);
        array->lines += profiler->weight;
    }
    *fetches += *fetches < UINT32_MAX;
}

ALWAYS_INLINE void count_fetch(struct profiler *profiler, const struct outcome *outcome,
                               uint32_t array, enum miss_class class)
{
    if (profiler->weight == 0) {
        return;
    }
    struct profile *profile = profiler->profile;
    struct level_profile *level = &profile->levels[outcome->level];
    profile->arrays[array].fetches[outcome->level][class] += profiler->weight;
    level->timeline[profile->time >> profile->time_shift][outcome->set >> level->set_shift]++;
    if (outcome->level == LEVEL_L1D) {
        count_line(profiler, &profile->arrays[array], outcome->address);
    }
    if (excerpts_want_next(&level->fetches)) {
        struct event event = {outcome->address, array,         outcome->site,
                              {outcome->set},   outcome->size, class};
        profiler->out_of_memory |= !excerpts_add(&level->fetches, event);
    }
}

ALWAYS_INLINE bool is_fetching(const struct profiler *profiler, const struct outcome *outcome)
{
    return profiler->fetching[outcome->level] >> outcome->request & 1;
}

ALWAYS_INLINE void note_miss(struct profiler *profiler, const struct outcome *outcome,
                             enum miss_class class)
{
    struct cache *cache = &profiler->caches[outcome->core][outcome->level];
    struct tenant *awaited = &cache->awaited;
    cache->awaited_line = outcome->line;
    cache->awaits_fill = true;
    *awaited = (struct tenant){.array = NO_ARRAY};
    if (outcome->request >= REQUEST_WALK) {
        return;
    }
    uint32_t array = array_at(profiler, outcome->address);
    if (outcome->request != REQUEST_PREFETCH) {
        profiler->profile->arrays[array].misses[outcome->level][class] += profiler->weight;
    }
    if (is_fetching(profiler, outcome)) {
        count_fetch(profiler, outcome, array, class);
        awaited->array = array;
    }
    if (outcome->level == LEVEL_L1D) {
        awaited->weight = (float)profiler->weight;
        awaited->used = parts_used(profiler->grain, outcome->address, outcome->size);
    }
}

ALWAYS_INLINE void note_hit(struct profiler *profiler, const struct outcome *outcome,
                            enum miss_class class)
{
    if (outcome->level == LEVEL_L1I || outcome->request >= REQUEST_WALK) {
        return;
    }
    struct tenant *tenant = tenant_of(profiler, outcome);
    if (UNLIKELY(tenant->unclaimed) && outcome->request != REQUEST_FETCH) {
        tenant->array = array_at(profiler, outcome->address);
        tenant->weight = (float)profiler->weight;
        count_fetch(profiler, outcome, tenant->array, class);
        tenant->unclaimed = false;
    }
    if (outcome->level == LEVEL_L1D) {
        tenant->used |= parts_used(profiler->grain, outcome->address, outcome->size);
        profiler->hits[profiler->hit_count++ % RECENT_HITS] =
            (struct recent_hit){outcome->address >> profiler->grain.line_shift, tenant};
    }
}

/* Repeats do not say where their line is, but the iteration before them hit it. */
static void note_repeats(struct profiler *profiler, const struct outcome *outcome)
{
    pass_time(profiler, outcome->repeats);
    profiler->profile->reuse.uses += profiler->weight * outcome->repeats;
    for (unsigned age = 1; age <= RECENT_HITS; age++) {
        const struct recent_hit *hit = &profiler->hits[(profiler->hit_count - age) % RECENT_HITS];
        if (hit->tenant && hit->line == outcome->address >> profiler->grain.line_shift) {
            hit->tenant->used |= parts_repeated(profiler->grain, outcome);
            return;
        }
    }
}

ALWAYS_INLINE void count_use(struct profiler *profiler, const struct tenant *tenant)
{
    if (tenant->weight > 0 && tenant->array != NO_ARRAY) {
        uint32_t bytes = bytes_in_parts(profiler->grain, tenant->used);
        profiler->profile->arrays[tenant->array].used_bytes += (double)tenant->weight * bytes;
    }
}

static NEVER_INLINE bool start_cache(struct profiler *profiler, const struct outcome *outcome)
{
    struct cache *cache = &profiler->caches[outcome->core][outcome->level];
    cache->tenants =
        calloc(level_lines(&profiler->machine->levels[outcome->level]), sizeof *cache->tenants);
    profiler->out_of_memory |= !cache->tenants;
    return cache->tenants != NULL;
}

/* A fill that follows no miss is the level's own prefetch. */
ALWAYS_INLINE void note_fill(struct profiler *profiler, const struct outcome *outcome)
{
    struct cache *cache = &profiler->caches[outcome->core][outcome->level];
    if (UNLIKELY(!cache->tenants) && !start_cache(profiler, outcome)) {
        return;
    }
    struct tenant *tenant = tenant_of(profiler, outcome);
    uint32_t victim = outcome->kind == OUTCOME_REPLACEMENT ? tenant->array : NO_ARRAY;
    if (outcome->level == LEVEL_L1D) {
        count_use(profiler, tenant);
    }
    if (cache->awaits_fill && cache->awaited_line == outcome->line) {
        *tenant = cache->awaited;
        cache->awaits_fill = false;
    } else {
        *tenant = (struct tenant){.array = NO_ARRAY, .unclaimed = true};
    }
    struct excerpts *evictions = &profiler->profile->levels[outcome->level].evictions;
    if (victim != NO_ARRAY && profiler->weight > 0 && is_fetching(profiler, outcome) &&
        excerpts_want_next(evictions)) {
        struct event event = {.array = array_at(profiler, outcome->address),
                              .victim_array = victim};
        profiler->out_of_memory |= !excerpts_add(evictions, event);
    }
}

ALWAYS_INLINE void note_lookup(struct profiler *profiler, const struct outcome *outcome)
{
    if (outcome->level == LEVEL_L1D && outcome->request != REQUEST_WALK) {
        pass_time(profiler, 1);
        profiler->out_of_memory |=
            !reuse_note(&profiler->profile->reuse, outcome->line, profiler->weight);
    }
}

ALWAYS_INLINE void note(struct profiler *profiler, const struct outcome *outcome,
                        enum miss_class class)
{
    enum outcome_kind kind = outcome->kind;
    if (kind == OUTCOME_HIT) {
        note_hit(profiler, outcome, class);
        note_lookup(profiler, outcome);
    } else if (kind == OUTCOME_MISS || kind == OUTCOME_COHERENCE_MISS) {
        note_miss(profiler, outcome, class);
        note_lookup(profiler, outcome);
    } else if (kind == OUTCOME_FILL || kind == OUTCOME_REPLACEMENT) {
        note_fill(profiler, outcome);
    } else if (kind == OUTCOME_REPEATS && outcome->level == LEVEL_L1D) {
        note_repeats(profiler, outcome);
    }
}

ALWAYS_INLINE void prefetch_tables(struct profiler *profiler, const struct outcome *outcomes,
                                   size_t count, enum table_part part)
{
    const struct profile *profile = profiler->profile;
    for (const struct outcome *each = outcomes; each < outcomes + count; each++) {
        if (each->level == LEVEL_L1D && each->kind == OUTCOME_MISS) {
            line_table_prefetch(&profile->reuse.history.stamps, each->line, part);
            line_table_prefetch(&profile->fetches_of_line,
                                each->address >> profiler->grain.line_shift, part);
        } else if (part == TABLE_ENTRY && each->level > LEVEL_L1D &&
                   (each->kind == OUTCOME_HIT || each->kind == OUTCOME_REPLACEMENT) &&
                   profiler->caches[each->core][each->level].tenants) {
            __builtin_prefetch(tenant_of(profiler, each));
        }
    }
}

static bool observe(struct observer *observer, const struct outcome *outcomes, size_t count,
                    double weight, const struct catalog *catalog)
{
    struct profiler *profiler = (struct profiler *)observer;
    struct profile *profile = profiler->profile;
    profiler->weight = weight;
    profiler->catalog = catalog;
    profiler->extent_count = 0;
    if (!GROW(profile->arrays, profile->array_count, catalog->array_count + 1)) {
        return false;
    }
    for (size_t done = 0; done < count; done += CLASSED_AT_ONCE) {
        enum miss_class classes[CLASSED_AT_ONCE];
        size_t part = MIN_OF(count - done, CLASSED_AT_ONCE);
        prefetch_tables(profiler, outcomes + done, part, TABLE_ENTRY);
        if (!classify_hits_too(profiler->classifier, outcomes + done, part, classes)) {
            return false;
        }
        prefetch_tables(profiler, outcomes + done, part, TABLE_VALUE);
        for (size_t i = 0; i < part && !profiler->out_of_memory; i++) {
            note(profiler, &outcomes[done + i], classes[i]);
        }
    }
    return !profiler->out_of_memory;
}

static void learn_level(struct profiler *profiler, enum level_id id)
{
    const struct level_config *level = &profiler->machine->levels[id];
    bool stores_fetch =
        level->allocate && (id == LEVEL_L1D || profiler->machine->count != COUNT_DINERO);
    profiler->ways[id] = level_ways(level);
    if (id != LEVEL_L1I) {
        profiler->fetching[id] = 1 << REQUEST_READ | 1 << REQUEST_WRITE | 1 << REQUEST_PREFETCH |
                                 stores_fetch << REQUEST_STORE;
    }
    uint32_t *shift = &profiler->profile->levels[id].set_shift;
    while ((level_sets(level) - 1) >> *shift >= TIMELINE_ROWS) {
        ++*shift;
    }
}

struct observer *profiler_start(const struct machine *machine, struct profile *profile)
{
    struct profiler *profiler = calloc(1, sizeof *profiler);
    struct classifier *classifier = classifier_new(machine);
    if (!profiler || !classifier) {
        classifier_free(classifier);
        free(profiler);
        return NULL;
    }
    profiler->classifier = classifier;
    const struct level_config *first = &machine->levels[LEVEL_L1D];
    bool is_tiny = level_lines(first) < TINY_CACHE_LINES;
    profiler->observer =
        (struct observer){observe, is_tiny || classifier_needs_every_access(machine)};
    profiler->profile = profile;
    profiler->machine = machine;
    profiler->grain = grain_of_line(first->line);
    profile->reuse.fewest_lines = is_tiny ? 1 : MAX_LOOP_STREAMS;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            learn_level(profiler, id);
        }
    }
    return &profiler->observer;
}

void profiler_finish(struct observer *observer)
{
    struct profiler *profiler = (struct profiler *)observer;
    uint32_t lines = level_lines(&profiler->machine->levels[LEVEL_L1D]);
    for (size_t core = 0; core < MAX_THREADS; core++) {
        const struct tenant *tenants = profiler->caches[core][LEVEL_L1D].tenants;
        for (uint32_t i = 0; tenants && i < lines; i++) {
            count_use(profiler, &tenants[i]);
        }
        for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
            free(profiler->caches[core][id].tenants);
        }
    }
    classifier_free(profiler->classifier);
    free(profiler);
}
