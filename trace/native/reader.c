#include "trace/native/reader.h"

#include "trace/native/decoder.h"
#include "trace/slice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

_Static_assert((int)PAYLOAD_PADDING <= INPUT_PADDING && (int)MAX_PAYLOAD_BYTES <= INPUT_CAPACITY,
               "a block is decoded where the input holds it");

/* The start of a block. */
struct cursor {
    uint64_t offset;
    uint32_t sequence;
    struct source_totals before;
};

/* Passes on what lies between two positions. */
struct window {
    struct sink sink;
    struct sink *next;
    uint64_t position;
    uint64_t markers_from; /* markers before this have been delivered already */
    uint64_t from;
    uint64_t to;
    bool refused; /* the failure is the next sink's, not the file's */
};

struct native_reader {
    struct source source;
    struct input *input;
    enum native_origin origin;
    struct cursor cursor; /* of the block in which the previous play stopped */
    uint64_t played_to;
    ZSTD_DCtx *zstd;
    struct decoder decoder;
    uint8_t payload[MAX_PAYLOAD_BYTES + PAYLOAD_PADDING];
};

static const struct cursor first_block = {.offset = FILE_HEADER_BYTES};

static bool window_take_batch(struct sink *sink, const struct batch *batch, struct error *error)
{
    struct window *window = (struct window *)sink;
    uint64_t start = window->position;
    window->position += batch_access_count(batch);
    if (start < window->to && window->position > window->from) {
        uint64_t from = window->from > start ? window->from - start : 0;
        window->refused = !slice_batch(batch, from, window->to - start, window->next, error);
    }
    return !window->refused;
}

static bool window_take_marker(struct sink *sink, const struct marker *marker, struct error *error)
{
    struct window *window = (struct window *)sink;
    uint64_t from = marker->kind == MARKER_FRESH_PAGES ? window->from : window->markers_from;
    return window->position < from || window->position >= window->to ||
           window->next->take_marker(window->next, marker, error);
}

/* The next bytes of the file; NULL if there are not that many. */
static const uint8_t *take(struct input *input, size_t count, struct error *error)
{
    if (!input_fill(input, count, error)) {
        return NULL;
    }
    if (input_waiting(input) < count) {
        uint64_t length = input_can_seek(input) ? input->file_bytes : input->bytes_read;
        error_set(error,
                  "the trace is truncated: it ends after %" PRIu64 " bytes, with no end record",
                  length);
        return NULL;
    }
    input->next += count;
    return input->next - count;
}

static bool check_end(struct native_reader *reader, const struct cursor *cursor,
                      const struct block_header *end, struct error *error)
{
    if (memcmp(&end->totals, &cursor->before, sizeof end->totals) != 0) {
        return FAIL(error, "the trace is damaged: its blocks do not add up to its end record");
    }
    if (end->totals.accesses == 0 && reader->origin == NATIVE_FROM_USER) {
        return FAIL(error, "the trace holds no accesses");
    }
    return input_fill(reader->input, 1, error) &&
           (input_waiting(reader->input) == 0 ||
            FAIL(error, "more data follows the end record; native traces cannot be concatenated"));
}

static bool read_header(struct native_reader *reader, const struct cursor *cursor,
                        struct block_header *header, struct error *error)
{
    struct input *input = reader->input;
    if (input_offset(input) != cursor->offset) {
        input_seek(input, cursor->offset);
    }
    const uint8_t *bytes = take(input, BLOCK_HEADER_BYTES, error);
    if (!bytes || !block_header_load(header, bytes, error)) {
        return false;
    }
    if (header->sequence != cursor->sequence) {
        return FAIL(error, "the trace is damaged: block %u stands where block %u belongs",
                    header->sequence, cursor->sequence);
    }
    if (header->flags & BLOCK_END) {
        return check_end(reader, cursor, header, error);
    }
    struct source_totals after = cursor->before;
    return totals_add(&after, &header->totals, error);
}

static const uint8_t *read_payload(struct native_reader *reader, const struct block_header *header,
                                   struct error *error)
{
    const uint8_t *stored = take(reader->input, header->stored_bytes, error);
    if (!stored) {
        return NULL;
    }
    if (native_checksum(stored, header->stored_bytes) != header->stored_checksum) {
        error_set(error, "the trace is damaged: block %u fails its checksum", header->sequence);
        return NULL;
    }
    if (!(header->flags & BLOCK_COMPRESSED)) {
        return stored;
    }
    if (ZSTD_decompressDCtx(reader->zstd, reader->payload, header->payload_bytes, stored,
                            header->stored_bytes) != header->payload_bytes) {
        error_set(error, "the trace is damaged: block %u does not decompress", header->sequence);
        return NULL;
    }
    return reader->payload;
}

