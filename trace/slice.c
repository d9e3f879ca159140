#include "trace/slice.h"

/* Delivers whole iterations if `from` starts one, or else the rest of the iteration it is in. */
static bool deliver_piece(const struct run *loop, uint64_t *from, uint64_t to, struct sink *sink,
                          struct error *error)
{
    uint64_t iteration = *from / loop->length;
    size_t stream = *from % loop->length;
    struct access accesses[MAX_LOOP_STREAMS];
    struct run piece = {
        .accesses = accesses,
        .strides = loop->strides + stream,
        .length = MIN_OF(loop->length - stream, to - *from),
        .iterations = 1,
    };
    if (piece.length == loop->length) {
        piece.iterations = (to - *from) / loop->length;
    }
    for (size_t i = 0; i < piece.length; i++) {
        accesses[i] = run_access(loop, iteration, stream + i);
    }
    *from += run_access_count(&piece);
    return sink_take_run(sink, &piece, error);
}

bool slice_run(const struct run *run, uint64_t from, uint64_t to, struct sink *sink,
               struct error *error)
{
    to = MIN_OF(to, run_access_count(run));
    if (from < to && run->iterations == 1) {
        struct run part = {.accesses = run->accesses + from, .length = to - from, .iterations = 1};
        return sink_take_run(sink, &part, error);
    }
    while (from < to) {
        if (!deliver_piece(run, &from, to, sink, error)) {
            return false;
        }
    }
    return true;
}

bool slice_batch(const struct batch *batch, uint64_t from, uint64_t to, struct sink *sink,
                 struct error *error)
{
    if (from == 0 && to >= batch_access_count(batch)) {
        return sink->take_batch(sink, batch, error);
    }
    uint64_t start = 0;
    for (size_t i = 0; i < batch->run_count && start < to; i++) {
        const struct run *run = &batch->runs[i];
        if (!slice_run(run, from > start ? from - start : 0, to - start, sink, error)) {
            return false;
        }
        start += run_access_count(run);
    }
    return true;
}
