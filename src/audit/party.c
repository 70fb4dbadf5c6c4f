#include "audit/party.h"

#include "audit/asked_law.h"
#include "audit/surface.h"
#include "audit/tolerances.h"
#include "model/drive.h"
#include <float.h>

Party party_of_body(const Setup *setup, const Body *body, double known_at, const carom_state *state, double time)
{
    const BodyKind *kind = setup_kind(setup, body);
    const double growth = asked_growth(kind, body->radius, known_at);
    const double radius = greater(body->radius - growth * (known_at - time), 0);
    Party party = {.id = body->id,
                   .material = kind->material,
                   .solid = solid_of_body(kind, vec3_of_array(state->position), state->angle, radius),
                   .diameter = 2 * radius,
                   .growth = growth,
                   .velocity = vec3_of_array(state->velocity),
                   .spin = vec3_of_array(state->spin)};
    if (kind->fixed) return party;
    const double uniform = body->mass * radius * radius * (setup->dimension == 2 ? 1.0 / 2 : 2.0 / 5);
    party.mass = body->mass;
    party.inertia = kind->inertia > 0 ? kind->inertia : kind->clump.count > 0 ? 0 : uniform;
    party.acceleration = vec3_add_scaled(setup->gravity, kind->force, 1 / body->mass);
    party.table = setup->table.static_friction * setup->table.gravity;
    if (kind->linear_drag > 0 || kind->quadratic_drag > 0)
        party.drag_rate = (kind->linear_drag + kind->quadratic_drag * vec3_length(party.velocity)) / body->mass;
    return party;
}

void party_add_drive(Party *party, const Setup *setup, const Body *body, double time)
{
    if (!kind_has_drive(setup_kind(setup, body))) return;
    const Wrench drive = drive_at(setup_kind(setup, body), time);
    party->acceleration = vec3_add_scaled(party->acceleration, drive.force, 1 / body->mass);
    party->torque = drive.torque;
}

Party party_of_wall(const Setup *setup, int64_t id, double time, const WallState *states)
{
    const Wall *wall = &setup->walls[wall_index(id)];
    Party party = {.id = id,
                   .material = wall->material,
                   .solid = solid_of_wall(wall, time),
                   .velocity = velocity_of_wall(wall, time),
                   .spin = wall->spin,
                   .shaking = shaking_of_wall(wall)};
    party.yield = inverse_or_zero(wall->mass);
    if (!wall_is_piston(wall) || states == NULL) return party;
    party.solid.centre = vec3_add_scaled(wall->point, wall->normal, states[wall_index(id)].offset);
    party.velocity = vec3_scale(wall->normal, states[wall_index(id)].speed);
    return party;
}

static Separation meet_surface(const Setup *setup, const Party *a, Party *b)
{
    const Wall *wall = b->solid.wall;
    const double size = a->solid.shape == SOLID_BALL ? a->solid.radius : a->diameter / 2;
    const double reach =
        size > 0 ? 2 * size : EXACT_OVERLAP * (vec3_length(a->solid.centre) + surface_size(setup, wall));
    const Approach approach = surface_approach(setup, &b->solid, &a->solid, reach);
    b->solid.centre = approach.point;
    b->velocity = approach.velocity;
    const Vec3 rubbing = vec3_sub(approach.velocity, velocity_of_wall(wall, b->solid.time));
    b->shaking = shaking_of_wall(wall) + vec3_length(vec3_cross(wall->spin, rubbing));
    return approach.separation;
}

bool may_touch_twice(const Setup *setup, const Party *a, const Party *b, double margin)
{
    return b->solid.shape == SOLID_SURFACE && surface_has_other_place(setup, &b->solid, &a->solid, margin);
}

