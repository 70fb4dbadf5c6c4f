#include "audit/asked_law.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "math/scalar.h"

static AskedLaw mixed(const Material *a, const Material *b)
{
    return (AskedLaw){lesser(a->restitution, b->restitution), lesser(a->friction, b->friction),
                      lesser(a->static_friction, b->static_friction)};
}

static const PairRule *rule_for(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    for (size_t i = 0; i < setup->pair_rule_count; i++) {
        const PairRule *rule = &setup->pair_rules[i];
        const bool turned = rule->materials[0] != material_a;
        if (rule->materials[turned] == material_a && rule->materials[!turned] == material_b) return rule;
    }
    return NULL;
}

AskedLaw asked_law(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    AskedLaw law = mixed(&setup->materials[material_a], &setup->materials[material_b]);
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule == NULL) return law;
    if (!isnan(rule->restitution)) law.restitution = rule->restitution;
    if (!isnan(rule->friction)) law.friction = law.static_friction = rule->friction;
    if (!isnan(rule->static_friction)) law.static_friction = rule->static_friction;
    return law;
}

double asked_twisting_friction(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule != NULL && !isnan(rule->twisting_friction)) return rule->twisting_friction;
    return lesser(setup->materials[material_a].twisting_friction, setup->materials[material_b].twisting_friction);
}

double asked_cohesion(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule != NULL && !isnan(rule->cohesion)) return rule->cohesion;
    return lesser(setup->materials[material_a].cohesion, setup->materials[material_b].cohesion);
}

Well asked_well(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    const Well a = setup->materials[material_a].well, b = setup->materials[material_b].well;
    Well well = {lesser(a.range, b.range), lesser(a.depth, b.depth)};
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule != NULL && !isnan(rule->well.range)) well.range = rule->well.range;
    if (rule != NULL && !isnan(rule->well.depth)) well.depth = rule->well.depth;
    return well.range > 1 ? well : (Well){0};
}

bool asks_to_stick(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule != NULL && !isnan(rule->sticky)) return rule->sticky != 0;
    return setup->materials[material_a].sticky || setup->materials[material_b].sticky;
}

/* A value that only one side gives stands for both. */
static double mean_of_given(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : (a + b) / 2;
}

static double compliance_of(const Material *material)
{
    return (1 - square(isnan(material->poisson) ? 0.3 : material->poisson)) / material->young;
}

/* A rule keeps no stiffness, modulus, damping or rolling friction, so these come from the engines' table. */
static const ContactLaw *spring_of_rule(const Setup *setup, const PairRule *rule)
{
    return setup_law(setup, rule->materials[0], rule->materials[1]);
}

AskedSpring asked_spring(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    const Material *a = &setup->materials[material_a], *b = &setup->materials[material_b];
    double young = 0.5 / mean_of_given(compliance_of(a), compliance_of(b));
    AskedSpring spring = {1 / mean_of_given(1 / a->stiffness, 1 / b->stiffness),
                          1 / mean_of_given(1 / a->tangential_stiffness, 1 / b->tangential_stiffness),
                          mean_of_given(a->damping, b->damping),
                          mean_of_given(a->tangential_damping, b->tangential_damping),
                          lesser(a->rolling_friction, b->rolling_friction)};
    const PairRule *rule = rule_for(setup, material_a, material_b);
    if (rule != NULL) {
        const ContactLaw *law = spring_of_rule(setup, rule);
        young = law->effective_young;
        spring = (AskedSpring){law->stiffness, law->tangential_stiffness, law->damping, law->tangential_damping,
                               law->rolling_friction};
    }
    if (isnan(spring.stiffness) && isnan(young) && setup->spring.stiffness > 0)
        spring.stiffness = setup->spring.stiffness;
    if (isnan(spring.stiffness) && setup->spring.law == FORCE_HERTZ) spring.stiffness = young * 4 / 3;
    return spring;
}

bool has_rolling_friction(const Setup *setup)
{
    bool has = false;
    for (size_t k = 0; k < setup->material_count; k++)
        has |= setup->materials[k].rolling_friction > 0 || setup->materials[k].twisting_friction > 0;
    for (const PairRule *rule = setup->pair_rules; rule < setup->pair_rules + setup->pair_rule_count; rule++)
        has |= spring_of_rule(setup, rule)->rolling_friction > 0 || rule->twisting_friction > 0;
    return has;
}

/* Minus the logarithm of the restitution, for a contact that ends when its force is back at zero. */
static double decay_until_release(double ratio)
{
    const double root = sqrt(fabs((1 - ratio) * (1 + ratio)));
    if (root == 0) return 2;
    return 2 * ratio / root * (ratio < 1 ? portable_atan2(root, ratio) : portable_log(ratio + root));
}

double damping_ratio_for(double restitution, bool may_pull)
{
    const double decay = -portable_log(restitution);
    if (may_pull || decay == 0) return decay / sqrt(square(PI) + square(decay));

    /* The decay is concave in the ratio and its slope falls from pi, so secants from below close in on the root. */
    double low = 0, low_decay = 0, ratio = decay / PI;
    for (int n = 0; n < 20 && ratio - low > 1e-7 * ratio; n++) {
        const double reached = decay_until_release(ratio);
        const double next = ratio + (decay - reached) * (ratio - low) / (reached - low_decay);
        low = ratio;
        low_decay = reached;
        ratio = next;
    }
    return ratio;
}

static bool is_same_law(const ContactLaw *a, const ContactLaw *b)
{
    const double pairs[][2] = {{a->restitution, b->restitution},
                               {a->friction, b->friction},
                               {a->static_friction, b->static_friction},
                               {a->rolling_friction, b->rolling_friction},
                               {a->stiffness, b->stiffness},
                               {a->tangential_stiffness, b->tangential_stiffness},
                               {a->damping, b->damping},
                               {a->tangential_damping, b->tangential_damping},
                               {a->effective_young, b->effective_young}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++)
        if (pairs[k][0] != pairs[k][1] && !(isnan(pairs[k][0]) && isnan(pairs[k][1]))) return false;
    return true;
}

bool recover_pair_rules(Setup *setup)
{
    size_t capacity = 0;
    for (uint32_t a = 0; a < setup->material_count; a++) {
        for (uint32_t b = 0; b <= a; b++) {
            const ContactLaw *law = setup_law(setup, a, b);
            const ContactLaw plain = material_mix(&setup->materials[a], &setup->materials[b]);
            if (is_same_law(law, &plain)) continue;
            if (!RESERVE(setup->pair_rules, capacity, setup->pair_rule_count + 1)) return false;
            setup->pair_rules[setup->pair_rule_count++] =
                (PairRule){{a, b}, law->restitution, law->friction, law->static_friction, NAN, NAN, NAN, {NAN, NAN}};
        }
    }
    return true;
}
