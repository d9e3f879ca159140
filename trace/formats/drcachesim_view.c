/* What drcachesim's view tool prints:
 *     RECORD# INSTR#: W0.T123 read 8 byte(s) @ 0xADDRESS by PC 0xPC
 * Older versions leave out the second number, the W0 or the T. */
#include "trace/formats/format.h"
#include "trace/formats/scan.h"
#include "trace/formats/survey.h"

#define BEFORE_ADDRESS " byte(s) @ "
#define BEFORE_PC " by PC "

static bool recognises(const struct survey *survey)
{
    return survey_contains(survey, BEFORE_ADDRESS) || survey_contains(survey, " <marker: ");
}

/* Columns are padded, so most of a line is spaces. */
ALWAYS_INLINE const char *skip_padding(const char *text)
{
    uint64_t others;
    while (!(others = load_u64(text) ^ EACH_BYTE(' '))) {
        text += 8;
    }
    return skip_blanks(text + __builtin_ctzll(others) / 8);
}

ALWAYS_INLINE const char *skip_counter(const char *text)
{
    for (text = skip_padding(text); digit_value(*text) < 10;) {
        text++;
    }
    return text;
}

/* What follows the counters; NULL for a heading, a summary or the rest of a long instruction. */
static const char *find_record(const char *line)
{
    const char *text = skip_counter(line);
    if (*text == ' ') {
        text = skip_counter(text);
    }
    return *text == ':' && text > line && digit_value(text[-1]) < 10 ? skip_padding(text + 1)
                                                                     : NULL;
}

static const char *scan_thread(struct parser *parser, const char *text)
{
    uint64_t id;
    if (*text == 'W') {
        text = skip_counter(text + 1);
        text += *text == '.';
    }
    parser->complaint = "expected a thread's number";
    text = scan_digits(text + (*text == 'T'), 10, &id);
    return text && parser_switch_thread(parser, id) ? skip_padding(text) : NULL;
}

#define STARTS_WITH(text, words) (memcmp((text), (words), sizeof(words) - 1) == 0)

static bool scan_kind(struct parser *parser, const char *text, uint8_t *kind)
{
    if (STARTS_WITH(text, "ifetch ")) {
        *kind = ACCESS_FETCH;
    } else if (STARTS_WITH(text, "read ")) {
        *kind = ACCESS_READ;
    } else if (STARTS_WITH(text, "write ")) {
        *kind = ACCESS_WRITE;
    } else if (STARTS_WITH(text, "pref-i") || STARTS_WITH(text + 1, "flush ")) {
        parser->remark = DRCACHESIM_LEFT_OUT;
    } else if (STARTS_WITH(text, "pref")) {
        *kind = STARTS_WITH(text, "pref-HW") ? NO_ACCESS : ACCESS_PREFETCH;
    } else {
        return *text == '<';
    }
    return true;
}

static const char *parse_access(struct parser *parser, const char *text, struct access *access)
{
    uint64_t size = 0;
    text = scan_digits(skip_padding(skip_field(text)), 10, &size);
    if (!text || size > MAX_ACCESS_SIZE || !STARTS_WITH(text, BEFORE_ADDRESS)) {
        return complain(parser, "expected 'SIZE byte(s) @ ADDRESS'");
    }
    text = scan_number(text + strlen(BEFORE_ADDRESS), 16, &access->address);
    if (!text) {
        return complain(parser, BAD_HEX_ADDRESS);
    }
    uint64_t instruction = access->kind == ACCESS_FETCH ? access->address : 0;
    if (STARTS_WITH(text, BEFORE_PC)) {
        text = scan_number(text + strlen(BEFORE_PC), 16, &instruction);
    } else if (STARTS_WITH(text, " non-fetched")) {
        access->kind = NO_ACCESS;
    }
    access->site = instruction;
    access->size = MAX_OF(size, 1);
    access->thread = parser->thread;
    return text ? text : complain(parser, BAD_HEX_ADDRESS);
}

static const char *parse(struct parser *parser, const char *line, struct access *access)
{
    access->kind = NO_ACCESS;
    const char *text = find_record(line);
    if (!text) {
        bool holds_access =
            memmem(line, next_line(line) - line, BEFORE_ADDRESS, strlen(BEFORE_ADDRESS));
        return holds_access ? complain(parser, "expected a record's number and a colon") : line;
    }
    text = scan_thread(parser, text);
    if (!text) {
        return NULL;
    }
    if (!scan_kind(parser, text, &access->kind)) {
        return complain(parser, "expected ifetch, read, write, a prefetch or a marker");
    }
    return access->kind == NO_ACCESS ? text : parse_access(parser, text, access);
}

const struct trace_format drcachesim_view_format = {
    .info = {"drcachesim-view", "the text that drcachesim's view tool prints"},
    .text = {recognises, parse},
};
