/* One contact at a time, for what happens too seldom to need lanes. */
#pragma once

#include "engines/spring/state.h"

typedef struct {
    const SpringLaw *law;
    Vec3 normal;
    double distance, overlap;
    double closing_speed;
    double mass, radius; /* Reduced. */
    double diameter;     /* The smaller that is not 0. */
    bool soft;
    CommonShare common;
} Touch;

Touch touch_between(const Spring *spring, int64_t a, int64_t b);

/* The same, and it knows whether the contact is soft, and what it has in common with another. */
Touch touch_of_contact(const Spring *spring, const Contact *contact);

/* The greater of the accelerations that gravity and steady forces give to the two. */
double steady_pull(const Spring *spring, int64_t a, int64_t b);

/* The closing speed that a body gains as it sinks in when it is laid down. Up to that there is no impact. */
double gentle_speed(const Spring *spring, int64_t a, int64_t b, bool soft);

/* The normal spring's force. */
double elastic_force(const Spring *spring, const Touch *touch);

/* See contact/spring.h. */
static inline double touch_scale(const Spring *spring, const Touch *touch, double overlap)
{
    return spring->terms.hertz ? sqrt(greater(overlap, 0) * touch->radius) : 1;
}

/* A hard model leaves its lasting contacts with no overlap, or a hair apart. They are kept, with no force, so that
 * pressing them in is no new event. */
static inline bool holds_across_gap(const Spring *spring, uint32_t flags, const Touch *touch)
{
    return flags & CONTACT_AWAITED && touch->overlap > -AWAITED_GAP * touch->diameter &&
           touch->overlap <= 2 * spring->settings.touch_tolerance;
}

/* The energy in the normal spring, and that in the two springs across it. */
double normal_energy(const Spring *spring, const Touch *touch);
double shear_energy(const Spring *spring, const Touch *touch, const History *history);

ContactForce contact_force(const Spring *spring, const Contact *contact);

void note_depth(const Spring *spring, Deepest *deepest, int64_t a, int64_t b, double depth);

/* The deepest on any rank. */
Deepest deepest_overall(const Spring *spring, Deepest own);

void pose_walls(Spring *spring, double time);

static inline WallDistance distance_to_wall(const Spring *spring, size_t wall, Vec3 point)
{
    const Wall *shape = &spring->setup->walls[wall];
    if (shape->shape != WALL_HALF_SPACE) return wall_distance(&spring->setup->box, shape, point, 0);
    return (WallDistance){vec3_dot(vec3_sub(point, spring->poses[wall].point), shape->normal), shape->normal, 0};
}

/* What holds a fixed grain in place acts on the others from outside. */
static inline void react(const Grains *grains, size_t grain, Rates *rates)
{
    const Load *load = &grains->loads[grain];
    const Ball *ball = &grains->balls[grain];
    const Vec3 torque = vec3_scale(load->twist, ball->radius);
    rates->force = vec3_sub(rates->force, load->force);
    rates->torque = vec3_sub(rates->torque, vec3_add(vec3_cross(ball->centre, load->force), torque));
    rates->power -= vec3_dot(torque, grains->motions[grain].spin);
}

/* Visits every contact on this rank, in the order in which forces are added. */
typedef void ContactCallback(void *context, const Contact *contact);
void each_contact(const Spring *spring, ContactCallback *visit, void *context);
