/* The engine for AVX-512. */
#define MATCH_WITH_AVX512

#include "sim/engine/engine.h"
#include "sim/engine/forms.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code avx512_code = {level_codes, run_pipeline, run_stage};
