#include "trace/formats/file_source.h"

#include <stdlib.h>
#include <string.h>

static void destroy(struct source *source)
{
    input_close(((struct file_source *)source)->input);
    free(source);
}

struct file_source *file_source_new(size_t size, struct input *input, const char *name,
                                    struct error *error)
{
    struct file_source *file = calloc(1, size);
    char *own_name = strdup(name);
    if (!file || !own_name) {
        free(file);
        free(own_name);
        input_close(input);
        out_of_memory(error);
        return NULL;
    }
    file->source.destroy = destroy;
    file->source.name = own_name;
    file->source.progress = input_progress(input) < 0 ? -1 : 0;
    file->input = input;
    return file;
}

bool file_source_deliver(struct file_source *file, size_t count, uint64_t to, struct sink *sink,
                         struct error *error)
{
    if (file->parser.remark) {
        source_add_note(&file->source, "%s", file->parser.remark);
        file->parser.remark = NULL;
    }
    struct run run = {file->accesses, NULL, MIN_OF(count, to - file->position), 1};
    file->position += run.length;
    file->source.progress = input_progress(file->input);
    return run.length == 0 || sink_take_run(sink, &run, error);
}

bool file_source_check_end(const struct file_source *file, struct error *error)
{
    return file->position > 0 || FAIL(error, "%s: the file holds no accesses (read as %s)",
                                      file->source.name, file->source.format);
}
