/* Everything that one `cachesim validate` sets side by side. */
#ifndef VALIDATE_LEDGER_COMPARISON_H
#define VALIDATE_LEDGER_COMPARISON_H

#include "kernels/kernel.h"
#include "validate/events/event.h"
#include "validate/ledger/stages.h"
#include "validate/measurement.h"

enum {
    MAX_VARIANTS = 64,
    FEW_VARIANTS = 3, /* more go down the page instead of across, and get fewer words */
};

enum term_basis {
    BASIS_SIMULATED, /* the difference between two simulations */
    BASIS_ESTIMATE,  /* worked out from other measured counts */
    BASIS_INFERRED,  /* the whole of a gap that has one known cause */
};

struct term {
    const char *cause;
    enum term_basis basis;
    double count;
};

/* simulated + terms + unexplained = measured. Counts are whole, so the sum is exact. */
struct ledger_row {
    const char *name;
    const struct event *event;       /* NULL when no table has it */
    const struct event_count *count; /* NULL when nothing of that name was measured */
    const char *not_comparable;      /* the reason; then `simulated` is NAN */
    bool from_cachegrind;
    bool with_kernel_mode;
    bool efficiency_core;
    bool kernel_only;
    double simulated;
    struct term terms[MAX_STEPS + 1];
    size_t term_count;
    double measured; /* NAN, like `unexplained`, when there is no valid count */
    double unexplained;
};

struct variant {
    char name[128];
    const struct kernel_spec *kernel;     /* NULL for any other source, or none */
    const struct measurement *measured;   /* may be NULL */
    const struct measurement *cachegrind; /* may be NULL */
    const char *source_words;             /* the source, quoted for a shell; may be NULL */
    struct stages stages;
    struct stages all_cores; /* one step: the same kernel with a thread on each core; or none */
    struct ledger_row *rows;
    size_t row_count;
    size_t row_capacity;
};

struct comparison {
    const struct machine *machine;
    enum cpu_family family;     /* whose events these are */
    const struct machine *host; /* this machine, if it was measured and can be described */
    const char *machine_words;  /* the options that chose the machine, each after a space */
    bool machine_is_default;
    const char *backend;
    bool only_times; /* the backend counts no cache events */
    struct variant *variants;
    size_t variant_count;
};

/* Fills in every variant's rows. False when memory runs out. */
bool comparison_balance(struct comparison *comparison);

/* The lines that the estimate for the operating system's work allows for each page fault. */
double lines_per_fault(const struct machine *machine);

/* These three give NULL if there is no such row: the first with a count of this quantity; the
 * measured one that best stands for a level's misses; the one like `row`, which is `owner`'s. */
const struct ledger_row *variant_measured_row(const struct variant *variant,
                                              struct quantity quantity);
const struct ledger_row *variant_miss_row(const struct variant *variant, enum quantity_level level);
const struct ledger_row *variant_matching_row(const struct variant *variant,
                                              const struct variant *owner,
                                              const struct ledger_row *row);

/* As measured, or NAN. */
double variant_page_faults(const struct variant *variant);

/* The simulated count plus the terms. */
double row_predicted(const struct ledger_row *row);

/* NULL if every term is 0. */
const struct term *row_largest_term(const struct ledger_row *row);

/* Of the measured count, with its sign. */
double row_unexplained_share(const struct ledger_row *row);

/* Whether it has a count of the work that a simulation stands for. */
static inline bool row_measures_the_program(const struct ledger_row *row)
{
    return row->event && !isnan(row->measured) && !row->efficiency_core && !row->kernel_only;
}

static inline bool row_is_balanced(const struct ledger_row *row)
{
    return row && !isnan(row->unexplained);
}

#endif
