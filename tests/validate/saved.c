#include "validate/saved/saved.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <string.h>

static struct saved_report parsed(const char *text)
{
    struct saved_report report = {0};
    struct error error;
    REQUIRE_OK(saved_report_parse(&report, "text", text, strlen(text), &error), &error);
    return report;
}

static struct saved_report sample(const char *name)
{
    char path[128];
    struct saved_report report = {0};
    struct error error;
    snprintf(path, sizeof path, "tests/validate/data/%s", name);
    REQUIRE_OK(saved_report_read(&report, source_path(path).text, &error), &error);
    return report;
}

static const char *only_doubt(const struct measurement *run)
{
    REQUIRE(run->doubt_count == 1);
    return run->doubts[0].kind;
}

TEST(one_count_in_every_spelling)
{
    static const char *const spellings[] = {
        "1234567 cycles",
        "1,234,567      cycles:u   #  3.1 GHz",
        "1.234.567 cycles # 3,1 GHz",
        "1 234 567 cycles",
        "1\u202f234\u202f567\tcycles",
        "1\u2019234\u2019567 cycles",
        "12,34,567 cycles",
        "\ufeff> > \033[1m1,234,567\033[0m cycles\r\n",
        "S0-D0-C0 2 1 234 000 cycles\nS0-D0-C1 2 567 cycles",
        "walk-4711 1,234,567 cycles",
        "Performance counter stats for 'a':\n1,234,567\ncycles # 3.1 GHz",
        "1234567,,cycles,1000,100.00,3.1,GHz",
        "1234567,,cycles,my_cgroup,0,50%,1000,100,00,3,GHz",
        "1234567 ; ;cycles ;1000 ;100,00 ; ;",
        "1234567//cpu_core/cycles//1000/100.00//",
        "1234567::cycles:u:1000:100.00::",
        "1234567  cycles 1000 100.00 3.1 GHz",
        "{\"counter-value\" : \"1234567,000000\", \"event\" : \"cycles\"}",
        "cycles 1.234567M",
        "Cycles: 1,234567 million",
        "event;value\ncycles;1.234.567",
        "event,value\ncycles,\"1,234,567\"",
        "variant\tcycles (thousands)\nplain\t1234.567",
        "Event,Counter,HWThread 0\nCYCLES,FIXC1,1.234567e+06",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct saved_report report = parsed(spellings[i]);
        bool is_right = report.run_count == 1 && report.runs[0].event_count == 1 &&
                        measurement_value(&report.runs[0], "cycles") == 1234567;
        saved_report_free(&report);
        REQUIRE_THAT(is_right, spellings[i]);
    }
}

