/* The whole probe, with a stopwatch that times a simulated machine whose shape is known. */
#include "sim/config/config_file.h"
#include "sim/engine/simulator.h"
#include "tests/support/harness.h"
#include "trace/batcher.h"
#include "validate/probe/findings.h"

#include <math.h>
#include <string.h>

#define LOWER_LEVELS                                \
    "[L3]\nsize=2M\nways=16\nline=64\nlatency=40\n" \
    "[memory]\nlatency=200\n"

enum {
    GHZ = 2,
    READ_RATE = 10
};

struct simulated_stopwatch {
    struct stopwatch stopwatch;
    struct machine machine;
};

static struct machine machine_from(const char *text)
{
    struct error error;
    struct machine machine;
    REQUIRE_OK(config_parse(text, strlen(text), "config", &machine, &error), &error);
    return machine;
}

static void play_laps(struct simulator *simulator, const struct pattern *ring, size_t laps)
{
    static struct batcher batcher;
    struct error error;
    batcher_start(&batcher, simulator_sink(simulator), &error);
    for (size_t i = 0; i < laps * ring->count; i++) {
        struct access load = {ring->offsets[i % ring->count], .size = POINTER_BYTES};
        REQUIRE_OK(batcher_add(&batcher, load), &error);
    }
    REQUIRE_OK(batcher_flush(&batcher) && simulator_settle(simulator, &error), &error);
}

static double cycles_per_load(const struct machine *machine, const struct machine_counts *counts)
{
    double loads = (double)counts->accesses[ACCESS_READ];
    double arriving = loads;
    double cycles = 0;
    for (enum level_id id = LEVEL_L1D; id < LEVEL_COUNT; id = machine_level_below(machine, id)) {
        double missing = (double)level_demand(&counts->levels[id]).misses;
        cycles += (arriving - missing) * machine->levels[id].latency;
        arriving = missing;
    }
    return (cycles + arriving * machine->memory_latency) / loads;
}

static double time_ring(const struct machine *machine, const struct pattern *ring)
{
    struct error error;
    struct catalog catalog = {0};
    struct counts warming = {0};
    struct counts timed = {0};
    struct simulator *simulator = simulator_new(
        machine, (struct simulator_parts){.catalog = &catalog, .counts = &warming}, &error);
    REQUIRE_OK(simulator, &error);
    size_t laps = ring->count < 256 ? 16 : 1;
    play_laps(simulator, ring, ring->cold ? 0 : laps);
    REQUIRE_OK(simulator_count_into(simulator, &timed, 1, &error), &error);
    play_laps(simulator, ring, laps);
    double cycles = cycles_per_load(machine, &timed.total);
    simulator_free(simulator);
    counts_free(&warming);
    counts_free(&timed);
    catalog_free(&catalog);
    return cycles / GHZ;
}

static void time_rings(struct stopwatch *stopwatch, struct patterns *rings, double share)
{
    (void)share;
    for (size_t i = 0; i < rings->count; i++) {
        rings->items[i].nanoseconds =
            time_ring(&((struct simulated_stopwatch *)stopwatch)->machine, &rings->items[i]);
    }
}

static double fixed_rate(struct stopwatch *stopwatch, uint64_t bytes, double share)
{
    (void)stopwatch, (void)bytes, (void)share;
    return READ_RATE;
}

static struct simulated_stopwatch stopwatch_for(const char *config)
{
    return (struct simulated_stopwatch){{time_rings, fixed_rate, GHZ}, machine_from(config)};
}

static struct probe probed(const char *config)
{
    struct error error;
    struct probe probe;
    struct simulated_stopwatch simulated = stopwatch_for(config);
    REQUIRE_OK(probe_run(&simulated.stopwatch, &probe, &error), &error);
    return probe;
}

static void check_first_level(uint64_t kib, uint32_t ways, uint32_t line, const char *policy)
{
    char config[200];
    snprintf(config, sizeof config,
             "[L1D]\nsize=%uK\nways=%u\nline=%u\npolicy=%s\nlatency=4\n[memory]\nlatency=14\n",
             (unsigned)kib, ways, line, policy);
    struct error error;
    struct probe probe = {0};
    struct simulated_stopwatch simulated = stopwatch_for(config);
    REQUIRE_OK(probe_first_level(&simulated.stopwatch, &probe, &error), &error);
    REQUIRE(CHECK_EQUAL(probe.levels[PROBED_L1].size, kib << 10) &&
            CHECK_EQUAL(probe.levels[PROBED_L1].ways, ways) && CHECK_EQUAL(probe.line, line));
    REQUIRE_OK(probe_policy(&simulated.stopwatch, &probe, &error), &error);
    REQUIRE_THAT(probe.policy && strcmp(probe.policy, policy) == 0, config);
}

