/* Where every cached line is, so that the express engine never searches a set.
 *
 * Each 4 KiB block of virtual memory that the trace touches gets a number, and with it 64 line
 * numbers that index an array of records. A block that no cache holds any more is used again. */
#ifndef SIM_ENGINE_EXPRESS_DIRECTORY_H
#define SIM_ENGINE_EXPRESS_DIRECTORY_H

#include "sim/model/page_map.h"
#include "trace/base/flat_map.h"

enum {
    EXPRESS_LINE_SHIFT = 6,
    EXPRESS_LINE_BYTES = 1 << EXPRESS_LINE_SHIFT,
    BLOCK_LINES = SMALL_PAGE / EXPRESS_LINE_BYTES,
    FEWEST_BLOCKS = 1 << 11, /* before the first sweep */
    MOST_BLOCKS = 1 << 16,
    SPARE_BLOCKS = 1 << 12, /* more than one access can need */
    STEPS_THAT_REPAY_A_BLOCK = 8,
    BLOCK_ROOM = MOST_BLOCKS + SPARE_BLOCKS,
    BLOCK_SHORTCUTS = 1 << 15,
    LINE_NUMBER_BITS = 23,
    NO_LINE = 0,    /* in block 0, which is never given out */
    FREE_BLOCK = 1, /* as an address */
};

/* A place is a way, below the flags of tag_store.h; 0 if the level lacks the line. */
enum {
    PLACE_WAY_BITS = 5,
    PLACE_WAY = (1 << PLACE_WAY_BITS) - 1,
};

#define PLACE(flags) ((flags) << PLACE_WAY_BITS)

/* An odd size keeps a stride of pages from crowding a few of the host's sets. */
struct line_record {
    uint8_t places[LEVEL_COUNT];
    uint16_t sets[2]; /* at L2 and L3, plus one; 0 until the line first comes from memory */
    bool is_settled;  /* a hit in L3 would change nothing; see struct express_order */
} __attribute__((packed));

struct block {
    uint64_t address;
    uint64_t frame;
    uint32_t neighbours[2]; /* the first lines of the blocks before and after, if they are linked */
    uint8_t stream_hints[LEVEL_COUNT];
    uint32_t next_free;
};

struct directory {
    struct line_record records[BLOCK_ROOM * BLOCK_LINES];
    struct block blocks[BLOCK_ROOM];
    struct flat_map first_lines; /* by address */
    /* The same for recently found blocks, by the low bits of their numbers, with the other bits
     * above the line. Neighbours are close here, which the host's caches like. */
    uint64_t shortcuts[BLOCK_SHORTCUTS];
    const struct page_map *page_map;
    bool links_blocks;   /* for prefetchers that walk from one into the next */
    uint32_t first_free; /* 0: there is none below block_count */
    uint32_t block_count;
    uint32_t sweep_at;  /* this many blocks in use */
    uint32_t survivors; /* of the latest sweep */
};

/* The directory must start as zeros. False when memory runs out. */
bool directory_init(struct directory *directory, const struct page_map *page_map,
                    bool links_blocks);
void directory_free(struct directory *directory);

/* Returns the first line of the block that has this address, adding and linking it if need be. */
uint32_t directory_find_block(struct directory *directory, uint64_t address);

typedef bool block_test(void *context, uint32_t first_line);

/* Frees the blocks that are in no cache, unless they are wanted. `steps` have been taken since the
 * sweep before. False if too many blocks are left to go on with, if even the largest directory is
 * too small to repay their making, or if memory runs out. */
bool directory_sweep(struct directory *directory, uint64_t steps, block_test *is_wanted,
                     void *context);

/* As directory_find_block, but NO_LINE if there is no shortcut. */
ALWAYS_INLINE uint32_t directory_recall_block(const struct directory *directory, uint64_t address)
{
    uint64_t page = address / SMALL_PAGE;
    uint64_t line = directory->shortcuts[page % BLOCK_SHORTCUTS] ^ page / BLOCK_SHORTCUTS
                                                                       << LINE_NUMBER_BITS;
    return line >> LINE_NUMBER_BITS ? NO_LINE : line;
}

ALWAYS_INLINE bool directory_needs_sweep(const struct directory *directory)
{
    return directory->first_lines.count >= directory->sweep_at;
}

ALWAYS_INLINE struct line_record *record_of(struct directory *directory, size_t line)
{
    return &directory->records[line];
}

ALWAYS_INLINE struct block *block_of(struct directory *directory, uint32_t line)
{
    return &directory->blocks[line / BLOCK_LINES];
}

ALWAYS_INLINE uint64_t offset_in_block(uint32_t line)
{
    return line % BLOCK_LINES * EXPRESS_LINE_BYTES;
}

ALWAYS_INLINE uint32_t line_in_block(uint32_t first_line, uint64_t address)
{
    return first_line + address % SMALL_PAGE / EXPRESS_LINE_BYTES;
}

ALWAYS_INLINE uint64_t physical_line(struct directory *directory, uint32_t line)
{
    return (block_of(directory, line)->frame + offset_in_block(line)) >> EXPRESS_LINE_SHIFT;
}

#endif
