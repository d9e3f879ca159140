/* Runs a command under a keeper: a process in between that sees to it that neither the command nor
 * anything it starts outlives the run, even if this process is killed. */
#ifndef TRACE_PROGRAM_KEEPER_H
#define TRACE_PROGRAM_KEEPER_H

#include "trace/base/error.h"

#include <signal.h>
#include <sys/types.h>

enum {
    KEPT_FDS = 3
};

struct command {
    char *const *argv; /* starts with the path */
    char *const *environment;
    int inherited_fds[KEPT_FDS];
    sigset_t signal_mask;
    bool output_to_stderr;
};

struct keeper {
    pid_t pid;     /* 0 when there is none */
    int status_fd; /* readable once the command has ended */
};

bool keeper_start(struct keeper *keeper, const struct command *command, struct error *error);

/* Passes on Ctrl-C. A command that is still running a second later is killed. */
void keeper_interrupt(const struct keeper *keeper);

/* Kills whatever still runs, and returns the command's wait status. */
int keeper_stop(struct keeper *keeper);

#endif
