#include "validate/counters/system.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(struct perf_system *system, const struct perf_event_attr *attributes,
                      int leader)
{
    (void)system;
    struct perf_event_attr copy = *attributes; /* Linux may write its own size into it */
    long descriptor = syscall(SYS_perf_event_open, &copy, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    return descriptor < 0 ? -errno : (int)descriptor;
}

static void enable_group(struct perf_system *system, int leader, bool on)
{
    (void)system;
    ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static bool read_event(struct perf_system *system, int descriptor, struct counter_reply *reply)
{
    (void)system;
    return read(descriptor, reply, sizeof *reply) == sizeof *reply;
}

static void close_event(struct perf_system *system, int descriptor)
{
    (void)system;
    close(descriptor);
}

struct perf_system real_perf_system(void)
{
    return (struct perf_system){open_event, enable_group, read_event, close_event, ""};
}
