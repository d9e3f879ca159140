#include "sim/analysis/sweep/work.h"

#include "sim/analysis/summary.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LOOK_NANOSECONDS = 100000000
};

struct pool {
    const struct sweep *sweep;
    const struct work_options *options;
    struct task_list list;
    atomic_size_t next_task;
    atomic_size_t points_done;
    atomic_bool stopped;
    pthread_mutex_t lock; /* for the store and the error */
    struct error *error;
};

struct worker {
    struct watcher watcher;
    struct pool *pool;
    pthread_t thread;
    size_t points_in_hand;
    _Atomic double points_played; /* of those in hand */
};

/* The first reason counts; the other workers then fail only because they were stopped. */
static void stop(struct pool *pool, const struct error *reason)
{
    pthread_mutex_lock(&pool->lock);
    if (!pool->stopped) {
        *pool->error = *reason;
        pool->stopped = true;
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool follow(struct watcher *watcher, double share, struct error *error)
{
    struct worker *worker = (struct worker *)watcher;
    worker->points_played = MAX_OF(share, 0) * (double)worker->points_in_hand;
    return !worker->pool->stopped || FAIL(error, "stopped");
}

/* A program can have thousands of arrays, too many for every row. */
static json_t *make_row(const struct summary *summary)
{
    struct report *scratch = report_new("");
    json_t *row = json_object();
    summary_add_data(scratch, row, summary);
    report_free(scratch);
    if (json_object_del(row, "arrays") != 0) {
        json_decref(row);
        return NULL;
    }
    return row;
}

static bool keep(struct pool *pool, struct sweep_point *point, const struct summary *summary,
                 struct error *error)
{
    point->row = make_row(summary);
    if (!point->row) {
        return out_of_memory(error);
    }
    const struct store *store = pool->options->store;
    pthread_mutex_lock(&pool->lock);
    bool kept = !store || store_save(store, point, error);
    pthread_mutex_unlock(&pool->lock);
    return kept;
}

static bool simulate(struct worker *worker, const struct task *task, struct source *source,
                     struct error *error)
{
    const struct machine *machines[MAX_TOGETHER];
    struct run_result results[MAX_TOGETHER];
    for (size_t i = 0; i < task->point_count; i++) {
        machines[i] = &task->points[i]->machine;
    }
    const struct sweep *sweep = worker->pool->sweep;
    struct run_options options = *sweep->run;
    options.watcher = &worker->watcher;
    bool done = run_together(source, machines, task->point_count, &options, results, error);
    if (!done && !strstr(error->message, source->name)) {
        error_locate(error, "%s", source->name);
    }
    for (size_t i = 0; i < task->point_count; i++) {
        struct summary summary = {source, machines[i], &results[i]};
        done = done && keep(worker->pool, task->points[i], &summary, error);
        run_result_free(&results[i]);
    }
    return done;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    for (size_t i; !pool->stopped && (i = pool->next_task++) < pool->list.count;) {
        const struct task *task = &pool->list.tasks[i];
        struct error error;
        worker->points_in_hand = task->point_count;
        struct source *source = task->feed
                                    ? feed_open(task->feed, &error)
                                    : kernel_source_from_spec(&task->points[0]->kernel, &error);
        if (!source || !simulate(worker, task, source, &error)) {
            stop(pool, &error);
        }
        source_close(source);
        pool->points_done += task->point_count;
        worker->points_played = 0;
    }
    return NULL;
}

static bool has_ended(const struct worker *worker)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += LOOK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    return pthread_timedjoin_np(worker->thread, NULL, &until) == 0;
}

static void wait_for(struct pool *pool, const struct worker *workers, size_t count)
{
    struct watcher *watcher = pool->options->watcher;
    double share = 0;
    for (size_t ended = 0; ended < count; ended += has_ended(&workers[ended])) {
        double points = (double)pool->points_done;
        for (size_t i = 0; i < count; i++) {
            points += workers[i].points_played;
        }
        share = MAX_OF(share, MIN_OF(points / (double)pool->list.point_count, 1));
        struct error error;
        if (!watcher->report(watcher, share, &error)) {
            stop(pool, &error);
        }
    }
}

static bool run_workers(struct pool *pool)
{
    size_t wanted = MIN_OF(pool->options->jobs, pool->list.count);
    struct worker *workers = calloc(wanted + 1, sizeof *workers);
    if (!workers) {
        return out_of_memory(pool->error);
    }
    size_t started = 0;
    for (; started < wanted; started++) {
        workers[started].watcher.report = follow;
        workers[started].pool = pool;
        int failure = pthread_create(&workers[started].thread, NULL, work, &workers[started]);
        if (failure) {
            struct error error;
            error_set(&error, "cannot start a thread: %s; try fewer --jobs", strerror(failure));
            stop(pool, &error);
            break;
        }
    }
    wait_for(pool, workers, started);
    free(workers);
    return !pool->stopped;
}

bool sweep_work(struct sweep *sweep, const struct work_options *options, struct error *error)
{
    struct pool pool = {
        .sweep = sweep,
        .options = options,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .error = error,
    };
    bool done =
        tasks_list(sweep, options->shard, options->jobs, &pool.list) || out_of_memory(error);
    for (size_t i = 0; done && i < pool.list.feed_count; i++) {
        struct feed *feed = &pool.list.feeds[i];
        done = !feed->input->program || feed_run_program(feed, error);
    }
    done = done && run_workers(&pool);
    tasks_free(&pool.list);
    return done;
}
