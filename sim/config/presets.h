/* The configs that are built into the program. */
#ifndef SIM_CONFIG_PRESETS_H
#define SIM_CONFIG_PRESETS_H

#include "sim/config/machine.h"

#define DEFAULT_PRESET "i5-8400"

struct preset {
    const char *name;
    const char *text;
};

extern const struct preset presets[];
extern const size_t preset_count;

/* The name may end in .cfg. */
const struct preset *preset_find(const char *name, struct error *error);
bool preset_load(const char *name, struct machine *machine, struct error *error);

#endif
