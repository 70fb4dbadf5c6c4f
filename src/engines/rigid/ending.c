#include "engines/rigid/ending.h"

#include "engines/rigid/contacts.h"
#include "engines/rigid/parts.h"

/* Relative to a part's own speed or acceleration, this much is round-off. */
static const double NEGLIGIBLE = 1e-11;

bool everything_rests(const Rigid *rigid)
{
    for (size_t i = 0; i < rigid->body_count; i++) {
        const Part *part = &rigid->parts[i];
        if (part->motion == MOTION_STILL) continue;
        const double pull = vec2_length(part->pull);
        if (part_speed(part, rigid->poses[i].velocity) > NEGLIGIBLE * sqrt(pull * part_size(rigid, part))) return false;
        if (part_speed(part, part->acceleration) > NEGLIGIBLE * pull) return false;
    }
    return true;
}

/* The motion of a pair's first centre as seen from its second, with what is round-off in it. */
typedef struct {
    Vec2 velocity, acceleration;
    double least_speed, least_acceleration;
} Drift;

static Drift drift_of(const Rigid *rigid, const uint32_t part[2])
{
    Drift drift = {0};
    for (int side = 0; side < 2; side++) {
        const Part *one = &rigid->parts[part[side]];
        const Vec2 velocity =
            one->wall != NULL ? vec2_of(one->wall->velocity) : rigid->poses[part[side]].velocity.linear;
        const Vec2 acceleration = part_has_drag(one) && !one->asleep ? one->pull : one->acceleration.linear;
        drift.velocity = vec2_add_scaled(drift.velocity, velocity, side == 0 ? 1 : -1);
        drift.acceleration = vec2_add_scaled(drift.acceleration, acceleration, side == 0 ? 1 : -1);
        drift.least_speed += NEGLIGIBLE * vec2_length(velocity);
        if (one->motion == MOTION_INTEGRATED) drift.least_acceleration += NEGLIGIBLE * vec2_length(one->pull);
    }
    return drift;
}

static bool turns(const Rigid *rigid, uint32_t index)
{
    const Part *part = &rigid->parts[index];
    const Twist velocity = rigid->poses[index].velocity;
    const double reach = shape_has_corners(&part->shape) ? part->shape.reach : 0;
    return fabs(velocity.angular) * reach > NEGLIGIBLE * vec2_length(velocity.linear) ||
           fabs(part->acceleration.angular) * reach > NEGLIGIBLE * vec2_length(part->pull);
}

/* Its forces stay as they are: it rides along, or slides or rolls for ever on a half-space. */
static bool is_steady(const Rigid *rigid, const Contact *contact)
{
    const Part *first = &rigid->parts[contact->part[0]], *second = &rigid->parts[contact->part[1]];
    if (first->motion == MOTION_STILL && second->motion == MOTION_STILL) return true;
    if (turns(rigid, contact->part[0]) || turns(rigid, contact->part[1]) || part_has_drag(first) ||
        part_has_drag(second))
        return false;
    const Drift drift = drift_of(rigid, contact->part);
    if (!second->shape.half_space) {
        return contact->sliding == 0 && vec2_length(drift.velocity) <= drift.least_speed &&
               vec2_length(drift.acceleration) <= drift.least_acceleration;
    }
    Contact measured = *contact;
    contact_measure(rigid, &measured, rigid->poses);
    const double quickening =
        contact->sliding * axis_apply(contact_axis(&measured, FRICTION), first->acceleration, second->acceleration);
    return second->wall->amplitude == 0 && quickening >= -drift.least_acceleration;
}

/* A turning polygon counts as the disk that it sweeps. */
static Manifold widest_outline(const Rigid *rigid, const uint32_t part[2], double *touching)
{
    Vec2 centre = {0, 0};
    Shape disks[2];
    ShapePair pair = pair_at(rigid, part, 0);
    for (int side = 0; side < 2; side++) {
        const Part *one = &rigid->parts[part[side]];
        disks[side] =
            (Shape){.vertices = &centre, .vertex_count = 1, .radius = one->shape.reach, .reach = one->shape.reach};
        if (turns(rigid, part[side])) pair.shape[side] = &disks[side];
        if (one->wall == NULL || one->wall->amplitude == 0) continue;
        const Vec3 middle = vec3_add_scaled(one->wall->point, one->wall->velocity, sum_value(rigid->clock));
        pair.pose[side].position = vec2_of(vec3_add_scaled(middle, one->wall->normal, fabs(one->wall->amplitude)));
    }
    const Contact *contact = contact_between(rigid, part);
    const ManifoldHints hints = pair_hints(rigid, part, &pair, contact != NULL ? contact->manifold.normal : vec2(0, 0));
    *touching = hints.touching;
    return manifold_find(&pair, &hints);
}

/* On a straight line, the circles around them stay apart. */
static bool passes_wide(const Rigid *rigid, const uint32_t part[2], const Drift *drift)
{
    const Shape *first = &rigid->parts[part[0]].shape, *second = &rigid->parts[part[1]].shape;
    if (second->half_space || vec2_length(drift->acceleration) > drift->least_acceleration) return false;
    const Vec2 separation = vec2_sub(rigid->poses[part[0]].position, rigid->poses[part[1]].position);
    return fabs(vec2_cross(separation, drift->velocity)) >
           (first->reach + second->reach) * vec2_length(drift->velocity);
}

static bool may_meet(const Rigid *rigid, const uint32_t part[2])
{
    const Part *first = &rigid->parts[part[0]], *second = &rigid->parts[part[1]];
    if (first->motion == MOTION_STILL && second->motion == MOTION_STILL) return false;
    const Contact *contact = contact_between(rigid, part);
    if (contact != NULL && contact_lasts(contact)) return !is_steady(rigid, contact);
    if (!pair_can_touch(rigid, part[0], part[1])) return false;

    /* Drag keeps a body from turning back, but says little of how two such bodies move apart. */
    const bool dragged = part_has_drag(first) || part_has_drag(second);
    if (dragged && first->motion != MOTION_STILL && second->motion != MOTION_STILL) return true;
    const Drift drift = drift_of(rigid, part);
    if (rigid->periodic && !second->shape.half_space &&
        vec2_length(drift.velocity) + vec2_length(drift.acceleration) > drift.least_speed)
        return true;
    if (passes_wide(rigid, part, &drift)) return false;

    double touching;
    const Manifold outline = widest_outline(rigid, part, &touching);
    const double speed = vec2_dot(outline.normal, drift.velocity),
                 acceleration = vec2_dot(outline.normal, drift.acceleration);
    if (outline.gap < -touching || acceleration < -drift.least_acceleration) return true;
    return speed < -drift.least_speed && (dragged || square(speed) >= 2 * acceleration * outline.gap);
}

bool nothing_more_can_happen(const Rigid *rigid)
{
    for (uint32_t a = 0; a < rigid->body_count; a++) {
        for (uint32_t b = a + 1; b < rigid->part_count; b++) {
            if (may_meet(rigid, (uint32_t[]){a, b})) return false;
        }
    }
    return true;
}
