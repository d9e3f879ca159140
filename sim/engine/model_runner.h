/* Feeds batches to the general model or its express engine, skipping within spans where that is
 * exact. */
#ifndef SIM_ENGINE_MODEL_RUNNER_H
#define SIM_ENGINE_MODEL_RUNNER_H

#include "sim/engine/engine.h"
#include "sim/model/model.h"

struct model_runner {
    struct model *model;
    const struct engine_code *code;
    struct express *express; /* holds the lines instead of the model, unless it is NULL */
    bool may_skip;
};

void run_model(struct model_runner *runner, const struct batch *batch);

/* Gives the express engine's lines to the model, and frees it. */
void leave_express(struct model_runner *runner);

#endif
