#include "sim/engine/relay.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    BUFFERS = 8
};

enum helper {
    HELPER_UNTRIED,
    HELPER_RUNNING,
    HELPER_ABSENT,
};

struct relay {
    relay_work *work;
    void *context;
    char *memory;
    size_t buffer_bytes;
    void *ends[BUFFERS];
    enum helper helper;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t passed; /* these three are written under the lock */
    uint64_t done;
    bool closing;
    struct relay *next; /* in `helped` */
};

/* The relays with a thread, which a fork must know about. */
static struct relay *helped;
static pthread_mutex_t helped_lock = PTHREAD_MUTEX_INITIALIZER;

struct relay *relay_new(size_t buffer_bytes, relay_work *work, void *context)
{
    struct relay *relay = malloc(sizeof *relay);
    char *memory = calloc(BUFFERS, buffer_bytes);
    if (!relay || !memory) {
        free(relay);
        free(memory);
        return NULL;
    }
    *relay = (struct relay){
        .work = work,
        .context = context,
        .memory = memory,
        .buffer_bytes = buffer_bytes,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    return relay;
}

static void *buffer_numbered(const struct relay *relay, uint64_t number)
{
    return relay->memory + number % BUFFERS * relay->buffer_bytes;
}

void *relay_buffer(const struct relay *relay)
{
    return buffer_numbered(relay, relay->passed);
}

static void *help(void *argument)
{
    struct relay *relay = argument;
    pthread_mutex_lock(&relay->lock);
    while (!relay->closing) {
        uint64_t next = relay->done;
        if (next == relay->passed) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        pthread_mutex_unlock(&relay->lock);
        relay->work(relay->context, buffer_numbered(relay, next), relay->ends[next % BUFFERS]);
        pthread_mutex_lock(&relay->lock);
        relay->done++;
        pthread_cond_broadcast(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

/* Called with the lock held. */
static void wait_for_backlog(struct relay *relay, uint64_t most)
{
    while (relay->passed - relay->done > most) {
        pthread_cond_wait(&relay->changed, &relay->lock);
    }
}

static void before_fork(void)
{
    pthread_mutex_lock(&helped_lock);
    for (struct relay *relay = helped; relay; relay = relay->next) {
        pthread_mutex_lock(&relay->lock);
        wait_for_backlog(relay, 0);
    }
}

static void after_fork_in_parent(void)
{
    for (struct relay *relay = helped; relay; relay = relay->next) {
        pthread_mutex_unlock(&relay->lock);
    }
    pthread_mutex_unlock(&helped_lock);
}

/* The threads stay with the parent. The child starts its own when it needs them. */
static void after_fork_in_child(void)
{
    for (struct relay *relay = helped; relay; relay = relay->next) {
        relay->helper = HELPER_UNTRIED;
        pthread_cond_init(&relay->changed, NULL);
        pthread_mutex_unlock(&relay->lock);
    }
    helped = NULL;
    pthread_mutex_unlock(&helped_lock);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void enlist(struct relay *relay)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&helped_lock);
    LL_PREPEND(helped, relay);
    pthread_mutex_unlock(&helped_lock);
}

static void delist(struct relay *relay)
{
    pthread_mutex_lock(&helped_lock);
    LL_DELETE(helped, relay);
    pthread_mutex_unlock(&helped_lock);
}

static bool start_helper(struct relay *relay)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) < 2) {
        return false;
    }
    /* The program's signals are for the program's own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&relay->thread, NULL, help, relay) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        enlist(relay);
    }
    return started;
}

enum relay_load relay_pass(struct relay *relay, void *end)
{
    if (relay->helper == HELPER_UNTRIED) {
        relay->helper = start_helper(relay) ? HELPER_RUNNING : HELPER_ABSENT;
    }
    if (relay->helper == HELPER_ABSENT) {
        relay_finish(relay, end);
        return RELAY_FULL;
    }
    pthread_mutex_lock(&relay->lock);
    uint64_t backlog = relay->passed - relay->done;
    relay->ends[relay->passed++ % BUFFERS] = end;
    pthread_cond_broadcast(&relay->changed);
    wait_for_backlog(relay, BUFFERS - 1);
    pthread_mutex_unlock(&relay->lock);
    if (backlog == 0) {
        return RELAY_IDLE;
    }
    return backlog == BUFFERS - 1 ? RELAY_FULL : RELAY_BUSY;
}

void relay_wait(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    wait_for_backlog(relay, 0);
    pthread_mutex_unlock(&relay->lock);
}

void relay_finish(struct relay *relay, void *end)
{
    relay_wait(relay);
    relay->work(relay->context, relay_buffer(relay), end);
}

void relay_free(struct relay *relay)
{
    if (!relay) {
        return;
    }
    if (relay->helper == HELPER_RUNNING) {
        delist(relay);
        pthread_mutex_lock(&relay->lock);
        relay->closing = true;
        pthread_cond_signal(&relay->changed);
        pthread_mutex_unlock(&relay->lock);
        pthread_join(relay->thread, NULL);
    }
    free(relay->memory);
    free(relay);
}
