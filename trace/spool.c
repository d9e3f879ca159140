/* Replay for sources that can be played only once. */
#include "trace/base/temporary.h"
#include "trace/native/reader.h"
#include "trace/native/writer.h"
#include "trace/open.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool record(struct source *source, uint64_t limit, FILE *stream, struct error *error)
{
    struct native_writer *writer =
        native_writer_new(stream, "the temporary copy of the trace (in TMPDIR)", error);
    bool recorded = writer && source->play(source, 0, limit, native_writer_sink(writer), error) &&
                    native_writer_finish(writer, error);
    native_writer_free(writer);
    return recorded;
}

static struct source *reopen(FILE *stream, const char *name, struct error *error)
{
    rewind(stream);
    int descriptor = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) {
        error_set(error, "cannot reopen the temporary copy of the trace: %s", strerror(errno));
        return NULL;
    }
    struct input *input = input_from_descriptor(descriptor, error);
    return input ? native_open(input, name, NATIVE_SPOOLED, error) : NULL;
}

bool trace_make_seekable(struct source **source, uint64_t limit, struct error *error)
{
    struct source *original = *source;
    if (source_can_seek(original)) {
        return true;
    }
    FILE *stream = temporary_file(error);
    if (!stream) {
        return false;
    }
    struct source *copy =
        record(original, limit, stream, error) ? reopen(stream, original->name, error) : NULL;
    fclose(stream);
    if (!copy) {
        return false;
    }
    copy->format = original->format;
    for (size_t i = 0; i < original->note_count; i++) {
        source_add_note(copy, "%s", original->notes[i]);
    }
    source_close(original);
    *source = copy;
    return true;
}
