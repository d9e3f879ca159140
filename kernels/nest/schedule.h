/* The order of a kernel's whole trace. Each repetition touches the fresh pages, if there are any,
 * and then the threads take turns until all have finished their shares. */
#ifndef KERNELS_NEST_SCHEDULE_H
#define KERNELS_NEST_SCHEDULE_H

#include "kernels/nest/layout.h"
#include "kernels/nest/walker.h"

enum {
    TURN_ACCESSES = 2048
};

struct schedule {
    struct kernel_spec spec;
    struct layout layout;
    struct walker walker;
    uint32_t touch_site; /* 0 without fresh pages */

    /* Of one repetition. */
    unsigned share_count;
    uint64_t share_accesses[MAX_THREADS];
    uint64_t touches;
    struct tally repetition;
};

/* Lays the kernel out, counts its accesses and finds its sites. Fails past the limits.
 * A literal schedule takes no shortcut, and so takes time in proportion to the whole trace. */
bool schedule_init(struct schedule *schedule, const struct kernel_spec *spec, bool literal,
                   struct error *error);

struct source_totals schedule_totals(const struct schedule *schedule);

/* Delivers the accesses numbered [from, to), which must exist, and the fresh-page markers. */
bool schedule_play(struct schedule *schedule, uint64_t from, uint64_t to, struct sink *sink,
                   struct error *error);

#endif
