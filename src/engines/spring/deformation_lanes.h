/* What the box's flow and growth add to four contacts, and the work that they do on them. For kernels only. */
#pragma once

#include "engines/spring/kernels.h"

/* Summed over contacts. */
typedef struct {
    Vec3Lanes stress;   /* Separation x force, along each axis. */
    Lanes shear_stress; /* The separation along y times the force along x. */
    Lanes growth_power;
} DeformationLanes;

ALWAYS_INLINE void add_flow(const Box *box, Vec3Lanes separation, SpringTouch *touch)
{
    touch->velocity.x += separation.x * box->strain_rate.x + separation.y * box->shear_rate;
    touch->velocity.y += separation.y * box->strain_rate.y;
    touch->velocity.z += separation.z * box->strain_rate.z;
}

/* Hertz's spring also stiffens as the reduced radius grows. Its energy is 2/5 of force x overlap, and goes as the root
 * of that radius. `swelling` is the share that the radius gains per second. */
ALWAYS_INLINE double growth_against_push(const Spring *spring, double growth, double overlap, double swelling)
{
    return spring->setup->spring.law == FORCE_HERTZ ? growth + overlap * swelling / 5 : growth;
}

/* Returns the power of that growth for each unit of normal force. */
ALWAYS_INLINE Lanes add_growth(const Spring *spring, const IndexPair pairs[LANE_COUNT], SpringTouch *touch)
{
    const Ball *balls = spring->grains.balls;
    Lanes growth = {0}, per_push = {0};
    for (int k = 0; k < LANE_COUNT; k++) {
        const double of_a = growth_rate(spring, pairs[k].a), of_b = growth_rate(spring, pairs[k].b);
        const double a = balls[pairs[k].a].radius, b = balls[pairs[k].b].radius;
        growth[k] = of_a + of_b;
        per_push[k] = growth_against_push(spring, growth[k], touch->overlap[k],
                                          (of_a * b * b + of_b * a * a) / (a * b * (a + b)));
    }
    touch->velocity = vec3_lanes_add_scaled(touch->velocity, touch->normal, -growth);
    return per_push;
}

ALWAYS_INLINE void add_stress(DeformationLanes *sums, Vec3Lanes separation, Vec3Lanes force)
{
    sums->stress.x += separation.x * force.x;
    sums->stress.y += separation.y * force.y;
    sums->stress.z += separation.z * force.z;
    sums->shear_stress += separation.y * force.x;
}

ALWAYS_INLINE void book_stress(const Box *box, const DeformationLanes *lanes, ForceSums *sums)
{
    sums->stress = vec3_lanes_sum(&lanes->stress);
    sums->rates.power += lanes_sum(lanes->growth_power) - vec3_dot(sums->stress, box->strain_rate) -
                         lanes_sum(lanes->shear_stress) * box->shear_rate;
}
