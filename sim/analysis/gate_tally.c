#include "sim/analysis/gate_tally.h"

#include "sim/engine/engine.h"

enum {
    LONGEST_INSTRUCTION = 32
};

static uint64_t lookups_of(const struct gate_tally *tally, struct access fetch)
{
    if (!tally->machine->levels[LEVEL_L1I].present) {
        return 0;
    }
    bool straddles = (fetch.address ^ (fetch.address + fetch.size - 1)) >> tally->tally.line_shift;
    return straddles && tally->machine->count != COUNT_CACHEGRIND ? 2 : 1;
}

static bool add(struct fetch_tally *base, struct access fetch, uint64_t count, struct error *error)
{
    const struct gate_tally *tally = (struct gate_tally *)base;
    struct run_result *result = tally->gate->result;
    tally->gate->position += count;
    if (!gate_is_in_region(tally->gate)) {
        result->left_out.outside_region += count;
        return true;
    }
    struct counts *counts = &result->counts;
    if (!counts_reserve(counts, result->catalog.site_count, result->catalog.array_count)) {
        return out_of_memory(error);
    }
    counts->sites[fetch.site].accesses[ACCESS_FETCH] += count;
    counts->total.accesses[ACCESS_FETCH] += count;
    counts->total.levels[LEVEL_L1I].lookups[REQUEST_FETCH] += count * lookups_of(tally, fetch);
    return true;
}

static bool needs_every_fetch(const struct run_options *options)
{
    struct error unused;
    const struct engine *engine = engine_find(options->engine, &unused);
    return !engine || !engine->takes_shortcuts || options->observer || options->warmup ||
           options->limit;
}

/* An inclusive level may take any line away, and a prefetch makes another line the newest. */
static bool newest_lines_stay(const struct machine *machine)
{
    const struct level_config *code = &machine->levels[LEVEL_L1I];
    return (machine->count == COUNT_NATIVE || machine->count == COUNT_CACHEGRIND) &&
           machine->levels[LEVEL_L2].inclusion != INCLUSION_INCLUSIVE &&
           machine->levels[LEVEL_L3].inclusion != INCLUSION_INCLUSIVE &&
           policy_ignores_repeats(&code->policy) && !code->duel.name[0] &&
           !code->prefetch.enabled && code->index == INDEX_PLAIN &&
           code->line >= LONGEST_INSTRUCTION && code->line <= SMALL_PAGE;
}

struct fetch_tally *gate_tally_start(struct gate_tally *tally, struct gate *gate,
                                     const struct machine *machine)
{
    const struct level_config *code = &machine->levels[LEVEL_L1I];
    if (needs_every_fetch(gate->options) || (code->present && !newest_lines_stay(machine))) {
        return NULL;
    }
    /* With no such cache, all memory can pass for one line. */
    *tally = (struct gate_tally){{.add = add, .line_shift = 63}, gate, machine};
    if (code->present) {
        /* Only the bits inside a page are the same in the physical address. */
        uint32_t sets = 1U << __builtin_ctz(level_sets(code) | MAX_TALLY_SETS);
        tally->tally.line_shift = __builtin_ctz(code->line);
        tally->tally.set_mask = MIN_OF(sets, SMALL_PAGE / code->line) - 1;
    }
    return &tally->tally;
}
