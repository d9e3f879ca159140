#include "validate/show/ranks.h"

#include <math.h>

double rank_of(double value, const double *values, size_t count)
{
    double rank = 0.5;
    for (size_t i = 0; i < count; i++) {
        rank += (values[i] < value) + 0.5 * (values[i] == value);
    }
    return isnan(value) ? NAN : rank;
}

double rank_correlation(const double *first, const double *second, size_t count)
{
    const double middle = ((double)count + 1) / 2;
    double together = 0;
    double first_spread = 0;
    double second_spread = 0;
    for (size_t i = 0; i < count; i++) {
        double x = rank_of(first[i], first, count) - middle;
        double y = rank_of(second[i], second, count) - middle;
        together += x * y;
        first_spread += x * x;
        second_spread += y * y;
    }
    double scale = sqrt(first_spread * second_spread);
    return scale > 0 ? together / scale : NAN;
}
