#include "trace/formats/survey.h"

#include "trace/base/random.h"
#include "trace/formats/scan.h"

#include <ctype.h>

struct field {
    const char *text;
    size_t length;
    bool is_number;
    bool is_operation; /* as a letter or word */
};

struct row {
    size_t count;
    struct field fields[MAX_COLUMNS];
    int operation; /* the first such field, or NO_COLUMN */
    int number;
};

static struct field take_field(const char *text)
{
    struct field field = {.text = text, .length = skip_field(text) - text};
    size_t prefix = has_hex_prefix(text) ? 2 : 0;
    field.is_number = field.length > prefix &&
                      prefix + strspn(text + prefix, "0123456789abcdefABCDEF") == field.length;
    uint8_t kind;
    field.is_operation = !field.is_number && scan_operation(text, &kind);
    return field;
}

/* A semicolon after a space is a separator only if a lone number or operation follows. */
static bool starts_comment(const char *text)
{
    if (*text != ';' || text[-1] != ' ') {
        return false;
    }
    struct field next = take_field(skip_blanks(text + 1));
    const char *after = skip_blanks(next.text + next.length);
    return !(next.is_number || next.is_operation) || !at_field_end(after);
}

static struct row split(const char *line)
{
    struct row row = {.operation = NO_COLUMN, .number = NO_COLUMN};
    for (const char *text = skip_separator(line);
         !at_last_field(text) && row.count < MAX_COLUMNS;) {
        struct field field = take_field(text);
        if (field.is_operation && row.operation == NO_COLUMN) {
            row.operation = (int)row.count;
        }
        if (field.is_number && row.number == NO_COLUMN) {
            row.number = (int)row.count;
        }
        row.fields[row.count++] = field;
        text = skip_blanks(text + field.length);
        if (row.number != NO_COLUMN && starts_comment(text)) {
            break;
        }
        text = skip_separator(text);
    }
    while (row.count > 0 && row.fields[row.count - 1].length == 0) {
        row.count--;
    }
    return row;
}

enum {
    SHAPES = 2 * (MAX_COLUMNS + 1) * (MAX_COLUMNS + 1)
};

/* Where the operation and the first number are; 0 for a line with no number. */
static size_t shape_of(const struct row *row)
{
    if (row->number == NO_COLUMN) {
        return 0;
    }
    return ((row->operation + 1) * (MAX_COLUMNS + 1) + row->number + 1) * 2 + (row->count == 1);
}

/* Titles come first, so a tie goes to the later shape, unless only the earlier has operations. */
static size_t most_common_shape(const struct survey *survey)
{
    size_t votes[SHAPES] = {0};
    size_t best = 0;
    for (const char *line = survey->text; line < survey->end; line = next_line(line)) {
        struct row row = split(line);
        size_t shape = is_filler_line(line) ? 0 : shape_of(&row);
        if (shape) {
            votes[shape] += row.operation == NO_COLUMN ? 2 : 3;
            best = votes[shape] >= votes[best] ? shape : best;
        }
    }
    return best;
}

/* What is known of a column while its lines are being counted. */
struct column_history {
    uint64_t previous;
    uint64_t seen;
};

static void count_spelling(struct column_facts *facts, struct field field)
{
    bool is_prefixed = has_hex_prefix(field.text);
    const char *digits = field.text + (is_prefixed ? 2 : 0);
    size_t length = field.text + field.length - digits;
    bool is_decimal = strspn(digits, "0123456789") == length;
    size_t busy_digits = 0;
    for (size_t i = 0; i < length; i++) {
        busy_digits += digits[i] != '0';
    }
    facts->numbers++;
    facts->prefixed += is_prefixed;
    facts->lettered += !is_prefixed && !is_decimal;
    facts->padded += !is_prefixed && length > 1 && digits[0] == '0';
    facts->two_way += !is_prefixed && is_decimal && length - strspn(digits, "0") > 1;
    facts->bits += !is_prefixed && length >= 5 && strspn(digits, "01") == length;
    facts->literals +=
        has_binary_prefix(field.text) && length > 2 && strspn(digits + 2, "01") == length - 2;
    facts->zeros += busy_digits == 0;
    facts->labels += field.length == 1 && digit_value(*digits) <= 5;
    facts->digits += length;
    facts->busiest_digits = MAX_OF(facts->busiest_digits, busy_digits);
}

static void count_value(struct column_facts *facts, struct column_history *history,
                        struct field field)
{
    uint64_t hex = 0;
    uint64_t decimal = 0;
    if (!scan_number(field.text, 16, &hex)) {
        hex = UINT64_MAX;
    }
    if (scan_number(field.text, 10, &decimal)) {
        facts->powers += IS_POWER_OF_TWO(decimal);
        facts->counting += decimal == history->previous + 1;
        history->previous = decimal;
    }
    facts->hex_powers += IS_POWER_OF_TWO(hex);
    facts->largest = MAX_OF(facts->largest, hex);
    history->seen |= UINT64_C(1) << (random_mix(hex) % 64);
    facts->distinct = __builtin_popcountll(history->seen);
}

static void count_field(struct column_facts *facts, struct column_history *history,
                        struct field field)
{
    facts->present += field.length > 0;
    facts->words += field.length > 1 && !field.is_number;
    if (field.length == 1 && isalpha((uint8_t)*field.text)) {
        facts->letters |= LETTER(*field.text | 0x20);
    }
    if (field.is_number) {
        count_spelling(facts, field);
        count_value(facts, history, field);
    }
}

static bool holds_second_access(const struct row *row)
{
    for (size_t i = row->operation + 2; row->operation != NO_COLUMN && i + 1 < row->count; i++) {
        if (row->fields[i].is_operation && row->fields[i + 1].is_number) {
            return true;
        }
    }
    return false;
}

