#include "trace/formats/lines.h"

#include "trace/formats/file_source.h"
#include "trace/formats/scan.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* An operation and then nothing but numbers. */
static bool is_plain_record(const char *text)
{
    uint8_t kind;
    text = scan_operation(text, &kind);
    return text && digit_value(*skip_separator(text)) < 16 &&
           text[strspn(text, "0123456789abcdefxABCDEFX \t\r,;\"")] == '\n';
}

bool lines_drop_hashes(struct lines *lines)
{
    for (const char *line = lines->next; line < lines->end; line = next_line(line)) {
        char *hash = (char *)skip_blanks(line);
        if (*hash == '#' && is_plain_record(skip_separator(hash + 1))) {
            *hash = ' ';
            lines->drops_hashes = true;
        }
    }
    return lines->drops_hashes;
}

static void replace_returns(const struct input *input)
{
    for (uint8_t *byte = input->next; byte < input->end; byte++) {
        *byte = *byte == '\r' ? '\n' : *byte;
    }
}

bool lines_refill(struct lines *lines, struct input *input, struct error *error)
{
    if (!input_fill(input, CHUNK_BYTES, error)) {
        return false;
    }
    if (lines->ends_in_cr) {
        replace_returns(input);
    }
    size_t length = input_waiting(input);
    uint8_t *last = memrchr(input->next, '\n', length);
    if (input->ended && length > 0 && last != input->end - 1) {
        last = input->end;
        *last = '\n';
    }
    if (!last && length > 0) {
        return FAIL(error, "the line is longer than the limit of 65,535 bytes");
    }
    lines->next = (const char *)input->next;
    lines->end = last ? (const char *)last + 1 : lines->next;
    input->next += MIN_OF((size_t)(lines->end - lines->next), length);
    if (lines->drops_hashes) {
        lines_drop_hashes(lines);
    }
    return true;
}

bool lines_start(struct lines *lines, struct input *input, struct error *error)
{
    lines->number = 1;
    if (!input_fill(input, CHUNK_BYTES, error)) {
        return false;
    }
    size_t length = input_waiting(input);
    const uint8_t *newline = memchr(input->next, '\n', length);
    const uint8_t *cr = memchr(input->next, '\r', length);
    lines->ends_in_cr = cr && (!newline || (cr < newline && cr[1] != '\n' && cr[1] != '\r'));
    if (length >= strlen(BYTE_ORDER_MARK) &&
        memcmp(input->next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        input->next += strlen(BYTE_ORDER_MARK);
    }
    return lines_refill(lines, input, error);
}
