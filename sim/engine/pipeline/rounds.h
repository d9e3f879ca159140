/* Skips repeated rounds. A column walk makes the same sequence of lines once for every element in
 * a line, and an LRU hierarchy soon settles into answering each such round in the same way. */
#ifndef SIM_ENGINE_PIPELINE_ROUNDS_H
#define SIM_ENGINE_PIPELINE_ROUNDS_H

#include "sim/engine/pipeline/pipeline.h"

void run_skipping_rounds(struct pipeline *pipeline, const struct batch *batch);

#endif
