#include "trace/program/paths.h"

#include "trace/base/grow.h"
#include "trace/program/protocol.h"

#include <stdlib.h>

void paths_start_block(struct paths *paths)
{
    paths->block = (struct path){
        .first_access = paths->block.first_access + paths->block.access_count,
        .first_slot = paths->block.first_slot + paths->block.slot_count,
        .first_follower = paths->block.first_follower + paths->block.follower_count,
    };
}

static bool too_much_code(struct error *error)
{
    return FAIL(error, "the program has too much code to trace");
}

bool paths_add_access(struct paths *paths, struct access access, bool is_conditional,
                      struct error *error)
{
    struct path *block = &paths->block;
    size_t index = (size_t)block->first_access + block->access_count;
    size_t slot = (size_t)block->first_slot + block->slot_count;
    if (block->access_count == MAX_BLOCK_ACCESSES || index == UINT32_MAX) {
        return too_much_code(error);
    }
    if (!GROW(paths->accesses, paths->access_capacity, index + COPY_STEP) ||
        !GROW(paths->slots, paths->slot_capacity, slot + 1)) {
        return out_of_memory(error);
    }
    if (access.kind != ACCESS_FETCH) {
        paths->slots[slot] = block->access_count;
        block->slot_count++;
    }
    paths->accesses[index] = access;
    block->access_count++;
    block->is_conditional |= is_conditional;
    return true;
}

bool paths_add_follower(struct paths *paths, struct access fetch, struct error *error)
{
    struct path *block = &paths->block;
    size_t index = (size_t)block->first_follower + block->follower_count;
    if (block->follower_count == MAX_BLOCK_ACCESSES || index == UINT32_MAX) {
        return too_much_code(error);
    }
    if (!GROW(paths->followers, paths->follower_capacity, index + 1)) {
        return out_of_memory(error);
    }
    paths->followers[index] = fetch;
    block->follower_count++;
    return true;
}

bool paths_add_path(struct paths *paths, struct error *error)
{
    if (!GROW(paths->paths, paths->path_capacity, paths->path_count + 1)) {
        return out_of_memory(error);
    }
    paths->paths[paths->path_count++] = paths->block;
    return true;
}

void paths_free(struct paths *paths)
{
    free(paths->paths);
    free(paths->accesses);
    free(paths->slots);
    free(paths->followers);
    *paths = (struct paths){0};
}
