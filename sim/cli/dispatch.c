#include "sim/cli/dispatch.h"

#include <stdio.h>
#include <string.h>

int dispatch(const struct command *commands, size_t count, struct command usual, int argc,
             char **argv)
{
    char name[32];
    for (size_t i = 0; argc > 1 && i < count; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            snprintf(name, sizeof name, "cachesim %s", commands[i].name);
            argv[1] = name;
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    snprintf(name, sizeof name, "%s", usual.name);
    argv[0] = name;
    return usual.run(argc, argv);
}
