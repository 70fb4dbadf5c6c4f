#include "engines/spring/extremes.h"

#include "engines/spring/cohesion.h"
#include "math/elementary.h"

typedef struct {
    double scale, frequency, damping_rate;
} Oscillator;

typedef struct {
    double duration, stable_step, frequency, damping_rate;
} Oscillation;

static double stable_step(double frequency, double damping_rate)
{
    return 4 / (damping_rate + sqrt(square(damping_rate) + 4 * square(frequency)));
}

/* For a law that stiffens, the linear spring that takes as long over the hardest impact. */
static Oscillator oscillator(const Spring *spring, const Scales *scales, const SpringLaw *law, double mass,
                             double radius)
{
    const double hertz_time_factor = 0.9115; /* 0.8 (pi / 2.9433)^2 */
    const ForceLaw force = spring->setup->spring.law;
    double scale = 1;
    if (law_traits(spring->terms.law).scaled) {
        const double power = spring_power(force) + 1;
        const double unit_force = law->stiffness * law_dent(choose_normal_law(force, false), law, 1, radius).scale;
        const double overlap = portable_pow(power * scales->contact_energy / unit_force, 1 / power);
        const double deepest =
            law->pull_per_radius > 0 ? deepest_overlap(spring, law, radius, scales->contact_energy) : overlap;
        const double pressed = greater(scales->overlap_length, scales->crushed_overlap);
        scale = law_dent(spring->terms.law, law, greater(deepest, pressed), radius).scale;
    }
    return (Oscillator){scale, sqrt((force == FORCE_HERTZ ? hertz_time_factor : 1) * law->stiffness * scale / mass),
                        dashpot_coefficient(law->damping, mass, scale) / mass};
}

/* `light` is the material of the lighter body. The other's mass is infinite for a wall that is no piston. */
static void add_quickest(const Spring *spring, const Scales *scales, const SpringLaw *law, const MaterialScales *light,
                         double other_mass, bool is_flat, const MaterialScales *other, Extremes *extremes)
{
    const double own = light->lightest[0], mass = 1 / (1 / own + 1 / other_mass);
    const double spin_ratio = greater(light->spin_ratio, other->spin_ratio);
    const double yielding = 1 + greater(light->leverage, other->leverage),
                 spheres = greater(light->spheres, other->spheres);
    Oscillator normal = oscillator(spring, scales, law, mass, light->most_hertz * own * (is_flat ? own : mass));
    if (spheres > 0)
        extremes->clumped_step = lesser(stable_step(normal.frequency * sqrt(spheres), normal.damping_rate * spheres),
                                        extremes->clumped_step);
    normal.frequency *= sqrt(yielding);
    normal.damping_rate *= yielding;
    const double phase = spring_loaded_phase(normal.damping_rate / normal.frequency / 2, spring->terms.attraction);
    const double at_peak =
        sqrt(spring_power(spring->setup->spring.law) * law->stiffness * normal.scale / mass * yielding);
    Oscillation quickest = {phase / normal.frequency, stable_step(at_peak, normal.damping_rate), at_peak,
                            normal.damping_rate};
    if (spring->setup->dimension > 1 && (law->static_friction != 0 || law->rolling_friction != 0 ||
                                         (spring->terms.twisting && law->twisting_friction != 0))) {
        const double shear_mass = mass / (1 + spin_ratio);
        const double frequency = sqrt(law->tangential_stiffness * normal.scale / shear_mass);
        const double damping_rate = dashpot_coefficient(law->tangential_damping, mass, normal.scale) / shear_mass;
        quickest = (Oscillation){lesser(1.25 * PI / frequency, quickest.duration),
                                 lesser(stable_step(frequency, damping_rate), quickest.stable_step),
                                 greater(frequency, quickest.frequency), greater(damping_rate, quickest.damping_rate)};
    }
    extremes->shortest = lesser(quickest.duration, extremes->shortest);
    extremes->stable_step = lesser(quickest.stable_step, extremes->stable_step);
    extremes->frequency = greater(quickest.frequency, extremes->frequency);
    extremes->damping_rate = greater(quickest.damping_rate, extremes->damping_rate);
    extremes->stiffness = greater(law->stiffness, extremes->stiffness);
    extremes->shortest_phase = lesser(quickest.duration * normal.frequency, extremes->shortest_phase);
    extremes->stable_phase = lesser(quickest.stable_step * normal.frequency, extremes->stable_phase);
    extremes->undamped_stable_phase =
        lesser(2 * normal.frequency / quickest.frequency, extremes->undamped_stable_phase);
    extremes->damping_per_frequency =
        greater(quickest.damping_rate / normal.frequency, extremes->damping_per_frequency);
}

