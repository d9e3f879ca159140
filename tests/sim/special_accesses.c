/* Accesses that are more than one core's read or write. */
#include "tests/sim/rig.h"
#include "tests/support/harness.h"

static void play(struct rig *rig, enum access_kind kind, uint64_t address, uint8_t thread)
{
    rig_play(rig, (struct access){.address = address, .size = 8, .kind = kind, .thread = thread});
}

static const struct level_counts *first_level(const struct rig *rig)
{
    return &rig->counts.total.levels[LEVEL_L1D];
}

TEST(a_software_prefetch_saves_the_miss_unless_it_is_switched_off)
{
    for (int is_on = 0; is_on <= 1; is_on++) {
        struct rig rig;
        rig_start(&rig, 4, 2, is_on ? "" : "machine.software_prefetch=no");
        play(&rig, ACCESS_PREFETCH, 0, 0);
        CHECK_EQUAL(rig_misses(&rig, 0), !is_on);
        CHECK_EQUAL(first_level(&rig)->prefetches_useful, is_on);
        CHECK_EQUAL(first_level(&rig)->fills, 1);
        rig_free(&rig);
    }
}

TEST(a_non_temporal_store_sends_its_line_away_and_fetches_nothing)
{
    struct rig rig;
    rig_start(&rig, 4, 2, "");
    play(&rig, ACCESS_WRITE, 0, 0);
    play(&rig, ACCESS_NON_TEMPORAL, 8, 0);
    play(&rig, ACCESS_NON_TEMPORAL, RIG_LINE, 0);
    CHECK_EQUAL(first_level(&rig)->writebacks, 1);
    CHECK_EQUAL(first_level(&rig)->fills, 1);
    CHECK_EQUAL(rig.counts.total.bypassed_bytes, 16);
    CU_ASSERT_TRUE(rig_misses(&rig, 0));
    rig_free(&rig);
}

TEST(a_copy_back_keeps_the_line_and_an_invalidation_loses_its_data)
{
    struct rig rig;
    rig_start(&rig, 4, 2, "");
    play(&rig, ACCESS_WRITE, 0, 0);
    play(&rig, ACCESS_COPY_BACK, 0, 0);
    CU_ASSERT_FALSE(rig_misses(&rig, 0));
    play(&rig, ACCESS_WRITE, 0, 0);
    play(&rig, ACCESS_INVALIDATE, 0, 0);
    CU_ASSERT_TRUE(rig_misses(&rig, 0));
    CHECK_EQUAL(first_level(&rig)->writebacks, 1);
    rig_free(&rig);
}

TEST(sharing_is_false_only_if_the_bytes_differ)
{
    for (uint64_t written = 0; written <= 8; written += 8) {
        struct rig rig;
        rig_start(&rig, 4, 2, "");
        for (int round = 0; round < 10; round++) {
            play(&rig, ACCESS_READ, 0, 0);
            play(&rig, ACCESS_WRITE, written, 1);
        }
        CHECK_EQUAL(first_level(&rig)->invalidations, 10);
        CHECK_EQUAL(first_level(&rig)->coherence_misses, 9);
        CHECK_EQUAL(first_level(&rig)->false_sharing_misses, written ? 9 : 0);
        rig_free(&rig);
    }
}
