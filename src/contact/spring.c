#include "contact/spring.h"

#include "math/elementary.h"
#include "math/scalar.h"

/* The phase at which the force comes back to zero. */
static double release_phase(double ratio)
{
    if (ratio == 1) return 2;
    const double root = sqrt(fabs(1 - square(ratio)));
    return 2 * (ratio < 1 ? portable_atan2(root, ratio) : portable_log(ratio + root)) / root;
}

double spring_loaded_phase(double damping_ratio, bool attraction)
{
    /* A contact that may pull lasts longer, but its motion is no slower. */
    if (attraction) return damping_ratio <= 1 ? PI : PI / damping_ratio;
    return release_phase(damping_ratio);
}

double spring_restitution(double damping_ratio, bool attraction)
{
    if (!attraction) return portable_exp(-damping_ratio * release_phase(damping_ratio));
    return damping_ratio < 1 ? portable_exp(-PI * damping_ratio / sqrt(1 - square(damping_ratio))) : 0;
}

double spring_damping_ratio(double restitution, bool attraction)
{
    if (restitution >= 1) return 0;
    double low = 0, high = 1 / sqrt(restitution);
    for (int halving = 0; halving < 60; halving++) {
        const double middle = (low + high) / 2;
        if (spring_restitution(middle, attraction) > restitution) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

/* The normal stiffness that the materials give, or NaN. */
static double given_stiffness(const ContactLaw *contact, bool hertz)
{
    return hertz && isnan(contact->stiffness) ? 4 * contact->effective_young / 3 : contact->stiffness;
}

static double tangential_stiffness(const ContactLaw *contact, bool hertz, double stiffness)
{
    if (!isnan(contact->tangential_stiffness)) return contact->tangential_stiffness;
    const bool mindlin = hertz && isnan(contact->stiffness) && !isnan(contact->effective_shear);
    return mindlin ? 8 * contact->effective_shear : stiffness * 2 / 7;
}

SpringLaw spring_law(const ContactLaw *contact, ForceLaw force, bool attraction, double default_stiffness)
{
    const bool hertz = force == FORCE_HERTZ;
    const double given = given_stiffness(contact, hertz);
    SpringLaw law = {.stiffness = isnan(given) ? default_stiffness : given,
                     .friction = contact->friction,
                     .static_friction = greater(contact->static_friction, contact->friction),
                     .rolling_friction = contact->rolling_friction,
                     .twisting_friction = contact->twisting_friction,
                     .restitution = NAN,
                     .pull_per_radius = 3 * PI * contact->cohesion};
    if (contact->cohesion > 0) law.neck = sqrt(portable_cbrt(law.pull_per_radius / (9 * law.stiffness)));
    law.tangential_stiffness = tangential_stiffness(contact, hertz, law.stiffness);
    law.tangential_compliance = law.tangential_stiffness > 0 ? 1 / law.tangential_stiffness : 0;

    if (isnan(contact->damping)) {
        /* With q = (power + 1) / 2, the speed against overlap^q follows the path of a linear spring q times as stiff.
         */
        law.restitution = greater(contact->restitution, SPRING_LEAST_RESTITUTION);
        law.damping.per_root_mass =
            spring_damping_ratio(law.restitution, attraction) * sqrt(2 * (spring_power(force) + 1) * law.stiffness);
    } else {
        law.damping.per_mass = contact->damping;
    }
    law.tangential_damping = isnan(contact->tangential_damping)
                                 ? (Dashpot){law.damping.per_mass / 2, law.damping.per_root_mass / 2}
                                 : (Dashpot){contact->tangential_damping, 0};
    return law;
}
