/* The engine for NEON. */
#define MATCH_WITH_NEON

#include "sim/engine/engine.h"
#include "sim/engine/forms.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code neon_code = {level_codes, run_pipeline, run_stage};