Separation bring_together(const Setup *setup, const Party *a, Party *b)
{
    if (b->solid.shape == SOLID_SURFACE) return meet_surface(setup, a, b);
    if (b->solid.shape != SOLID_HALF_SPACE) {
        const Vec3 offset = vec3_sub(a->solid.centre, b->solid.centre);
        b->solid.centre = vec3_add(b->solid.centre, vec3_sub(offset, shortest_image(&setup->box, offset)));
        const Vec3 apart = vec3_sub(b->solid.centre, a->solid.centre);
        if (box_moves(&setup->box)) b->velocity = vec3_add(b->velocity, box_flow_across(&setup->box, apart));
    }
    return solid_separation(&a->solid, &b->solid);
}

static bool are_alike_and_still(const Wall *a, const Wall *b)
{
    return a->material == b->material && !wall_moves(a) && !wall_moves(b);
}

/* The farther point then lies on or behind the tangent at the nearer. */
bool is_one_place(const Setup *setup, const Party *ball, Party wall, Party other, double margin)
{
    if (may_touch_twice(setup, ball, &wall, margin) || may_touch_twice(setup, ball, &other, margin)) return false;
    if (wall.id == other.id) return wall.solid.shape == SOLID_SURFACE;
    if (!are_alike_and_still(&setup->walls[wall_index(wall.id)], &setup->walls[wall_index(other.id)])) return false;
    const Separation one = bring_together(setup, ball, &wall), two = bring_together(setup, ball, &other);
    const double radius = ball->solid.radius, near = radius + lesser(one.gap, two.gap),
                 far = radius + greater(one.gap, two.gap);
    return far < 2 * radius && near - far * vec3_dot(one.normal, two.normal) <= position_round_off(ball, &wall, 0);
}

Vec3 velocity_at_point(const Party *party, Vec3 point)
{
    return vec3_add(party->velocity, vec3_cross(party->spin, vec3_sub(point, party->solid.centre)));
}

double kinetic_energy(const Party *party)
{
    return (party->mass * vec3_dot(party->velocity, party->velocity) +
            party->inertia * vec3_dot(party->spin, party->spin)) /
           2;
}

double top_speed(const Party *party)
{
    return vec3_length(party->velocity) + party->diameter / 2 * vec3_length(party->spin) + party->growth;
}

double parties_diameter(const Party *a, const Party *b)
{
    return smaller_size(a->diameter, b->diameter);
}

double tangential_mobility(const Party *party)
{
    return inverse_or_zero(party->mass) + square(party->solid.radius) * inverse_or_zero(party->inertia);
}

double position_round_off(const Party *a, const Party *b, double time)
{
    const double travel = (vec3_length(a->velocity) + vec3_length(b->velocity)) * time;

    /* Points at rest at the origin have no size, position or speed to give round-off a scale. */
    const double fall = parties_diameter(a, b) > 0 ? 0 : vec3_length(a->acceleration) * square(time);
    return POSITION_ROUND_OFF * (vec3_length(a->solid.centre) + vec3_length(b->solid.centre) + travel + fall);
}

double turning_rate(const Party *a, const Party *b)
{
    if (b->solid.shape == SOLID_HALF_SPACE) return 0;
    const Wall *wall = b->solid.wall;
    if (wall != NULL && wall->shape == WALL_SPHERE && !wall_turns_shape(wall) && a->solid.shape == SOLID_BALL)
        return vec3_length(vec3_sub(a->velocity, velocity_of_wall(wall, b->solid.time))) /
               greater(fabs(wall->radius - a->solid.radius), DBL_MIN);
    const bool are_round = a->solid.shape != SOLID_POLYGON && b->solid.shape != SOLID_POLYGON;
    const double distance = are_round ? a->solid.radius + b->solid.radius : parties_diameter(a, b) / 2;
    const double speed = b->solid.shape == SOLID_SURFACE ? vec3_length(a->velocity) + vec3_length(b->velocity)
                                                         : vec3_length(vec3_sub(a->velocity, b->velocity));
    return speed * inverse_or_zero(distance) + (b->id < 0 ? vec3_length(b->spin) : 0);
}
