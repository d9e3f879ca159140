/* Runs the command that a program's first argument names. */
#ifndef SIM_CLI_DISPATCH_H
#define SIM_CLI_DISPATCH_H

#include <stddef.h>

/* `run` gets "cachesim NAME" as argv[0], and returns the exit status. */
struct command {
    const char *name;
    int (*run)(int argc, char **argv);
};

/* `usual` runs when no command is named, with its own name as argv[0]. */
int dispatch(const struct command *commands, size_t count, struct command usual, int argc,
             char **argv);

#endif
