#include "sim/engine/express/directory.h"

#include <string.h>

_Static_assert(BLOCK_ROOM *BLOCK_LINES <= 1 << LINE_NUMBER_BITS, "a shortcut holds any line");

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
static void list_block(struct directory *directory, uint32_t number)
{
    flat_map_put(&directory->first_lines, directory->blocks[number].address, number * BLOCK_LINES);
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
    list_block(directory, number);
    return number;
}

/* The caches may be reading a link that is right already. */
static void link_block(uint32_t *link, uint32_t neighbour)
{
    if (*link != neighbour * BLOCK_LINES) {
        *link = neighbour * BLOCK_LINES;
    }
}

uint32_t directory_find_block(struct directory *directory, uint64_t address)
{
    uint64_t page = address / SMALL_PAGE;
    uint64_t start = page * SMALL_PAGE;
    uint32_t number = find_or_make(directory, start);
    if (directory->links_blocks) {
        uint32_t *links = directory->blocks[number].neighbours;
        link_block(&links[0], find_or_make(directory, start - SMALL_PAGE));
        link_block(&links[1], find_or_make(directory, start + SMALL_PAGE));
    }
    directory->shortcuts[page % BLOCK_SHORTCUTS] =
        page / BLOCK_SHORTCUTS << LINE_NUMBER_BITS | number * BLOCK_LINES;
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

bool directory_sweep(struct directory *directory, uint64_t steps, block_test *is_wanted,
                     void *context)
{
    struct flat_map *map = &directory->first_lines;
    bool churns = steps < (map->count - directory->survivors) * STEPS_THAT_REPAY_A_BLOCK;
    if (churns && directory->sweep_at == MOST_BLOCKS) {
        return false;
    }
    memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
    memset(directory->shortcuts, 0, sizeof directory->shortcuts);
    directory->first_free = 0;
    for (uint32_t number = directory->block_count - 1; number > 0; number--) {
        struct block *block = &directory->blocks[number];
        struct line_record *records = record_of(directory, number * BLOCK_LINES);
        if (is_cached(records) ||
            (block->address != FREE_BLOCK && is_wanted(context, number * BLOCK_LINES))) {
            list_block(directory, number);
        } else {
            memset(records, 0, BLOCK_LINES * sizeof *records);
            *block = (struct block){.address = FREE_BLOCK, .next_free = directory->first_free};
            directory->first_free = number;
        }
    }
    directory->survivors = map->count;
    /* With more room, a walk over many pages may come round to the same blocks. */
    return map->count <= MOST_BLOCKS / 4 * 3 &&
           plan_sweep(directory, churns ? directory->sweep_at : map->count);
}
