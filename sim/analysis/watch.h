/* Lets a command follow a long run, and stop it. */
#ifndef SIM_ANALYSIS_WATCH_H
#define SIM_ANALYSIS_WATCH_H

#include "trace/source.h"

/* An implementation has a struct watcher as its first member. */
struct watcher {
    /* Called many times a second. `share` is negative when unknown. False stops the run. */
    bool (*report)(struct watcher *watcher, double share, struct error *error);
};

/* Plays the source from its start. The watcher may be NULL. */
bool play_watched(struct source *source, uint64_t to, struct sink *sink, struct watcher *watcher,
                  struct error *error);

#endif
