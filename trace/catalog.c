#include "trace/catalog.h"

#include "trace/base/grow.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* Thousands of sites share a few function and file names. */
struct pooled_name {
    UT_hash_handle hh;
    char text[];
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *pool_name(struct catalog *catalog, const char *text)
{
    size_t length = strlen(text);
    struct pooled_name *name;
    HASH_FIND(hh, catalog->names, text, length, name);
    if (name) {
        return name->text;
    }
    name = malloc(sizeof *name + length + 1);
    if (!name) {
        return NULL;
    }
    memcpy(name->text, text, length + 1);
    HASH_ADD_KEYPTR(hh, catalog->names, name->text, length, name);
    if (!name->hh.tbl) {
        free(name);
        return NULL;
    }
    return name->text;
}

static bool replace_text(char **text, const char *replacement, struct error *error)
{
    free(*text);
    *text = strdup(or_empty(replacement));
    return *text || out_of_memory(error);
}

/* Overlapping extents compare equal, so a search finds whatever a range touches. */
static int compare_extents(const void *left, const void *right)
{
    const struct extent *a = left;
    const struct extent *b = right;
    return (a->first > b->last) - (a->last < b->first);
}

static void release(struct catalog *catalog, struct extent range)
{
    struct extent **found;
    while ((found = tfind(&range, &catalog->extents, compare_extents))) {
        struct extent *extent = *found;
        tdelete(extent, &catalog->extents, compare_extents);
        free(extent);
    }
}

static bool place(struct catalog *catalog, const struct marker *marker, struct error *error)
{
    if (marker->id >= catalog->array_count || !catalog->arrays[marker->id].name) {
        return FAIL(error, "array %u is placed before it is named", marker->id);
    }
    if (marker->bytes == 0) {
        return true;
    }
    struct array_info *array = &catalog->arrays[marker->id];
    if (marker->bytes > array->bytes) {
        array->address = marker->address;
        array->bytes = marker->bytes;
    }
    struct extent *extent = malloc(sizeof *extent);
    if (!extent) {
        return out_of_memory(error);
    }
    uint64_t reach = MIN_OF(marker->bytes - 1, UINT64_MAX - marker->address);
    *extent = (struct extent){marker->address, marker->address + reach, marker->id};
    release(catalog, *extent);
    if (!tsearch(extent, &catalog->extents, compare_extents)) {
        free(extent);
        return out_of_memory(error);
    }
    return true;
}

static bool name_array(struct catalog *catalog, const struct marker *marker, struct error *error)
{
    if (marker->id == 0 || marker->id >= MAX_ARRAYS) {
        return FAIL(error, "array id %u is outside the limits, 1 to %d", marker->id,
                    MAX_ARRAYS - 1);
    }
    if (!GROW(catalog->arrays, catalog->array_capacity, marker->id + 1)) {
        return out_of_memory(error);
    }
    catalog->array_count = MAX_OF(catalog->array_count, marker->id + 1);
    struct array_info *array = &catalog->arrays[marker->id];
    array->element_bytes = marker->element_bytes;
    array->row_bytes = marker->row_bytes;
    return replace_text(&array->name, marker->name, error);
}

static bool name_site(struct catalog *catalog, const struct marker *marker, struct error *error)
{
    if (marker->id == 0 || marker->id >= MAX_SITES) {
        return FAIL(error, "site id %u is outside the limits, 1 to %d", marker->id, MAX_SITES - 1);
    }
    struct site_info site = {
        .function = pool_name(catalog, or_empty(marker->name)),
        .file = pool_name(catalog, or_empty(marker->file)),
        .line = marker->line,
        .address = marker->address,
    };
    if (!site.function || !site.file ||
        !GROW(catalog->sites, catalog->site_capacity, marker->id + 1)) {
        return out_of_memory(error);
    }
    catalog->site_count = MAX_OF(catalog->site_count, marker->id + 1);
    catalog->sites[marker->id] = site;
    return true;
}

bool catalog_apply(struct catalog *catalog, const struct marker *marker, struct error *error)
{
    switch (marker->kind) {
    case MARKER_WORKLOAD:
        catalog->elements = marker->elements;
        catalog->flops = marker->flops;
        return replace_text(&catalog->workload, marker->name, error);
    case MARKER_PARTIAL:
        return replace_text(&catalog->partial, marker->name, error);
    case MARKER_ARRAY:
        return name_array(catalog, marker, error);
    case MARKER_SITE:
        return name_site(catalog, marker, error);
    case MARKER_PLACE:
        return place(catalog, marker, error);
    case MARKER_RELEASE:
        release(catalog, (struct extent){.first = marker->address, .last = marker->address});
        return true;
    default:
        return true;
    }
}

struct search {
    uint64_t address;
    struct extent *gap;
};

/* A search that finds nothing passes the blocks on either side, and they bound the gap. */
static int narrow_gap(const void *key, const void *item)
{
    const struct search *search = key;
    const struct extent *block = item;
    if (search->address < block->first) {
        search->gap->last = block->first - 1;
        return -1;
    }
    if (search->address > block->last) {
        search->gap->first = block->last + 1;
        return 1;
    }
    return 0;
}

struct extent catalog_find(const struct catalog *catalog, uint64_t address)
{
    struct extent gap = {.last = UINT64_MAX};
    struct extent *const *found =
        tfind(&(struct search){address, &gap}, &catalog->extents, narrow_gap);
    return found ? **found : gap;
}

void catalog_free(struct catalog *catalog)
{
    struct pooled_name *name = catalog->names;
    HASH_CLEAR(hh, catalog->names);
    while (name) {
        struct pooled_name *next = name->hh.next;
        free(name);
        name = next;
    }
    for (size_t id = 0; id < catalog->array_count; id++) {
        free(catalog->arrays[id].name);
    }
    tdestroy(catalog->extents, free);
    free(catalog->arrays);
    free(catalog->sites);
    free(catalog->workload);
    free(catalog->partial);
    *catalog = (struct catalog){0};
}
