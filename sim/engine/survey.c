#include "sim/engine/survey.h"

/* UINT64_MAX if the stream wraps round the address space. */
static uint64_t highest_in_stream(uint64_t first, int64_t stride, uint64_t iterations)
{
    __int128 last = (__int128)first + (__int128)stride * (iterations - 1);
    return last < 0 || last > UINT64_MAX ? UINT64_MAX : MAX_OF(first, (uint64_t)last);
}

ALWAYS_INLINE void survey_run(struct survey *survey, struct site_counts *sites, size_t site_count,
                              const struct run *run, uint64_t iterations)
{
    uint64_t highest = survey->highest_address;
    unsigned threads = 0;
    const struct access *accesses = run->accesses;
    for (size_t i = 0, length = run->length; i < length; i++) {
        struct access access = accesses[i];
        uint64_t top = iterations == 1
                           ? access.address
                           : highest_in_stream(access.address, run->strides[i], iterations);
        highest = MAX_OF(highest, top);
        threads |= access.thread;
        survey->of_kind[access.kind] += iterations;
        sites[access.site < site_count ? access.site : 0].accesses[access.kind] += iterations;
    }
    survey->highest_address = highest;
    survey->has_other_threads |= threads != 0;
}

struct survey survey_batch(const struct batch *batch, struct counts *counts, size_t site_count)
{
    struct survey survey = {0};
    uint64_t plain = 0;
    for (const struct run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->iterations == 1) {
            survey_run(&survey, counts->sites, site_count, run, 1);
            plain += run->length;
        } else {
            survey_run(&survey, counts->sites, site_count, run, run->iterations);
        }
    }
    uint64_t all = 0;
    for (int kind = 0; kind < ACCESS_KINDS; kind++) {
        counts->total.accesses[kind] += survey.of_kind[kind];
        all += survey.of_kind[kind];
    }
    survey.is_mostly_loops = all > 2 * plain;
    return survey;
}
