/* Hands buffers, in order, to a second thread, so that the later part of a simulation runs
 * on another core. The thread starts with the first full buffer; where it cannot, or there is only
 * one core, the caller does the work. After a fork, both processes can go on using a relay. */
#ifndef SIM_ENGINE_RELAY_H
#define SIM_ENGINE_RELAY_H

#include <stddef.h>

enum {
    HOST_LINE = 64 /* bytes that two threads had better not share */
};

struct relay;

typedef void relay_work(void *context, void *first, void *end);

/* NULL when memory runs out. */
struct relay *relay_new(size_t buffer_bytes, relay_work *work, void *context);
void relay_free(struct relay *relay);

/* The start of the buffer to fill. */
void *relay_buffer(const struct relay *relay);

/* What a buffer found when it was passed. */
enum relay_load {
    RELAY_IDLE,
    RELAY_BUSY,
    RELAY_FULL,
};

/* Each ends that buffer at `end`. The second returns only when all the work is done. */
enum relay_load relay_pass(struct relay *relay, void *end);
void relay_finish(struct relay *relay, void *end);

/* Returns when the buffers that were passed are done. */
void relay_wait(struct relay *relay);

#endif
