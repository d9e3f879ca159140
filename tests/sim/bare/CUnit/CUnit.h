/* As much of CUnit as the harness needs, for cross builds. The first failure ends the program. */
#ifndef TESTS_SIM_BARE_CUNIT_H
#define TESTS_SIM_BARE_CUNIT_H

#include <stdio.h>
#include <stdlib.h>

#define CU_FALSE 0
#define CU_TRUE 1
#define CU_assertImplementation(holds, line, complaint, file, function, is_fatal) \
    bare_assert(holds, complaint, file, line)
#define CU_ASSERT(condition) bare_assert(condition, #condition, __FILE__, __LINE__)
#define CU_ASSERT_TRUE(condition) CU_ASSERT(condition)
#define CU_ASSERT_FALSE(condition) CU_ASSERT(!(condition))

static inline int bare_assert(int holds, const char *complaint, const char *file, unsigned line)
{
    if (!holds) {
        printf("FAILED at %s:%u: %s\n", file, line, complaint);
        exit(EXIT_FAILURE);
    }
    return holds;
}

#endif
