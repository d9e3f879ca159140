#include "sim/policy/policy.h"

#include "trace/base/nearest.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct named_policy {
    const char *name;
    enum policy_kind kind;
    const char *qlru_name;
} policies[] = {
    {"lru", POLICY_LRU, NULL},
    {"fifo", POLICY_FIFO, NULL},
    {"random", POLICY_RANDOM, NULL},
    {"plru", POLICY_PLRU, NULL},
    {"tree-plru", POLICY_PLRU, NULL},
    {"grouped-plru", POLICY_GROUPED_PLRU, NULL},
    {"rrip", POLICY_QLRU, "QLRU_H00_M2_R0_U0_UMO"},
    {"srrip", POLICY_QLRU, "QLRU_H00_M2_R0_U0_UMO"},
    {"brrip", POLICY_QLRU, "QLRU_H00_MR32_R0_U0_UMO"},
};

static bool parse_qlru(const char *name, struct qlru_rules *rules, struct error *error)
{
    enum {
        HIT = 1,
        INSERT,
        REPLACE,
        UPDATE,
        ON_MISS_ONLY,
        PARTS
    };
    regex_t pattern;
    regmatch_t parts[PARTS];
    if (regcomp(&pattern, "^QLRU_H([0-2][01])_M([0-3]|R[0-3][0-3])_R([0-2])_U([0-3])(_UMO)?$",
                REG_EXTENDED | REG_ICASE) != 0) {
        return out_of_memory(error);
    }
    bool matches = regexec(&pattern, name, PARTS, parts, 0) == 0;
    regfree(&pattern);
    if (!matches) {
        return FAIL(error, "'%.80s' is not a QLRU name; one looks like QLRU_H11_M1_R0_U0", name);
    }
    const char *hit = name + parts[HIT].rm_so;
    const char *last_age = name + parts[INSERT].rm_eo - 1;
    bool has_two_ages = parts[INSERT].rm_eo - parts[INSERT].rm_so > 1;
    int replace = name[parts[REPLACE].rm_so] - '0';
    int update = name[parts[UPDATE].rm_so] - '0';
    if (update >= 2 && replace != 1) {
        return FAIL(error, "%s: U2 and U3 may leave no way of age 3, so they need R1", name);
    }
    *rules = (struct qlru_rules){
        .age_after_hit = {0, 0, hit[1] - '0', hit[0] - '0'},
        .new_age = last_age[has_two_ages ? -1 : 0] - '0',
        .rare_new_age = *last_age - '0',
        .highest_empty_first = replace == 2,
        .spares_accessed_way = update % 2 == 1,
        .ages_one_step = update >= 2,
        .ages_on_miss_only = parts[ON_MISS_ONLY].rm_so >= 0,
    };
    return true;
}

bool policy_parse(const char *name, struct policy *policy, struct error *error)
{
    struct named_policy named = {name, POLICY_QLRU, name};
    if (strncasecmp(name, "QLRU", 4) != 0) {
        int index = FIND_NAME(policies, name, "policy", error);
        if (index < 0) {
            return false;
        }
        named = policies[index];
    }
    *policy = (struct policy){.kind = named.kind};
    snprintf(policy->name, sizeof policy->name, "%s", named.name);
    return !named.qlru_name || parse_qlru(named.qlru_name, &policy->qlru, error);
}

bool policy_suits_ways(const struct policy *policy, uint32_t ways, struct error *error)
{
    bool is_tree = policy->kind == POLICY_PLRU || policy->kind == POLICY_GROUPED_PLRU;
    if ((is_tree || policy->kind == POLICY_QLRU) && ways > MAX_PACKED_WAYS) {
        return FAIL(error, "policy %s takes at most %d ways, not %u", policy->name, MAX_PACKED_WAYS,
                    ways);
    }
    if (is_tree && ways > 2 && ways % 4 != 0) {
        return FAIL(error, "policy %s needs 1, 2 or a multiple of 4 ways, not %u", policy->name,
                    ways);
    }
    return true;
}

bool policy_ignores_repeats(const struct policy *policy)
{
    return policy->kind != POLICY_QLRU;
}
