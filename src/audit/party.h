/* A body or a wall at one instant, as the checks of impacts and contacts see it. */
#pragma once

#include "audit/solid.h"
#include "math/scalar.h"
#include <carom/world.h>

typedef struct Party {
    int64_t id;
    uint32_t material;
    Solid solid;
    double diameter; /* 0 for a wall. */
    double growth;
    double mass, inertia; /* Both 0 if it cannot be moved. A point or a whole clump has no inertia. */
    double yield;         /* A piston's inverse mass, which counts only along its normal. */
    Vec3 velocity, spin;
    Vec3 acceleration; /* From gravity and its force. */
    Vec3 torque;       /* Of its drive. */
    double drag_rate;  /* The share of its speed that drag takes in a second. */
    double table;      /* The most that the table can slow it by, each second. */
    double shaking;    /* A vibrating wall's greatest acceleration. */
} Party;

static inline Body body_in_state(Body body, const carom_state *state)
{
    body.position = vec3_of_array(state->position);
    body.velocity = vec3_of_array(state->velocity);
    body.spin = vec3_of_array(state->spin);
    body.angle = state->angle;
    return body;
}

/* `body` gives what does not change, and its radius at `known_at`. The state is that at `time`. */
Party party_of_body(const Setup *setup, const Body *body, double known_at, const carom_state *state, double time);

/* Adds what the body's drive gives at that time. */
void party_add_drive(Party *party, const Setup *setup, const Body *body, double time);

/* A piston's place and speed are NaN, unless `states` has the walls' at that time. */
Party party_of_wall(const Setup *setup, int64_t id, double time, const WallState *states);

/* Moves `b` to its periodic image nearest `a`, and gives their separation. Only `b` may be a wall.
 * It gains the box's flow relative to `a`. A surface takes the place and the velocity of its nearest point. If that is
 * far off, the gap is a lower bound. */
Separation bring_together(const Setup *setup, const Party *a, Party *b);

/* Whether the two may also touch elsewhere than at their nearest points, as a ball does in the corner of a chain. */
bool may_touch_twice(const Setup *setup, const Party *a, const Party *b, double margin);

/* Whether a ball touches two walls, or one twice, at what is only one place, as at a seam. It is false where the ball
 * may be within `margin` of another place. */
bool is_one_place(const Setup *setup, const Party *ball, Party wall, Party other, double margin);

Vec3 velocity_at_point(const Party *party, Vec3 point);
double kinetic_energy(const Party *party);

/* The greatest speed of any of its points. */
double top_speed(const Party *party);

/* The smaller non-zero one of the two, or 0. */
double parties_diameter(const Party *a, const Party *b);

static inline double relative_acceleration_bound(const Party *a, const Party *b)
{
    return vec3_length(a->acceleration) + vec3_length(b->acceleration) + b->shaking + a->table + b->table;
}

/* A bound on how fast the normal between two turns as they pass each other. */
double turning_rate(const Party *a, const Party *b);

/* The parting speed that a unit of normal impulse gives a round body or a wall. */
static inline double normal_mobility(const Party *party)
{
    return party->mass > 0 ? 1 / party->mass : party->yield;
}

/* The slip that a unit of friction's impulse gives a round body. */
double tangential_mobility(const Party *party);

/* How exactly positions are known, as a length. */
double position_round_off(const Party *a, const Party *b, double time);

static inline double inverse_or_zero(double value)
{
    return value > 0 ? 1 / value : 0;
}

static inline Vec3 unit_or_zero(Vec3 vector)
{
    return vec3_scale(vector, inverse_or_zero(vec3_length(vector)));
}

/* The same turn, within half a circle. */
static inline double nearest_angle(double angle)
{
    return angle - 2 * PI * rint(angle / (2 * PI));
}