static bool advance(struct cursor *cursor, const struct block_header *header, struct error *error)
{
    cursor->offset += BLOCK_HEADER_BYTES + header->stored_bytes;
    cursor->sequence++;
    return totals_add(&cursor->before, &header->totals, error);
}

static bool play_block(struct native_reader *reader, const struct block_header *header,
                       struct window *window, struct error *error)
{
    uint64_t start = reader->cursor.before.accesses;
    bool is_before = start + header->totals.accesses < window->from;
    if (is_before && !(header->flags & BLOCK_HAS_MARKERS) && input_can_seek(reader->input)) {
        return true;
    }
    /* Without the accesses a marker's position is unknown, which matters in a half-played block. */
    bool markers_only = is_before && start >= window->markers_from;
    const uint8_t *payload = read_payload(reader, header, error);
    window->position = start;
    return payload &&
           decoder_play(&reader->decoder, header, payload, markers_only, &window->sink, error);
}

static bool play_blocks(struct native_reader *reader, struct window *window, struct error *error)
{
    struct cursor *cursor = &reader->cursor;
    struct block_header header;
    while (read_header(reader, cursor, &header, error)) {
        if (header.flags & BLOCK_END) {
            return true;
        }
        if (!play_block(reader, &header, window, error)) {
            return false;
        }
        reader->source.progress = input_progress(reader->input);
        if (cursor->before.accesses + header.totals.accesses >= window->to) {
            return true;
        }
        if (!advance(cursor, &header, error)) {
            return false;
        }
    }
    return false;
}

static bool fail_at(const char *name, uint64_t offset, struct error *error)
{
    return FAIL_AT(error, "%s: offset %" PRIu64, name, offset);
}

static bool play(struct source *source, uint64_t from, uint64_t to, struct sink *sink,
                 struct error *error)
{
    struct native_reader *reader = (struct native_reader *)source;
    if (from < reader->played_to) {
        reader->cursor = first_block;
        reader->played_to = 0;
    }
    struct window window = {
        .sink = {window_take_batch, window_take_marker},
        .next = sink,
        .markers_from = reader->played_to,
        .from = from,
        .to = MAX_OF(from, to),
    };
    reader->decoder.tally = from == 0 && to == SOURCE_END ? source->fetch_tally : NULL;
    bool played = play_blocks(reader, &window, error);
    reader->played_to = played ? window.to : SOURCE_END;
    return played || (!window.refused && fail_at(source->name, reader->cursor.offset, error));
}

static bool measure(struct source *source, struct source_totals *totals, struct error *error)
{
    struct native_reader *reader = (struct native_reader *)source;
    struct cursor cursor = first_block;
    struct block_header header;
    while (read_header(reader, &cursor, &header, error)) {
        if (header.flags & BLOCK_END) {
            *totals = header.totals;
            return true;
        }
        if (!advance(&cursor, &header, error)) {
            break;
        }
    }
    return fail_at(source->name, cursor.offset, error);
}

static void destroy(struct source *source)
{
    struct native_reader *reader = (struct native_reader *)source;
    input_close(reader->input);
    ZSTD_freeDCtx(reader->zstd);
    free(reader);
}

bool native_recognises(const struct input *input)
{
    size_t compared = MIN_OF(input_waiting(input), NATIVE_MAGIC_BYTES);
    size_t wrong = 0;
    for (size_t i = 0; i < compared; i++) {
        wrong += input->next[i] != (uint8_t)NATIVE_MAGIC[i];
    }
    return compared > 0 && wrong <= (compared == NATIVE_MAGIC_BYTES);
}

static bool start(struct native_reader *reader, const char *name, struct error *error)
{
    reader->source = (struct source){
        .play = play,
        .measure = input_can_seek(reader->input) ? measure : NULL,
        .destroy = destroy,
        .name = strdup(name),
        .format = "native",
        .progress = input_progress(reader->input),
    };
    reader->cursor = first_block;
    reader->zstd = ZSTD_createDCtx();
    if (!reader->source.name || !reader->zstd) {
        return out_of_memory(error);
    }
    const uint8_t *header = take(reader->input, FILE_HEADER_BYTES, error);
    return (header && file_header_check(header, error)) || fail_at(name, 0, error);
}

struct source *native_open(struct input *input, const char *name, enum native_origin origin,
                           struct error *error)
{
    struct native_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        input_close(input);
        out_of_memory(error);
        return NULL;
    }
    reader->input = input;
    reader->origin = origin;
    if (!start(reader, name, error)) {
        source_close(&reader->source);
        return NULL;
    }
    return &reader->source;
}
