#include "sim/analysis/explain/history.h"

#include <stdlib.h>

/* Renumbering visits every line, so it has to last for several uses of each. */
enum {
    STAMPS_PER_LINE = 8,
    FEWEST_STAMPS = 1 << 16,
};

#define MOST_STAMPS (UINT64_C(1) << 31)

void history_free(struct history *history)
{
    line_table_free(&history->stamps);
    free(history->latest);
}

/* Returns the stamp that comes after them. `starts` has room for each word of the bitmap. */
static uint32_t close_gaps(struct history *history, uint32_t *starts)
{
    uint32_t next = FIRST_STAMP;
    for (uint32_t word = 0; word < history->end / 64; word++) {
        starts[word] = next;
        next += __builtin_popcountll(history->latest[word]);
    }
    for (size_t i = 0; i < line_table_size(&history->stamps); i++) {
        uint32_t stamp = history->stamps.values[i];
        if (stamp >= history->horizon) {
            uint64_t earlier = history->latest[stamp / 64] & ((UINT64_C(1) << stamp % 64) - 1);
            history->stamps.values[i] = starts[stamp / 64] + __builtin_popcountll(earlier);
        } else if (stamp != STAMP_NEVER) {
            history->stamps.values[i] = STAMP_FORGOTTEN;
        }
    }
    return next;
}

bool history_renumber(struct history *history)
{
    uint64_t wanted = FEWEST_STAMPS + line_table_size(&history->stamps) * STAMPS_PER_LINE;
    uint32_t end = MIN_OF(wanted, MOST_STAMPS);
    uint64_t *latest = calloc(end / 64, sizeof *latest);
    uint32_t *starts = calloc(history->end / 64 + 1, sizeof *starts);
    if (!latest || !starts) {
        free(latest);
        free(starts);
        return false;
    }
    uint32_t next = close_gaps(history, starts);
    free(starts);
    free(history->latest);
    history->latest = latest;
    history->end = end;
    history->horizon = history->now = FIRST_STAMP;
    while (history->now < next) {
        history_issue(history);
    }
    return true;
}
