/* Puts off Ctrl-C and its like, so that a command can first remove what it was writing. */
#ifndef SIM_CLI_SIGNALS_H
#define SIM_CLI_SIGNALS_H

#include <stdbool.h>

/* From now on a signal to stop is only remembered, and fails a run whose progress is followed.
 * False if that was so already. */
bool signals_defer(void);
bool signals_want_stop(void);

/* Ends the deferral, and with it the process if a signal came. */
void signals_resume(void);

/* Makes a write past `ulimit -f` fail as on a full disk, instead of ending the process. */
void signals_survive_size_limit(void);

#endif
