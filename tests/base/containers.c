#include "tests/support/harness.h"
#include "trace/base/flat_map.h"
#include "trace/catalog.h"

TEST(a_flat_map_agrees_with_an_array)
{
    enum {
        KEYS = 300
    };
    uint32_t expected[KEYS] = {0};
    struct flat_map map = {0};
    uint64_t seed = 1;
    for (uint32_t step = 1; step < 20000; step++) {
        uint64_t key = random_below(&seed, KEYS);
        CHECK_EQUAL(flat_map_get(&map, key << 40), expected[key]);
        expected[key] = random_below(&seed, 2) ? step : 0;
        if (expected[key]) {
            REQUIRE(flat_map_put(&map, key << 40, step));
        } else {
            flat_map_remove(&map, key << 40);
        }
    }
    flat_map_free(&map);
}

TEST(an_address_belongs_to_the_block_placed_there_last)
{
    static const struct marker markers[] = {
        {.kind = MARKER_ARRAY, .id = 1, .name = "old"},
        {.kind = MARKER_ARRAY, .id = 2, .name = "new"},
        {.kind = MARKER_PLACE, .id = 1, .address = 100, .bytes = 50},
        {.kind = MARKER_PLACE, .id = 1, .address = 200, .bytes = 50},
        {.kind = MARKER_PLACE, .id = 1, .address = 300, .bytes = 50},
        {.kind = MARKER_PLACE, .id = 2, .address = 190, .bytes = 20},
        {.kind = MARKER_RELEASE, .address = 300},
    };
    struct catalog catalog = {0};
    struct error error;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        REQUIRE_OK(catalog_apply(&catalog, &markers[i], &error), &error);
    }
    CHECK_EQUAL(catalog_find(&catalog, 149).array, 1);
    CHECK_EQUAL(catalog_find(&catalog, 150).array, 0);
    CHECK_EQUAL(catalog_find(&catalog, 160).first, 150);
    CHECK_EQUAL(catalog_find(&catalog, 209).array, 2);
    CHECK_EQUAL(catalog_find(&catalog, 220).array, 0);
    CHECK_EQUAL(catalog_find(&catalog, 310).array, 0);
    catalog_free(&catalog);
}
