/* A number for each line of memory, 0 at first. Neighbouring lines share a chunk, which saves
 * memory and look-ups when a program works through an array. All zeros is an empty table. */
#ifndef SIM_ANALYSIS_EXPLAIN_LINE_TABLE_H
#define SIM_ANALYSIS_EXPLAIN_LINE_TABLE_H

#include "trace/base/compiler.h"
#include "trace/base/flat_map.h"

enum {
    CHUNK_LINES = 16,
    MOST_TABLE_LINES = 1 << 30,
};

struct line_table {
    struct flat_map chunk_of; /* from line / CHUNK_LINES to the chunk's number, counted from 1 */
    uint32_t *values;
    size_t capacity;
};

void line_table_free(struct line_table *table);

/* Returns the chunk's number, or 0 when memory runs out. */
uint32_t line_table_add_chunk(struct line_table *table, uint64_t line);

ALWAYS_INLINE size_t line_table_size(const struct line_table *table)
{
    return table->chunk_of.count * CHUNK_LINES;
}

ALWAYS_INLINE uint32_t *line_table_chunk(const struct line_table *table, uint32_t number)
{
    return &table->values[(size_t)(number - 1) * CHUNK_LINES];
}

/* The tables outgrow the host's own caches just when the simulated ones thrash. So a caller that
 * knows its next lines asks first for their entries, and a little later for their values. */
enum table_part {
    TABLE_ENTRY,
    TABLE_VALUE,
};

ALWAYS_INLINE void line_table_prefetch(const struct line_table *table, uint64_t line,
                                       enum table_part part)
{
    const struct flat_map *map = &table->chunk_of;
    uint32_t chunk = part == TABLE_VALUE ? flat_map_get(map, line / CHUNK_LINES) : 0;
    if (chunk) {
        __builtin_prefetch(line_table_chunk(table, chunk) + line % CHUNK_LINES);
    } else if (part == TABLE_ENTRY && map->count > 0) {
        __builtin_prefetch(&map->entries[flat_map_home(map, line / CHUNK_LINES)]);
    }
}

/* Valid until the next call. NULL when memory runs out. */
ALWAYS_INLINE uint32_t *line_table_at(struct line_table *table, uint64_t line)
{
    uint32_t chunk = flat_map_get(&table->chunk_of, line / CHUNK_LINES);
    if (UNLIKELY(!chunk)) {
        chunk = line_table_add_chunk(table, line);
    }
    return chunk ? line_table_chunk(table, chunk) + line % CHUNK_LINES : NULL;
}

#endif
