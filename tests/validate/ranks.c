#include "validate/show/ranks.h"

#include "tests/support/harness.h"

#include <math.h>

TEST(only_the_order_matters)
{
    const double rising[] = {1, 2, 30, 400};
    CU_ASSERT_DOUBLE_EQUAL(rank_correlation(rising, (double[]){5, 6, 7, 8}, 4), 1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(rank_correlation(rising, (double[]){8, 7, 6, 5}, 4), -1, 1e-12);
    /* 1 - 6 * (1 + 1) / (4 * 15) */
    CU_ASSERT_DOUBLE_EQUAL(rank_correlation(rising, (double[]){6, 5, 7, 8}, 4), 0.8, 1e-12);
}

TEST(equal_values_share_a_rank)
{
    const double values[] = {7, 3, 7, 9};
    CU_ASSERT(rank_of(3, values, 4) == 1 && rank_of(7, values, 4) == 2.5);
    CU_ASSERT_DOUBLE_EQUAL(rank_correlation(values, (double[]){2, 1, 3, 4}, 4), sqrt(0.9), 1e-12);
}

TEST(no_order_has_no_correlation)
{
    CU_ASSERT(isnan(rank_correlation((double[]){1, 1}, (double[]){1, 2}, 2)));
    CU_ASSERT(isnan(rank_correlation((double[]){1, NAN, 3}, (double[]){1, 2, 3}, 3)));
}
