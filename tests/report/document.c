#include "sim/report/cell.h"
#include "tests/report/rendered.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

static const struct column fruit_columns[] = {
    {"name", "fruit", CELL_TEXT},
    {"shops.0.sold", "sold", CELL_COUNT},
    {"absent", "absent", CELL_COUNT},
    {"share", "share", CELL_PERCENT},
};

static struct report *fruit_report(const char *rows)
{
    struct report *report = report_new("Fruit");
    json_t *fruit = report_set(report, report_data(report), "fruit", json_loads(rows, 0, NULL));
    report_table(report, "fruit", NULL, fruit, fruit_columns, COUNT_OF(fruit_columns));
    return report;
}

TEST(tables_align_by_width_and_leave_out_empty_columns)
{
    struct report *report =
        fruit_report("[{\"name\": \"p\u00eache\", \"shops\": [{\"sold\": 1200}], \"share\": 0.125},"
                     " {\"name\": \"\u6885\", \"shops\": [{\"sold\": 0}], \"share\": null}]");
    struct rendered out = render_and_free(report, REPORT_TEXT);
    CHECK_TEXT(out.text, "Fruit\n\n"
                         "  fruit   sold  share\n"
                         "  p\u00eache  1,200  12.5%\n"
                         "  \u6885         0      -\n");
}

static size_t longest_line(const char *text)
{
    size_t longest = 0;
    for (; *text; text += strcspn(text, "\n") + 1) {
        longest = MAX_OF(longest, strcspn(text, "\n"));
    }
    return longest;
}

TEST(long_words_fold_inside_their_column)
{
    char rows[400];
    snprintf(rows, sizeof rows, "[{\"name\": \"%0150d end\", \"share\": 1}]", 7);
    struct rendered out = render_and_free(fruit_report(rows), REPORT_TEXT);
    CHECK_EQUAL(longest_line(out.text), 100);
    CHECK_CONTAINS(out.text, "0  100.0%\n  000");
    CHECK_CONTAINS(out.text, "7 end\n");
}

TEST(prose_wraps_and_commands_do_not)
{
    struct report *report = report_new(NULL);
    report_say(report, TONE_WARNING, "%050d %050d", 1, 2);
    report_say(report, TONE_COMMAND, "%060d %060d\nls", 3, 4);
    struct rendered out = render_and_free(report, REPORT_TEXT);
    CHECK_CONTAINS(out.text, "1\n  0");
    CHECK_CONTAINS(out.text, "3 0");
    CHECK_CONTAINS(out.text, "4\n    ls\n");
}

TEST(control_characters_and_stray_bytes_are_spelt_out)
{
    struct report *report = report_new("a\033[2Jb\r\n\xff\xc2\x9b\u00e9");
    struct rendered out = render_and_free(report, REPORT_TEXT);
    CHECK_TEXT(out.text, "a\\x1b[2Jb\\x0d\\x0a\\xff\\xc2\\x9b\u00e9\n");
}

