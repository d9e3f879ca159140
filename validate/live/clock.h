/* The one way in which measurements read a clock. */
#ifndef VALIDATE_LIVE_CLOCK_H
#define VALIDATE_LIVE_CLOCK_H

#include <time.h>

static inline double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
