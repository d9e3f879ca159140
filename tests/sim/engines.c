/* The engines' shortcuts change no count: each agrees with the plain engine, which takes none. */
#include "tests/sim/trial.h"
#include "tests/support/harness.h"

static void count_plainly(const struct trial *trial, struct tally *tally)
{
    count_with_engine(trial, "plain", tally);
}

TEST(the_pipeline_is_exact)
{
    run_trials((struct trial_plan){TEXTBOOK_MACHINES, TAME_TRACES, 250, 6000, count_plainly});
}

TEST(the_pipeline_is_exact_over_long_traces)
{
    run_trials((struct trial_plan){TEXTBOOK_MACHINES, TAME_TRACES, 4, 150000, count_plainly});
}

TEST(the_pipeline_hands_over_exactly)
{
    run_trials((struct trial_plan){TEXTBOOK_MACHINES, TURNING_TRACES, 80, 4000, count_plainly});
}

TEST(skipping_is_exact_under_each_mechanism)
{
    run_trials((struct trial_plan){SPARSE_MACHINES, TAME_TRACES, 80, 4000, count_plainly});
    run_trials((struct trial_plan){SPARSE_MACHINES, WILD_TRACES, 50, 4000, count_plainly});
}

TEST(skipping_is_exact_under_many_mechanisms)
{
    run_trials((struct trial_plan){RICH_MACHINES, TURNING_TRACES, 50, 4000, count_plainly});
}

TEST(the_express_engine_is_exact)
{
    run_trials((struct trial_plan){EXPRESS_MACHINES, TAME_TRACES, 120, 4000, count_plainly});
    run_trials((struct trial_plan){PRESET_MACHINES, TAME_TRACES, 30, 4000, count_plainly});
}

TEST(the_express_engine_is_exact_while_it_reuses_blocks)
{
    run_trials((struct trial_plan){EXPRESS_MACHINES, SCATTERED_TRACES, 30, 8000, count_plainly});
    run_trials((struct trial_plan){PRESET_MACHINES, SCATTERED_TRACES, 10, 8000, count_plainly});
}

TEST(the_express_engine_hands_over_exactly)
{
    run_trials((struct trial_plan){EXPRESS_MACHINES, TURNING_TRACES, 60, 3000, count_plainly});
}

TEST(the_express_engine_hands_over_exactly_when_it_is_crowded)
{
    run_trials((struct trial_plan){WHOLE_PRESETS, SCATTERED_TRACES, 3, 100000, count_plainly});
}
