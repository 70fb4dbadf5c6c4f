/* Parts and contacts, as the working takes them. */
#pragma once

#include "engines/rigid/state.h"
#include "working/eccentric.h"

static inline Working rigid_working(const Rigid *rigid)
{
    return working_of(rigid->journal, rigid->setup);
}

static inline bool part_is_round(const Part *part)
{
    return part->wall == NULL && !shape_has_corners(&part->shape);
}

static inline int64_t id_of_part(const Rigid *rigid, uint32_t index)
{
    return index == world_part(rigid) ? ANCHOR_ID : rigid->parts[index].body.id;
}

static inline Vec3 place_shown(const Rigid *rigid, Vec2 point)
{
    return vector_without_round_off(vec2_in_space(point), rigid->length);
}

/* Its velocity before is its pose's, and after is in `twists`. */
Collider collider_of_part(const Rigid *rigid, uint32_t index);

/* From the origin of that side to where the contact or the tie acts on it. */
Vec3 lever_of(const Rigid *rigid, const Contact *contact, int point, int side);

ContactPoint contact_point_of(const Rigid *rigid, const Contact *contact, int point);

/* How fast it closes, by the poses' velocities. */
double point_closing_speed(const Rigid *rigid, const Contact *contact, int point);
int fastest_point(const Rigid *rigid, const Contact *contact);
