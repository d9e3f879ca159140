/* The engine for NEON. */
#define MATCH_WITH_NEON

#include "sim/engine/engine.h"
#include "sim/engine/model_runner.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code neon_code = {run_model, run_pipeline, run_stage};
