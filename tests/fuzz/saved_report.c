/* Reports saved from perf, likwid and cachegrind: one that is accepted has a run. */
#include "tests/fuzz/target.h"

#include "validate/saved/saved.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {""};
    struct saved_report report = {0};
    if (saved_report_parse(&report, "fuzzed.txt", data, size, &error)) {
        assert(report.run_count > 0);
    } else {
        assert(strstr(error.message, "fuzzed.txt"));
    }
    saved_report_free(&report);
    return 0;
}