TEST(first_levels_of_many_shapes_and_policies_are_recovered)
{
    check_first_level(32, 8, 64, "plru");
    check_first_level(48, 12, 64, "plru");
    check_first_level(128, 8, 128, "lru");
    check_first_level(64, 4, 64, "fifo");
    check_first_level(16, 4, 32, "lru");
}

static struct machine written_config(const struct probe *probe, const struct machine *described)
{
    struct error error;
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    REQUIRE_OK(probe_write_config(stream, probe, described, &error), &error);
    fclose(stream);
    return machine_from(text);
}

TEST(a_whole_machine_is_recovered_and_written_as_a_config)
{
    struct probe probe = probed("[L1D]\nsize=16K\nways=4\nline=64\nlatency=4\nprefetch=stride\n"
                                "[L2]\nsize=160K\nways=10\nline=64\nlatency=12\n" LOWER_LEVELS);
    CHECK_EQUAL(probe.stride_prefetch, PRESENCE_YES);
    CU_ASSERT_FALSE(probe.levels[PROBED_L2].size_is_rough);
    CU_ASSERT_DOUBLE_EQUAL(probe.levels[PROBED_L3].nanoseconds * GHZ, 40, 1);
    struct machine machine = written_config(&probe, NULL);
    CHECK_EQUAL(machine.levels[LEVEL_L1D].size, 16 << 10);
    CHECK_EQUAL(machine.levels[LEVEL_L1D].prefetch.enabled, 1 << PREFETCHER_STRIDE);
    CHECK_EQUAL(machine.levels[LEVEL_L2].size, 160 << 10);
    CU_ASSERT_FALSE(machine.levels[LEVEL_L3].present);
    CU_ASSERT_DOUBLE_EQUAL(machine.levels[LEVEL_L1D].latency, 4, 0.01);
    CU_ASSERT_DOUBLE_EQUAL(machine.levels[LEVEL_L2].latency, 12, 0.5);
    CU_ASSERT_DOUBLE_EQUAL(machine.memory_latency, 200, 5);
    CU_ASSERT_DOUBLE_EQUAL(machine.memory_bandwidth * GHZ, READ_RATE, 0.01);

    struct machine described = machine_from("[L1D]\nsize=16K\nways=4\nline=64\n" LOWER_LEVELS);
    machine = written_config(&probe, &described);
    CHECK_EQUAL(machine.levels[LEVEL_L3].size, 2 << 20);
}

TEST(a_missing_prefetcher_and_a_missing_level_are_not_invented)
{
    struct probe probe = probed("[L1D]\nsize=16K\nways=4\nline=64\nlatency=4\n[L2]\nsize=128K\n"
                                "ways=8\nline=64\nlatency=12\n[memory]\nlatency=200\n");
    CHECK_EQUAL(probe.stride_prefetch, PRESENCE_NO);
    CHECK_EQUAL(probe.levels[PROBED_L2].size, 128 << 10);
    CU_ASSERT(probe.levels[PROBED_L3].nanoseconds == 0);
}

TEST(a_cache_with_no_sets_to_find_is_unknown)
{
    struct probe probe = probed("[L1D]\nsize=32K\nways=full\nline=64\nlatency=4\n"
                                "[memory]\nlatency=200\n");
    struct report *report = report_new("probe");
    probe_report(report, &probe, NULL);
    json_t *data = report_data(report);
    json_t *first = json_array_get(json_object_get(data, "levels"), 0);
    CU_ASSERT(json_is_null(json_object_get(data, "line")));
    CU_ASSERT(json_is_null(json_object_get(data, "policy")));
    CU_ASSERT(json_is_null(json_object_get(first, "size")));
    CU_ASSERT(json_is_null(json_object_get(first, "ways")));
    CU_ASSERT(json_number_value(json_object_get(first, "latency")) == 4);
    report_free(report);
    struct error error;
    CU_ASSERT_FALSE(probe_write_config(stdout, &probe, NULL, &error));
    CHECK_CONTAINS(error.message, "no config was written");
}
