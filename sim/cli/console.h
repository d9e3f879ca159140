/* What commands do at the terminal: complain, show progress, and print their report. */
#ifndef SIM_CLI_CONSOLE_H
#define SIM_CLI_CONSOLE_H

#include "sim/cli/options.h"

/* Prints to standard error. The first returns the exit status for a failure. */
int console_fail(const struct error *error);
void console_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Renders the report as the options ask, and frees it. */
bool console_print(struct report *report, const struct options *options, struct error *error);

/* A watcher that draws a bar with the time left, if standard error is a terminal and the run is
 * long. One can follow several runs in turn. End it before printing anything. */
struct progress {
    struct watcher watcher;
    bool suggests_sampling;
    bool drawn;
    double started;
    double next_look;
    double share;
};

struct progress progress_new(bool suggests_sampling);
void progress_end(struct progress *progress);

/* From now on a signal to stop fails the watched run instead of ending the process at once, so
 * that the command can remove what it was writing. Then console_resume_signal ends the process. */
void console_defer_signals(void);
void console_resume_signal(void);

#endif
