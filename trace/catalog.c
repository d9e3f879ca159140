#include "trace/catalog.h"

#include "trace/base/grow.h"

#include <stdlib.h>
#include <string.h>

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static bool replace_text(char **text, const char *replacement, struct error *error)
{
    free(*text);
    *text = strdup(or_empty(replacement));
    return *text || out_of_memory(error);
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
    uint64_t reach = MIN_OF(marker->bytes - 1, UINT64_MAX - marker->address);
    struct extent block = {marker->address, marker->address + reach, marker->id};
    return extents_place(&catalog->extents, block) || out_of_memory(error);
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
        .function = name_pool_add(&catalog->names, or_empty(marker->name)).text,
        .file = name_pool_add(&catalog->names, or_empty(marker->file)).text,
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
        extents_release(&catalog->extents, marker->address);
        return true;
    default:
        return true;
    }
}

void catalog_free(struct catalog *catalog)
{
    for (size_t id = 0; id < catalog->array_count; id++) {
        free(catalog->arrays[id].name);
    }
    extents_free(&catalog->extents);
    name_pool_free(&catalog->names);
    free(catalog->arrays);
    free(catalog->sites);
    free(catalog->workload);
    free(catalog->partial);
    *catalog = (struct catalog){0};
}
