/* A report as a string, for the tests to look through. */
#ifndef TESTS_REPORT_RENDERED_H
#define TESTS_REPORT_RENDERED_H

#include "sim/report/chart.h"
#include "tests/support/harness.h"

#include <string.h>

struct rendered {
    char text[1 << 16];
};

/* Frees the report. */
static inline struct rendered render_and_free(struct report *report, enum report_format format)
{
    struct rendered rendered = {{0}};
    struct error error;
    FILE *stream = fmemopen(rendered.text, sizeof rendered.text - 1, "w");
    REQUIRE(stream);
    REQUIRE_OK(report_render(report, format, stream, &error), &error);
    fclose(stream);
    report_free(report);
    return rendered;
}

#define CHECK_TEXT(actual, expected) \
    (CHECK_CONTAINS((actual), (expected)), CHECK_EQUAL(strlen(actual), strlen(expected)))

#endif
