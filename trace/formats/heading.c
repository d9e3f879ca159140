#include "trace/formats/heading.h"

#include "trace/formats/scan.h"

#include <ctype.h>

#define DELIMITERS ",;|\t"

/* Whether a word of the title starts with one of these, which spaces part. */
static bool mentions(struct field title, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        for (size_t at = 0; at + length <= title.length; at++) {
            bool starts_word = at == 0 || !isalpha((uint8_t)title.text[at - 1]);
            if (starts_word && strncasecmp(title.text + at, words, length) == 0) {
                return true;
            }
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static enum column_role role_of(struct field title)
{
    static const struct {
        const char *words;
        enum column_role role;
    } meanings[] = {
        {"pc ip instr", COLUMN_PC},
        {"addr vaddr", COLUMN_HEX},
        {"bits", COLUMN_SKIP}, /* a size, but not in bytes */
        {"size bytes len width", COLUMN_SIZE},
        {"thread tid", COLUMN_THREAD},
        {"op type rw r/w", COLUMN_OPERATION},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (mentions(title, meanings[i].words)) {
            return meanings[i].role;
        }
    }
    return COLUMN_SKIP;
}

static enum column_role base_of(struct field title)
{
    if (mentions(title, "hex")) {
        return COLUMN_HEX;
    }
    return mentions(title, "decimal dec)") ? COLUMN_DECIMAL : COLUMN_SKIP;
}

static enum flag_meaning flag_meaning_of(struct field title)
{
    if (mentions(title, "wr iswr store isstore")) {
        return FLAG_OPERATION;
    }
    if (mentions(title, "read isread load isload")) {
        return mentions(title, "0 w") ? FLAG_OPERATION : FLAG_IS_READ;
    }
    bool is_blank = strspn(title.text, " \"") >= title.length; /* over a data frame's row numbers */
    if (is_blank || mentions(title, "core cpu proc hit miss val index time cycle")) {
        return FLAG_UNRELATED;
    }
    return FLAG_UNKNOWN;
}

static bool is_delimited(const char *line)
{
    return line[strcspn(line, DELIMITERS "\n")] != '\n';
}

/* Titles may hold spaces, if something else parts them. Returns how many there are. */
static size_t read_titles(const char *line, struct title *titles)
{
    line += strspn(line, "#/ \t");
    const char *separators = is_delimited(line) ? DELIMITERS "\r\n" : " \r\n";
    size_t count = 0;
    for (; *line && !strchr("\r\n", *line) && count < MAX_COLUMNS; count++) {
        size_t length = strcspn(line, separators);
        struct field text = {.text = line, .length = length};
        titles[count] = (struct title){role_of(text), base_of(text), flag_meaning_of(text)};
        line += length + (line[length] && line[length] != '\n');
        line += strspn(line, " ");
    }
    return count;
}

/* A header has a title for each column, and names the address, or the operation and the size. */
static bool is_header(const struct survey *survey, const char *line)
{
    struct title titles[MAX_COLUMNS];
    size_t count = read_titles(line, titles);
    if (count != survey->column_count || count < 2 ||
        (survey->operation != NO_COLUMN && titles[survey->operation].role == COLUMN_HEX)) {
        return false;
    }
    size_t seen[COLUMN_ROLES] = {0};
    for (size_t i = 0; i < count; i++) {
        seen[titles[i].role]++;
    }
    return seen[COLUMN_HEX] == 1 ||
           (seen[COLUMN_HEX] == 0 && seen[COLUMN_SIZE] && seen[COLUMN_OPERATION]);
}

/* It is the line just above the records. A table's may also have a row of units or a damaged
 * record below it. */
static const char *find_header(const struct survey *survey)
{
    const char *header = NULL;
    for (const char *line = survey->text; line < survey->first_record; line = next_line(line)) {
        bool is_rule = line[strspn(line, " \t\r,;:|-=#\"")] == '\n';
        if (is_header(survey, line)) {
            header = line;
        } else if (header && !is_rule && !is_delimited(header)) {
            header = NULL;
        }
    }
    return header;
}

void heading_read(struct survey *survey)
{
    survey->header = find_header(survey);
    struct title titles[MAX_COLUMNS];
    size_t count = survey->header ? read_titles(survey->header, titles) : 0;
    for (size_t i = 0; i < count; i++) {
        survey->columns[i].title = titles[i];
    }
}

static bool resembles_record(const struct row *row, const struct row *record)
{
    if (row->count > record->count + 1) {
        return false;
    }
    for (size_t i = 0; i < MIN_OF(row->count, record->count); i++) {
        struct field field = row->fields[i];
        struct field model = record->fields[i];
        bool is_lone_letter = i == 0 && field.length == 1 && model.length == 1 &&
                              (row->count > 1 || model.is_number || field.is_operation);
        bool is_like_number = model.is_number && row->count == record->count &&
                              isdigit((uint8_t)field.text[*field.text == '-']) &&
                              (field.length >= 5 || row->count == 1 || row->operation != NO_COLUMN);
        if (is_lone_letter || is_like_number || has_hex_prefix(field.text)) {
            return true;
        }
    }
    return false;
}

/* Between a header and its records there may be units, but no data. */
static bool holds_data(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        if (row->fields[i].is_operation || isdigit((uint8_t)*row->fields[i].text)) {
            return true;
        }
    }
    return false;
}

bool heading_includes(const struct survey *survey, const char *line, bool parses)
{
    if (!survey->first_record || line >= survey->first_record) {
        return false;
    }
    bool is_table = survey->header && !is_filler_line(survey->header);
    if (is_table && line <= survey->header) {
        return true;
    }
    struct row row = row_split(line);
    struct row record = row_split(survey->first_record);
    return !parses && !resembles_record(&row, &record) && !(is_table && holds_data(&row));
}
