/* The engine in portable C. */

#include "sim/engine/engine.h"
#include "sim/engine/forms.h"
#include "sim/engine/pipeline_runner.h"

const struct engine_code scalar_code = {level_codes, run_pipeline, run_stage};
