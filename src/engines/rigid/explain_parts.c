#include "engines/rigid/explain_parts.h"

#include "engines/rigid/parts.h"
#include "engines/rigid/tie_rows.h"

static ImpactBody motion_of(const Part *part, Twist twist)
{
    return (ImpactBody){.velocity = vec2_in_space(twist.linear),
                        .spin = vec3(0, 0, part_is_free_body(part) ? twist.angular : 0),
                        .radius = part_is_round(part) ? part->shape.radius : 0,
                        .inverse_mass = part->free ? part->inverse_mass : 0,
                        .inverse_inertia = part->inverse_inertia,
                        .on_rails = part->free && part->wall != NULL};
}

Collider collider_of_part(const Rigid *rigid, uint32_t index)
{
    const Part *part = &rigid->parts[index];
    return (Collider){id_of_part(rigid, index), motion_of(part, rigid->poses[index].velocity),
                      motion_of(part, rigid->twists[index])};
}

Vec3 lever_of(const Rigid *rigid, const Contact *contact, int point, int side)
{
    if (contact->kind == CONTACT_TOUCH) {
        /* The arms know which periodic image is touched. */
        const Axis *normal = &contact->frame[point].normal, *tangent = &contact->frame[point].tangent;
        const Vec2 lever =
            vec2_add_scaled(vec2_scale(normal->direction, tangent->arm[side]), tangent->direction, -normal->arm[side]);
        return vec3_scale(vec2_in_space(lever), side == 0 ? 1 : -1);
    }
    const Tie *tie = tie_of(rigid, contact);
    const LinkGeometry geometry = tie_geometry_at(rigid, tie, 0);
    const bool has_slid = tie->link.kind == LINK_SLIDER && side == 1;
    return vec3_add_scaled(geometry.arms[side], vec3_sub(geometry.ends[0], geometry.ends[1]), has_slid);
}

ContactPoint contact_point_of(const Rigid *rigid, const Contact *contact, int point)
{
    const ContactFrame *frame = &contact->frame[point];
    ContactPoint told = {.normal = vec2_in_space(frame->normal.direction),
                         .tangent = vec2_in_space(frame->tangent.direction)};
    Collider sides[2];
    for (int side = 0; side < 2; side++) {
        const Part *part = &rigid->parts[contact->part[side]];
        const Vec3 lever = lever_of(rigid, contact, point, side);
        const Vec3 spin = vec3(0, 0, rigid->poses[contact->part[side]].velocity.angular);
        sides[side] = collider_of_part(rigid, contact->part[side]);
        if (part_is_free_body(part)) told.levers[side] = lever;
        if (part->free) continue;
        sides[side].after.velocity = sides[side].before.velocity =
            vec3_add(sides[side].before.velocity, vec3_cross(spin, lever));
    }
    told.pair = colliding_pair(sides[0], sides[1]);
    return told;
}

double point_closing_speed(const Rigid *rigid, const Contact *contact, int point)
{
    return -axis_apply(&contact->frame[point].normal, rigid->poses[contact->part[0]].velocity,
                       rigid->poses[contact->part[1]].velocity);
}

int fastest_point(const Rigid *rigid, const Contact *contact)
{
    return point_touches(contact, 1) && (!point_touches(contact, 0) || point_closing_speed(rigid, contact, 1) >
                                                                           point_closing_speed(rigid, contact, 0));
}
