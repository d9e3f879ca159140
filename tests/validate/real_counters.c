/* The real system call, with the events that need no PMU. Skipped where it is forbidden. */
#include "tests/support/harness.h"
#include "validate/counters/groups.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGES = 300,
    WRITES = 250,
    READS = 100,
    WATCHED = 6
};

struct toucher {
    struct workload workload;
    volatile char *pages;
    size_t page_bytes;
    volatile uint64_t watched[WATCHED];
};

static void map_pages(struct workload *workload)
{
    struct toucher *toucher = (struct toucher *)workload;
    void *pages = mmap(NULL, PAGES * toucher->page_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    madvise(pages, PAGES * toucher->page_bytes, MADV_NOHUGEPAGE);
    toucher->pages = pages;
}

/* Watched word i is written WRITES + i times. */
static bool touch(struct workload *workload, struct error *error)
{
    struct toucher *toucher = (struct toucher *)workload;
    (void)error;
    for (size_t i = 0; i < PAGES; i++) {
        toucher->pages[i * toucher->page_bytes] = 1;
    }
    for (size_t word = 0; word < WATCHED; word++) {
        for (size_t i = 0; i < WRITES + word; i++) {
            toucher->watched[word] = i;
        }
    }
    for (size_t i = 0; i < READS; i++) {
        (void)toucher->watched[0];
    }
    munmap((void *)toucher->pages, PAGES * toucher->page_bytes);
    return true;
}

static bool is_allowed(const struct counter *counter)
{
    struct perf_system system = real_perf_system();
    int descriptor = system.open(&system, &counter->attributes, -1);
    if (descriptor < 0) {
        printf("skipped: %s cannot be counted here\n", counter->name);
        return false;
    }
    system.close(&system, descriptor);
    return true;
}

static struct counter counter_named(const char *name)
{
    const struct host_cpu host = host_cpu_read("");
    struct counter counter;
    struct error error;
    REQUIRE_OK(counter_encode(&counter, name, &host, false, &error), &error);
    return counter;
}

static struct measurement counted(struct toucher *toucher, const struct counter *counters,
                                  size_t count)
{
    struct perf_system system = real_perf_system();
    const struct host_cpu host = host_cpu_read("");
    struct measurement run = measurement_empty(TOOL_COUNTERS);
    struct error error;
    toucher->workload = (struct workload){.prepare = map_pages, .run = touch};
    toucher->page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    const struct counting counting = {&system, &host, &toucher->workload, counters, count, 3};
    REQUIRE_OK(count_in_groups(&counting, &run, &error), &error);
    return run;
}

TEST(each_fresh_page_faults_once)
{
    struct toucher toucher = {0};
    const struct counter counter = counter_named("page-faults");
    if (is_allowed(&counter)) {
        struct measurement run = counted(&toucher, &counter, 1);
        /* A sanitizer's shadow of the pages faults too. */
        CU_ASSERT(run.events[0].value >= PAGES && run.events[0].value <= 1.15 * PAGES);
        measurement_free(&run);
    }
}

/* x86 has four watchpoints, so these take two groups. */
TEST(watchpoints_count_exactly)
{
    struct toucher toucher = {0};
    struct counter counters[WATCHED];
    for (size_t i = 0; i < WATCHED; i++) {
        char name[64];
        snprintf(name, sizeof name, "mem:%#" PRIxPTR "/8:%s", (uintptr_t)&toucher.watched[i],
                 i == 0 ? "rw" : "w");
        counters[i] = counter_named(name);
    }
#ifdef __x86_64__
    if (is_allowed(&counters[0])) {
        struct measurement run = counted(&toucher, counters, WATCHED);
        for (size_t i = 0; i < WATCHED; i++) {
            CHECK_EQUAL(run.events[i].value, WRITES + (i == 0 ? READS : i));
        }
        measurement_free(&run);
    }
#endif
    CHECK_EQUAL(counters[1].attributes.bp_addr, (uintptr_t)&toucher.watched[1]);
}