TEST(values_are_formatted_for_people)
{
    static const struct {
        double value;
        enum cell_style style;
        const char *text;
    } cases[] = {
        {1048576, CELL_COUNT, "1,048,576"}, {1024, CELL_SIGNED, "+1,024"},
        {-1024, CELL_SIGNED, "-1,024"},     {-0.2, CELL_SIGNED, "0"},
        {32768, CELL_BYTES, "32 KiB"},      {0, CELL_PERCENT, "0.0%"},
        {1e-7, CELL_PERCENT, "<0.01%"},     {0.0025, CELL_PERCENT, "0.25%"},
        {0.99999, CELL_PERCENT, ">99.9%"},  {-0.5, CELL_PERCENT, "-50.0%"},
        {1.0 / 3, CELL_REAL, "0.333"},      {12345.6, CELL_REAL, "12,346"},
        {1e30, CELL_COUNT, "1e+30"},        {NAN, CELL_COUNT, "-"},
        {1.004, CELL_REAL, "1.00"},         {1.5, CELL_REAL, "1.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct formatted formatted = format_value(cases[i].value, cases[i].style);
        CHECK_TEXT(formatted.text, cases[i].text);
    }
}

TEST(json_takes_any_value)
{
    struct report *report = report_new("");
    json_t *data = report_data(report);
    report_set(report, data, "sum", json_finite(0.1 + 0.2));
    report_set(report, data, "nan", json_finite(NAN));
    report_set(report, data, "ratio", json_ratio(1, 0));
    report_set(report, data, "latin", json_text("caf\xe9"));
    report_set(report, data, "huge", json_count(UINT64_MAX));
    struct rendered out = render_and_free(report, REPORT_JSON);
    CHECK_TEXT(out.text, "{\n  \"schema\": 1,\n  \"sum\": 0.3,\n  \"nan\": null,\n"
                         "  \"ratio\": null,\n  \"latin\": \"caf\\\\xe9\",\n"
                         "  \"huge\": 1.84467440737096e19\n}\n");
}

TEST(csv_is_one_rectangle_of_every_named_table)
{
    struct report *report = fruit_report(
        "[{\"name\": \"=1+1\", \"shops\": [{\"name\": \"east\", \"sold\": 1200}], \"share\": -0.5},"
        " {\"name\": \"a,\\\"b\\\"\", \"share\": null}]");
    json_t *more = json_loads("[{\"name\": \"x\", \"twins\": [{\"name\": \"t\"}, {\"name\": "
                              "\"t\"}], \"ripe\": true}]",
                              0, NULL);
    report_table(report, "more", NULL, more, fruit_columns, 1);
    report_table(report, NULL, NULL, more, fruit_columns, 1);
    json_decref(more);
    struct rendered out = render_and_free(report, REPORT_CSV);
    CHECK_TEXT(out.text, "table,name,shops.east.sold,share,twins.0.name,twins.1.name,ripe\r\n"
                         "fruit,'=1+1,1200,-0.5,,,\r\n"
                         "fruit,\"a,\"\"b\"\"\",,,,,\r\n"
                         "more,x,,,t,t,true\r\n");
}

static void check_write_fails(FILE *stream, const char *cause)
{
    struct error error;
    REQUIRE(stream);
    struct report *report = report_new("Fruit");
    CU_ASSERT_FALSE(report_render(report, REPORT_TEXT, stream, &error));
    CHECK_CONTAINS(error.message, cause);
    report_free(report);
    fclose(stream);
}

TEST(write_errors_name_their_cause)
{
    check_write_fails(fopen("/dev/full", "w"), "No space left");
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    close(ends[0]);
    void (*handler)(int) = signal(SIGPIPE, SIG_IGN);
    check_write_fails(fdopen(ends[1], "w"), "Broken pipe");
    signal(SIGPIPE, handler);
}

TEST(a_lost_value_fails_the_rendering)
{
    struct error error;
    struct report *report = report_new("Fruit");
    report_set(report, report_data(report), "lost", NULL);
    CU_ASSERT_FALSE(report_render(report, REPORT_JSON, stdout, &error));
    report_free(report);
    report_say(NULL, TONE_PLAIN, "ignored");
    report_set(NULL, report_data(NULL), "ignored", json_count(1));
    CU_ASSERT_FALSE(report_render(NULL, REPORT_TEXT, stdout, &error));
    CHECK_CONTAINS(error.message, "out of memory");
}

static bool is_coloured_on_a_terminal(void)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(master >= 0 && unlockpt(master) == 0);
    FILE *terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w");
    REQUIRE(terminal);
    struct error error;
    struct report *report = report_new("Fruit");
    REQUIRE_OK(report_render(report, REPORT_TEXT, terminal, &error), &error);
    char first = 0;
    CHECK_EQUAL(read(master, &first, 1), 1);
    report_free(report);
    fclose(terminal);
    close(master);
    return first == '\033';
}

TEST(terminals_get_colour_unless_told_otherwise)
{
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", "", 1);
    CU_ASSERT_TRUE(is_coloured_on_a_terminal());
    setenv("NO_COLOR", "1", 1);
    CU_ASSERT_FALSE(is_coloured_on_a_terminal());
}