/* Digits in threes between commas, on a line where blanks or quotes set the fields apart. */
static bool holds_grouped_number(const struct row *row)
{
    for (size_t i = 1; i < row->count; i++) {
        struct field before = row->fields[i - 1];
        struct field group = row->fields[i];
        bool follows_comma = group.text == before.text + before.length + 1 && group.text[-1] == ',';
        if (follows_comma && (i == 1 || before.text[-1] != ',') && before.length <= 3 &&
            before.length > 0 && strspn(before.text, "0123456789") == before.length &&
            (i > 1 || before.length > 1 || *group.text == '0') && group.length == 3 &&
            strspn(group.text, "0123456789") == 3) {
            return true;
        }
    }
    return false;
}

static void count_records(struct survey *survey, size_t shape)
{
    struct column_history histories[MAX_COLUMNS] = {0};
    for (const char *line = survey->text; line < survey->end; line = next_line(line)) {
        struct row row = split(line);
        if (shape_of(&row) != shape || is_filler_line(line)) {
            continue;
        }
        if (survey->records++ == 0) {
            survey->first_record = line;
            survey->operation = row.operation;
        }
        survey->column_count = MAX_OF(survey->column_count, row.count);
        for (size_t i = 0; i < row.count; i++) {
            count_field(&survey->columns[i], &histories[i], row.fields[i]);
        }
        if (!survey->crowded && holds_second_access(&row)) {
            survey->crowded = line;
        }
        if (!survey->grouped && holds_grouped_number(&row)) {
            survey->grouped = line;
        }
    }
}

static enum column_role meaning_of_title(const char *text, size_t length)
{
    static const struct {
        const char *word;
        enum column_role role;
    } words[] = {
        {"pc", COLUMN_PC},          {"ip", COLUMN_PC},        {"instr", COLUMN_PC},
        {"addr", COLUMN_HEX},       {"vaddr", COLUMN_HEX},    {"size", COLUMN_SIZE},
        {"bytes", COLUMN_SIZE},     {"len", COLUMN_SIZE},     {"width", COLUMN_SIZE},
        {"thread", COLUMN_THREAD},  {"tid", COLUMN_THREAD},   {"op", COLUMN_OPERATION},
        {"type", COLUMN_OPERATION}, {"rw", COLUMN_OPERATION}, {"r/w", COLUMN_OPERATION},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (size_t at = 0; at < length; at++) {
            if ((at == 0 || !isalpha((uint8_t)text[at - 1])) &&
                scan_words(text + at, words[i].word)) {
                return words[i].role;
            }
        }
    }
    return COLUMN_SKIP;
}

/* A header is the line just above the records, if it has as many fields and names the address,
 * or the operation and the size. */
static void read_header(struct survey *survey, const char *line)
{
    line += strspn(line, "#/ \t");
    size_t delimited = strcspn(line, ",;|\t\n");
    const char *separators = line[delimited] == '\n' ? " \r\n" : ",;|\t\r\n";
    enum column_role titles[MAX_COLUMNS];
    size_t count = 0;
    size_t seen[COLUMN_ROLES] = {0};
    for (; *line && !strchr("\r\n", *line) && count < MAX_COLUMNS; count++) {
        size_t length = strcspn(line, separators);
        titles[count] = meaning_of_title(line, length);
        seen[titles[count]]++;
        line += length + (line[length] && line[length] != '\n');
        line += strspn(line, " ");
    }
    bool is_header = count == survey->column_count && count > 1 && seen[COLUMN_HEX] <= 1 &&
                     (seen[COLUMN_HEX] || (seen[COLUMN_SIZE] && seen[COLUMN_OPERATION]));
    for (size_t i = 0; is_header && i < count; i++) {
        survey->columns[i].is_titled = true;
        survey->columns[i].title = titles[i];
    }
}

static const char *find_header(const struct survey *survey)
{
    const char *header = NULL;
    for (const char *line = survey->text; line < survey->first_record; line = next_line(line)) {
        header = line[strspn(line, " \t\r,;:|-=#\"")] == '\n' ? header : line;
    }
    return header;
}

void survey_text(struct survey *survey, const char *name, const char *text, const char *end)
{
    *survey = (struct survey){.name = name, .text = text, .end = end, .operation = NO_COLUMN};
    size_t shape = most_common_shape(survey);
    if (shape) {
        count_records(survey, shape);
        const char *header = find_header(survey);
        if (header) {
            read_header(survey, header);
        }
    }
}

bool survey_contains(const struct survey *survey, const char *words)
{
    return memmem(survey->text, survey->end - survey->text, words, strlen(words)) != NULL;
}

bool survey_name_ends_in(const struct survey *survey, const char *suffix)
{
    const char *found = strcasestr(basename(survey->name), suffix);
    return found && (found[strlen(suffix)] == '\0' || found[strlen(suffix)] == '.');
}

bool survey_allows_title(const struct survey *survey, const char *line)
{
    struct row row = split(line);
    if (!survey->first_record || row.count == 0) {
        return true;
    }
    struct row record = split(survey->first_record);
    if (row.count > record.count + 1) {
        return true;
    }
    for (size_t i = 0; i < MIN_OF(row.count, record.count); i++) {
        struct field field = row.fields[i];
        struct field model = record.fields[i];
        bool is_lone_letter = i == 0 && field.length == 1 && model.length == 1 &&
                              (row.count > 1 || model.is_number || field.is_operation);
        bool is_like_number = model.is_number && row.count == record.count &&
                              isdigit((uint8_t)field.text[*field.text == '-']) &&
                              (field.length >= 5 || row.count == 1 || row.operation != NO_COLUMN);
        if (is_lone_letter || is_like_number || has_hex_prefix(field.text)) {
            return false;
        }
    }
    return true;
}
