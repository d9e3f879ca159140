#include "sim/analysis/gate.h"

#include "trace/base/number.h"
#include "trace/slice.h"

#include <stdio.h>
#include <string.h>

static bool set_counting(struct gate *gate, bool counting, struct error *error)
{
    if (counting == gate->counting) {
        return true;
    }
    gate->counting = counting;
    struct counts *counts = counting ? &gate->result->counts : &gate->uncounted;
    return simulator_count_into(gate->simulator, counts, counting, error);
}

bool gate_is_in_region(const struct gate *gate)
{
    return !gate->options->region || gate->region_depth > 0;
}

static bool take_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    struct gate *gate = (struct gate *)sink;
    struct sink *simulator = simulator_sink(gate->simulator);
    struct left_out *left_out = &gate->result->left_out;
    uint64_t start = gate->position;
    gate->position += batch_access_count(batch);
    uint64_t warm = MIN_OF(MAX_OF(gate->options->warmup, start), gate->position) - start;
    uint64_t kept = MIN_OF(MAX_OF(gate->end, start), gate->position) - start;
    left_out->warmup += warm;
    left_out->outside_region += gate_is_in_region(gate) ? 0 : kept - warm;
    left_out->beyond_limit += gate->position - start - kept;
    if (warm > 0 &&
        !(set_counting(gate, false, error) && slice_batch(batch, 0, warm, simulator, error))) {
        return false;
    }
    return warm == kept || (set_counting(gate, gate_is_in_region(gate), error) &&
                            slice_batch(batch, warm, kept, simulator, error));
}

static void follow_regions(struct gate *gate, const struct marker *marker)
{
    const char *name = marker->name ? marker->name : "";
    gate->result->has_regions = true;
    if (!gate->options->region || strcmp(name, gate->options->region) != 0) {
        snprintf(gate->other_region, sizeof gate->other_region, "%s", name);
    } else if (marker->kind == MARKER_REGION_BEGIN) {
        gate->region_depth++;
        gate->region_seen = true;
    } else if (gate->region_depth > 0) {
        gate->region_depth--;
    }
}

static bool take_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    struct gate *gate = (struct gate *)sink;
    struct sink *simulator = simulator_sink(gate->simulator);
    if (marker->kind == MARKER_REGION_BEGIN || marker->kind == MARKER_REGION_END) {
        follow_regions(gate, marker);
        return true;
    }
    if (marker->kind == MARKER_FRESH_PAGES) {
        bool in_range = gate->position >= gate->options->warmup && gate->position < gate->end;
        if (!set_counting(gate, in_range && gate_is_in_region(gate), error)) {
            return false;
        }
    }
    return simulator->take_marker(simulator, marker, error);
}

void gate_start(struct gate *gate, struct simulator *simulator, const struct run_options *options,
                struct run_result *result)
{
    *gate = (struct gate){
        .sink = {take_batch, take_marker},
        .simulator = simulator,
        .options = options,
        .result = result,
        .end = options->limit ? options->warmup + options->limit : SOURCE_END,
        .counting = true,
    };
}

static bool fail_without_region(const struct gate *gate, struct error *error)
{
    const char *hint = "a function is marked only by --function when its program is traced";
    if (gate->result->has_regions) {
        return FAIL(error, "no region named '%s' was entered, but there is a region '%s'; %s",
                    gate->options->region, gate->other_region, hint);
    }
    return FAIL(error, "no region named '%s' was entered; %s", gate->options->region, hint);
}

bool gate_finish(struct gate *gate, struct error *error)
{
    const struct run_options *options = gate->options;
    if (options->warmup > 0 && options->warmup >= gate->position) {
        return FAIL(error, "--warmup %s leaves nothing to count: there are only %s accesses",
                    format_count(options->warmup).text, format_count(gate->position).text);
    }
    if (options->region && !gate->region_seen) {
        return fail_without_region(gate, error);
    }
    return set_counting(gate, true, error) && simulator_finish(gate->simulator, error);
}

void gate_free(struct gate *gate)
{
    counts_free(&gate->uncounted);
}