/* Free bodies of material `p`, against those of `q` that are no lighter and against its walls. */
static void add_materials(const Spring *spring, const Scales *scales, size_t p, size_t q, Extremes *extremes)
{
    const MaterialScales *own = &scales->materials.items[p], *other = &scales->materials.items[q];
    const double other_mass = other->lightest[p == q];
    if (!isfinite(own->lightest[0]) || (!isfinite(other_mass) && !other->immovable)) return;
    const SpringLaw *law = &spring->laws[p * spring->setup->material_count + q];
    if (other_mass >= own->lightest[0]) add_quickest(spring, scales, law, own, other_mass, false, other, extremes);

    const Oscillator slowest = oscillator(spring, scales, law, own->heaviest, own->least_hertz * square(own->heaviest));
    extremes->longest = greater((PI + slowest.damping_rate / slowest.frequency) / slowest.frequency, extremes->longest);
    const ContactLaw *given = setup_law(spring->setup, (uint32_t)p, (uint32_t)q);
    if (isnan(given->damping)) extremes->least_restitution = lesser(given->restitution, extremes->least_restitution);
    const double radius = spring->settings.smallest_radius;
    if (law->pull_per_radius > 0 && (resting_overlap(spring, law, radius) > radius ||
                                     law_range(spring->terms.law, law, spring->settings.largest_radius) > radius))
        extremes->swallowing_cohesion = given->cohesion;
    extremes->ignores_young |=
        spring->setup->spring.law != FORCE_HERTZ && isnan(given->stiffness) && !isnan(given->effective_young);
}

/* How many bodies a piston could touch at once. */
static double most_bodies_on(const Spring *spring, const Scales *scales, const Wall *piston)
{
    const Box *box = &spring->setup->box;
    double count = 1;
    for (int k = 0; k < spring->setup->dimension; k++) {
        if (fabs(piston->normal.axis[k]) == 1) continue;
        const double side = box->boundary[k] == BOUNDARY_OPEN ? INFINITY : box->max.axis[k] - box->min.axis[k];
        count *= greater(side / (2 * spring->settings.typical_radius), 1);
    }
    return lesser(count, scales->count);
}

static void add_piston(const Spring *spring, const Scales *scales, size_t p, const Wall *piston, Extremes *extremes)
{
    const MaterialScales *own = &scales->materials.items[p];
    if (!isfinite(own->lightest[0])) return;
    const SpringLaw *law = &spring->laws[p * spring->setup->material_count + piston->material];
    add_quickest(spring, scales, law, own, piston->mass, true, own, extremes);

    const double mass = 1 / (1 / own->heaviest + 1 / piston->mass);
    const Oscillator one = oscillator(spring, scales, law, mass, spring->settings.largest_radius);
    const double shares = greater(most_bodies_on(spring, scales, piston) * mass / piston->mass, 1);
    const double frequency = one.frequency * sqrt(shares), damping_rate = one.damping_rate * shares;
    extremes->crowded_step = lesser(stable_step(frequency, damping_rate), extremes->crowded_step);
    extremes->frequency = greater(frequency, extremes->frequency);
    extremes->damping_rate = greater(damping_rate, extremes->damping_rate);
}

Extremes find_extremes(const Spring *spring, const Scales *scales)
{
    Extremes extremes = {.stable_step = INFINITY,
                         .crowded_step = INFINITY,
                         .clumped_step = INFINITY,
                         .shortest = INFINITY,
                         .shortest_phase = INFINITY,
                         .stable_phase = INFINITY,
                         .undamped_stable_phase = INFINITY,
                         .least_restitution = 1};
    for (size_t p = 0; p < spring->setup->material_count; p++)
        for (size_t q = 0; q < spring->setup->material_count; q++) add_materials(spring, scales, p, q, &extremes);
    const WallIndices *pistons = &spring->walls.pistons;
    for (size_t p = 0; p < spring->setup->material_count; p++)
        for (size_t k = 0; k < pistons->count; k++)
            add_piston(spring, scales, p, &spring->setup->walls[pistons->items[k]], &extremes);
    if (scales->drag_rate > 0) extremes.stable_step = lesser(1 / scales->drag_rate, extremes.stable_step);
    return extremes;
}
