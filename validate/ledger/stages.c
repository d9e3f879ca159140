#include "validate/ledger/stages.h"

#include <string.h>

static const struct {
    enum mechanism mechanism;
    const char *cause;
} order[MAX_STEPS - 1] = {
    {MECHANISM_REPLACEMENT, "replacement"},  {MECHANISM_INCLUSION, "inclusion"},
    {MECHANISM_PLACEMENT, "page-placement"}, {MECHANISM_PAGE_WALKS, "page-walks"},
    {MECHANISM_PREFETCH, "prefetch"},
};

static void add_step(struct stages *stages, const struct machine *machine, unsigned mechanisms,
                     const char *cause)
{
    struct step *step = &stages->steps[stages->count];
    step->cause = cause;
    memcpy(&step->machine, machine, sizeof *machine);
    machine_keep_mechanisms(&step->machine, mechanisms);
    step->machine.ideal = false;
    /* Both are copies of one description. At worst, padding costs one needless simulation. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    if (stages->count == 0 || memcmp(&step->machine, &step[-1].machine, sizeof *machine) != 0) {
        stages->count++;
    }
}

void stages_plan(struct stages *stages, const struct machine *machine, bool one_by_one)
{
    *stages = (struct stages){0};
    unsigned mechanisms = 0;
    add_step(stages, machine, mechanisms, NULL);
    for (size_t i = 0; one_by_one && i < COUNT_OF(order); i++) {
        mechanisms |= order[i].mechanism;
        add_step(stages, machine, mechanisms, order[i].cause);
    }
    if (!one_by_one) {
        add_step(stages, machine, EVERY_MECHANISM, "mechanisms");
    }
}
