/* The force in a spring contact, four contacts at a time. */
#pragma once

#include "contact/normal_laws.h"
#include <float.h>
#include <stddef.h>

/* Which terms a run has. The others are skipped. */
typedef struct {
    NormalLaw law;
    bool pulls, has_necks; /* Of that law. */
    bool attraction;
    bool root_damping;         /* Some dashpot has a per_root_mass. */
    bool yields_in_proportion; /* See shear_yield. */
    bool friction, static_friction;
    bool rolling, twisting; /* The second comes only with the first, whose storage it shares. */
    bool soft;              /* Some contacts may follow the SoftLaw. */
} SpringTerms;

/* Four fields that follow each other, of four laws. */
#define LAW_ROW(laws, first, a, b, c, d)                                                                   \
    do {                                                                                                   \
        Lanes rows[LANE_COUNT];                                                                            \
        for (int k = 0; k < LANE_COUNT; k++)                                                               \
            rows[k] = lanes_load((const double *)(laws)[k] + offsetof(SpringLaw, first) / sizeof(double)); \
        lanes_transpose(rows);                                                                             \
        (a) = rows[0], (b) = rows[1], (c) = rows[2], (d) = rows[3];                                        \
    } while (0)

/* Leaves out what no term needs. */
ALWAYS_INLINE void spring_law_lanes(SpringTerms terms, const SpringLaw *const laws[LANE_COUNT], SpringLawLanes *law)
{
    Lanes unused;
    LAW_ROW(laws, stiffness, law->stiffness, law->tangential_stiffness, law->damping.per_mass,
            law->damping.per_root_mass);
    if (terms.friction || terms.rolling)
        LAW_ROW(laws, tangential_damping, law->tangential_damping.per_mass, law->tangential_damping.per_root_mass,
                law->tangential_compliance, law->friction);
    if (terms.static_friction || terms.rolling)
        LAW_ROW(laws, static_friction, law->static_friction, law->rolling_friction, law->twisting_friction, unused);
    if (terms.pulls) LAW_ROW(laws, twisting_friction, unused, unused, law->pull_per_radius, law->neck);
    (void)unused;
}
#undef LAW_ROW

/* Before the first part of a law that pulls. */
ALWAYS_INLINE void spring_note_travel(SpringTouch *touch, double step)
{
    touch->travel = lanes_abs(vec3_lanes_dot(touch->velocity, touch->normal)) * step;
}

/* After the last part of the law, if some dashpot needs it. */
ALWAYS_INLINE void spring_weigh_touch(NormalLaw kind, SpringTouch *touch)
{
    touch->root_mass = lanes_sqrt(law_traits(kind).scaled ? touch->mass / touch->whole_scale : touch->mass);
}

/* As spring_softness, for the lanes in `soft`. The others keep their scale and compression. Those in `settles` are
 * soft and no impact. */
ALWAYS_INLINE void spring_soften_touch(SpringTerms terms, const SoftLaw *law, Lanes stiffness, LaneMask soft,
                                       LaneMask settles, double step, SpringTouch *touch)
{
    const Lanes one = lanes_all(1), per_radian = lanes_sqrt(touch->mass / stiffness);
    const Lanes first = lanes_select(soft, lanes_lesser(law->frequency * per_radian, one), one);
    const Lanes soft_part = lanes_lesser(touch->overlap, law->depth * (1 - lanes_sqrt(first)));
    const Lanes growth = law->depth / (law->depth - soft_part), scale = first * growth * growth;
    const Lanes damped_step = law->damped_phase * per_radian;
    const Lanes speed = lanes_sqrt(vec3_lanes_dot(touch->velocity, touch->velocity));
    const Lanes fading = lanes_lesser(law->settling_speed / lanes_greater(speed, lanes_all(DBL_MIN)), one);
    touch->least_damping = lanes_keep(settles, 2 * SPRING_SETTLING_RATIO * stiffness * per_radian * fading);
    touch->scale *= scale;
    touch->compression = first * growth * soft_part + (touch->overlap - soft_part);
    if (terms.root_damping)
        touch->root_mass *= lanes_select(soft, damped_step / lanes_greater(scale * step, damped_step), one);
}

ALWAYS_INLINE Lanes dashpot_lanes(SpringTerms terms, const DashpotLanes *dashpot, const SpringTouch *touch,
                                  double share_of_least)
{
    const Lanes given = dashpot->per_mass * touch->mass;
    const Lanes whole = terms.root_damping ? given + dashpot->per_root_mass * touch->root_mass : given;
    return UNLIKELY(terms.soft) ? lanes_greater(share_of_least * touch->least_damping, whole) : whole;
}

