/* Every engine agrees with the reference simulator, to the last counter. */
#include "tests/sim/reference/naive.h"
#include "tests/sim/trial.h"
#include "tests/support/harness.h"

static void count_naively(const struct trial *trial, struct tally *tally)
{
    struct naive *naive = naive_new(&trial->made.machine);
    tally->counted_by = "the reference";
    for (int phase = 0; phase < TRACE_PHASES; phase++) {
        naive_count_into(naive, &tally->phases[phase]);
        play_random_phase(&trial->recipe, phase, &naive->sink);
    }
    naive_finish(naive, tally->dirty_lines);
    naive_free(naive);
}

TEST(textbook_machines_agree)
{
    run_trials((struct trial_plan){TEXTBOOK_MACHINES, TURNING_TRACES, 40, 1500, count_naively});
}

TEST(single_mechanisms_agree)
{
    run_trials((struct trial_plan){SPARSE_MACHINES, TAME_TRACES, 80, 1500, count_naively});
}

TEST(single_mechanisms_agree_on_wild_traces)
{
    run_trials((struct trial_plan){SPARSE_MACHINES, WILD_TRACES, 80, 1500, count_naively});
}

TEST(combined_mechanisms_agree)
{
    run_trials((struct trial_plan){RICH_MACHINES, TURNING_TRACES, 80, 1500, count_naively});
}

TEST(presets_agree)
{
    run_trials((struct trial_plan){PRESET_MACHINES, TURNING_TRACES, 40, 1500, count_naively});
}
