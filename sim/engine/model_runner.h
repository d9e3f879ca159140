/* Feeds batches to the general model, skipping within spans where that is exact. */
#ifndef SIM_ENGINE_MODEL_RUNNER_H
#define SIM_ENGINE_MODEL_RUNNER_H

#include "sim/model/model.h"

void run_model(struct model *model, const struct batch *batch, bool may_skip);

#endif
