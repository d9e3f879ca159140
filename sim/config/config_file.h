/* Config files, in INI syntax. */
#ifndef SIM_CONFIG_CONFIG_FILE_H
#define SIM_CONFIG_CONFIG_FILE_H

#include "sim/config/machine.h"

enum {
    MAX_CONFIG_BYTES = 1 << 20
};

/* Both give a checked machine. `path` names the text in messages. */
bool config_parse(const char *text, size_t length, const char *path, struct machine *machine,
                  struct error *error);
bool config_read(const char *path, struct machine *machine, struct error *error);

#endif
