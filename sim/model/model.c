#include "sim/model/model.h"

#include "sim/model/translation.h"

#include <stdlib.h>
#include <string.h>

void lost_lines_free(struct level *level)
{
    if (level->lost) {
        tag_store_free(&level->lost->lines);
        free(level->lost->written);
        free(level->lost);
        level->lost = NULL;
    }
}

static void free_level(struct level *level)
{
    lost_lines_free(level);
    tag_store_free(&level->store);
    free(level->bank);
    free(level);
}

static bool store_forms_are_equal(const struct store_form *a, const struct store_form *b)
{
    const struct replacer_form *x = &a->replacer;
    const struct replacer_form *y = &b->replacer;
    return x->kind == y->kind && x->ways == y->ways && x->duels == y->duels &&
           x->has_rare_age == y->has_rare_age &&
           x->rival_ages_differently == y->rival_ages_differently &&
           memcmp(&x->rules, &y->rules, sizeof x->rules) == 0 &&
           a->index.function == b->index.function && a->index.divides == b->index.divides &&
           a->is_wide == b->is_wide;
}

bool level_forms_are_equal(const struct level_form *a, const struct level_form *b)
{
    size_t rest = offsetof(struct level_form, prefetchers);
    return store_forms_are_equal(&a->store, &b->store) &&
           memcmp((const char *)a + rest, (const char *)b + rest, sizeof *a - rest) == 0;
}

static void choose_code(const struct model *model, struct level *level)
{
    const struct level_config *config = &model->machine.levels[level->id];
    enum level_id below = machine_level_below(&model->machine, level->id);
    level->form = (struct level_form){
        .store = level->store.form,
        .prefetchers = config->prefetch.enabled,
        .line_shift = level->line_shift,
        .is_first = level->id < LEVEL_L2,
        .prefetches_on_stores = config->prefetch.enabled && config->prefetch.on_stores,
        .write_through = config->write == WRITE_THROUGH,
        .no_allocate = !config->allocate,
        .refreshes_on_reuse = config->refresh == REFRESH_ON_REUSE,
        .inclusive = config->inclusion == INCLUSION_INCLUSIVE,
        .exclusive = config->inclusion == INCLUSION_EXCLUSIVE,
        .feeds_exclusive =
            below < LEVEL_COUNT && model->machine.levels[below].inclusion == INCLUSION_EXCLUSIVE,
    };
    const struct level_code *code = model->codes;
    while (code->form && !level_forms_are_equal(code->form, &level->form)) {
        code++;
    }
    level->code = *code;
}

static struct level *new_level(const struct machine *machine, enum level_id id, uint8_t core)
{
    const struct level_config *config = &machine->levels[id];
    enum level_id below = machine_level_below(machine, id);
    struct level *level = malloc(sizeof *level);
    if (!level) {
        return NULL;
    }
    *level = (struct level){
        .bank = config->prefetch.enabled ? malloc(sizeof *level->bank) : NULL,
        .id = id,
        .line_shift = __builtin_ctz(config->line),
        .line_bytes = config->line,
        .core = core,
        .shared = machine_level_is_shared(machine, id),
    };
    level->last_private =
        !level->shared && (below == LEVEL_COUNT || machine_level_is_shared(machine, below));
    struct store_shape shape = {
        .index = {config->index, level_sets(config), config->slices, level->line_shift,
                  config->xor_from_bit},
        .ways = level_ways(config),
        .policy = &config->policy,
        .rival = config->duel.name[0] ? &config->duel : NULL,
        .rare_odds = config->rare_odds,
        .seed = random_mix(machine->seed) + id + LEVEL_COUNT * core,
    };
    if (!tag_store_init(&level->store, &shape) || (config->prefetch.enabled && !level->bank)) {
        free_level(level);
        return NULL;
    }
    if (level->bank) {
        prefetch_bank_init(level->bank, &config->prefetch, machine->page);
    }
    return level;
}

static bool add_levels(struct model *model, struct core *core, uint8_t number)
{
    const struct machine *machine = &model->machine;
    for (int id = LEVEL_COUNT - 1; id >= 0; id--) {
        if (!machine->levels[id].present) {
            continue;
        }
        if (core != model->cores[0] && machine_level_is_shared(machine, id)) {
            core->levels[id] = model->cores[0]->levels[id];
            continue;
        }
        struct level *level = core->levels[id] = new_level(machine, id, number);
        if (!level) {
            return false;
        }
        choose_code(model, level);
        enum level_id below = machine_level_below(machine, id);
        level->below = below < LEVEL_COUNT ? core->levels[below] : NULL;
        level->counts = model->counts ? &model->counts->total.levels[id] : NULL;
    }
    return true;
}

static enum tlb_kind kind_of_tlb(const struct tag_store *tlb)
{
    if (tlb->set_count == 0) {
        return TLB_ABSENT;
    }
    enum tlb_kind kind = 0;
    while (kind < TLB_OF_ANY_SHAPE && !store_forms_are_equal(&tlb_forms[kind], &tlb->form)) {
        kind++;
    }
    return kind;
}

