/* Rids the text of what terminals, mail programs and web pages add, and cuts it into lines. */
#include "trace/base/grow.h"
#include "validate/saved/reading.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_LINE_BYTES = 1 << 17
};

/* The length of what stands at `text` for a plainer character, or for none. */
static size_t ornament_length(const char *text, char *plain)
{
    static const struct {
        const char *text;
        char plain;
    } ornaments[] = {
        {"\ufeff", 0},   {"\u200b", 0},    {"\u00a0", ' '},  {"\u202f", ' '}, {"\u2009", ' '},
        {"\u2007", ' '}, {"\u2019", '\''}, {"\u2018", '\''}, {"\u201c", '"'}, {"\u201d", '"'},
        {"\u2010", '-'}, {"\u2011", '-'},  {"\u2013", '-'},  {"\u2212", '-'}, {"\u2502", '|'},
        {"\r\n", '\n'},  {"\r", '\n'},     {"&lt;", '<'},    {"&gt;", '>'},   {"**", 0},
        {"`", 0},
    };
    *plain = 0;
    if (text[0] == '\033' && text[1] == '[') {
        size_t length = 2 + strspn(text + 2, "0123456789;");
        return length + (text[length] != '\0');
    }
    for (size_t i = 0; i < COUNT_OF(ornaments); i++) {
        const char *ornament = ornaments[i].text;
        if (*text == *ornament && strncmp(text, ornament, strlen(ornament)) == 0) {
            *plain = ornaments[i].plain;
            return strlen(ornament);
        }
    }
    return 0;
}

static void remove_ornaments(char *text)
{
    char *to = text;
    while (*text) {
        char plain;
        size_t length = isalnum((unsigned char)*text) ? 0 : ornament_length(text, &plain);
        if (length == 0) {
            *to++ = *text++;
        } else {
            text += length;
            *to = plain;
            to += plain != 0;
        }
    }
    *to = '\0';
}

/* Valgrind starts each line with "==PID==", which shows where lost line breaks were. */
static void restore_line_breaks(char *text)
{
    for (char *at = text; (at = strstr(at, " ==")); at++) {
        size_t digits = strspn(at + 3, "0123456789");
        if (digits > 0 && strncmp(at + 3 + digits, "==", 2) == 0 && at > text &&
            !strchr("\n> ", at[-1])) {
            *at = '\n';
        }
    }
}

/* A tab at the start may stand for an empty cell, so it stays. */
static char *bare_line(char *line)
{
    line += strspn(line, "> ");
    size_t length = strnlen(line, MAX_LINE_BYTES);
    while (length > 0 && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    return line;
}

bool split_lines(struct reading *reading, char *text)
{
    size_t capacity = 0;
    remove_ornaments(text);
    restore_line_breaks(text);
    while (text) {
        if (!GROW(reading->lines, capacity, reading->line_count + 1)) {
            return out_of_memory(reading->error);
        }
        reading->lines[reading->line_count++] = bare_line(strsep(&text, "\n"));
    }
    return true;
}
