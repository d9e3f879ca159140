/* The engine for AVX2. */
#define MATCH_WITH_AVX2

#include "sim/engine/engine.h"
#include "sim/engine/forms.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code avx2_code = {level_codes, run_pipeline, run_stage};
