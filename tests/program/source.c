#include "tests/support/harness.h"
#include "tests/support/recorder.h"
#include "trace/program/program.h"

#include <errno.h>
#include <sys/wait.h>

static char *const endless[] = {"sh", "-c", "while :; do :; done", NULL};

#ifdef HAVE_VALGRIND

TEST(playing_part_of_a_program_ends_it)
{
    struct error error = {""};
    struct source *source = program_source_open(endless, &(struct program_options){0}, &error);
    REQUIRE_OK(source, &error);
    struct recorder recorder = recorder_new();
    CU_ASSERT(source->play(source, 0, 1000003, &recorder.sink, &error));
    CHECK_EQUAL(recorder.count, 1000003);
    CHECK_EQUAL(recorder.markers[MARKER_PARTIAL], 0);
    CU_ASSERT(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    recorder_free(&recorder);
    source_close(source);
}

#else

TEST(a_build_without_the_tool_says_what_it_lacks)
{
    struct error error = {""};
    CU_ASSERT(!program_source_open(endless, &(struct program_options){0}, &error));
    CHECK_CONTAINS(error.message, "Valgrind");
}

#endif
