/* Lets a pipe be read again from its start, by keeping what has been read: the first bytes in
 * memory, and any more in a temporary file. */
#ifndef TRACE_FORMATS_REPLAY_H
#define TRACE_FORMATS_REPLAY_H

#include "trace/input.h"

/* input_seek to 0 works on the result. Takes over the input, even on failure. */
struct input *replay_wrap(struct input *below, struct error *error);

/* For the last pass: keeps nothing more. Does nothing to other inputs. */
void replay_stop_recording(struct input *input);

#endif
