/* What a series of load times says about a cache. These only do arithmetic; 0 means unknown. */
#ifndef VALIDATE_PROBE_KNEES_H
#define VALIDATE_PROBE_KNEES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* times[i] is for a ring of i + 1 lines, and the first is a hit. The most lines that all hit, if
 * every longer ring is slower. */
uint32_t lines_that_fit(const double *times, size_t count);

struct way_shape {
    uint32_t ways;
    uint32_t way_bytes;
};

/* fits[i] lines fit at a stride of first_stride << i. Their number halves with each doubling of
 * the stride until all fall in one set; from there on it is the number of ways. */
struct way_shape find_ways(const uint32_t *fits, size_t count, uint32_t first_stride);

/* times[i] is for too many lines for one set, with half of them moved by first_shift << i bytes.
 * They hit once the shift reaches the next line. */
uint32_t find_line(const double *times, size_t count, uint32_t first_shift, double hit);

struct size_time {
    uint64_t bytes;
    double time;
};

struct capacity {
    uint64_t bytes;
    bool is_rough;
};

/* Where times for rising sizes climb from those of a hit to those of a miss. */
struct capacity find_capacity(const struct size_time *curve, size_t count, double hit, double miss);

#endif
