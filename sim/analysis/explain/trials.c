/* Simulating the proposed changes, and judging them. */
#include "sim/analysis/explain/advice.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* As shares of the original's figure. */
#define CLEARLY_FEWER 0.8
#define CLEARLY_CHEAPER 0.9
#define CLEARLY_DEARER 1.1

/* Typical cycles, only for weighing one level's misses against another's. */
static const double miss_weights[LEVEL_COUNT] = {10, 10, 30, 150};
#define WALK_WEIGHT 20

struct queue {
    const struct subject *subject;
    struct advice *advice;
    atomic_size_t next;
};

struct worker {
    struct queue *queue;
    struct watcher *watcher;
    pthread_t thread;
    bool failed;
    struct error error;
};

static struct source *open_changed(const struct subject *subject, const struct trial *trial,
                                   struct error *error)
{
    if (subject->kernel) {
        return kernel_source_from_spec(&trial->kernel, error);
    }
    struct source *source = remap_source(subject->source, &trial->remapping);
    if (!source) {
        out_of_memory(error);
    }
    return source;
}

static bool run_trial(struct worker *worker, struct trial *trial)
{
    const struct subject *subject = worker->queue->subject;
    struct machine machine = *subject->machine;
    machine.page = trial->kind == CHANGE_HUGE_PAGES ? HUGE_PAGE : machine.page;
    struct run_options options = *subject->options;
    options.watcher = worker->watcher;
    struct run_result result = {0};
    struct source *source = open_changed(subject, trial, &worker->error);
    bool ran = source && machine_check(&machine, NULL, &worker->error) &&
               run_simulation(source, &machine, &options, &result, &worker->error);
    trial->after = result.counts.total;
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        trial->sampling_error[id] = result.sampling.level_error[id];
    }
    run_result_free(&result);
    source_close(source);
    return ran || FAIL_AT(&worker->error, "trying to %s", trial->change);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct queue *queue = worker->queue;
    size_t index;
    while ((index = atomic_fetch_add(&queue->next, 1)) < queue->advice->count) {
        if (!run_trial(worker, &queue->advice->trials[index])) {
            worker->failed = true;
            atomic_store(&queue->next, queue->advice->count);
        }
    }
    return NULL;
}

/* Each trial of a kernel has a source of its own; the others share one, and so take turns. */
static size_t workers_wanted(const struct subject *subject, const struct advice *advice)
{
    cpu_set_t cpus;
    if (!subject->kernel || sched_getaffinity(0, sizeof cpus, &cpus) != 0) {
        return 1;
    }
    return MIN_OF((size_t)CPU_COUNT(&cpus), advice->count);
}

static bool run_trials(const struct subject *subject, struct advice *advice, struct error *error)
{
    struct queue queue = {subject, advice, 0};
    struct worker workers[MOST_TRIALS] = {{.queue = &queue, .watcher = subject->options->watcher}};
    size_t started = 1;
    for (size_t wanted = workers_wanted(subject, advice); started < wanted; started++) {
        workers[started].queue = &queue;
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0) {
            break;
        }
    }
    work(&workers[0]);
    bool ran = true;
    for (size_t i = 0; i < started; i++) {
        if (i > 0) {
            pthread_join(workers[i].thread, NULL);
        }
        if (workers[i].failed) {
            *error = workers[i].error;
            ran = false;
        }
    }
    return ran;
}

/* A prefetched line saves the wait but not the traffic, so it counts for half a miss. */
static double burden(const struct level_counts *counts)
{
    return (double)(level_demand(counts).misses + counts->fills) / 2;
}

static double cost_of(const struct machine_counts *counts)
{
    double cost = WALK_WEIGHT * (double)page_walks(counts);
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        cost += miss_weights[id] * burden(&counts->levels[id]);
    }
    return cost;
}

static void judge(const struct machine_counts *before, struct trial *trial)
{
    trial->cost = cost_of(&trial->after) / cost_of(before);
    bool is_fewer = burden(&trial->after.levels[trial->level]) <
                    CLEARLY_FEWER * burden(&before->levels[trial->level]);
    if (trial->cost > CLEARLY_DEARER) {
        trial->effect = is_fewer ? EFFECT_MIXED : EFFECT_WORSE;
    } else if (is_fewer || (trial->kind == CHANGE_HUGE_PAGES && trial->cost < CLEARLY_CHEAPER)) {
        trial->effect = EFFECT_HELPS;
    } else {
        trial->effect = trial->cost < CLEARLY_FEWER ? EFFECT_PARTIAL : EFFECT_LITTLE;
    }
}

/* Two changes have to be clearly better than one. */
static double rank_of(const struct trial *trial)
{
    return trial->cost * (trial->is_two_changes ? CLEARLY_DEARER : 1);
}

/* Smaller elements change what is computed, so they come after the other changes that help. */
static int by_use(const void *left, const void *right)
{
    const struct trial *a = left;
    const struct trial *b = right;
    if (a->effect != b->effect) {
        return a->effect < b->effect ? -1 : 1;
    }
    if ((a->kind == CHANGE_ELEMENT_SIZE) != (b->kind == CHANGE_ELEMENT_SIZE)) {
        return a->kind == CHANGE_ELEMENT_SIZE ? 1 : -1;
    }
    if (rank_of(a) != rank_of(b)) {
        return rank_of(a) < rank_of(b) ? -1 : 1;
    }
    return (a->kind > b->kind) - (a->kind < b->kind);
}

bool advice_try(const struct subject *subject, const struct run_result *result,
                struct advice *advice, struct error *error)
{
    if (!run_trials(subject, advice, error)) {
        return false;
    }
    for (size_t i = 0; i < advice->count; i++) {
        judge(&result->counts.total, &advice->trials[i]);
    }
    qsort(advice->trials, advice->count, sizeof *advice->trials, by_use);
    return true;
}
