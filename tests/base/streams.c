#include "tests/support/harness.h"
#include "tests/support/recorder.h"
#include "trace/batcher.h"
#include "trace/slice.h"

static const struct access streams[] = {
    {.address = 1000, .size = 8}, {.address = 5000, .size = 4}, {.address = 9000, .size = 1}};
static const int64_t strides[] = {8, -64, 0};
static const struct run runs[] = {{streams, NULL, 2, 1}, {streams, strides, 3, 3}};
static const uint64_t addresses[] = {1000, 5000, 1000, 5000, 9000, 1008,
                                     4936, 9000, 1016, 4872, 9000};

TEST(a_batch_can_be_cut_between_any_two_accesses)
{
    struct error error;
    for (size_t from = 0; from <= COUNT_OF(addresses); from++) {
        for (size_t to = from; to <= COUNT_OF(addresses); to++) {
            struct recorder recorder = recorder_new();
            REQUIRE(slice_batch(&(struct batch){runs, 2}, from, to, &recorder.sink, &error));
            REQUIRE(recorder.count == to - from);
            for (size_t i = 0; i < recorder.count; i++) {
                CHECK_EQUAL(recorder.accesses[i].address, addresses[from + i]);
            }
            recorder_free(&recorder);
        }
    }
}

TEST(a_batcher_keeps_order_across_many_batches)
{
    enum {
        ROUNDS = 3000
    };
    static struct batcher batcher;
    struct recorder recorder = recorder_new();
    struct error error;
    batcher_start(&batcher, &recorder.sink, &error);
    for (int round = 0; round < ROUNDS; round++) {
        REQUIRE(batcher_add_run(&batcher, &runs[0]) && batcher_add_run(&batcher, &runs[1]));
    }
    REQUIRE(batcher_flush(&batcher));
    CHECK_EQUAL(recorder.loop_records, ROUNDS);
    CHECK_EQUAL(recorder.count, ROUNDS * COUNT_OF(addresses));
    for (size_t i = 0; i < recorder.count; i++) {
        CHECK_EQUAL(recorder.accesses[i].address, addresses[i % COUNT_OF(addresses)]);
    }
    recorder_free(&recorder);
}
