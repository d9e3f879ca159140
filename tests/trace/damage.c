/* Native traces that are damaged, too new or past the limits. */
#include "tests/trace/files.h"

#include "trace/base/little_endian.h"
#include "trace/base/random.h"
#include "trace/native/layout.h"

#include <stdio.h>
#include <unistd.h>

static struct error refusal_of_bytes(const uint8_t *data, size_t length)
{
    return refusal_of(scratch_file("damaged.bin", data, length).text, NULL);
}

TEST(a_flipped_bit_in_any_byte_is_refused_with_the_place)
{
    struct bytes trace = read_bytes(source_path("tests/trace/version1.bin").text);
    for (size_t at = 0; at < trace.length; at++) {
        trace.data[at] ^= 1 << at % 8;
        struct error error = refusal_of_bytes(trace.data, trace.length);
        CHECK_CONTAINS(error.message, "damaged.bin: offset ");
        CHECK_CONTAINS(error.message + strlen(scratch_path("damaged.bin").text), "damaged");
        trace.data[at] ^= 1 << at % 8;
    }
    free(trace.data);
}

TEST(a_cut_anywhere_is_refused)
{
    struct bytes trace = read_bytes(source_path("tests/trace/version1.bin").text);
    CHECK_CONTAINS(refusal_of_bytes(trace.data, 0).message, "empty");
    for (size_t length = 1; length < trace.length; length++) {
        char expected[64];
        snprintf(expected, sizeof expected, "truncated: it ends after %zu bytes", length);
        CHECK_CONTAINS(refusal_of_bytes(trace.data, length).message, expected);
    }
    CHECK_CONTAINS(refusal_of_bytes(trace.data, trace.length + 1).message, "more data follows");
    free(trace.data);
}

/* Noise does not compress, so the first blocks are all of one length. */
static struct bytes trace_of_several_blocks(size_t *block_bytes)
{
    struct test_path path = scratch_path("blocks.bin");
    struct trace_writer *writer = start_trace(path.text, NULL);
    for (uint64_t i = 0; i < 120000; i++) {
        write_accesses(writer, &(struct access){.address = random_mix(i), .size = 1}, 1);
    }
    finish_trace(writer);
    struct bytes trace = read_bytes(path.text);
    *block_bytes = BLOCK_HEADER_BYTES + load_u32(trace.data + FILE_HEADER_BYTES + 8);
    return trace;
}

TEST(a_dropped_or_swapped_block_is_refused)
{
    size_t length;
    struct bytes trace = trace_of_several_blocks(&length);
    uint8_t *first = trace.data + FILE_HEADER_BYTES;
    CHECK_CONTAINS(refusal_of_bytes(trace.data, FILE_HEADER_BYTES + length).message, "truncated");

    struct bytes swapped = read_bytes(scratch_path("blocks.bin").text);
    size_t second_length = BLOCK_HEADER_BYTES + load_u32(first + length + 8);
    memcpy(swapped.data + FILE_HEADER_BYTES, first + length, second_length);
    memcpy(swapped.data + FILE_HEADER_BYTES + second_length, first, length);
    CHECK_CONTAINS(refusal_of_bytes(swapped.data, swapped.length).message,
                   "offset 16: the trace is damaged: block 1 stands where block 0 belongs");

    uint8_t *third = first + length + second_length;
    memmove(first + length, third, trace.data + trace.length - third);
    CHECK_CONTAINS(refusal_of_bytes(trace.data, trace.length - second_length).message,
                   "block 2 stands where block 1 belongs");
    free(swapped.data);
    free(trace.data);
}

TEST(skipping_reads_only_the_headers_of_blocks)
{
    size_t length;
    struct bytes trace = trace_of_several_blocks(&length);
    trace.data[length / 2] ^= 1;
    struct error error;
    struct source *source = open_trace(scratch_file("skip", trace.data, trace.length).text, NULL);
    struct recorder recorder = recorder_new();
    REQUIRE_OK(source->play(source, 119999, SOURCE_END, &recorder.sink, &error), &error);
    check_recorded(&recorder, &(struct access){.address = random_mix(119999), .size = 1}, 1);
    CU_ASSERT(!source->play(source, 0, 1, &recorder.sink, &error));
    recorder_free(&recorder);
    source_close(source);
    free(trace.data);
}

