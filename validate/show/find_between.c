/* What can be said by setting each variant beside the first. */
#include "validate/ledger/quantity.h"
#include "validate/show/parts.h"

#define AGREEMENT 0.15
#define NO_CHANGE 0.02

/* A gap that stays the same while the misses change comes from something that both runs share. */
static void tell_common_gap(struct report *report, const struct comparison *comparison,
                            const struct variant *variant, const struct ledger_row *base,
                            const struct ledger_row *row)
{
    const double gap = row->measured - row->simulated;
    const double per_fault = gap / variant_page_faults(variant);
    const double base_per_fault =
        (base->measured - base->simulated) / variant_page_faults(&comparison->variants[0]);
    const double zeroed = lines_per_fault(comparison->machine);
    if (row->with_kernel_mode && gap > AGREEMENT * row->measured && per_fault >= zeroed &&
        per_fault < 4 * zeroed && fabs(per_fault / base_per_fault - 1) < AGREEMENT) {
        tell(report, TONE_PLAIN, "common-gap", NULL,
             "The gap between measured and simulated is nearly the same in both: %.0f and %.0f "
             "lines per page fault, of which zeroing the page accounts for %.0f. That points to "
             "the operating system's work, which the counters included.",
             base_per_fault, per_fault, zeroed);
    }
}

static void tell_change(struct report *report, const struct comparison *comparison,
                        const struct variant *variant)
{
    const struct variant *baseline = &comparison->variants[0];
    const struct ledger_row *row = variant_miss_row(variant, AT_L1);
    const struct ledger_row *base = row ? variant_matching_row(baseline, variant, row) : NULL;
    if (!row_is_balanced(row) || !row_is_balanced(base)) {
        return;
    }
    const double measured = row->measured - base->measured;
    const double textbook = row->simulated - base->simulated;
    const double model = row_predicted(row) - row_predicted(base);
    const double noise = NO_CHANGE * base->measured;
    if (fabs(measured) < noise && fabs(model) < noise) {
        tell(report, TONE_VERDICT, "agreement", NULL,
             "Simulation and measurement agree that %s and %s miss L1 about equally often.",
             baseline->name, variant->name);
        return;
    }
    const bool textbook_agrees = fabs(textbook / measured - 1) < AGREEMENT;
    const double simulated = textbook_agrees ? textbook : model;
    const bool agree = fabs(simulated / measured - 1) < AGREEMENT;
    tell(report, TONE_VERDICT, agree ? "agreement" : "disagreement", NULL,
         "%s %s on the %s: from %s to %s, L1 misses %s by %s as measured, and %s by %s %s.",
         textbook_agrees && row->from_cachegrind ? "The two tools" : "Simulation and measurement",
         agree ? "agree" : "disagree", measured < 0 ? "improvement" : "change", baseline->name,
         variant->name, measured < 0 ? "fall" : "rise", spoken(measured).text,
         simulated < 0 ? "fall" : "rise", spoken(simulated).text,
         textbook_agrees ? "as simulated" : "with the terms");
    if (textbook_agrees) {
        tell_common_gap(report, comparison, variant, base, row);
    }
}

/* Variants that were only simulated, such as the same kernel on more threads. */
static void tell_prediction(struct report *report, const struct variant *baseline,
                            const struct variant *variant)
{
    const struct stages *before = &baseline->stages;
    const struct stages *after = &variant->stages;
    if (variant->measured || before->count == 0 || after->count == 0) {
        return;
    }
    const struct machine *machine = &stages_last(after)->machine;
    const enum level_id last = machine_last_level(machine);
    const struct quantity first_fills = {QUANTITY_FILLS, AT_L1};
    const struct quantity last_fills = {QUANTITY_FILLS, last == LEVEL_L1D ? AT_L1 : AT_LAST};
    tell(report, TONE_PLAIN, "prediction", variant,
         "This was simulated but not measured. Beside %s, L1 fills go from %s to %s, and lines "
         "fetched from memory by the %s%s from %s to %s.",
         baseline->name, spoken(quantity_simulated(before, stages_last(before), first_fills)).text,
         spoken(quantity_simulated(after, stages_last(after), first_fills)).text,
         machine_level_is_shared(machine, last) ? "shared " : "", machine_level_name(machine, last),
         spoken(quantity_simulated(before, stages_last(before), last_fills)).text,
         spoken(quantity_simulated(after, stages_last(after), last_fills)).text);
}

void find_between(struct report *report, const struct comparison *comparison)
{
    for (size_t i = 1; i < comparison->variant_count; i++) {
        if (comparison->variant_count <= FEW_VARIANTS) {
            tell_change(report, comparison, &comparison->variants[i]);
        }
        tell_prediction(report, &comparison->variants[0], &comparison->variants[i]);
    }
}
