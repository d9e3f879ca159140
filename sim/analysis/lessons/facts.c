#include "sim/analysis/lessons/facts.h"

#include "sim/report/cell.h"
#include "trace/base/append.h"

#include <string.h>

static void learn(struct sitting *sitting, const char *name, double value, enum cell_style style)
{
    json_object_set_new(sitting->facts, name, json_text(format_value(value, style).text));
}

static void learn_count(struct sitting *sitting, const char *name, uint64_t count)
{
    learn(sitting, name, (double)count, CELL_COUNT);
}

/* How many sets are reached by going on for ever in steps of `stride` bytes. */
static uint64_t sets_reached(const struct level_config *cache, uint64_t stride)
{
    uint64_t way_bytes = cache->size / level_ways(cache);
    uint64_t common = way_bytes;
    for (uint64_t rest = stride; rest > 0;) {
        uint64_t remainder = common % rest;
        common = rest;
        rest = remainder;
    }
    return way_bytes / MAX_OF(common, cache->line);
}

static void learn_cache(struct sitting *sitting, const struct level_config *cache)
{
    learn(sitting, "size", (double)cache->size, CELL_BYTES);
    learn_count(sitting, "ways", level_ways(cache));
    learn_count(sitting, "sets", level_sets(cache));
    learn_count(sitting, "line", cache->line);
    learn_count(sitting, "capacity", level_lines(cache));
    learn_count(sitting, "way_bytes", cache->size / level_ways(cache));
}

void learn_setup(struct sitting *sitting)
{
    const struct level_config *cache = &sitting->machine.levels[LEVEL_L1D];
    const struct kernel *kernel = sitting->spec.kernel;
    const uint64_t *value = sitting->spec.value;
    json_object_clear(sitting->facts);
    learn_cache(sitting, cache);
    learn(sitting, "page", (double)sitting->machine.page, CELL_BYTES);
    for (enum kernel_key key = 0; key < KERNEL_KEYS; key++) {
        if (kernel_takes(kernel, key)) {
            learn_count(sitting, kernel_key_name(key), value[key]);
        }
    }
    uint64_t element = value[KEY_TYPE];
    uint64_t row = kernel_takes(kernel, KEY_STRIDE) ? value[KEY_STRIDE]
                                                    : (value[KEY_N] + value[KEY_PAD]) * element;
    learn_count(sitting, "element", element);
    learn_count(sitting, "per_line", cache->line / element);
    learn_count(sitting, "pad_bytes", value[KEY_PAD] * element);
    learn_count(sitting, "row_bytes", row);
    learn_count(sitting, "sets_reached", sets_reached(cache, row));
    learn_count(sitting, "lines_held", sets_reached(cache, row) * level_ways(cache));
}

void learn_outcome(struct sitting *sitting, const struct level_counts *counts)
{
    struct demand demand = level_demand(counts);
    json_t *first = json_array_get(sitting->results, 0);
    double first_misses = json_number_value(json_object_get(first, "misses"));
    learn_count(sitting, "misses", demand.misses);
    learn_count(sitting, "read_misses", demand.read_misses);
    learn_count(sitting, "write_misses", demand.write_misses);
    learn_count(sitting, "fills", counts->fills);
    learn_count(sitting, "false_sharing", counts->false_sharing_misses);
    learn(sitting, "times_fewer", first_misses / (double)demand.misses, CELL_REAL);
    learn(sitting, "times_more", (double)demand.misses / first_misses, CELL_REAL);
}

struct wording with_facts(const struct sitting *sitting, const char *words)
{
    struct wording wording = {""};
    while (*words) {
        char name[32];
        int length = 0;
        sscanf(words, "{%31[a-z_]}%n", name, &length);
        const char *fact = length ? json_string_value(json_object_get(sitting->facts, name)) : NULL;
        if (fact) {
            APPEND(wording.text, "%s", fact);
            words += length;
        } else {
            APPEND(wording.text, "%c", *words++);
        }
    }
    return wording;
}
