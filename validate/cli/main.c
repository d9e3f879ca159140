/* cachesim-validate: cachesim runs it for the commands that measure, with the command first. */
#include "trace/base/compiler.h"
#include "validate/cli/commands.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"validate", validate_command},
    {"probe", probe_command},
};

int main(int argc, char **argv)
{
    char name[32] = "cachesim-validate";
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            snprintf(name, sizeof name, "cachesim %s", commands[i].name);
            argv[1] = name;
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    argv[0] = name;
    return validate_command(argc, argv);
}
