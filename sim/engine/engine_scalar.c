/* The engine in portable C. */

#include "sim/engine/engine.h"
#include "sim/engine/express/front.h"
#include "sim/engine/level_codes.h"
#include "sim/engine/pipeline/loops.h"

const struct engine_code scalar_code = {level_codes, express_enter, run_pipeline, run_stage};
