/* Parts of runs and batches, cut at any access, even inside an iteration of a loop. */
#ifndef TRACE_SLICE_H
#define TRACE_SLICE_H

#include "trace/sink.h"

/* Each gives the sink the accesses numbered [from, to); `to` may lie beyond the last. */
bool slice_run(const struct run *run, uint64_t from, uint64_t to, struct sink *sink,
               struct error *error);
bool slice_batch(const struct batch *batch, uint64_t from, uint64_t to, struct sink *sink,
                 struct error *error);

#endif
