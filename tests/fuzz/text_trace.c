/* Other tools' traces, text and binary: by detection, and then as one format by name. */
#include "tests/fuzz/trace_check.h"

#include "trace/open.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_trace(data, size, NULL);
    const struct format_info *format = trace_format_at(size % 32);
    if (format) {
        check_trace(data, size, format->name);
    }
    return 0;
}
