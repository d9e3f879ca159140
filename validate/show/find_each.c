/* What can be said about one variant at a time. */
#include "validate/ledger/quantity.h"
#include "validate/show/parts.h"

#include <string.h>

#define CLOSE 0.05
#define MUCH_SYSTEM_TIME 0.2

static const char *cause_in_words(const struct term *term)
{
    static const char *const words[][2] = {
        {"replacement", "the real replacement policies"},
        {"inclusion", "inclusion between the levels"},
        {"page-placement", "page placement and hashed set indices"},
        {"page-walks", "page walks"},
        {"prefetch", "prefetch"},
        {"page-faults", "page faults: the operating system zeroing new pages"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcmp(term->cause, words[i][0]) == 0) {
            return words[i][1];
        }
    }
    return term->cause;
}

static void tell_balance(struct report *report, const struct variant *variant,
                         const struct ledger_row *row)
{
    const struct term *term = row_largest_term(row);
    const double share = row_unexplained_share(row);
    char cause[256] = "";
    char rest[128];
    if (term && fabs(term->count) > 0.01 * row->measured) {
        snprintf(cause, sizeof cause, " The largest term is %s (%s%s%s).", cause_in_words(term),
                 term->count < 0 ? "-" : "+", spoken(term->count).text,
                 term->basis == BASIS_ESTIMATE ? ", an estimate" : "");
    }
    if (term && term->basis == BASIS_INFERRED) {
        snprintf(rest, sizeof rest, "That is inferred from what the event counts, not simulated.");
    } else if (row->unexplained == 0) {
        snprintf(rest, sizeof rest, "Nothing is left unexplained.");
    } else if (row->simulated > 2 * row->measured && term) {
        snprintf(rest, sizeof rest, "%s of the gap is unexplained.",
                 percent(row->unexplained / (row->measured - row->simulated)).text);
    } else if (share > -1) {
        snprintf(rest, sizeof rest, "%s of the count is unexplained%s.", percent(share).text,
                 share < 0 ? ", with the model too high" : "");
    } else {
        snprintf(rest, sizeof rest, "The model is still too high, by %s.",
                 spoken(row->unexplained).text);
    }
    tell(report, TONE_VERDICT, "balance", variant, "%s is %s, where %s gives %s.%s %s", row->name,
         spoken(row->measured).text, row->from_cachegrind ? "cachegrind" : "the textbook cache",
         spoken(row->simulated).text, cause, rest);
}

/* The first level, and the deepest one that has a count. */
static void tell_balances(struct report *report, const struct variant *variant)
{
    const struct ledger_row *first = variant_miss_row(variant, AT_L1);
    const struct ledger_row *deep = variant_miss_row(variant, AT_LAST);
    deep = row_is_balanced(deep) ? deep : variant_miss_row(variant, AT_L2);
    if (row_is_balanced(first)) {
        tell_balance(report, variant, first);
    }
    if (row_is_balanced(deep)) {
        tell_balance(report, variant, deep);
    }
}

static void tell_overall_balance(struct report *report, const struct comparison *comparison)
{
    const struct variant *worst = NULL;
    const struct ledger_row *worst_row = NULL;
    double textbook = 0;
    double model = 0;
    size_t count = 0;
    for (size_t i = 0; i < comparison->variant_count; i++) {
        const struct ledger_row *row = variant_miss_row(&comparison->variants[i], AT_L1);
        if (!row_is_balanced(row) || row->measured == 0) {
            continue;
        }
        count++;
        textbook += fabs(1 - row->simulated / row->measured);
        model += fabs(row_unexplained_share(row));
        if (!worst || fabs(row_unexplained_share(row)) > fabs(row_unexplained_share(worst_row))) {
            worst = &comparison->variants[i];
            worst_row = row;
        }
    }
    if (worst) {
        tell(
            report, TONE_VERDICT, "balance", NULL,
            "Over %zu variants the textbook count is off from %s by %s on average. With the terms, "
            "%s is left unexplained on average, and at most %s (%s).",
            count, worst_row->name, percent(textbook / (double)count).text,
            percent(model / (double)count).text, percent(row_unexplained_share(worst_row)).text,
            worst->name);
    }
}

static bool tell_system_time(struct report *report, const struct comparison *comparison,
                             const struct variant *variant)
{
    const struct measurement *run = variant->measured;
    const struct ledger_row *row = variant_miss_row(variant, AT_L1);
    const double share = run->system_seconds / (run->user_seconds + run->system_seconds);
    const double faults = variant_page_faults(variant);
    const bool matters = row && share > MUCH_SYSTEM_TIME &&
                         faults * lines_per_fault(comparison->machine) > CLOSE * row->measured;
    if (matters) {
        tell(report, TONE_PLAIN, "system-time", variant,
             "%s of the CPU time was spent in the operating system, which served %s page faults. "
             "Allocating memory once and reusing it would avoid most of them.",
             percent(share).text, spoken(faults).text);
    }
    return matters;
}

