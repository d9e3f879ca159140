#include "trace/native/writer.h"

#include "trace/native/encoder.h"
#include "trace/native/loop_finder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 2
};

struct native_writer {
    struct sink blocks; /* takes what the finder passes on */
    FILE *stream;
    const char *name;
    uint32_t sequence;
    struct source_totals totals;
    ZSTD_CCtx *zstd;
    struct loop_finder finder;
    struct encoder encoder;
    uint8_t payload[MAX_PAYLOAD_BYTES];
    uint8_t compressed[MAX_PAYLOAD_BYTES];
};

static bool cannot_write(const struct native_writer *writer, struct error *error)
{
    return FAIL(error, "%s: cannot write: %s", writer->name, strerror(errno));
}

static bool put(struct native_writer *writer, const uint8_t *bytes, size_t length,
                struct error *error)
{
    return fwrite(bytes, 1, length, writer->stream) == length || cannot_write(writer, error);
}

static bool put_header(struct native_writer *writer, struct block_header header,
                       struct error *error)
{
    uint8_t bytes[BLOCK_HEADER_BYTES];
    header.sequence = writer->sequence++;
    block_header_store(&header, bytes);
    return put(writer, bytes, sizeof bytes, error);
}

/* Decompressing costs every later run time, so it has to save a third of the bytes. */
static const uint8_t *choose_stored_form(struct native_writer *writer, struct block_header *header)
{
    size_t length = ZSTD_compressCCtx(writer->zstd, writer->compressed, sizeof writer->compressed,
                                      writer->payload, header->payload_bytes, ZSTD_LEVEL);
    if (ZSTD_isError(length) || length > header->payload_bytes / 3 * 2) {
        header->stored_bytes = header->payload_bytes;
        return writer->payload;
    }
    header->flags |= BLOCK_COMPRESSED;
    header->stored_bytes = length;
    return writer->compressed;
}

static bool end_block(struct native_writer *writer, struct error *error)
{
    struct block_header header = {
        .flags = writer->encoder.has_markers ? BLOCK_HAS_MARKERS : 0,
        .payload_bytes = encoder_assemble(&writer->encoder, writer->payload),
        .totals = writer->encoder.totals,
    };
    encoder_reset(&writer->encoder);
    const uint8_t *stored = choose_stored_form(writer, &header);
    header.stored_checksum = native_checksum(stored, header.stored_bytes);
    return totals_add(&writer->totals, &header.totals, error) &&
           put_header(writer, header, error) && put(writer, stored, header.stored_bytes, error);
}

static bool make_room(struct native_writer *writer, struct error *error)
{
    return !encoder_is_full(&writer->encoder) || end_block(writer, error);
}

static bool take_run(struct native_writer *writer, const struct run *run, struct error *error)
{
    if (run->iterations > 1) {
        return make_room(writer, error) && encoder_add_loop(&writer->encoder, run, error);
    }
    for (size_t done = 0; done < run->length; done += MAX_RECORD_ACCESSES) {
        size_t count = MIN_OF(run->length - done, MAX_RECORD_ACCESSES);
        if (!make_room(writer, error) ||
            !encoder_add_plain(&writer->encoder, run->accesses + done, count, error)) {
            return false;
        }
    }
    return true;
}

static bool take_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    for (size_t i = 0; i < batch->run_count; i++) {
        if (!take_run((struct native_writer *)sink, &batch->runs[i], error)) {
            return false;
        }
    }
    return true;
}

static bool take_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    struct native_writer *writer = (struct native_writer *)sink;
    return make_room(writer, error) && encoder_add_marker(&writer->encoder, marker, error);
}

static bool start(struct native_writer *writer, struct error *error)
{
    writer->blocks = (struct sink){take_batch, take_marker};
    loop_finder_start(&writer->finder, &writer->blocks);
    encoder_reset(&writer->encoder);
    writer->zstd = ZSTD_createCCtx();
    if (!writer->zstd) {
        return out_of_memory(error);
    }
    uint8_t header[FILE_HEADER_BYTES];
    file_header_store(header);
    return put(writer, header, sizeof header, error);
}

struct native_writer *native_writer_new(FILE *stream, const char *name, struct error *error)
{
    struct native_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        out_of_memory(error);
        return NULL;
    }
    writer->stream = stream;
    writer->name = name;
    if (!start(writer, error)) {
        native_writer_free(writer);
        return NULL;
    }
    return writer;
}

struct sink *native_writer_sink(struct native_writer *writer)
{
    return &writer->finder.sink;
}

bool native_writer_finish(struct native_writer *writer, struct error *error)
{
    if (!loop_finder_flush(&writer->finder, error) ||
        !(encoder_is_empty(&writer->encoder) || end_block(writer, error))) {
        return false;
    }
    struct block_header end = {.flags = BLOCK_END, .totals = writer->totals};
    return put_header(writer, end, error) &&
           (fflush(writer->stream) == 0 || cannot_write(writer, error));
}

void native_writer_free(struct native_writer *writer)
{
    if (writer) {
        ZSTD_freeCCtx(writer->zstd);
        free(writer);
    }
}
