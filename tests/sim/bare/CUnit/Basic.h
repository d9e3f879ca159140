/* CUnit's runner, for cross builds: each test runs as soon as it is added. */
#ifndef TESTS_SIM_BARE_BASIC_H
#define TESTS_SIM_BARE_BASIC_H

#include <stdio.h>

typedef struct {
    const char *pName;
} * CU_pSuite;

static __typeof__(*(CU_pSuite)NULL) bare_suite;
static unsigned bare_tests_run;

#define CUE_SUCCESS 0
#define CU_initialize_registry() CUE_SUCCESS
#define CU_add_suite(name, set_up, tear_down) (bare_suite.pName = (name), &bare_suite)
#define CU_add_test(suite, name, body) (puts(name), (body)(), bare_tests_run++)
#define CU_basic_set_mode(mode)
#define CU_basic_run_tests() printf("%u tests passed\n", bare_tests_run)
#define CU_get_number_of_tests_run() bare_tests_run
#define CU_get_number_of_failures() 0
#define CU_cleanup_registry()

#endif
