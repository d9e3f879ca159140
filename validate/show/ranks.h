/* Orders of values, and how well two orders agree. */
#ifndef VALIDATE_SHOW_RANKS_H
#define VALIDATE_SHOW_RANKS_H

#include <stddef.h>

/* 1 for the least of the values; equal ones share the mean of their places. */
double rank_of(double value, const double *values, size_t count);

/* Spearman's coefficient, from -1 to 1. NAN if either list has a NAN or only one distinct value. */
double rank_correlation(const double *first, const double *second, size_t count);

#endif