/* Forces here and below are per unit scale. This one pushes `a` along the normal, and leaves out any pull. */
ALWAYS_INLINE Lanes spring_normal_force(SpringTerms terms, const SpringLawLanes *law, const SpringTouch *touch,
                                        Lanes parting_speed)
{
    const Lanes force =
        law->stiffness * touch->compression - dashpot_lanes(terms, &law->damping, touch, 1) * parting_speed;
    return terms.attraction ? force : lanes_greater(force, lanes_all(0));
}

/* A spring and a dashpot in the plane of the contact, before friction limits them. Sliding has one, rolling another. */
typedef struct {
    Vec3Lanes total, viscous; /* Both along the slip, so against the force on `a`. */
    Lanes size_squared;
} Shear;

ALWAYS_INLINE Shear shear_trial(SpringTerms terms, const SpringLawLanes *law, const SpringTouch *touch,
                                Vec3Lanes stretch, Vec3Lanes slip, double step)
{
    const Lanes per_slip = terms.soft ? touch->scale * step : lanes_all(step);
    stretch = vec3_lanes_across(vec3_lanes_add_scaled(stretch, slip, per_slip), touch->normal);
    Shear shear = {.viscous = vec3_lanes_scale(slip, dashpot_lanes(terms, &law->tangential_damping, touch, 0.5))};
    shear.total = vec3_lanes_add_scaled(shear.viscous, stretch, law->tangential_stiffness);
    shear.size_squared = vec3_lanes_dot(shear.total, shear.total);
    return shear;
}

/* The same for twisting, which has only one component. That is kept as x. */
ALWAYS_INLINE Shear twist_trial(SpringTerms terms, const SpringLawLanes *law, const SpringTouch *touch, Lanes stretch,
                                Lanes slip, double step)
{
    const Lanes per_slip = terms.soft ? touch->scale * step : lanes_all(step);
    const Lanes viscous = slip * dashpot_lanes(terms, &law->tangential_damping, touch, 0.5);
    const Lanes total = viscous + (stretch + slip * per_slip) * law->tangential_stiffness;
    return (Shear){.viscous = {.x = viscous}, .total = {.x = total}, .size_squared = total * total};
}

/* The share of the trial force that a limit lets through. */
ALWAYS_INLINE Lanes shear_share(const Shear *shear, Lanes limit)
{
    return lanes_lesser(limit / lanes_sqrt(shear->size_squared), lanes_all(1));
}

/* The same for a contact that holds up to the static limit unless it is slipping already. One that is `sinking` yields
 * at the static limit, and does not count as slipping. */
ALWAYS_INLINE Lanes shear_share_static(const Shear *shear, const SpringLawLanes *law, Lanes load, LaneMask sinking,
                                       LaneMask *slipping)
{
    const Lanes limit = lanes_select(*slipping, law->friction, law->static_friction) * load;
    *slipping = lanes_below(limit * limit, shear->size_squared) & (*slipping | ~sinking);
    return shear_share(shear, lanes_select(*slipping, law->friction * load, limit));
}

/* A body that is laid on a slope slips a little while its load builds up, where a hard one would hold. This is whether
 * the slip is less than the acceleration `pull` gives in the time that sinking in takes. */
ALWAYS_INLINE LaneMask slips_only_by_sinking(SpringTerms terms, const SpringLawLanes *law, const SpringTouch *touch,
                                             Lanes pull)
{
    const Vec3Lanes slip = vec3_lanes_across(touch->velocity, touch->normal);
    const Lanes stiffness = law->stiffness * (terms.soft ? touch->scale * touch->scale : touch->scale);
    return lanes_below(vec3_lanes_dot(slip, slip) * stiffness, PI * PI * pull * pull * touch->mass);
}

/* Returns what is let through, and leaves the spring stretched to match it, given what the dashpot takes. Such a
 * stretch would push along the slip once a heavy dashpot slackens, or one that goes as overlap^(1/4) weakens against
 * Hertz's spring. There the two yield in proportion instead. */
ALWAYS_INLINE Vec3Lanes shear_yield(SpringTerms terms, const Shear *shear, const SpringLawLanes *law, Lanes share,
                                    Vec3Lanes *stretch)
{
    const Vec3Lanes held = vec3_lanes_scale(shear->total, share);
    const Vec3Lanes viscous = terms.yields_in_proportion ? vec3_lanes_scale(shear->viscous, share) : shear->viscous;
    *stretch = vec3_lanes_scale(vec3_lanes_sub(held, viscous), law->tangential_compliance);
    return held;
}
