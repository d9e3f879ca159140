/* A way of measuring on this machine. A new one is one row in the table in backend.c. */
#ifndef VALIDATE_BACKEND_H
#define VALIDATE_BACKEND_H

#include "kernels/kernel.h"
#include "sim/config/machine.h"
#include "validate/measurement.h"

struct comparison;
struct report;

enum {
    ANY_ONE_CPU = -1,
    EVERY_CPU = -2,
};

struct measuring_request {
    const struct machine *machine;
    const struct kernel_spec *kernel; /* exactly one of these two is set */
    char *const *program;
    unsigned repeats;          /* 0 leaves it to the backend */
    int cpu;                   /* to pin to: a number or one of the two above */
    bool with_kernel_mode;     /* count the operating system's work too */
    const char *const *events; /* instead of the usual ones */
    size_t event_count;
};

struct backend {
    const char *name;

    /* False with the reason and its cure. With --backend auto, the first that is usable is used. */
    bool (*is_usable)(struct error *why_not);

    /* Fills an empty measurement. Its `elapsed` becomes the ledger's row "time". */
    bool (*measure)(const struct measuring_request *request, struct measurement *run,
                    struct error *error);

    /* Adds its own verdict to the top of the report; may be NULL. */
    void (*conclude)(struct report *report, const struct comparison *comparison);

    /* It counts no cache events: it gets a row for time, and one term for all the mechanisms. */
    bool only_times;
};

bool backend_check_name(const char *name, struct error *error);

/* `name` may be "auto"; then `passed_over` gets the reason why an earlier one was not usable. */
const struct backend *backend_choose(const char *name, struct error *passed_over,
                                     struct error *error);

#endif