static bool add_tlbs(const struct machine *machine, struct core *core)
{
    for (enum tlb_id id = 0; id < TLB_COUNT; id++) {
        struct tlb_shape shape = machine_tlb_shape(machine, id);
        if (shape.entries && !tag_store_init_lru(&core->tlbs[id], shape.entries, shape.ways,
                                                 machine->tlbs[id].index)) {
            return false;
        }
        core->tlb_kinds[id] = kind_of_tlb(&core->tlbs[id]);
    }
    return tag_store_init_lru(&core->walk_cache, WALK_CACHE_ENTRIES, WALK_CACHE_ENTRIES,
                              INDEX_PLAIN);
}

bool model_start_thread(struct model *model, uint8_t thread)
{
    uint32_t number = thread % model->machine.cores;
    if (!model->core_of_thread[number]) {
        struct core *core = calloc(1, sizeof *core);
        if (!core) {
            return false;
        }
        model->cores[model->core_count++] = core;
        if (!add_levels(model, core, number) || !add_tlbs(&model->machine, core)) {
            return false;
        }
        model->core_of_thread[number] = core;
    }
    model->core_of_thread[thread] = model->core_of_thread[number];
    return true;
}

static void adopt_counting_rules(struct model *model)
{
    const struct machine *machine = &model->machine;
    uint8_t *treated_as = model->treated_as;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        treated_as[kind] = kind;
    }
    treated_as[ACCESS_FETCH] = machine->levels[LEVEL_L1I].present ? ACCESS_FETCH : ACCESS_IGNORED;
    treated_as[ACCESS_PREFETCH] = machine->software_prefetch ? ACCESS_PREFETCH : ACCESS_IGNORED;
    treated_as[ACCESS_NON_TEMPORAL] = machine->non_temporal ? ACCESS_NON_TEMPORAL : ACCESS_WRITE;
    model->size_limit = machine->count == COUNT_CACHELAB ? 1 : MAX_ACCESS_SIZE;
    model->store_request = REQUEST_STORE;
    model->counts_by_line = machine->count == COUNT_NATIVE || machine->count == COUNT_DINERO;
    if (machine->count != COUNT_CACHEGRIND) {
        return;
    }
    treated_as[ACCESS_MODIFY] = ACCESS_READ;
    model->store_request = REQUEST_WRITE; /* which dirties nothing */
    for (int id = 0; id < LEVEL_COUNT; id++) {
        if (machine->levels[id].present) {
            model->size_limit = MIN_OF(model->size_limit, machine->levels[id].line);
        }
    }
}

struct model *model_new(const struct machine *machine, const struct level_code *codes,
                        const struct catalog *catalog, struct observer *observer)
{
    struct model *model = calloc(1, sizeof *model);
    if (!model) {
        return NULL;
    }
    model->machine = *machine;
    model->codes = codes;
    model->catalog = catalog;
    model->observer = observer;
    model->page_map = page_map_of(machine);
    model->has_tlb =
        machine->tlbs[TLB_FIRST].small.entries || machine->tlbs[TLB_SECOND].small.entries;
    adopt_counting_rules(model);
    model_forget_extent(model);
    if (!model_start_thread(model, 0)) {
        model_free(model);
        return NULL;
    }
    return model;
}

void model_free(struct model *model)
{
    /* Core 0 goes last, as the others point to its shared levels. */
    for (uint32_t i = model ? model->core_count : 0; i-- > 0;) {
        struct core *core = model->cores[i];
        for (int id = 0; id < LEVEL_COUNT; id++) {
            if (core->levels[id] && (i == 0 || !core->levels[id]->shared)) {
                free_level(core->levels[id]);
            }
        }
        tag_store_free(&core->tlbs[TLB_FIRST]);
        tag_store_free(&core->tlbs[TLB_SECOND]);
        tag_store_free(&core->walk_cache);
        free(core);
    }
    free(model);
}

void model_count_into(struct model *model, struct counts *counts)
{
    model->counts = counts;
    for (uint32_t i = 0; i < model->core_count; i++) {
        for (int id = 0; id < LEVEL_COUNT; id++) {
            if (model->cores[i]->levels[id]) {
                model->cores[i]->levels[id]->counts = &counts->total.levels[id];
            }
        }
    }
}

void model_forget_extent(struct model *model)
{
    model->extent = (struct extent){.first = 1, .last = 0};
}

void model_deliver_outcomes(struct model *model)
{
    if (model->outcome_count > 0 && !model->out_of_memory) {
        model->out_of_memory = !model->observer->observe(
            model->observer, model->outcomes, model->outcome_count, model->weight, model->catalog);
    }
    model->outcome_count = 0;
}

struct outcome *model_add_outcome(struct model *model, const struct level *level,
                                  enum outcome_kind kind, enum request_kind request)
{
    if (model->outcome_count == OUTCOME_BUFFER) {
        model_deliver_outcomes(model);
    }
    struct outcome *outcome = &model->outcomes[model->outcome_count++];
    *outcome = (struct outcome){
        .address = model->current.address,
        .site = model->current.site,
        .size = model->current.size,
        .kind = kind,
        .request = request,
        .level = level->id,
        .core = level->core,
    };
    return outcome;
}
