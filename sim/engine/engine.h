/* Engines: the same simulation compiled for different instruction sets. All give the same counts.
 */
#ifndef SIM_ENGINE_ENGINE_H
#define SIM_ENGINE_ENGINE_H

#include "trace/access.h"
#include "trace/base/error.h"

struct express;
struct level_code;
struct pipeline;
struct queued;
struct stage;

struct engine_code {
    const struct level_code *level_codes; /* as model_new wants them */
    size_t (*express_enter)(struct express *express, const struct access *accesses, size_t count);
    void (*run_pipeline)(struct pipeline *pipeline, const struct batch *batch);
    /* Returns the end of what it put at `out`, which is NULL for the last level. */
    struct queued *(*run_stage)(struct stage *stage, const struct queued *first,
                                const struct queued *end, struct queued *out);
};

struct engine {
    const char *name;
    const struct engine_code *code; /* NULL if it is for another kind of CPU */
    bool takes_shortcuts;
};

extern const struct engine_code scalar_code;
extern const struct engine_code avx2_code;
extern const struct engine_code avx512_code;
extern const struct engine_code neon_code;

/* "auto" and NULL give the fastest that this CPU can run. */
const struct engine *engine_find(const char *name, struct error *error);

#endif
