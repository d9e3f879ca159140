/* Moves the first level's misses through the levels below, and shares those between two cores. The
 * last level is the second core's. The middle one goes to whichever core has time to spare. */
#include "sim/engine/pipeline/pipeline.h"

#include <string.h>

/* A buffer's first word says where its requests are going. */
enum destination {
    TO_LAST,
    TO_MIDDLE,
};

void pipeline_start_buffer(struct pipeline *pipeline)
{
    struct queued *first = relay_buffer(pipeline->relay);
    first->word = pipeline->relays_middle ? TO_MIDDLE : TO_LAST;
    pipeline->relay_end = first + 1;
}

void pipeline_run_buffer(void *context, void *first, void *end)
{
    const struct pipeline *pipeline = context;
    const struct engine_code *code = pipeline->code;
    const struct queued *request = first;
    const struct queued *stop = end;
    if (request++->word == TO_LAST) {
        if (pipeline->last) {
            code->run_stage(pipeline->last, request, stop, NULL);
        }
        return;
    }
    while (request < stop) {
        struct queued misses[2 * QUEUE_LENGTH];
        const struct queued *pause = request + MIN_OF(stop - request, QUEUE_LENGTH);
        code->run_stage(pipeline->last, misses,
                        code->run_stage(pipeline->middle, request, pause, misses), NULL);
        request = pause;
    }
}

/* Taking the middle level back means waiting for the second core, so each time that it is needed
 * doubles the patience. */
static void share_out(struct pipeline *pipeline, enum relay_load load)
{
    pipeline->idle_passes = load == RELAY_IDLE ? pipeline->idle_passes + 1 : 0;
    if (pipeline->middle && pipeline->idle_passes > pipeline->patience) {
        pipeline->relays_middle = true;
    } else if (pipeline->relays_middle && load == RELAY_FULL) {
        relay_wait(pipeline->relay);
        pipeline->relays_middle = false;
        pipeline->patience *= 2;
    }
}

void pipeline_flow(struct pipeline *pipeline)
{
    const struct queued *first = pipeline->queue;
    const struct queued *end = pipeline->queue_end;
    pipeline->queue_end = pipeline->queue;
    if (pipeline->middle && !pipeline->relays_middle) {
        pipeline->relay_end =
            pipeline->code->run_stage(pipeline->middle, first, end, pipeline->relay_end);
    } else if (pipeline->last) {
        pipeline->relay_end = mempcpy(pipeline->relay_end, first, (end - first) * sizeof *first);
    }
    if (pipeline->relay_end - (struct queued *)relay_buffer(pipeline->relay) > RELAY_LENGTH) {
        share_out(pipeline, relay_pass(pipeline->relay, pipeline->relay_end));
        pipeline_start_buffer(pipeline);
    }
}

void pipeline_drain(struct pipeline *pipeline)
{
    pipeline_flow(pipeline);
    relay_finish(pipeline->relay, pipeline->relay_end);
    pipeline_start_buffer(pipeline);
}
