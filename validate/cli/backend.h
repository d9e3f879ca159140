/* A way of measuring on this machine. A new one is one row in the table in backend.c. */
#ifndef VALIDATE_CLI_BACKEND_H
#define VALIDATE_CLI_BACKEND_H

#include "validate/live/live.h"

struct backend {
    const char *name;

    /* False with the reason and its cure. With --backend auto, the first that is usable is used. */
    bool (*is_usable)(struct error *why_not);

    /* Fills an empty measurement. Its `elapsed` becomes the ledger's row "time". */
    bool (*measure)(const struct measuring_request *request, struct measurement *run,
                    struct error *error);

    /* It counts no cache events: it gets a row for time, one term for all the mechanisms, and a
     * ranking of the variants. */
    bool only_times;
};

bool backend_check_name(const char *name, struct error *error);

/* `name` may be "auto"; then `passed_over` gets the reason why an earlier one was not usable. */
const struct backend *backend_choose(const char *name, struct error *passed_over,
                                     struct error *error);

#endif
