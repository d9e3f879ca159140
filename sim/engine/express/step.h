/* What the express engine's front tells its caches to do, in eight bytes. */
#ifndef SIM_ENGINE_EXPRESS_STEP_H
#define SIM_ENGINE_EXPRESS_STEP_H

#include "sim/engine/express/directory.h"
#include "sim/model/counts.h"

enum step_kind {
    STEP_READ = REQUEST_READ,
    STEP_WRITE = REQUEST_WRITE,
    STEP_FETCH = REQUEST_FETCH,
    STEP_WALK,
    STEP_STRIDE,   /* what the stride prefetcher wants after the step before */
    STEP_PREFETCH, /* by software */
    STEP_BYPASS,
    STEP_REPEAT,   /* as many of the steps before as its line says, as often as its site says */
    STEP_SCOUTING, /* on from here if its site is 1, else off */
    STEP_END,
};

enum {
    STEP_KIND_BITS = 4,
    STEP_SITE_SHIFT = STEP_KIND_BITS + EXPRESS_LINE_SHIFT,
    STEPS_AHEAD = 16, /* may be read beyond the end */
};

struct step {
    uint32_t line;
    uint32_t detail; /* from the top: the site, the offset in the line, the kind */
};

ALWAYS_INLINE struct step make_step(enum step_kind kind, uint32_t line, uint32_t site,
                                    uint64_t address)
{
    uint32_t offset = address % EXPRESS_LINE_BYTES;
    return (struct step){line, site << STEP_SITE_SHIFT | offset << STEP_KIND_BITS | kind};
}

ALWAYS_INLINE enum step_kind step_kind(struct step step)
{
    return step.detail % (1 << STEP_KIND_BITS);
}

ALWAYS_INLINE uint32_t step_site(struct step step)
{
    return step.detail >> STEP_SITE_SHIFT;
}

ALWAYS_INLINE uint64_t step_address(struct directory *directory, struct step step)
{
    uint32_t offset = (step.detail >> STEP_KIND_BITS) % EXPRESS_LINE_BYTES;
    return block_of(directory, step.line)->address + offset_in_block(step.line) + offset;
}

#endif
