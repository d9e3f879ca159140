/* When each line was last used. A use gets the next stamp, and one bit for each stamp says whether
 * it is still some line's latest. The order of the set bits is then the LRU order of all lines, and
 * no list has to be kept. */
#ifndef SIM_ANALYSIS_EXPLAIN_HISTORY_H
#define SIM_ANALYSIS_EXPLAIN_HISTORY_H

#include "trace/base/compiler.h"
#include "trace/base/flat_map.h"

enum {
    STAMP_NEVER,     /* the line has not been seen */
    STAMP_FORGOTTEN, /* it has, but it has no place in the order */
    FIRST_STAMP,
    CHUNK_LINES = 16,
};

/* All zeros is an empty history. */
struct history {
    struct flat_map chunk_of; /* neighbouring lines share an entry: their chunk's number plus 1 */
    uint32_t *stamps;
    size_t stamp_capacity;
    uint64_t *latest;
    uint32_t now;     /* the next stamp */
    uint32_t end;     /* the stamps run out here */
    uint32_t horizon; /* earlier stamps count as forgotten */
};

void history_free(struct history *history);

/* Numbers the stamps in use from FIRST_STAMP, in the same order, and makes room for many more.
 * Call it whenever history_is_full. False when memory runs out. */
bool history_renumber(struct history *history);

uint32_t history_add_chunk(struct history *history, uint64_t line);

ALWAYS_INLINE bool history_is_full(const struct history *history)
{
    return history->now == history->end;
}

/* Valid until the next call. NULL when memory runs out. */
ALWAYS_INLINE uint32_t *history_stamp(struct history *history, uint64_t line)
{
    uint32_t chunk = flat_map_get(&history->chunk_of, line / CHUNK_LINES);
    if (UNLIKELY(!chunk)) {
        chunk = history_add_chunk(history, line);
    }
    return chunk ? &history->stamps[(size_t)(chunk - 1) * CHUNK_LINES + line % CHUNK_LINES] : NULL;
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
