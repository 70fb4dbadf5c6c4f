#include "model/material.h"

#include "base/compiler.h"
#include "math/scalar.h"

const char *const force_law_names[] = {[FORCE_LINEAR] = "linear", [FORCE_HERTZ] = "hertz", NULL};
_Static_assert(COUNT_OF(force_law_names) == FORCE_LAW_COUNT + 1, "each law has one name");

Material material_defaults(void)
{
    return (Material){.restitution = 1,
                      .stiffness = NAN,
                      .tangential_stiffness = NAN,
                      .damping = NAN,
                      .tangential_damping = NAN,
                      .young = NAN,
                      .poisson = NAN};
}

static double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static double harmonic_mean(double a, double b)
{
    if (isnan(a) || isnan(b) || a == b) return given_or(a, b);
    return 2 * a * b / (a + b);
}

static double mean(double a, double b)
{
    return (given_or(a, b) + given_or(b, a)) / 2;
}

static void mix_moduli(ContactLaw *law, const Material *a, const Material *b)
{
    const double usual_poisson = 0.3;
    const Material *sides[] = {isnan(a->young) ? b : a, isnan(b->young) ? a : b};
    double normal_compliance = 0, shear_compliance = 0;
    for (int k = 0; k < 2; k++) {
        const double poisson = given_or(sides[k]->poisson, usual_poisson);
        normal_compliance += (1 - square(poisson)) / sides[k]->young;
        shear_compliance += 2 * (2 - poisson) * (1 + poisson) / sides[k]->young;
    }
    law->effective_young = isnan(normal_compliance) ? NAN : 1 / normal_compliance;
    law->effective_shear = isnan(shear_compliance) ? NAN : 1 / shear_compliance;
}

ContactLaw material_mix(const Material *a, const Material *b)
{
    ContactLaw law = {
        .restitution = lesser(a->restitution, b->restitution),
        .friction = lesser(a->friction, b->friction),
        .static_friction = lesser(a->static_friction, b->static_friction),
        .rolling_friction = lesser(a->rolling_friction, b->rolling_friction),
        .twisting_friction = lesser(a->twisting_friction, b->twisting_friction),
        .cohesion = lesser(a->cohesion, b->cohesion),
        .sticky = a->sticky || b->sticky,
        .well = {lesser(a->well.range, b->well.range), lesser(a->well.depth, b->well.depth)},
        .stiffness = harmonic_mean(a->stiffness, b->stiffness),
        .tangential_stiffness = harmonic_mean(a->tangential_stiffness, b->tangential_stiffness),
        .damping = mean(a->damping, b->damping),
        .tangential_damping = mean(a->tangential_damping, b->tangential_damping),
    };
    mix_moduli(&law, a, b);
    return law;
}
