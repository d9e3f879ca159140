/* Machines and levels in words. */
#include "sim/analysis/summary.h"
#include "trace/base/number.h"

#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2, 3) static void add(struct description *description, const char *format, ...)
{
    size_t used = strlen(description->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description->text + used, sizeof description->text - used, format, arguments);
    va_end(arguments);
}

struct description describe_machine(const struct machine *machine)
{
    static const char *const tools[] = {NULL, "cachegrind", "Dinero IV", "the Cache Lab"};
    struct description description = {{0}};
    add(&description, "%s", machine->name);
    if (machine->description[0]) {
        add(&description, " (%s)", machine->description);
    }
    if (machine->count != COUNT_NATIVE) {
        add(&description, ", counted as by %s", tools[machine->count]);
    } else if (machine->ideal) {
        add(&description, ", textbook rules");
    }
    if (machine->mapping == MAPPING_RANDOM) {
        add(&description, ", %s pages at random", format_bytes(machine->page).text);
    }
    return description;
}

struct description describe_level(const struct level_config *level)
{
    struct description description = {{0}};
    add(&description, "%s, ", format_bytes(level->size).text);
    if (level->ways == 1) {
        add(&description, "direct-mapped");
    } else if (level_sets(level) == 1) {
        add(&description, "fully associative");
    } else {
        add(&description, "%u-way", level->ways);
    }
    add(&description, ", %u B lines, %s%s%s%s", level->line, level->policy.name,
        level->duel.name[0] ? " with dueling" : "",
        level->write == WRITE_THROUGH ? ", write-through" : "",
        level->allocate ? "" : ", no write-allocate");
    if (level->inclusion != INCLUSION_NONE) {
        add(&description, ", %s", inclusion_names[level->inclusion]);
    }
    const char *separator = ", prefetch ";
    for (int id = 0; id < PREFETCHER_COUNT; id++) {
        if (level->prefetch.enabled >> id & 1) {
            add(&description, "%s%s", separator, prefetcher_names[id]);
            separator = " + ";
        }
    }
    return description;
}
