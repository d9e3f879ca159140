#include "validate/counters/encode.h"

#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CACHE(cache, operation, result)                                                         \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

static const struct {
    const char *name;
    uint32_t type;
    uint64_t config;
} generic_codes[] = {
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"L1-dcache-loads", CACHE(L1D, READ, ACCESS)},
    {"L1-dcache-load-misses", CACHE(L1D, READ, MISS)},
    {"L1-dcache-stores", CACHE(L1D, WRITE, ACCESS)},
    {"L1-dcache-store-misses", CACHE(L1D, WRITE, MISS)},
    {"L1-dcache-prefetches", CACHE(L1D, PREFETCH, ACCESS)},
    {"L1-dcache-prefetch-misses", CACHE(L1D, PREFETCH, MISS)},
    {"L1-icache-loads", CACHE(L1I, READ, ACCESS)},
    {"L1-icache-load-misses", CACHE(L1I, READ, MISS)},
    {"LLC-loads", CACHE(LL, READ, ACCESS)},
    {"LLC-load-misses", CACHE(LL, READ, MISS)},
    {"LLC-stores", CACHE(LL, WRITE, ACCESS)},
    {"LLC-store-misses", CACHE(LL, WRITE, MISS)},
    {"dTLB-loads", CACHE(DTLB, READ, ACCESS)},
    {"dTLB-load-misses", CACHE(DTLB, READ, MISS)},
    {"dTLB-stores", CACHE(DTLB, WRITE, ACCESS)},
    {"dTLB-store-misses", CACHE(DTLB, WRITE, MISS)},
    {"iTLB-loads", CACHE(ITLB, READ, ACCESS)},
    {"iTLB-load-misses", CACHE(ITLB, READ, MISS)},
};

/* Linux knows each CPU's code for a generic event, and keeps that knowledge up to date. */
static bool encode_generic(const char *name, const struct host_cpu *host,
                           struct perf_event_attr *attributes)
{
    for (size_t i = 0; i < COUNT_OF(generic_codes); i++) {
        if (event_name_in(name, generic_codes[i].name)) {
            attributes->type = generic_codes[i].type;
            attributes->config = generic_codes[i].config;
            if (attributes->type != PERF_TYPE_SOFTWARE) {
                attributes->config |= (uint64_t)host->core_pmu_type << 32;
            }
            return true;
        }
    }
    return false;
}

/* "0x601040/8:w" */
static bool encode_watchpoint(const char *text, struct perf_event_attr *attributes,
                              struct error *error)
{
    char *end;
    attributes->type = PERF_TYPE_BREAKPOINT;
    attributes->bp_addr = strtoull(text, &end, 0);
    bool has_address = end > text;
    attributes->bp_len = *end == '/' ? strtoull(end + 1, &end, 10) : HW_BREAKPOINT_LEN_4;
    attributes->bp_type = strcmp(end, ":w") == 0 ? HW_BREAKPOINT_W : HW_BREAKPOINT_RW;
    return (has_address && (!*end || !strcmp(end, ":w") || !strcmp(end, ":rw"))) ||
           FAIL(error, "write a watchpoint like mem:0x601040/8:w or mem:0x601040/8:rw");
}

static bool encode(struct counter *counter, const struct event_name *name,
                   const struct host_cpu *host, struct error *error)
{
    const struct event *event = event_find(host->family, name);
    event = event && (event->families & host->family) ? event : NULL;
    counter->flags = event ? event->flags : 0;
    if (name->efficiency_core) {
        return FAIL(error, "only the performance cores are measured");
    }
    if (!name->is_raw && event && encode_generic(event->name, host, &counter->attributes)) {
        return true;
    }
    if (name->is_raw || (event && event->raw)) {
        counter->attributes.type = host->is_hybrid ? host->core_pmu_type : PERF_TYPE_RAW;
        counter->attributes.config = name->is_raw ? name->raw : event->raw;
        return true;
    }
    if (strncmp(name->base, "mem:", 4) == 0) {
        return encode_watchpoint(name->base + 4, &counter->attributes, error);
    }
    /* libpfm4 has modifiers of its own, such as :e for edges. */
    return pfm_encode(name->pmu[0] ? name->base : counter->name, &counter->attributes, error);
}

bool counter_encode(struct counter *counter, const char *name, const struct host_cpu *host,
                    bool with_kernel_mode, struct error *error)
{
    const struct event_name parsed = event_name_parse(name);
    *counter = (struct counter){0};
    snprintf(counter->name, sizeof counter->name, "%s", name);
    if (!encode(counter, &parsed, host, error)) {
        return FAIL_AT(error, "event '%.200s'", name);
    }
    struct perf_event_attr *attributes = &counter->attributes;
    attributes->size = sizeof *attributes;
    attributes->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attributes->inherit = true;
    attributes->exclude_hv = true;
    attributes->exclude_guest = true; /* Apple's PMU refuses an event without it */
    attributes->exclude_user = parsed.kernel_only;
    with_kernel_mode |= parsed.kernel_only || parsed.both_modes;
    attributes->exclude_kernel = parsed.user_only || !with_kernel_mode;
    return true;
}
