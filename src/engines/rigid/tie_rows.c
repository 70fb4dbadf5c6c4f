#include "engines/rigid/tie_rows.h"

#include "engines/rigid/parts.h"
#include <float.h>

/* A wall's pose has no angle. */
static LinkFrame frame_of(const Rigid *rigid, uint32_t index, const Pose *pose, double time)
{
    const double spin = pose->velocity.angular;
    const double angle = rigid->parts[index].wall != NULL ? spin * (sum_value(rigid->clock) + time) : pose->angle;
    return (LinkFrame){vec2_in_space(pose->position), vec2_in_space(pose->velocity.linear), vec3(0, 0, spin), angle};
}

LinkGeometry tie_geometry_at(const Rigid *rigid, const Tie *tie, double time)
{
    LinkFrame frames[2];
    for (int side = 0; side < 2; side++) {
        const Pose pose = part_pose_at(rigid, tie->part[side], time);
        frames[side] = frame_of(rigid, tie->part[side], &pose, time);
    }
    return link_geometry(&tie->link, NULL, rigid->setup->dimension, frames);
}

/* ---- Links ---- */

/* A link's geometry, in the plane. */
typedef struct {
    Vec2 arms[2];
    Vec2 inward[2];     /* The centripetal acceleration of each end about its party's origin. */
    Vec2 apart, motion; /* The first end's place and velocity, less the second's. */
} Ends;

static Ends ends_of(const LinkGeometry *geometry, const LinkFrame frames[2])
{
    Ends ends = {.apart = vec2_of(vec3_sub(geometry->ends[0], geometry->ends[1])),
                 .motion = vec2_of(vec3_sub(geometry->velocities[0], geometry->velocities[1]))};
    for (int side = 0; side < 2; side++) {
        ends.arms[side] = vec2_of(geometry->arms[side]);
        ends.inward[side] = vec2_scale(ends.arms[side], -square(frames[side].spin.z));
    }
    return ends;
}

static void set_row(Contact *row, double gap, Axis axis)
{
    row->frame[0].gap = gap;
    row->frame[0].normal = axis;
}

static Vec2 leg_of(const Link *link, const LinkGeometry *geometry, int side)
{
    return vec2_of(link_leg(link, geometry, side));
}

/* How fast a distance's rate grows, as its end moves across it. */
static double swing_of(Vec2 direction, Vec2 velocity, double distance)
{
    return distance > 0 ? square(vec2_cross(direction, velocity)) / distance : 0;
}

/* The gap is the length that is to spare, so a positive force is a tension. */
static void measure_length(Tie *tie, Contact *row, const LinkGeometry *geometry, const Ends *ends)
{
    const Link *link = &tie->link;
    const Vec2 out[] = {vec2_of(geometry->directions[0]), vec2_of(geometry->directions[1])};
    double growth = vec2_dot(out[0], ends->inward[0]) + vec2_dot(out[1], ends->inward[1]);
    row->bent = link->over_count > 0;
    row->far_direction = out[1];
    tie->headway = INFINITY;
    if (!row->bent) growth += swing_of(out[0], ends->motion, geometry->length);
    for (int side = 0; row->bent && side < 2; side++) {
        const Vec2 leg = leg_of(link, geometry, side);
        growth += swing_of(out[side], vec2_of(geometry->velocities[side]), vec2_length(leg));
        tie->headway = lesser(tie->headway, vec2_dot(leg, tie->legs[side]));
    }
    set_row(row, link->length - geometry->length,
            (Axis){vec2_scale(out[0], -1),
                   {vec2_cross(out[0], ends->arms[0]), vec2_cross(out[1], ends->arms[1])},
                   -geometry->rate,
                   -growth});
}

/* Any two square directions would do. With one along the arm that turns its body most easily, the two rows are
 * furthest from being redundant. */
static void measure_point(const Tie *tie, Contact *rows, const Ends *ends)
{
    const int lead = tie->lead_side;
    Vec2 along = lead < 0 ? vec2(1, 0) : vec2_scale(ends->arms[lead], 1 / tie->arms[lead]);
    for (uint32_t k = 0; k < tie->force_rows; k++, along = vec2_perpendicular(along)) {
        set_row(&rows[k], vec2_dot(along, ends->apart),
                (Axis){along,
                       {vec2_cross(ends->arms[0], along), -vec2_cross(ends->arms[1], along)},
                       vec2_dot(along, ends->motion),
                       vec2_dot(along, vec2_sub(ends->inward[0], ends->inward[1]))});
    }
}

