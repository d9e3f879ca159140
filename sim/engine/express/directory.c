#include "sim/engine/express/directory.h"

#include <string.h>

static bool plan_sweep(struct directory *directory, size_t blocks_in_use)
{
    directory->sweep_at = MIN_OF(2 * blocks_in_use + FEWEST_BLOCKS, MOST_BLOCKS);
    return flat_map_reserve(&directory->first_lines, directory->sweep_at + SPARE_BLOCKS);
}

bool directory_init(struct directory *directory, const struct page_map *page_map, bool links_blocks)
{
    directory->page_map = page_map;
    directory->links_blocks = links_blocks;
    directory->block_count = 1;
    return plan_sweep(directory, 0);
}

void directory_free(struct directory *directory)
{
    flat_map_free(&directory->first_lines);
}

/* This cannot fail, as the room was reserved. */
static void list_block(struct directory *directory, uint32_t number, bool is_linked)
{
    flat_map_put(&directory->first_lines, directory->blocks[number].address,
                 number * BLOCK_LINES + (is_linked ? 0 : UNLINKED));
}

static uint32_t find_or_make(struct directory *directory, uint64_t address)
{
    uint32_t number = flat_map_get(&directory->first_lines, address) / BLOCK_LINES;
    if (number != 0) {
        return number;
    }
    number = directory->first_free ? directory->first_free : directory->block_count++;
    directory->first_free = directory->blocks[number].next_free;
    directory->blocks[number] = (struct block){
        .address = address,
        .frame = physical_address(directory->page_map, address),
    };
    list_block(directory, number, !directory->links_blocks);
    return number;
}

uint32_t directory_add_block(struct directory *directory, uint64_t address)
{
    uint32_t number = find_or_make(directory, address);
    if (directory->links_blocks) {
        struct block *block = &directory->blocks[number];
        block->neighbours[0] = find_or_make(directory, address - SMALL_PAGE) * BLOCK_LINES;
        block->neighbours[1] = find_or_make(directory, address + SMALL_PAGE) * BLOCK_LINES;
        list_block(directory, number, true);
    }
    return number * BLOCK_LINES;
}

static bool is_cached(const struct line_record *records)
{
    static const uint8_t nowhere[LEVEL_COUNT];
    for (size_t line = 0; line < BLOCK_LINES; line++) {
        if (memcmp(records[line].places, nowhere, sizeof nowhere) != 0) {
            return true;
        }
    }
    return false;
}

bool directory_sweep(struct directory *directory, block_test *is_wanted, const void *context)
{
    struct flat_map *map = &directory->first_lines;
    memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
    directory->first_free = 0;
    for (uint32_t number = directory->block_count - 1; number > 0; number--) {
        struct block *block = &directory->blocks[number];
        struct line_record *records = &directory->records[number * BLOCK_LINES];
        if (is_cached(records) || (block->address != FREE_BLOCK && is_wanted(context, block))) {
            list_block(directory, number, !directory->links_blocks);
        } else {
            memset(records, 0, BLOCK_LINES * sizeof *records);
            *block = (struct block){.address = FREE_BLOCK, .next_free = directory->first_free};
            directory->first_free = number;
        }
    }
    return map->count <= MOST_BLOCKS / 4 * 3 && plan_sweep(directory, map->count);
}
