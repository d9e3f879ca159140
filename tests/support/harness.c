#include "tests/support/harness.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TESTS = 1024
};

static struct registered_test {
    const char *file;
    const char *name;
    void (*body)(void);
} tests[MAX_TESTS];
static size_t test_count;
static char scratch_folder[] = "scratch-XXXXXX";

void test_register(const char *file, const char *name, void (*body)(void))
{
    if (test_count == MAX_TESTS) {
        abort();
    }
    tests[test_count++] = (struct registered_test){file, name, body};
}

void test_abandon(const char *complaint, const char *file, unsigned line)
{
    CU_assertImplementation(CU_FALSE, line, complaint, file, "", CU_TRUE);
    abort(); /* not reached: a fatal assertion jumps out of the test */
}

bool check_equal(uint64_t actual, uint64_t expected, const char *what, const char *file,
                 unsigned line)
{
    char complaint[512];
    snprintf(complaint, sizeof complaint, "%s is %" PRIu64 ", not %" PRIu64, what, actual,
             expected);
    return CU_assertImplementation(actual == expected, line, complaint, file, "", CU_FALSE);
}

bool check_contains(const char *text, const char *part, const char *file, unsigned line)
{
    char complaint[2048];
    snprintf(complaint, sizeof complaint, "\"%.400s\" is not in \"%.1500s\"", part, text);
    return CU_assertImplementation(strstr(text, part) != NULL, line, complaint, file, "", CU_FALSE);
}

static struct test_path join(const char *folder, const char *name)
{
    struct test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

struct test_path source_path(const char *relative)
{
    const char *top = getenv("CACHESIM_SOURCE_DIR");
    return join(top ? top : ".", relative);
}

struct test_path scratch_path(const char *name)
{
    return join(scratch_folder, name);
}

struct test_path scratch_file(const char *name, const void *bytes, size_t length)
{
    struct test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    REQUIRE(file);
    CHECK_EQUAL(fwrite(bytes, 1, length, file), length);
    REQUIRE(fclose(file) == 0);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void add_matching_tests(const char *filter)
{
    CU_pSuite suite = NULL;
    for (size_t i = 0; i < test_count; i++) {
        if (!strstr(tests[i].file, filter) && !strstr(tests[i].name, filter)) {
            continue;
        }
        if (!suite || strcmp(suite->pName, tests[i].file) != 0) {
            suite = CU_add_suite(tests[i].file, NULL, NULL);
        }
        CU_add_test(suite, tests[i].name, tests[i].body);
    }
}

int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS || !mkdtemp(scratch_folder)) {
        return EXIT_FAILURE;
    }
    add_matching_tests(argc > 1 ? argv[1] : "");
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
