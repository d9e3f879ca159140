/* Where lines and pages go. */
#include "sim/model/page_map.h"
#include "sim/model/set_index.h"
#include "tests/support/harness.h"

enum {
    SLICES = 6,
    SLICE_SETS = 2048,
};

static struct set_index coffee_lake_index(void)
{
    struct set_index index;
    struct index_shape shape = {.function = INDEX_COFFEE_LAKE,
                                .sets = SLICES * SLICE_SETS,
                                .slices = SLICES,
                                .line_shift = 6};
    REQUIRE(set_index_init(&index, shape));
    return index;
}

TEST(the_first_lines_go_to_the_published_slices)
{
    static const uint32_t slices[] = {0, 1, 2, 3, 1, 4, 3, 4, 1, 0, 3, 2, 0, 5, 2, 5};
    struct set_index index = coffee_lake_index();
    for (uint32_t line = 0; line < COUNT_OF(slices); line++) {
        CHECK_EQUAL(set_of_line(&index, line), slices[line] * SLICE_SETS + line);
    }
    set_index_free(&index);
}

TEST(four_slices_get_21_of_128_lines_and_two_get_22)
{
    struct set_index index = coffee_lake_index();
    uint64_t shares[SLICES] = {0};
    for (uint64_t line = 0; line < 1 << 17; line++) {
        shares[set_of_line(&index, line) / SLICE_SETS]++;
    }
    for (int slice = 0; slice < SLICES; slice++) {
        CHECK_EQUAL(shares[slice], (slice < 4 ? 21 : 22) << 10);
    }
    set_index_free(&index);
}

static uint32_t sets_reached_by_whole_pages(enum index_function function)
{
    struct set_index index;
    struct index_shape shape = {
        .function = function, .sets = 1024, .line_shift = 6, .xor_from_bit = 9};
    REQUIRE(set_index_init(&index, shape));
    bool reached[1024] = {0};
    uint32_t count = 0;
    for (uint64_t page = 0; page < 4096; page++) {
        uint32_t set = set_of_line(&index, 64 * page);
        count += !reached[set];
        reached[set] = true;
    }
    set_index_free(&index);
    return count;
}

TEST(an_xor_index_spreads_a_stride_of_pages_over_the_hashed_bits)
{
    CHECK_EQUAL(sets_reached_by_whole_pages(INDEX_PLAIN), 1024 / 64);
    CHECK_EQUAL(sets_reached_by_whole_pages(INDEX_XOR), 1024 / 8);
}

/* With 2 MiB pages there are few enough frames to try them all. */
TEST(no_two_pages_share_a_frame)
{
    struct machine machine = {.page = HUGE_PAGE, .mapping = MAPPING_RANDOM, .seed = 7};
    struct page_map map = page_map_of(&machine);
    uint64_t pages = (UINT64_C(1) << SHUFFLED_ADDRESS_BITS) / HUGE_PAGE;
    bool *taken = calloc(pages, sizeof *taken);
    REQUIRE(taken);
    uint64_t frames = 0;
    uint64_t unmoved = 0;
    for (uint64_t page = 0; page < pages; page++) {
        uint64_t frame = physical_address(&map, page * HUGE_PAGE) / HUGE_PAGE % pages;
        frames += !taken[frame];
        unmoved += frame == page;
        taken[frame] = true;
    }
    CHECK_EQUAL(frames, pages);
    CU_ASSERT(unmoved < 20);
    free(taken);
}

TEST(a_mapping_keeps_the_offset_and_the_highest_bits)
{
    struct machine machine = {.page = SMALL_PAGE, .mapping = MAPPING_RANDOM};
    struct page_map map = page_map_of(&machine);
    CHECK_EQUAL(physical_address(&map, 0x7f0012345abc),
                physical_address(&map, 0x12345000) + 0x7f0000000abc);
}