TEST(a_trace_of_no_accesses_is_refused)
{
    struct test_path path = scratch_path("none.bin");
    finish_trace(start_trace(path.text, NULL));
    CHECK_CONTAINS(refusal_of(path.text, NULL).message, "holds no accesses");
}

TEST(a_newer_version_is_named)
{
    uint8_t header[FILE_HEADER_BYTES];
    file_header_store(header);
    store_u32(header + 8, 2);
    store_u32(header + 12, native_checksum(header, 12));
    CHECK_CONTAINS(refusal_of_bytes(header, sizeof header).message,
                   "format version 2, and this cachesim reads version 1");
}

/* A trace of one block with sound checksums, one slot and one step. */
static struct error refusal_of_block(const uint8_t *slot, const uint8_t *records, size_t length,
                                     uint64_t reads)
{
    enum {
        SLOT_BYTES = 6
    };
    uint8_t file[512] = {0};
    uint8_t *payload = file + FILE_HEADER_BYTES + BLOCK_HEADER_BYTES;
    store_u32(payload + 4 * (size_t)SECTION_SLOTS, SLOT_BYTES);
    store_u32(payload + 4 * (size_t)SECTION_RECORDS, length);
    store_u32(payload + 4 * (size_t)SECTION_STEPS, 2);
    memcpy(mempcpy(payload + SECTION_TABLE_BYTES, slot, SLOT_BYTES), records, length);
    struct block_header header = {.totals.of_kind[ACCESS_READ] = reads};
    header.stored_bytes = header.payload_bytes = SECTION_TABLE_BYTES + SLOT_BYTES + length + 2;
    header.stored_checksum = native_checksum(payload, header.stored_bytes);
    file_header_store(file);
    block_header_store(&header, file + FILE_HEADER_BYTES);
    struct block_header end = {.sequence = 1, .flags = BLOCK_END, .totals = header.totals};
    block_header_store(&end, payload + header.stored_bytes);
    return refusal_of_bytes(file, payload + header.stored_bytes + BLOCK_HEADER_BYTES - file);
}

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})
#define RECORD(type, argument) ((argument) << RECORD_TYPE_BITS | (type))

TEST(the_reader_enforces_the_limits)
{
    const uint8_t slot[6] = {ACCESS_READ, 8};
    const uint8_t sizeless[6] = {ACCESS_READ, 0};
    const uint8_t unknown[6] = {ACCESS_KINDS, 8};
    const uint8_t loop = RECORD(RECORD_LOOP, 1);
    const uint8_t array = RECORD(RECORD_MARKER, MARKER_ARRAY);
    CHECK_EQUAL(strlen(refusal_of_block(slot, BYTES(loop, 5), 5).message), 0);
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(loop, 5), 4).message, "more accesses than");
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(loop, 5), 6).message, "fewer accesses than");
    CHECK_CONTAINS(refusal_of_block(sizeless, BYTES(loop, 5), 5).message, "an access of 0 bytes");
    CHECK_CONTAINS(refusal_of_block(unknown, BYTES(loop, 5), 5).message, "not a kind of access");
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(loop, 0x81, 0x80, 0x80, 0x80, 0x10), 5).message,
                   "4294967297 iterations is outside the limits");
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(0x85, 2, 5), 5).message, "of 65 streams");
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(array, 0x80, 0x80, 0x40), 5).message,
                   "id, 1048576, is outside the limits");
    CHECK_CONTAINS(refusal_of_block(slot, BYTES(loop, 5), MAX_TRACE_ACCESSES + 1).message,
                   "holds at most");
}

TEST(the_writer_refuses_an_impossible_access_and_leaves_no_file)
{
    struct error error;
    struct test_path path = scratch_path("refused.bin");
    struct trace_writer *writer = start_trace(path.text, NULL);
    write_accesses(writer, &(struct access){.size = 0}, 1);
    CU_ASSERT(!trace_writer_finish(writer, &error));
    CHECK_CONTAINS(error.message, "an access of 0 bytes");
    CU_ASSERT(access(path.text, F_OK) != 0);
}
