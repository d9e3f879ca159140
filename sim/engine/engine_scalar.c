/* The engine in portable C. */

#include "sim/engine/engine.h"
#include "sim/engine/model_runner.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code scalar_code = {run_model, run_pipeline, run_stage};
