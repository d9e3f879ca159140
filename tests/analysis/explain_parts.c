/* The classifier, the reuse distances and the remapping, each against a naive version. */
#include "kernels/kernel.h"
#include "sim/analysis/explain/classifier.h"
#include "sim/analysis/explain/excerpts.h"
#include "sim/analysis/explain/remap.h"
#include "sim/analysis/explain/reuse.h"
#include "tests/support/harness.h"
#include "tests/support/recorder.h"

#include <string.h>

enum {
    LINES = 300,
    USES = 200000, /* enough for the stamps to be renumbered */
    UNSEEN = LINES,
};

struct stack {
    uint64_t lines[LINES];
    size_t count;
};

/* Returns the line's depth, or UNSEEN, and moves it to the top. */
static size_t use(struct stack *stack, uint64_t line)
{
    size_t depth = 0;
    while (depth < stack->count && stack->lines[depth] != line) {
        depth++;
    }
    bool is_new = depth == stack->count;
    stack->count += is_new;
    memmove(stack->lines + 1, stack->lines, depth * sizeof line);
    stack->lines[0] = line;
    return is_new ? UNSEEN : depth;
}

/* Skewed, so that there are distances of every length. */
static uint64_t next_line(uint64_t *random)
{
    return 7 * random_below(random, 1 + random_below(random, LINES));
}

TEST(the_shadow_is_a_fully_associative_lru_cache)
{
    const uint32_t capacity = 96;
    struct machine machine = machine_blank();
    struct level_config *level = &machine.levels[LEVEL_L1D];
    level->present = true;
    level->line = 64;
    level->ways = 4;
    level->size = (uint64_t)capacity * level->line;
    struct classifier *classifier = classifier_new(&machine);
    REQUIRE(classifier);
    struct stack stack = {0};
    uint64_t random = 1;
    size_t wrong = 0;
    for (size_t i = 0; i < USES; i++) {
        struct outcome miss = {
            .kind = OUTCOME_MISS, .level = LEVEL_L1D, .line = next_line(&random)};
        size_t depth = use(&stack, miss.line);
        enum miss_class expected = depth < capacity ? MISS_CONFLICT : MISS_CAPACITY;
        enum miss_class class;
        REQUIRE(classify(classifier, &miss, 1, &class));
        wrong += class != (depth == UNSEEN ? MISS_COLD : expected);
    }
    CHECK_EQUAL(wrong, 0);
    classifier_free(classifier);
}

TEST(the_curve_gives_the_misses_of_every_size)
{
    struct reuse reuse = {.fewest_lines = 1};
    struct stack stack = {0};
    uint64_t at_depth[UNSEEN + 1] = {0};
    uint64_t random = 2;
    for (size_t i = 0; i < USES; i++) {
        uint64_t line = next_line(&random);
        at_depth[use(&stack, line)]++;
        REQUIRE(reuse_note(&reuse, line, 1));
    }
    struct miss_curve curve;
    reuse_make_curve(&reuse, 512, &curve);
    CHECK_EQUAL(curve.points[0].lines, 1);
    CHECK_EQUAL(curve.points[curve.point_count - 1].lines, 512);
    for (size_t i = 0; i < curve.point_count; i++) {
        uint64_t expected = at_depth[UNSEEN];
        for (size_t depth = curve.points[i].lines; depth < UNSEEN; depth++) {
            expected += at_depth[depth];
        }
        CHECK_EQUAL((uint64_t)curve.points[i].misses, expected);
    }
    reuse_free(&reuse);
}

TEST(excerpts_are_whole_stretches_evenly_spaced)
{
    const uint64_t events = (uint64_t)7 * MOST_EXCERPTS * EXCERPT_EVENTS;
    struct excerpts excerpts = {0};
    for (uint64_t i = 0; i < events; i++) {
        if (excerpts_want_next(&excerpts)) {
            REQUIRE(excerpts_add(&excerpts, (struct event){.address = i}));
        }
    }
    CHECK_EQUAL(excerpts.count, events / 8);
    size_t wrong = 0;
    for (size_t i = 0; i < excerpts.count; i++) {
        uint64_t expected = i / EXCERPT_EVENTS * 8 * EXCERPT_EVENTS + i % EXCERPT_EVENTS;
        wrong += excerpts.events[i].address != expected;
    }
    CHECK_EQUAL(wrong, 0);
    free(excerpts.events);
}

TEST(remapped_loops_equal_remapped_accesses)
{
    const uint64_t place = UINT64_C(1) << 58;
    struct error error;
    struct source *source = kernel_source_open("matmul-ijk:n=20,type=f64", &error);
    REQUIRE_OK(source, &error);
    struct recorder original = recorder_new();
    REQUIRE_OK(source->play(source, 0, SOURCE_END, &original.sink, &error), &error);
    uint64_t a = original.catalog.arrays[1].address;
    uint64_t b = original.catalog.arrays[2].address;
    struct remapping remapping = {{{a + 80, a + 999, 0, 56, 8}, {b + 400, b + 1999, 320, 0, 0}}, 2};
    for (struct access *each = original.accesses; each < original.accesses + original.count;
         each++) {
        if (each->address >= a + 80 && each->address <= a + 999) {
            each->address += place + (each->address - a - 80) / 56 * 8;
        } else if (each->address >= b + 400 && each->address <= b + 1999) {
            each->address += 2 * place + 320;
        }
    }
    struct source *remapped = remap_source(source, &remapping);
    REQUIRE(remapped);
    struct recorder moved = recorder_new();
    REQUIRE_OK(remapped->play(remapped, 0, SOURCE_END, &moved.sink, &error), &error);
    check_recorded(&moved, original.accesses, original.count);
    recorder_free(&moved);
    recorder_free(&original);
    source_close(remapped);
    source_close(source);
}
