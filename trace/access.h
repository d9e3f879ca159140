/* Memory accesses, and the batches in which they travel from a source to a sink. */
#ifndef TRACE_ACCESS_H
#define TRACE_ACCESS_H

#include <stddef.h>
#include <stdint.h>

/* These numbers are stored in native traces. */
enum access_kind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_MODIFY,       /* one instruction reads, then writes */
    ACCESS_FETCH,        /* of one instruction */
    ACCESS_PREFETCH,     /* by software */
    ACCESS_NON_TEMPORAL, /* a store that bypasses the caches */
    ACCESS_COPY_BACK,    /* Dinero's: clean the lines; size 0 means every line */
    ACCESS_INVALIDATE,   /* Dinero's: drop the lines; size 0 means every line */
    ACCESS_KINDS
};

enum {
    MAX_ACCESS_SIZE = UINT16_MAX,
    MAX_THREADS = UINT8_MAX + 1,
    MAX_LOOP_STREAMS = 64,
};

#define MAX_LOOP_ITERATIONS (UINT64_C(1) << 32)
#define MAX_TRACE_ACCESSES (UINT64_C(1) << 48)

struct access {
    uint64_t address;
    uint32_t site; /* the instruction: an id given by a site marker, its address's low bits, or 0 */
    uint16_t size; /* bytes, at least 1; any beyond the top of the address space are ignored */
    uint8_t kind;
    uint8_t thread;
};

/* With one iteration, a run is `length` plain accesses and `strides` may be NULL. With more it is
 * a loop record of at most MAX_LOOP_STREAMS streams: iteration i makes, in order, each access s at
 * accesses[s].address + i * strides[s], modulo 2^64. */
struct run {
    const struct access *accesses;
    const int64_t *strides;
    size_t length;
    uint64_t iterations;
};

struct batch {
    const struct run *runs;
    size_t run_count;
};

static inline uint64_t run_access_count(const struct run *run)
{
    return run->length * run->iterations;
}

static inline struct access run_access(const struct run *run, uint64_t iteration, size_t stream)
{
    struct access access = run->accesses[stream];
    if (iteration > 0) {
        access.address += iteration * (uint64_t)run->strides[stream];
    }
    return access;
}

static inline uint64_t batch_access_count(const struct batch *batch)
{
    uint64_t count = 0;
    for (size_t i = 0; i < batch->run_count; i++) {
        count += run_access_count(&batch->runs[i]);
    }
    return count;
}

#endif
