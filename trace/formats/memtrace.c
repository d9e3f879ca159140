/* DynamoRIO's sample clients. memtrace_simple writes "0xADDRESS: SIZE, r", with an opcode in place
 * of r or w for an instruction; memtrace_x86 writes "0xPC,r,SIZE,0xADDRESS". */
#include "trace/formats/format.h"
#include "trace/formats/scan.h"
#include "trace/formats/survey.h"

#include <ctype.h>

static const char *parse_simple(struct parser *parser, const char *text, struct access *access)
{
    uint64_t size = 0;
    text = scan_number(text, 10, &size);
    if (!text || size == 0 || size > MAX_ACCESS_SIZE) {
        return complain(parser, BAD_SIZE);
    }
    text = skip_separator(text);
    if (!isalpha((uint8_t)*text) && *text != '<') {
        return complain(parser, "expected r, w or an opcode");
    }
    if (!at_field_end(text + 1) || !scan_operation(text, &access->kind)) {
        access->kind = ACCESS_FETCH;
        parser->instruction = access->address;
    }
    access->size = size;
    access->site = parser->instruction;
    return text;
}

static const char *parse(struct parser *parser, const char *line, struct access *access)
{
    *access = (struct access){.kind = NO_ACCESS};
    const char *text = scan_number(skip_blanks(line), 16, &access->address);
    if (!text) {
        return scan_words(line, "Format:") ? line : complain(parser, BAD_HEX_ADDRESS);
    }
    text = skip_separator(text);
    if (digit_value(*text) < 10) {
        return parse_simple(parser, text, access);
    }
    parser->columns = (struct columns){4, {COLUMN_PC, COLUMN_OPERATION, COLUMN_SIZE, COLUMN_HEX}};
    return parse_columns(parser, line, access);
}

static bool recognises(const struct survey *survey)
{
    if (survey_contains(survey, "Format: <data address>") ||
        survey_contains(survey, "Format: <instr address>")) {
        return true;
    }
    if (!is_most(survey, survey->columns[0].prefixed)) {
        return false;
    }
    const char *colon = skip_field(skip_blanks(survey->first_record));
    const char *size = skip_separator(colon);
    const char *comma = skip_field(size);
    return *colon == ':' && digit_value(*size) < 10 && *comma == ',' &&
           isalpha((uint8_t)*skip_separator(comma));
}

const struct trace_format memtrace_format = {
    .info = {"memtrace", "DynamoRIO's samples memtrace_simple and memtrace_x86"},
    .text = {recognises, parse},
};
