/* The engine for AVX2. */
#define MATCH_WITH_AVX2

#include "sim/engine/engine.h"
#include "sim/engine/model_runner.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code avx2_code = {run_model, run_pipeline, run_stage};
