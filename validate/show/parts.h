/* The parts of a comparison's report, and what they share. */
#ifndef VALIDATE_SHOW_PARTS_H
#define VALIDATE_SHOW_PARTS_H

#include "sim/report/cell.h"
#include "validate/show/show.h"

void put_comparison_data(struct report *report, const struct comparison *comparison);
void find_mismatches(struct report *report, const struct comparison *comparison);
void find_balances(struct report *report, const struct comparison *comparison);
void find_in_each(struct report *report, const struct comparison *comparison);
void find_traps(struct report *report, const struct comparison *comparison);
void find_between(struct report *report, const struct comparison *comparison);
void find_cost_bounds(struct report *report, const struct comparison *comparison);
void find_ranking(struct report *report, const struct comparison *comparison);
void show_ledgers(struct report *report, const struct comparison *comparison);
void show_cost_bounds(struct report *report);
void show_overview(struct report *report, const struct comparison *comparison);

/* Says a sentence, and lists it under "findings" or, if it is a warning, under "warnings". With
 * several variants, the variant's name goes first. `variant` may be NULL. */
void tell(struct report *report, enum tone tone, const char *kind, const struct variant *variant,
          const char *format, ...) PRINTF_LIKE(5, 6);

/* An event that was asked for but never counted has a prediction in the data, and no table. */
static inline bool row_has_ledger(const struct ledger_row *row)
{
    return row && !row->not_comparable && (!row->count || row->count->state == COUNT_VALID);
}

/* An integer if it is whole, and null for NAN. */
json_t *json_figure(double value);

/* The size of a count, without its sign, for a sentence: 870,939 or 8.18 billion. */
struct formatted spoken(double count);

static inline struct formatted percent(double ratio)
{
    return format_value(fabs(ratio), CELL_PERCENT);
}

static inline struct formatted figure(double value)
{
    return format_value(value, CELL_REAL);
}

#endif
