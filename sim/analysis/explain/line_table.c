#include "sim/analysis/explain/line_table.h"

#include <stdlib.h>
#include <string.h>

void line_table_free(struct line_table *table)
{
    flat_map_free(&table->chunk_of);
    free(table->values);
}

/* Unlike GROW, this leaves the spare room untouched, so that it takes no memory yet. */
static bool make_room(struct line_table *table)
{
    if (line_table_size(table) < table->capacity) {
        return true;
    }
    size_t larger = MAX_OF(2 * table->capacity, CHUNK_LINES);
    uint32_t *values =
        larger <= MOST_TABLE_LINES ? reallocarray(table->values, larger, sizeof *values) : NULL;
    if (values) {
        table->values = values;
        table->capacity = larger;
    }
    return values != NULL;
}

uint32_t line_table_add_chunk(struct line_table *table, uint64_t line)
{
    uint32_t number = table->chunk_of.count + 1;
    if (!make_room(table) || !flat_map_put(&table->chunk_of, line / CHUNK_LINES, number)) {
        return 0;
    }
    memset(line_table_chunk(table, number), 0, CHUNK_LINES * sizeof *table->values);
    return number;
}
