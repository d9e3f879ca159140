#include "sim/engine/express/express.h"

#include "sim/engine/forms.h"
#include "sim/model/translation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    BUFFER_STEPS = 1 << 15,
    /* A modify in the most lines, each with a whole walk and a wish. */
    MOST_STEPS_OF_ACCESS = 2 * (MAX_ACCESS_SIZE / EXPRESS_LINE_BYTES + 2) * (PAGE_TABLE_LEVELS + 2),
    BUFFER_ROOM = BUFFER_STEPS + MOST_STEPS_OF_ACCESS + STEPS_AHEAD + 2,
};

_Static_assert(MAX_SITES <= 1 << (32 - STEP_SITE_SHIFT), "a step holds any site");

static const struct {
    const struct level_form *forms[LEVEL_COUNT];
    step_runner *run_steps;
} special_runners[] = {
    {COFFEE_LAKE_FORMS, run_steps_on_coffee_lake},
    {ZEN_FORMS, run_steps_on_zen},
};

/* Whether a prefetcher that runs beside the caches can leave a 4 KiB block. */
static bool leaves_blocks(const struct level *level)
{
    for (enum prefetcher_id id = 0; id < PREFETCHER_COUNT; id++) {
        if (id != PREFETCHER_STRIDE && (level->form.prefetchers & 1U << id) &&
            !(level->bank->boundaries[id] & SMALL_PAGE)) {
            return true;
        }
    }
    return false;
}

static bool level_suits(const struct level *level)
{
    const struct level_form *form = &level->form;
    uint32_t sets = level->store.set_count;
    if (form->line_shift != EXPRESS_LINE_SHIFT || form->write_through || form->no_allocate ||
        form->store.is_wide || sets > MOST_SETS || sets * set_words(form) > MOST_SET_WORDS) {
        return false;
    }
    if (level->id == LEVEL_L2) {
        return !form->exclusive && !(form->prefetchers & WITH(STRIDE)) && !leaves_blocks(level);
    }
    bool is_indexed_in_block =
        form->store.index.function == INDEX_PLAIN && IS_POWER_OF_TWO(sets) && sets <= BLOCK_LINES;
    return (level->id == LEVEL_L1D || !form->prefetchers) &&
           (level->id == LEVEL_L3 || is_indexed_in_block);
}

bool express_suits(const struct model *model)
{
    for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
        const struct level *level = model->cores[0]->levels[id];
        if (level ? !level_suits(level) : id != LEVEL_L1I) {
            return false;
        }
    }
    bool has_only_second_tlb =
        model->has_tlb && model->cores[0]->tlb_kinds[TLB_FIRST] == TLB_ABSENT;
    return !has_only_second_tlb && !model->observer && model->machine.count == COUNT_NATIVE;
}

static step_runner *runner_for(const struct core *core)
{
    for (size_t i = 0; i < COUNT_OF(special_runners); i++) {
        bool fits = true;
        for (enum level_id id = 0; id < LEVEL_COUNT; id++) {
            fits &= !core->levels[id] ||
                    level_forms_are_equal(special_runners[i].forms[id], &core->levels[id]->form);
        }
        if (fits) {
            return special_runners[i].run_steps;
        }
    }
    return run_steps_on_any;
}

static void run_buffer(void *context, void *first, void *end)
{
    const struct express *express = context;
    *(struct step *)end = make_step(STEP_END, NO_LINE, 0, 0);
    express->caches->scouted = first;
    express->caches->end = end;
    express->run_steps(express->caches, first);
}

static void start_buffer(struct express *express)
{
    express->next = express->limit = express->latest_call = relay_buffer(express->relay);
    if (!directory_needs_sweep(&express->caches->directory)) {
        express->limit += BUFFER_STEPS;
    }
}

/* 0 if the system does not tell. */
static uint64_t address_space_in_use(void)
{
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) {
        return 0;
    }
    bool was_read = fgets(pages, sizeof pages, file);
    fclose(file);
    return was_read ? strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

/* A run can do without this engine, so under `ulimit -v` it must leave room for all else. */
static bool can_spare(size_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
           address_space_in_use() + bytes <= limit.rlim_cur / 4;
}

