/* The most that one variant's extra misses can cost: no miss is taken to overlap with any other
 * work, and each whose fate was not measured is taken to go all the way to memory. */
#include "validate/ledger/quantity.h"
#include "validate/show/parts.h"

/* For a config that gives no latencies: slow for any machine of today. */
#define SLOW_L2_SECONDS 8e-9
#define SLOW_MEMORY_SECONDS 150e-9

#define CLEARLY_SLOWER 1.05

struct bound {
    const struct variant *faster;
    const struct variant *slower;
    double extra_seconds;
    double extra_misses;
    double at_l2;   /* seconds, if each is a hit there */
    double at_most; /* seconds */
    double l2_latency;
    double memory_latency;
};

static double seconds_of(const struct machine *machine, double cycles, double otherwise)
{
    return cycles > 0 && machine->ghz > 0 ? cycles / (machine->ghz * 1e9) : otherwise;
}

/* Where loads and stores are counted apart, both are misses. */
static double measured_misses(const struct variant *variant, enum quantity_level level)
{
    const struct ledger_row *row = variant_miss_row(variant, level);
    const struct ledger_row *stores =
        variant_measured_row(variant, (struct quantity){QUANTITY_STORE_MISSES, level});
    if (!row) {
        return NAN;
    }
    bool only_loads = row->event->quantity.kind == QUANTITY_LOAD_MISSES;
    return row->measured + (only_loads && stores ? stores->measured : 0);
}

static struct bound bound_between(const struct machine *machine, const struct variant *a,
                                  const struct variant *b)
{
    const bool a_is_faster = a->measured->elapsed <= b->measured->elapsed;
    struct bound bound = {.faster = a_is_faster ? a : b, .slower = a_is_faster ? b : a};
    bound.extra_seconds = bound.slower->measured->elapsed - bound.faster->measured->elapsed;
    bound.extra_misses =
        measured_misses(bound.slower, AT_L1) - measured_misses(bound.faster, AT_L1);
    bound.l2_latency = seconds_of(machine, machine->levels[LEVEL_L2].latency, SLOW_L2_SECONDS);
    bound.memory_latency = seconds_of(machine, machine->memory_latency, SLOW_MEMORY_SECONDS);
    /* Misses can also have grown dearer without growing more. fmax passes over a NAN. */
    double worst = fmax(bound.extra_misses, 0);
    for (enum quantity_level level = AT_L2; level <= AT_LAST; level++) {
        worst = fmax(worst,
                     measured_misses(bound.slower, level) - measured_misses(bound.faster, level));
    }
    bound.at_l2 = fmax(bound.extra_misses, 0) * bound.l2_latency;
    bound.at_most = worst * bound.memory_latency;
    return bound;
}

static void put_bound(struct report *report, const struct bound *bound)
{
    json_t *bounds = json_object_get(report_data(report), "bounds");
    json_t *object = report_append(report, bounds, json_object());
    report_set(report, object, "slower", json_text(bound->slower->name));
    report_set(report, object, "faster", json_text(bound->faster->name));
    report_set(report, object, "extra_seconds", json_finite(bound->extra_seconds));
    report_set(report, object, "extra_misses", json_figure(bound->extra_misses));
    report_set(report, object, "seconds_at_l2", json_finite(bound->at_l2));
    report_set(report, object, "seconds_at_most", json_finite(bound->at_most));
}

static const char *conclusion(const struct bound *bound)
{
    if (bound->at_most < 0.5 * bound->extra_seconds) {
        return "So these misses are not the cause: look elsewhere.";
    }
    return bound->at_most < bound->extra_seconds ? "So they cannot be the whole cause."
                                                 : "So they could account for the difference.";
}

static void tell_bound(struct report *report, const struct bound *bound, enum tone tone)
{
    const struct formatted extra = format_seconds(bound->extra_seconds);
    if (bound->at_most == 0) {
        tell(report, tone, "cost-bound", NULL,
             "%s takes %s longer than %s with no more misses at any level that was counted, so "
             "their number is not the cause: look elsewhere.",
             bound->slower->name, extra.text, bound->faster->name);
        return;
    }
    if (bound->at_l2 >= bound->extra_seconds) {
        tell(report, tone, "cost-bound", NULL,
             "%s takes %s longer than %s. Its %s extra L1 misses could account for that: even at "
             "an L2 hit each (%.1f ns) they can cost up to %s.",
             bound->slower->name, extra.text, bound->faster->name, spoken(bound->extra_misses).text,
             1e9 * bound->l2_latency, format_seconds(bound->at_l2).text);
        return;
    }
    tell(report, tone, "cost-bound", NULL,
         "%s takes %s longer than %s and has %s %s L1 misses. At an L2 hit each (%.1f ns) they "
         "cost %s, or %s of the difference. If every extra miss waited for memory (%.0f ns), they "
         "would cost at most %s, or %s. %s",
         bound->slower->name, extra.text, bound->faster->name, spoken(bound->extra_misses).text,
         bound->extra_misses < 0 ? "fewer" : "more", 1e9 * bound->l2_latency,
         format_seconds(bound->at_l2).text, percent(bound->at_l2 / bound->extra_seconds).text,
         1e9 * bound->memory_latency, format_seconds(bound->at_most).text,
         percent(bound->at_most / bound->extra_seconds).text, conclusion(bound));
}

static bool can_bound(const struct variant *variant)
{
    return variant->measured && variant->measured->elapsed > 0 && variant_miss_row(variant, AT_L1);
}

/* Each variant is set beside the fastest. With many, the bounds make a table and no sentences. */
void find_cost_bounds(struct report *report, const struct comparison *comparison)
{
    const struct variant *fastest = NULL;
    const struct variant *const end = comparison->variants + comparison->variant_count;
    for (const struct variant *variant = comparison->variants; variant < end; variant++) {
        if (can_bound(variant) &&
            (!fastest || variant->measured->elapsed < fastest->measured->elapsed)) {
            fastest = variant;
        }
    }
    for (const struct variant *variant = comparison->variants; fastest && variant < end;
         variant++) {
        if (!can_bound(variant) || variant->measured->elapsed == fastest->measured->elapsed) {
            continue;
        }
        const struct bound bound = bound_between(comparison->machine, fastest, variant);
        const bool is_all_there_is = variant->stages.count == 0 && !variant->cachegrind;
        put_bound(report, &bound);
        if (comparison->variant_count <= FEW_VARIANTS &&
            (is_all_there_is ||
             variant->measured->elapsed > CLEARLY_SLOWER * fastest->measured->elapsed)) {
            tell_bound(report, &bound, is_all_there_is ? TONE_VERDICT : TONE_PLAIN);
        }
    }
}

void show_cost_bounds(struct report *report)
{
    static const struct column columns[] = {
        {"slower", "variant", CELL_TEXT},
        {"extra_seconds", "extra time", CELL_SECONDS},
        {"extra_misses", "extra L1 misses", CELL_SIGNED},
        {"seconds_at_l2", "cost at an L2 hit each", CELL_SECONDS},
        {"seconds_at_most", "cost at most, from memory", CELL_SECONDS},
    };
    json_t *bounds = json_object_get(report_data(report), "bounds");
    const char *fastest = json_string_value(json_object_get(json_array_get(bounds, 0), "faster"));
    if (fastest) {
        report_heading(report, "What the extra misses can cost, beside %s", fastest);
        report_table(report, NULL, NULL, bounds, columns, COUNT_OF(columns));
    }
}
