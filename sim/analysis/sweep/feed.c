#include "sim/analysis/sweep/feed.h"

#include "sim/analysis/readings.h"
#include "trace/open.h"

#include <stdlib.h>
#include <string.h>

static bool record(struct feed *feed, struct error *error)
{
    feed->recording = trace_record(feed->original, SOURCE_END, error);
    return feed->recording != NULL;
}

bool feed_run_program(struct feed *feed, struct error *error)
{
    feed->original = feed->input->program;
    feed->input->program = NULL;
    return record(feed, error);
}

static bool open_file(struct feed *feed, struct error *error)
{
    const struct sweep *sweep = feed->sweep;
    const char *path = feed->input->path;
    feed->original = trace_open(path, sweep->format, error);
    if (!feed->original) {
        return false;
    }
    /* Readings that agree on one machine may differ on the next. */
    for (size_t i = 0; i < feed->point_count; i++) {
        if (!settle_readings(feed->original, &feed->points[i]->machine, sweep->run, error)) {
            return false;
        }
    }
    bool can_reopen = source_can_seek(feed->original) && strcmp(path, "-") != 0;
    bool is_played_once = feed->readers == 1 && !sweep->run->sample;
    return can_reopen || is_played_once || record(feed, error);
}

static struct source *open_locked(struct feed *feed, struct error *error)
{
    if (feed->failure) {
        error_set(error, "%s", feed->failure);
        return NULL;
    }
    if (!feed->original && !open_file(feed, error)) {
        feed->failure = strdup(error->message);
        feed_release(feed);
        return NULL;
    }
    if (feed->recording) {
        return trace_replay(feed->recording, feed->original, error);
    }
    if (feed->readers > 1) {
        return trace_open(feed->input->path, feed->sweep->format, error);
    }
    struct source *original = feed->original;
    feed->original = NULL;
    return original;
}

struct source *feed_open(struct feed *feed, struct error *error)
{
    pthread_mutex_lock(&feed->lock);
    struct source *source = open_locked(feed, error);
    if (--feed->readers == 0) {
        feed_release(feed);
    }
    pthread_mutex_unlock(&feed->lock);
    return source;
}

void feed_release(struct feed *feed)
{
    source_close(feed->original);
    feed->original = NULL;
    if (feed->recording) {
        fclose(feed->recording);
        feed->recording = NULL;
    }
}
