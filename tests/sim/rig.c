#include "tests/sim/rig.h"

#include "sim/config/keys.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <string.h>

void rig_start(struct rig *rig, uint32_t sets, uint32_t ways, const char *settings)
{
    char words[512];
    snprintf(words, sizeof words, "L1D.size=%u L1D.ways=%u L1D.line=%d %s", sets * ways * RIG_LINE,
             ways, RIG_LINE, settings);
    struct error error;
    struct machine machine = machine_blank();
    char *rest = words;
    for (const char *word; (word = strtok_r(rest, " ", &rest));) {
        REQUIRE_OK(machine_assign(&machine, word, &error), &error);
    }
    REQUIRE_OK(machine_check(&machine, NULL, &error), &error);
    *rig = (struct rig){0};
    struct simulator_parts parts = {.catalog = &rig->catalog, .counts = &rig->counts};
    rig->simulator = simulator_new(&machine, parts, &error);
    REQUIRE_OK(rig->simulator, &error);
}

void rig_free(struct rig *rig)
{
    simulator_free(rig->simulator);
    counts_free(&rig->counts);
    catalog_free(&rig->catalog);
}

void rig_play(struct rig *rig, struct access access)
{
    struct error error;
    struct run run = {&access, NULL, 1, 1};
    REQUIRE_OK(sink_take_run(simulator_sink(rig->simulator), &run, &error), &error);
    REQUIRE_OK(simulator_settle(rig->simulator, &error), &error);
}

bool rig_misses(struct rig *rig, uint64_t line)
{
    const uint64_t *misses = &rig->counts.total.levels[LEVEL_L1D].misses[REQUEST_READ];
    uint64_t before = *misses;
    rig_play(rig, (struct access){.address = line * RIG_LINE, .size = 1});
    return *misses > before;
}
