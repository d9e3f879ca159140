/* The source for any format of fixed-size records. */
#include "trace/formats/file_source.h"

#include <inttypes.h>

struct binary_source {
    struct file_source file;
    struct binary_format format;
};

/* Stops at a bad record, leaving it waiting. */
static bool decode_batch(struct binary_source *binary, size_t *count)
{
    struct file_source *file = &binary->file;
    struct input *input = file->input;
    *count = 0;
    while (input_waiting(input) >= binary->format.record_bytes &&
           *count + MAX_RECORD_YIELD <= FILE_BATCH) {
        int made = binary->format.decode(&file->parser, input->next, &file->accesses[*count]);
        if (made < 0) {
            return false;
        }
        *count += made;
        input->next += binary->format.record_bytes;
    }
    return true;
}

static bool fail_here(const struct file_source *file, struct error *error)
{
    return FAIL_AT(error, "%s: offset %" PRIu64, file->source.name, input_offset(file->input));
}

static bool check_end(struct binary_source *binary, struct error *error)
{
    struct file_source *file = &binary->file;
    if (input_waiting(file->input) > 0) {
        error_set(error,
                  "the trace is truncated: its last record has %zu of %zu bytes (read as %s)",
                  input_waiting(file->input), binary->format.record_bytes, file->source.format);
        return fail_here(file, error);
    }
    if (file->parser.open_parts > 0) {
        source_add_note(&file->source, "The trace lacks its closing record, so it was cut short.");
    }
    return file_source_check_end(file, error);
}

static bool play(struct source *source, uint64_t from, uint64_t to, struct sink *sink,
                 struct error *error)
{
    (void)from;
    struct binary_source *binary = (struct binary_source *)source;
    struct file_source *file = &binary->file;
    size_t record_bytes = binary->format.record_bytes;
    while (file->position < to) {
        if (input_waiting(file->input) < record_bytes &&
            !input_fill(file->input, CHUNK_BYTES, error)) {
            return fail_here(file, error);
        }
        if (input_waiting(file->input) < record_bytes) {
            return check_end(binary, error);
        }
        size_t count;
        bool decoded = decode_batch(binary, &count);
        if (!file_source_deliver(file, count, to, sink, error)) {
            return false;
        }
        if (!decoded && file->position < to) {
            error_set(error, "%s (read as %s)", file->parser.complaint, source->format);
            return fail_here(file, error);
        }
    }
    return true;
}

struct source *binary_open(struct input *input, const char *name, const struct trace_format *format,
                           struct error *error)
{
    struct binary_source *binary =
        (struct binary_source *)file_source_new(sizeof *binary, input, name, error);
    if (!binary) {
        return NULL;
    }
    struct source *source = &binary->file.source;
    binary->format = format->binary;
    source->play = play;
    source->format = format->info.name;
    if (format->note) {
        source_add_note(source, "%s", format->note);
    }
    return source;
}
