/* All that the counters need from Linux, so that tests can stand in for it. */
#ifndef VALIDATE_COUNTERS_SYSTEM_H
#define VALIDATE_COUNTERS_SYSTEM_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* What read(2) gives for an event, with times in nanoseconds. */
struct counter_reply {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
};

/* An implementation has a struct perf_system as its first member. */
struct perf_system {
    /* An event of this thread: a descriptor, or the negated errno. `leader` is -1 for the first of
     * a group. */
    int (*open)(struct perf_system *system, const struct perf_event_attr *attributes, int leader);
    void (*enable)(struct perf_system *system, int leader, bool on);
    bool (*read)(struct perf_system *system, int descriptor, struct counter_reply *reply);
    void (*close)(struct perf_system *system, int descriptor);
    const char *root; /* goes before /proc and /sys */
};

struct perf_system real_perf_system(void);

#endif