static const char *why_references_differ(const struct ledger_row *row, double ratio)
{
    if (ratio < 1) {
        return row->from_cachegrind
                   ? "Cachegrind counts a wide FMA operand as several loads."
                   : "The compiler may have used wider vectors, or kept values in registers.";
    }
    if (row->from_cachegrind) {
        return row->with_kernel_mode ? "The counter also saw the operating system's work."
                                     : "Cachegrind counts a read-modify-write as a read alone.";
    }
    return "The source has only the accesses to its arrays; a binary adds its stack, the more so "
           "without optimisation, and its set-up.";
}

/* Loads and stores depend on no cache, so they show whether both sides did the same work. */
static void tell_references(struct report *report, const struct variant *variant,
                            enum quantity_kind kind, bool *told_why)
{
    const struct ledger_row *row = variant_measured_row(variant, (struct quantity){kind, AT_L1});
    if (!row_is_balanced(row) || row->simulated == 0) {
        return;
    }
    const double ratio = row->measured / row->simulated;
    char each[64] = "";
    if (variant->stages.elements && !row->from_cachegrind) {
        snprintf(each, sizeof each, " (%s per element)",
                 figure(row->simulated / (double)variant->stages.elements).text);
    }
    if (ratio == 1) {
        tell(report, TONE_PLAIN, "references", variant, "%s is exactly the %s simulated%s.",
             row->name, spoken(row->simulated).text, each);
    } else if (fabs(ratio - 1) <= CLOSE) {
        tell(report, TONE_PLAIN, "references", variant, "%s is within %s of the %s simulated%s.",
             row->name, percent(ratio - 1).text, spoken(row->simulated).text, each);
    } else if (!*told_why) {
        *told_why = true;
        tell(report, TONE_PLAIN, "references", variant, "%s is %s times the %s simulated%s. %s",
             row->name, figure(ratio).text, spoken(row->simulated).text, each,
             why_references_differ(row, ratio));
    }
}

/* Demand misses hide behind prefetches, so this goes by all the lines that come from memory. */
static void tell_all_cores(struct report *report, const struct variant *variant)
{
    const struct stages *one = &variant->stages;
    const struct stages *all = &variant->all_cores;
    if (all->count == 0) {
        return;
    }
    const struct machine *machine = &stages_last(all)->machine;
    const enum level_id last = machine_last_level(machine);
    const struct quantity fills = {QUANTITY_FILLS, AT_LAST};
    const double before = quantity_simulated(one, stages_last(one), fills);
    const double after = quantity_simulated(all, stages_last(all), fills);
    const double ratio = after / before;
    tell(report, TONE_PLAIN, "threads", variant,
         "With threads=%u sharing the %s %s, the simulated lines fetched from memory go from %s to "
         "%s (%s%s). %s",
         machine->cores, format_bytes(machine->levels[last].size).text,
         machine_level_name(machine, last), spoken(before).text, spoken(after).text,
         ratio < 1 ? "-" : "+", percent(ratio - 1).text,
         ratio > 1 + CLOSE ? "The threads evict each other's lines."
                           : "Sharing it costs little; what the threads compete for is memory "
                             "bandwidth, which the model does not time.");
}

void find_balances(struct report *report, const struct comparison *comparison)
{
    if (comparison->variant_count > FEW_VARIANTS) {
        tell_overall_balance(report, comparison);
        return;
    }
    for (size_t i = 0; i < comparison->variant_count; i++) {
        tell_balances(report, &comparison->variants[i]);
    }
}

/* Advice that holds for several variants is given for the first of them. */
void find_in_each(struct report *report, const struct comparison *comparison)
{
    bool told_system_time = false;
    bool told_why = false;
    for (size_t i = 0; i < comparison->variant_count; i++) {
        const struct variant *variant = &comparison->variants[i];
        told_system_time = told_system_time ||
                           (variant->measured && tell_system_time(report, comparison, variant));
        for (enum quantity_kind kind = QUANTITY_LOADS; kind <= QUANTITY_ACCESSES; kind++) {
            tell_references(report, variant, kind, &told_why);
        }
    }
    for (size_t i = 0; i < comparison->variant_count; i++) {
        tell_all_cores(report, &comparison->variants[i]);
    }
}
