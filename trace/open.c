#include "trace/open.h"

#include "trace/native/reader.h"

#include <string.h>

const struct format_info *trace_format_at(size_t index)
{
    static const struct format_info native = {"bin", "cachesim's own", true};
    return index == 0 ? &native : NULL;
}

struct source *trace_open(const char *path, const char *format, struct error *error)
{
    (void)format;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    struct input *input = input_open(path, error);
    if (!input) {
        error_locate(error, "%s", name);
        return NULL;
    }
    return native_open(input, name, error);
}
