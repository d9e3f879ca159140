#include "sim/analysis/gate_tally.h"

#include "sim/engine/engine.h"
#include "sim/model/model.h"

static uint64_t lookups_of(const struct gate_tally *tally, struct access fetch)
{
    if (!tally->machine->levels[LEVEL_L1I].present) {
        return 0;
    }
    bool straddles = first_line_of(&tally->tally, fetch) != last_line_of(&tally->tally, fetch);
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
    counts->sites[named_site(&result->catalog, fetch.site)].accesses[ACCESS_FETCH] += count;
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

static bool has_inclusive_level(const struct machine *machine)
{
    return machine->levels[LEVEL_L2].inclusion == INCLUSION_INCLUSIVE ||
           machine->levels[LEVEL_L3].inclusion == INCLUSION_INCLUSIVE;
}

/* Cachegrind's rules cut an access down to the shortest line of any level. */
static bool lines_hold_instructions(const struct machine *machine)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present && machine->levels[id].line < LONGEST_INSTRUCTION) {
            return false;
        }
    }
    return true;
}

/* Whether a fetch leaves its line the newest of its set. A prefetch would make another the newest,
 * and the victim, on its way into an exclusive level, could make an inclusive one take it away. */
static bool fetched_line_is_newest(const struct machine *machine)
{
    const struct level_config *code = &machine->levels[LEVEL_L1I];
    bool victim_may_evict =
        machine->levels[LEVEL_L2].inclusion == INCLUSION_EXCLUSIVE && has_inclusive_level(machine);
    return (machine->count == COUNT_NATIVE || machine->count == COUNT_CACHEGRIND) &&
           !victim_may_evict && policy_ignores_repeats(&code->policy) && !code->duel.name[0] &&
           !code->prefetch.enabled && code->index == INDEX_PLAIN &&
           lines_hold_instructions(machine) && code->line <= SMALL_PAGE;
}

struct fetch_tally *gate_tally_start(struct gate_tally *tally, struct gate *gate,
                                     const struct machine *machine)
{
    const struct level_config *code = &machine->levels[LEVEL_L1I];
    if (needs_every_fetch(gate->options) || (code->present && !fetched_line_is_newest(machine))) {
        return NULL;
    }
    /* With no such cache, all memory can pass for one line. */
    *tally = (struct gate_tally){{.add = add, .line_shift = 63}, gate, machine};
    if (code->present) {
        /* Only the bits inside a page are the same in the physical address. */
        uint32_t sets = 1U << __builtin_ctz(level_sets(code) | MAX_TALLY_SETS);
        sets = MIN_OF(sets, SMALL_PAGE / code->line);
        tally->tally.line_shift = __builtin_ctz(code->line);
        tally->tally.lines_may_leave = has_inclusive_level(machine);
        tally->tally.set_mask = tally->tally.lines_may_leave ? 0 : sets - 1;
    }
    return &tally->tally;
}