TEST(what_cannot_be_read_is_refused_with_its_line)
{
    static const char *const refused[][2] = {
        {"time 1\ncycles 1,234B", "text:2: '1,234' could be a fraction"},
        {"cycles 71.92", "not a whole count"},
        {"cycles -12", "'-12' is not a count"},
        {"cycles,1,234,567", "several counts, or one"},
        {"event a b\ncycles 512 256", "text:2: this row has 2 cells"},
        {"cycles 1 2\ninstructions 3", "text:2: this row has 2 cells"},
        {"Performance counter stats for 'a':\n12,34 cycles", "text:2: cycles is 12.34"},
        {"Performance counter stats for 'a':\n1x2 cycles", "text:2: '1x2' is not a count"},
        {"1,23,4 cache-misses", "not a number in any convention"},
        {"D refs: 30 (10 rd + 10 wr)", "do not add up"},
        {"cmd: a\nevents: Ir Dr\nfn=main\n1 2 3", "text:2: no 'summary:' line"},
        {"# Samples: 3K of event 'cycles'\n 99.00% a a [.] main", "perf report"},
        {"It takes 100 cycles per element.", "no counts found"},
        {"", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        struct saved_report report = {0};
        struct error error = {""};
        CU_ASSERT_FALSE(
            saved_report_parse(&report, "text", refused[i][0], strlen(refused[i][0]), &error));
        CHECK_CONTAINS(error.message, refused[i][1]);
        saved_report_free(&report);
    }
}

TEST(a_doubtful_number_follows_the_rest_of_its_file)
{
    static const struct {
        const char *text;
        double value;
        const char *assumption;
    } cases[] = {
        {"cycles 1,234B\ntime 2,5", 1.234e9, "decimal comma"},
        {"cycles 1,234B\ntime 2.5", 1234e9, "decimal point"},
        {"cycles 1.234B\ninstructions 1.000.000", 1234e9, "decimal comma"},
        {"cycles 1.234B", 1.234e9, "Nothing in the file settles"},
        {"cycles 1.234", 1234, "Nothing in the file settles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct saved_report report = parsed(cases[i].text);
        CHECK_EQUAL(measurement_value(&report.runs[0], "cycles"), cases[i].value);
        CHECK_CONTAINS(report.assumption, cases[i].assumption);
        saved_report_free(&report);
    }
}

TEST(perf_for_people_among_other_text)
{
    struct saved_report report = sample("perf_german.txt");
    const struct measurement *run = &report.runs[0];
    CHECK_EQUAL(report.run_count, 1);
    CHECK_EQUAL(run->event_count, 8);
    CHECK_EQUAL(run->repeats, 3);
    CHECK_EQUAL(run->doubt_count, 0);
    CHECK_EQUAL(measurement_value(run, "page-faults"), 131072);
    CU_ASSERT_DOUBLE_EQUAL(measurement_value(run, "task-clock"), 1250.5, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(run->elapsed, 1.252, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(measurement_find(run, "instructions")->running, 0.75, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(measurement_find(run, "L1-dcache-load-misses")->spread, 0.01, 1e-9);
    CHECK_EQUAL(measurement_find(run, "LLC-loads")->state, COUNT_NOT_SUPPORTED);
    CU_ASSERT(isnan(measurement_value(run, "cache-misses")));
    saved_report_free(&report);
}

TEST(intervals_and_cpus_are_summed)
{
    struct saved_report report = sample("perf_intervals.csv");
    const struct event_count *misses = measurement_find(&report.runs[0], "L1-dcache-load-misses");
    CHECK_EQUAL(misses->value, 1000 + 200 + 30);
    CHECK_EQUAL(misses->part_count, 4);
    CU_ASSERT_DOUBLE_EQUAL(misses->running, 0.5, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(measurement_value(&report.runs[0], "task-clock"), 1999.75, 1e-9);
    saved_report_free(&report);

    report = parsed("1.000000000;5;;cycles;9;100.00\n2.000000000;6;;cycles;9;100.00\n"
                    "summary;11;;cycles;18;100.00");
    CHECK_EQUAL(report.run_count, 1);
    CHECK_EQUAL(measurement_value(&report.runs[0], "cycles"), 11);
    saved_report_free(&report);
}

TEST(kinds_of_core_and_repeated_events_are_not_summed)
{
    struct saved_report report = sample("perf_hybrid.json");
    CHECK_EQUAL(report.runs[0].event_count, 2);
    CHECK_EQUAL(measurement_value(&report.runs[0], "L1-dcache-load-misses"), 9000);
    CU_ASSERT_STRING_EQUAL(only_doubt(&report.runs[0]), "scaled");
    CHECK_CONTAINS(report.runs[0].doubts[0].text, "cpu_atom/L1-dcache-load-misses/");
    saved_report_free(&report);

    report = parsed("5 cycles\n7 instructions\n6 cycles\n\nsecond\n8 cycles");
    CHECK_EQUAL(report.run_count, 2);
    CHECK_EQUAL(report.runs[0].event_count, 3);
    CU_ASSERT_STRING_EQUAL(report.runs[1].label, "second");
    saved_report_free(&report);
}

TEST(a_paste_that_lost_its_line_breaks)
{
    struct saved_report report =
        parsed("Performance counter stats for './a': 1 200 page-faults # 0,5 M/sec 3 000 cycles "
               "# 3,1 GHz 2,5 seconds time elapsed 1,5 seconds user\n"
               "==9== I refs: 12 ==9== D refs: 1,003 (1,000 rd + 3 wr)");
    REQUIRE(report.run_count == 2);
    CHECK_EQUAL(measurement_value(&report.runs[0], "Dr"), 1000);
    CHECK_EQUAL(measurement_value(&report.runs[1], "page-faults"), 1200);
    CHECK_EQUAL(measurement_value(&report.runs[1], "cycles"), 3000);
    CU_ASSERT_DOUBLE_EQUAL(report.runs[1].user_seconds, 1.5, 1e-9);
    saved_report_free(&report);
}

TEST(likwid_sums_threads_but_not_a_wrapped_counter)
{
    struct saved_report report = sample("likwid.txt");
    const struct measurement *run = &report.runs[0];
    CHECK_EQUAL(run->event_count, 2);
    CHECK_EQUAL(measurement_value(run, "LS_DISPATCH_LOADS"), 300000);
    CU_ASSERT(isnan(measurement_value(run, "LS_DISPATCH_STORES")));
    CU_ASSERT_STRING_EQUAL(only_doubt(run), "wrapped");
    CU_ASSERT_DOUBLE_EQUAL(run->elapsed, 0.5, 1e-9);
    CHECK_EQUAL(measurement_family(run, FAMILY_SKYLAKE), FAMILY_ZEN2);
    saved_report_free(&report);
}

TEST(cachegrind_in_its_three_forms)
{
    struct saved_report report = sample("cachegrind.txt");
    CHECK_EQUAL(report.runs[0].event_count, 9);
    CHECK_EQUAL(measurement_value(&report.runs[0], "D1mw"), 125000);
    saved_report_free(&report);

    report = sample("callgrind.out");
    CHECK_EQUAL(measurement_value(&report.runs[0], "DLmr"), 2);
    CHECK_EQUAL(measurement_value(&report.runs[0], "DLmw"), 0);
    CHECK_EQUAL(report.runs[0].first_level.ways, 1);
    saved_report_free(&report);

    report = parsed("Events shown: Ir Dr\n9,000 (100.0%) 2,000 (100.0%)  PROGRAM TOTALS");
    CHECK_EQUAL(measurement_value(&report.runs[0], "Dr"), 2000);
    CU_ASSERT_STRING_EQUAL(only_doubt(&report.runs[0]), "no-cache-simulation");
    saved_report_free(&report);
}

TEST(a_table_has_a_column_or_a_row_for_each_variant)
{
    struct saved_report reports[] = {
        sample("variants.md"),
        parsed("name,seconds,L1-dcache-loads,L1-dcache-load-misses\n"
               "plain,20.5,40.25B,10%\ntiled 64,0.9,400B,800M (2.00%)"),
    };
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        const struct measurement *runs = reports[i].runs;
        REQUIRE(reports[i].run_count == 2);
        CU_ASSERT_STRING_EQUAL(runs[1].label, "tiled 64");
        CU_ASSERT_DOUBLE_EQUAL(runs[1].elapsed, 0.9, 1e-9);
        CHECK_EQUAL(measurement_value(&runs[0], "L1-dcache-load-misses"), 4025000000);
        CHECK_EQUAL(runs[0].doubt_count, 0);
        CU_ASSERT_STRING_EQUAL(only_doubt(&runs[1]), "contradiction");
        CHECK_CONTAINS(runs[1].doubts[0].text, "L1-dcache-loads is 10 times too large");
        saved_report_free(&reports[i]);
    }
}

/* Whatever a cut leaves, it is read or refused without a fault. */
TEST(every_prefix_of_a_report_is_safe)
{
    static const char *const names[] = {"perf_intervals.csv", "perf_hybrid.json", "callgrind.out",
                                        "cachegrind.txt", "variants.md"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char text[2048];
        snprintf(text, sizeof text, "tests/validate/data/%s", names[i]);
        FILE *file = fopen(source_path(text).text, "rb");
        REQUIRE(file);
        size_t length = fread(text, 1, sizeof text, file);
        fclose(file);
        for (size_t cut = 0; cut <= length; cut += 3) {
            struct saved_report report = {0};
            struct error error = {""};
            bool read = saved_report_parse(&report, "text", text, cut, &error);
            CU_ASSERT(read ? report.run_count > 0 : strncmp(error.message, "text:", 5) == 0);
            saved_report_free(&report);
        }
    }
}