/* The second party bears the force wherever the first has slid to. */
static void measure_slider(Contact *row, Vec2 axis, const Ends *ends, double spin)
{
    const Vec2 across = vec2_perpendicular(axis), arm = vec2_add(ends->arms[1], ends->apart);
    const Vec2 motion = vec2_add_scaled(ends->motion, vec2_perpendicular(ends->apart), -spin);
    const double centripetal = vec2_dot(across, vec2_add_scaled(ends->inward[0], arm, square(spin)));
    set_row(row, vec2_dot(across, ends->apart),
            (Axis){across,
                   {vec2_cross(ends->arms[0], across), -vec2_cross(arm, across)},
                   vec2_dot(across, motion),
                   centripetal - 2 * spin * vec2_dot(axis, motion)});
}

/* The row is that of an arc at the tie's size, so that it is in metres and newtons like the others. */
static void measure_angle(const Tie *tie, Contact *row, double error, double rate)
{
    set_row(row, tie->size * error, (Axis){{0, 0}, {tie->size, -tie->size}, tie->size * rate - row->target, 0});
}

/* A piston yields only along its normal. */
static void keep_to_rails(const Wall *piston, Contact *row)
{
    const Vec2 rails = vec2_of(piston->normal);
    row->bent = true;
    row->far_direction = vec2_scale(rails, vec2_dot(rails, row->frame[0].normal.direction));
}

static void measure_link(const Rigid *rigid, Tie *tie, Contact *rows, const Pose *poses, double time)
{
    const Link *link = &tie->link;
    const LinkFrame frames[] = {frame_of(rigid, tie->part[0], &poses[tie->part[0]], time),
                                frame_of(rigid, tie->part[1], &poses[tie->part[1]], time)};
    const LinkGeometry geometry = link_geometry(link, NULL, rigid->setup->dimension, frames);
    const Ends ends = ends_of(&geometry, frames);
    if (!link_is_joint(link)) {
        measure_length(tie, rows, &geometry, &ends);
    } else if (link->kind == LINK_SLIDER) {
        measure_slider(rows, vec2_of(geometry.axis), &ends, frames[1].spin.z);
    } else {
        measure_point(tie, rows, &ends);
    }
    const double error = tie->holds_angle ? link_turn_error(link, &geometry, sum_value(rigid->clock) + time) : 0;
    for (uint32_t k = tie->force_rows; k < tie->row_count; k++) measure_angle(tie, &rows[k], error, geometry.turn_rate);
    if (rows[tie->row_count - 1].kind == CONTACT_SPRING) {
        tie->spring_force = link_spring_tension(link, &geometry) + link_spring_torque(link, &geometry) / tie->size;
        tie->damping_power = link_damping_power(link, &geometry);
    }
    const Part *second = &rigid->parts[tie->part[1]];
    for (uint32_t k = 0; k < tie->row_count; k++) {
        rows[k].separation = vec2_of(vec3_sub(frames[0].origin, vec3_add(frames[1].origin, link->shift)));
        if (second->wall != NULL && second->free) keep_to_rails(second->wall, &rows[k]);
    }
}

/* ---- The table ---- */

/* Friction opposes the velocity, whose direction is lost as it passes through 0. So the part along the heading never
 * counts as less than a creep. A step then goes smoothly through a stop, and can begin from rest. */
static Vec2 sliding_direction(const Rigid *rigid, const Tie *tie, Vec2 velocity)
{
    const TableTop *table = &rigid->setup->table;
    const Vec2 own = vec2_unrotate(velocity, tie->heading);
    const double creep_squared = TABLE_CREEP * table->static_friction * table->gravity * tie->size;
    const Vec2 way = vec2(sqrt(square(own.x) + creep_squared), own.y);
    return heading_of(vec2_rotate(way, tie->heading));
}

static void measure_grip(const Rigid *rigid, Tie *tie, Contact *rows, Vec2 velocity)
{
    Vec2 along = rows->sliding != 0 ? sliding_direction(rigid, tie, velocity) : tie->heading;
    tie->headway = vec2_dot(tie->heading, velocity);
    for (uint32_t k = 0; k < tie->row_count; k++, along = vec2_perpendicular(along))
        set_row(&rows[k], 0, (Axis){.direction = along, .speed = vec2_dot(along, velocity)});
}

/* ---- Any tie ---- */

void tie_measure(const Rigid *rigid, Contact *row, const Pose *poses, double time)
{
    if (!leads_its_tie(rigid, row)) return;
    if (row->kind == CONTACT_TABLE) {
        measure_grip(rigid, tie_of(rigid, row), row, poses[row->part[0]].velocity.linear);
    } else {
        measure_link(rigid, tie_of(rigid, row), row, poses, time);
    }
}

double tie_touching_distance(const Rigid *rigid, const Tie *tie)
{
    double extent = tie->size;
    for (int side = 0; side < 2; side++) {
        const Part *part = &rigid->parts[tie->part[side]];
        const LinkFrame frame = frame_of(rigid, tie->part[side], &rigid->poses[tie->part[side]], 0);
        const double arm = tie->arms[side] + (tie->holds_angle ? tie->size : 0);
        extent += fabs(frame.origin.x) + fabs(frame.origin.y) + arm * (1 + fabs(frame.angle));
        if (part_is_driven(part)) extent += part->top_speed * rigid->clock.rounded;
    }
    return greater(TOUCHING_DISTANCE * tie->size, TOUCHING_ROUND_OFFS * DBL_EPSILON * extent);
}

