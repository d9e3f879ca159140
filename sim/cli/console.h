/* What commands do at the terminal: complain, and print their report. */
#ifndef SIM_CLI_CONSOLE_H
#define SIM_CLI_CONSOLE_H

#include "sim/cli/options.h"

/* Prints to standard error. The first returns the exit status for a failure. */
int console_fail(const struct error *error);
void console_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Renders the report as the options ask, and frees it. */
bool console_print(struct report *report, const struct options *options, struct error *error);

/* The same for a run that may have been cut short; `partial` is the reason, or NULL. The report of
 * such a run is printed, but replaces no page, and then the call fails. */
bool console_print_run(struct report *report, const struct options *options, const char *partial,
                       struct error *error);

/* False if there is no path, or with a warning if a partial run would replace a file. */
bool console_may_write(const char *path, const char *partial);

#endif
