#include "sim/policy/replace.h"

#include <string.h>

/* No balanced tree has 12 leaves, and no two groups fit in four ways. */
static enum policy_kind kind_for_ways(enum policy_kind kind, uint32_t ways)
{
    if (kind == POLICY_PLRU && !IS_POWER_OF_TWO(ways)) {
        return POLICY_GROUPED_PLRU;
    }
    return kind == POLICY_GROUPED_PLRU && ways <= PLRU_GROUP ? POLICY_PLRU : kind;
}

static struct qlru_rules without_new_ages(struct qlru_rules rules)
{
    rules.new_age = rules.rare_new_age = 0;
    return rules;
}

struct replacer replacer_new(const struct policy *policy, const struct policy *rival, uint32_t ways,
                             uint32_t rare_odds, uint64_t seed)
{
    struct replacer replacer = {
        .form.kind = kind_for_ways(policy->kind, ways),
        .form.ways = ways,
        .form.rules = without_new_ages(policy->qlru),
        .form.duels = rival != NULL,
        .selector = DUEL_SELECTOR_START,
        .rare_odds = rare_odds,
        .random = seed,
        .rules = {policy->qlru, rival ? rival->qlru : policy->qlru},
    };
    for (size_t i = 0; i < COUNT_OF(replacer.rules); i++) {
        replacer.form.has_rare_age |= replacer.rules[i].rare_new_age != replacer.rules[i].new_age;
    }
    struct qlru_rules rival_rules = without_new_ages(replacer.rules[1]);
    replacer.form.rival_ages_differently =
        memcmp(&replacer.form.rules, &rival_rules, sizeof rival_rules) != 0;
    if (replacer.form.kind == POLICY_PLRU || replacer.form.kind == POLICY_GROUPED_PLRU) {
        for (uint32_t way = 0; way < ways; way++) {
            replacer.paths[way] = replacer.form.kind == POLICY_PLRU ? plru_path_to(way, ways)
                                                                    : grouped_plru_path_to(way);
        }
    }
    return replacer;
}

uint64_t replacer_reset_state(const struct replacer *replacer)
{
    switch (replacer->form.kind) {
    case POLICY_LRU:
    case POLICY_FIFO:
        return lru_reset(replacer->form.ways);
    case POLICY_GROUPED_PLRU:
        return grouped_plru_reset(replacer->form.ways);
    case POLICY_QLRU:
        return QLRU_RESET;
    default:
        return 0;
    }
}
