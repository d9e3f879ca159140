/* The engine for AVX-512. */
#define MATCH_WITH_AVX512

#include "sim/engine/engine.h"
#include "sim/engine/model_runner.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code avx512_code = {run_model, run_pipeline, run_stage};
