#include "sim/analysis/site_groups.h"

#include <stdlib.h>
#include <string.h>

void site_counts_add(struct site_counts *sum, const struct site_counts *part)
{
    for (size_t kind = 0; kind < ACCESS_KINDS; kind++) {
        sum->accesses[kind] += part->accesses[kind];
    }
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        for (size_t request = 0; request < DEMAND_CLASSES; request++) {
            sum->misses[level][request] += part->misses[level][request];
        }
    }
}

int compare_places(const void *left, const void *right)
{
    const struct site_group *a = left;
    const struct site_group *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0) {
        order = strcmp(a->function, b->function);
    }
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static struct site_group place_of(const struct catalog *catalog, size_t id,
                                  enum site_grouping grouping)
{
    struct site_group group = {.function = "", .file = ""};
    const struct site_info *site = id < catalog->site_count ? &catalog->sites[id] : NULL;
    if (site && site->function) {
        group.function = site->function;
        group.file = grouping == BY_LINE ? site->file : "";
        group.line = grouping == BY_LINE ? site->line : 0;
    }
    return group;
}

static void merge_neighbours(struct site_groups *groups)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++) {
        if (kept > 0 && compare_places(&groups->list[kept - 1], &groups->list[i]) == 0) {
            site_counts_add(&groups->list[kept - 1].counts, &groups->list[i].counts);
        } else {
            groups->list[kept++] = groups->list[i];
        }
    }
    groups->count = kept;
}

bool group_sites(const struct catalog *catalog, const struct counts *counts,
                 enum site_grouping grouping, struct site_groups *groups)
{
    static const struct site_counts nothing;
    *groups = (struct site_groups){calloc(counts->site_capacity + 1, sizeof *groups->list), 0};
    if (!groups->list) {
        return false;
    }
    for (size_t id = 0; id < counts->site_capacity; id++) {
        if (memcmp(&counts->sites[id], &nothing, sizeof nothing) != 0) {
            groups->list[groups->count] = place_of(catalog, id, grouping);
            groups->list[groups->count++].counts = counts->sites[id];
        }
    }
    qsort(groups->list, groups->count, sizeof *groups->list, compare_places);
    merge_neighbours(groups);
    return true;
}
