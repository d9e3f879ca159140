/* What a trace's markers have said so far: its arrays, where they lie, and its sites. */
#ifndef TRACE_CATALOG_H
#define TRACE_CATALOG_H

#include "trace/base/error.h"
#include "trace/base/name_pool.h"
#include "trace/extents.h"
#include "trace/marker.h"

struct array_info {
    char *name; /* NULL for an id that no marker has given */
    uint64_t element_bytes;
    uint64_t row_bytes;
    uint64_t address; /* of its largest block */
    uint64_t bytes;
};

struct site_info {
    const char *function; /* NULL for an id that no marker has given; "" when unknown */
    const char *file;
    uint32_t line;
    uint64_t address;
};

/* All zeros is an empty catalog. Arrays and sites are indexed by id, so entry 0 is unused. */
struct catalog {
    char *workload;
    uint64_t elements;
    uint64_t flops;
    char *partial; /* why the traced run stopped early; NULL if it did not */
    struct array_info *arrays;
    size_t array_count;
    struct site_info *sites;
    size_t site_count;

    size_t array_capacity;
    size_t site_capacity;
    struct extents extents;
    struct name_pool names; /* thousands of sites share a few functions and files */
};

bool catalog_apply(struct catalog *catalog, const struct marker *marker, struct error *error);

/* Only a traced program's sites have addresses. */
static inline bool catalog_is_of_program(const struct catalog *catalog)
{
    return catalog->site_count > 1 && catalog->sites[1].address != 0;
}

/* As extents_find. */
static inline struct extent catalog_find(const struct catalog *catalog, uint64_t address)
{
    return extents_find(&catalog->extents, address);
}

void catalog_free(struct catalog *catalog);

#endif
