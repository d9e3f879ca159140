#include "sim/engine/survey.h"

#include <string.h>

/* UINT64_MAX if the stream wraps round the address space. */
static uint64_t highest_in_stream(uint64_t first, int64_t stride, uint64_t iterations)
{
    __int128 last = (__int128)first + (__int128)stride * (iterations - 1);
    return last < 0 || last > UINT64_MAX ? UINT64_MAX : MAX_OF(first, (uint64_t)last);
}

static void count_like(struct survey *survey, struct site_counts *sites, size_t site_count,
                       const struct access *access, uint64_t count)
{
    survey->of_kind[access->kind] += count;
    survey->has_other_threads |= access->thread != 0;
    sites[access->site < site_count ? access->site : 0].accesses[access->kind] += count;
}

static bool are_alike(const struct access *a, const struct access *b)
{
    return memcmp(&a->site, &b->site, sizeof *a - offsetof(struct access, site)) == 0;
}

struct survey survey_batch(const struct batch *batch, struct counts *counts, size_t site_count)
{
    struct survey survey = {0};
    uint64_t highest = 0;
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        const struct access *end = run->accesses + run->length;
        for (const struct access *first = run->accesses, *next = first; next < end; first = next) {
            do {
                highest = MAX_OF(highest, next->address);
            } while (++next < end && are_alike(first, next));
            count_like(&survey, counts->sites, site_count, first, (next - first) * run->iterations);
        }
        for (size_t i = 0; run->iterations > 1 && i < run->length; i++) {
            uint64_t top =
                highest_in_stream(run->accesses[i].address, run->strides[i], run->iterations);
            highest = MAX_OF(highest, top);
        }
    }
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        counts->total.accesses[kind] += survey.of_kind[kind];
    }
    survey.highest_address = highest;
    return survey;
}