static double combined_force(const Tie *tie, double first, double second)
{
    if (tie->force_rows == 2) return vec2_length(vec2(first, second));
    return link_is_joint(&tie->link) ? fabs(first) : first;
}

double tie_live_force(const Rigid *rigid, const Contact *row)
{
    const Tie *tie = tie_of(rigid, row);
    return combined_force(tie, row->live_force[0], row[tie->force_rows - 1].live_force[0]);
}

double tie_kept_force(const Rigid *rigid, const Contact *row)
{
    const Tie *tie = tie_of(rigid, row);
    return combined_force(tie, row->force[0], row[tie->force_rows - 1].force[0]);
}

double tie_given_force(const Rigid *rigid, const Contact *row)
{
    if (row->kind == CONTACT_SPRING) return tie_of(rigid, row)->spring_force;
    return row->kind == CONTACT_HOLD ? 0 : row->force[0];
}

/* ---- Margins ---- */

bool tie_has_margin(const Rigid *rigid, const Contact *row, int slot)
{
    const Link *link = &tie_of(rigid, row)->link;
    if (slot == MARGIN_BREAKING) return isfinite(link->breaks_at) && leads_its_tie(rigid, row);
    if (slot == MARGIN_OVERRUN) return link->over_count > 0;
    return slot == 0 && row->kind != CONTACT_SPRING && (row->kind != CONTACT_HOLD || row->role[0] == ROLE_GIVEN);
}

double tie_margin(const Rigid *rigid, const Contact *row, int slot)
{
    const Tie *tie = tie_of(rigid, row);
    if (!tie_has_margin(rigid, row, slot)) return 0;
    if (slot == MARGIN_BREAKING) return tie->link.breaks_at - fabs(tie_live_force(rigid, row));
    if (slot == MARGIN_OVERRUN) return tie->headway - SHORTEST_LEG * tie->size;
    if (row->role[0] == ROLE_GIVEN) return row->sliding != 0 ? tie->headway : -fabs(row->frame[0].normal.speed);
    if (row->kind == CONTACT_STRING) return row->live_force[0];

    const Contact *along = &rigid->tie_rows[tie->first_row];
    const double limit = table_limit(rigid, row, rigid->setup->table.static_friction);
    return limit * (row == along ? 1 : 1 + GRIP_EXCESS) - fabs(tie_live_force(rigid, along));
}

bool string_is_overrun(const Rigid *rigid, const Tie *tie)
{
    const LinkGeometry geometry = tie_geometry_at(rigid, tie, 0);
    for (int side = 0; side < 2 && tie->link.over_count > 0; side++) {
        const Vec2 leg = leg_of(&tie->link, &geometry, side);
        if (vec2_length(leg) <= 2 * SHORTEST_LEG * tie->size && vec2_dot(leg, vec2_of(geometry.velocities[side])) < 0)
            return true;
    }
    return false;
}

void ties_begin_step(Rigid *rigid)
{
    for (Tie *tie = rigid->ties; tie < rigid->ties + rigid->setup->link_count; tie++) {
        if (tie->row_count == 0 || tie->link.over_count == 0) continue;
        const LinkGeometry geometry = tie_geometry_at(rigid, tie, 0);
        for (int side = 0; side < 2; side++) tie->legs[side] = vec2_of(geometry.directions[side]);
    }
}

void ties_end_step(Rigid *rigid, Island island)
{
    for (size_t i = 0; i < island.count; i++) {
        const Contact *row = island.contacts[i];
        if (row->kind == CONTACT_TABLE && row->sliding != 0)
            tie_of(rigid, row)->heading = row->frame[0].normal.direction;
    }
}

SpringSums sum_springs(const Rigid *rigid, double time)
{
    SpringSums sums = {0};
    for (size_t i = 0; i < rigid->setup->link_count; i++) {
        const Tie *tie = &rigid->ties[i];
        if (rigid->link_states[i].broken || !(tie->link.stiffness > 0)) continue;
        const LinkGeometry geometry = tie_geometry_at(rigid, tie, time);
        const double energy = link_spring_energy(&tie->link, &geometry);
        const double extent = tie->link.kind == LINK_HINGE ? 1 + fabs(rigid->poses[tie->part[0]].angle)
                                                           : vec3_length(geometry.ends[0]) + tie->size;
        sums.energy += energy;
        sums.round_off_work += sqrt(2 * energy * tie->link.stiffness) * extent;
    }
    return sums;
}