static struct caches *new_caches(const struct model *model)
{
    struct caches *caches =
        mmap(NULL, sizeof *caches, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (caches == MAP_FAILED) {
        return NULL;
    }
    /* The records are visited as wildly as the trace's own addresses. */
    madvise(caches, sizeof caches->directory.records, MADV_HUGEPAGE);
    caches_take_over(caches, model);
    return caches;
}

/* One entry for all pages does for any TLB; more need its sets to follow from the low bits. */
static uint32_t recent_mask_for(const struct tag_store *tlb)
{
    if (tlb->set_count == 0) {
        return RECENT_BLOCKS - 1;
    }
    bool is_plain = tlb->form.index.function == INDEX_PLAIN && !tlb->form.index.divides;
    return is_plain ? MIN_OF(tlb->set_count, RECENT_BLOCKS) - 1 : 0;
}

static void set_up_front(struct express *express, struct model *model)
{
    struct core *core = express->core = model->cores[0];
    const struct level *data = core->levels[LEVEL_L1D];
    for (enum request_kind kind = REQUEST_READ; kind <= REQUEST_WRITE; kind++) {
        if ((data->form.prefetchers & WITH(STRIDE)) && trains_prefetchers(&data->form, kind)) {
            express->stride_banks[kind] = data->bank;
        }
    }
    express->model = model;
    express->page_shift = model->page_map.page_shift;
    express->has_code_cache = core->levels[LEVEL_L1I] != NULL;
    express->recent_mask = recent_mask_for(&core->tlbs[TLB_FIRST]);
}

struct express *express_new(struct model *model)
{
    struct express *express = can_spare(sizeof(struct caches)) ? calloc(1, sizeof *express) : NULL;
    if (!express) {
        return NULL;
    }
    const struct core *core = model->cores[0];
    set_up_front(express, model);
    express->run_steps = runner_for(core);
    express->caches = new_caches(model);
    express->relay = relay_new(BUFFER_ROOM * sizeof(struct step), run_buffer, express);
    if (!express->caches || !express->relay ||
        !directory_init(&express->caches->directory, &model->page_map,
                        leaves_blocks(core->levels[LEVEL_L1D]))) {
        express_free(express);
        return NULL;
    }
    start_buffer(express);
    return express;
}

void express_free(struct express *express)
{
    if (!express) {
        return;
    }
    relay_free(express->relay);
    if (express->caches) {
        directory_free(&express->caches->directory);
        munmap(express->caches, sizeof *express->caches);
    }
    free(express);
}

bool express_admit(struct express *express, const struct survey *survey)
{
    const struct model *model = express->model;
    struct machine_counts *total = &model->counts->total;
    express->levels = total->levels;
    express->tlb_lookups =
        model->has_tlb ? &total->tlbs[TLB_FIRST].lookups : &express->no_tlb_lookups;
    express->site_count = model->catalog->site_count;
    if (express->scouts == survey->is_mostly_loops && express->next < express->limit) {
        express->scouts = !express->scouts;
        *express->next++ = make_step(STEP_SCOUTING, NO_LINE, express->scouts, 0);
    }
    return model->core_count == 1 && !survey->of_kind[ACCESS_COPY_BACK] &&
           !survey->of_kind[ACCESS_INVALIDATE];
}

/* A block's hint is the only way to its stream. */
static bool is_followed(void *context, uint32_t first_line)
{
    struct caches *caches = context;
    struct directory *directory = &caches->directory;
    for (enum level_id id = LEVEL_L1D; id <= LEVEL_L2; id++) {
        if (streamer_find(&caches->levels[id].bank.streamer,
                          address_as_seen(directory, id, PREFETCHER_STREAMER, first_line),
                          &block_of(directory, first_line)->stream_hints[id]) < MAX_STREAMS) {
            return true;
        }
    }
    return false;
}

static void count_steps(struct express *express)
{
    express->steps_since_sweep += express->next - (struct step *)relay_buffer(express->relay);
}

bool express_make_room(struct express *express)
{
    struct caches *caches = express->caches;
    /* A repeat cannot reach back into another buffer. */
    express->model->disturbed = true;
    if (!directory_needs_sweep(&caches->directory)) {
        count_steps(express);
        relay_pass(express->relay, express->next);
    } else {
        express_drain(express);
        if (!directory_sweep(&caches->directory, express->steps_since_sweep, is_followed, caches)) {
            return false;
        }
        express->steps_since_sweep = 0;
    }
    start_buffer(express);
    return true;
}

uint32_t express_find_block(struct express *express, uint64_t address)
{
    uint32_t first_line = directory_find_block(&express->caches->directory, address);
    if (directory_needs_sweep(&express->caches->directory)) {
        express->limit = relay_buffer(express->relay);
    }
    return first_line;
}

void express_drain(struct express *express)
{
    count_steps(express);
    relay_finish(express->relay, express->next);
    /* What follows may be a sweep, or the unmapping of pages. */
    memset(express->recent_data, 0, (express->recent_mask + 1) * sizeof *express->recent_data);
    express->recent_code.key = 0;
    start_buffer(express);
}

void express_post(struct express *express)
{
    express_drain(express);
    caches_post(express->caches);
}

void express_hand_over(struct express *express)
{
    express_post(express);
    caches_hand_over(express->caches, express->model);
}
