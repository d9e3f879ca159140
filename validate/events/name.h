/* The many ways of writing an event's name: cycles:u, cpu_core/cycles/, r0151,
 * cpu/event=0x51,umask=1/, l1d.replacement, L1D_REPLACEMENT. */
#ifndef VALIDATE_EVENTS_NAME_H
#define VALIDATE_EVENTS_NAME_H

#include <stdbool.h>
#include <stdint.h>

struct event_name {
    char base[256]; /* without the PMU and the modifiers */
    char pmu[32];
    bool efficiency_core;
    bool user_only;
    bool kernel_only;
    bool both_modes; /* by its own modifiers, as in cycles:uk */
    bool is_raw;
    uint64_t raw;
};

struct event_name event_name_parse(const char *printed);

/* Whether the name is one of those in a list with spaces between them. Letter case does not
 * matter, and neither does the choice among '.', ':', '_', '-' and ' ' between words. */
bool event_name_in(const char *name, const char *list);

/* Whether the text is made only of perf's modifier letters, as in "u" or "upp". */
bool event_is_modifier(const char *text);

#endif
