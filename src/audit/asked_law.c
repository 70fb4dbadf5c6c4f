#include "audit/asked_law.h"

#include "base/memory.h"
#include "math/scalar.h"

static AskedLaw mixed(const Material *a, const Material *b)
{
    return (AskedLaw){lesser(a->restitution, b->restitution), lesser(a->friction, b->friction),
                      lesser(a->static_friction, b->static_friction)};
}

AskedLaw asked_law(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    AskedLaw law = mixed(&setup->materials[material_a], &setup->materials[material_b]);
    for (size_t i = 0; i < setup->pair_rule_count; i++) {
        const PairRule *rule = &setup->pair_rules[i];
        const bool turned = rule->materials[0] != material_a;
        if (rule->materials[turned] != material_a || rule->materials[!turned] != material_b) continue;
        if (!isnan(rule->restitution)) law.restitution = rule->restitution;
        if (!isnan(rule->friction)) law.friction = law.static_friction = rule->friction;
        if (!isnan(rule->static_friction)) law.static_friction = rule->static_friction;
        break;
    }
    return law;
}

bool recover_pair_rules(Setup *setup)
{
    size_t capacity = 0;
    for (uint32_t a = 0; a < setup->material_count; a++) {
        for (uint32_t b = 0; b <= a; b++) {
            const ContactLaw *law = setup_law(setup, a, b);
            const AskedLaw plain = mixed(&setup->materials[a], &setup->materials[b]);
            if (law->restitution == plain.restitution && law->friction == plain.friction &&
                law->static_friction == plain.static_friction)
                continue;
            if (!RESERVE(setup->pair_rules, capacity, setup->pair_rule_count + 1)) return false;
            setup->pair_rules[setup->pair_rule_count++] =
                (PairRule){{a, b}, law->restitution, law->friction, law->static_friction};
        }
    }
    return true;
}
