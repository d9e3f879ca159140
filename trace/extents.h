/* Which array each address belongs to, among up to many millions of blocks. */
#ifndef TRACE_EXTENTS_H
#define TRACE_EXTENTS_H

#include <stdbool.h>
#include <stdint.h>

/* The addresses first to last belong to one array; array 0 stands for all unnamed memory. */
struct extent {
    uint64_t first;
    uint64_t last;
    uint32_t array;
};

/* All zeros is empty. */
struct extents {
    struct extent_node *root;
};

/* The block that holds the address, or else the gap between blocks that does. It writes nothing,
 * so several threads may call it at once. */
struct extent extents_find(const struct extents *extents, uint64_t address);

/* Adds a block of an array other than 0, in place of any that it touches. False when memory runs
 * out. */
bool extents_place(struct extents *extents, struct extent block);

/* Removes the block that holds the address, if there is one. */
void extents_release(struct extents *extents, uint64_t address);

void extents_free(struct extents *extents);

#endif
