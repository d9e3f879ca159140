/* When each line was last used. A use gets the next stamp, and one bit for each stamp says whether
 * it is still some line's latest. The order of the set bits is then the LRU order of all lines, and
 * no list has to be kept. */
#ifndef SIM_ANALYSIS_EXPLAIN_HISTORY_H
#define SIM_ANALYSIS_EXPLAIN_HISTORY_H

#include "sim/analysis/explain/line_table.h"

enum {
    STAMP_NEVER,     /* the line has not been seen */
    STAMP_FORGOTTEN, /* it has, but it has no place in the order */
    FIRST_STAMP,
};

/* All zeros is an empty history. */
struct history {
    struct line_table stamps;
    uint64_t *latest;
    uint32_t now;     /* the next stamp */
    uint32_t end;     /* the stamps run out here */
    uint32_t horizon; /* earlier stamps count as forgotten */
};

void history_free(struct history *history);

/* Numbers the stamps in use from FIRST_STAMP, in the same order, and makes room for many more.
 * Call it whenever history_is_full. False when memory runs out. */
bool history_renumber(struct history *history);

ALWAYS_INLINE bool history_is_full(const struct history *history)
{
    return history->now == history->end;
}

ALWAYS_INLINE void history_retire(struct history *history, uint32_t stamp)
{
    history->latest[stamp / 64] &= ~(UINT64_C(1) << stamp % 64);
}

ALWAYS_INLINE uint32_t history_issue(struct history *history)
{
    history->latest[history->now / 64] |= UINT64_C(1) << history->now % 64;
    return history->now++;
}

/* There must be a line to forget. */
ALWAYS_INLINE void history_forget_oldest(struct history *history)
{
    uint32_t word = history->horizon / 64;
    while (!history->latest[word]) {
        word++;
    }
    history->horizon = word * 64 + __builtin_ctzll(history->latest[word]) + 1;
    history->latest[word] &= history->latest[word] - 1;
}

#endif
