#include "engines/rigid/explain_time.h"

#include "engines/rigid/explain_parts.h"
#include "engines/rigid/parts.h"
#include "engines/rigid/rows.h"
#include "engines/rigid/tie_rows.h"
#include "working/meeting.h"

/* An integrated motion counts as a parabola if it keeps to one within this share. */
static const double STEADY_WITHIN = 1e-8;

/* ---- Steady motion ---- */

static double last_change(const Rigid *rigid, uint32_t index)
{
    const Part *part = &rigid->parts[index];
    return part->free ? greater(part->settled_at, rigid->started_at) : rigid->started_at;
}

static double last_change_of_pair(const Rigid *rigid, const Contact *contact)
{
    return greater(last_change(rigid, contact->part[0]), last_change(rigid, contact->part[1]));
}

static Twist acceleration_of(const Part *part)
{
    if (!part->free) return (Twist){0};
    const double scale = part_speed(part, part->acceleration) + vec2_length(part->pull);
    return (Twist){
        vec2_of(vector_without_round_off(vec2_in_space(part->acceleration.linear), scale)),
        without_round_off(part->acceleration.angular * part->shape.reach, scale) != 0 ? part->acceleration.angular : 0};
}

/* Whether it has had one acceleration since its island was last settled. */
static bool is_steady(const Rigid *rigid, uint32_t index)
{
    const Part *part = &rigid->parts[index];
    if (!part->free) return part->wall == NULL || (part->wall->amplitude == 0 && !wall_turns_shape(part->wall));
    const Pose *now = &rigid->poses[index];
    const Twist first = part->settled_velocity, rate = part->acceleration;
    const double time = rigid->tally.time - last_change(rigid, index);
    const double speed = part_speed(part, first) + part_speed(part, now->velocity);
    const Twist error = {vec2_sub(vec2_add_scaled(first.linear, rate.linear, time), now->velocity.linear),
                         first.angular + rate.angular * time - now->velocity.angular};
    if (part_speed(part, error) > STEADY_WITHIN * speed) return false;
    if (part->motion != MOTION_INTEGRATED) return true;
    const Vec2 reached = vec2_add_scaled(part->settled_place, vec2_add(first.linear, now->velocity.linear), time / 2);
    return vec2_length(vec2_sub(reached, now->position)) <= STEADY_WITHIN * speed * time;
}

/* Whether it has corners that have turned, or would now. */
static bool turns(const Rigid *rigid, uint32_t index)
{
    const Part *part = &rigid->parts[index];
    const Twist velocity = rigid->poses[index].velocity;
    const double speed = part_speed(part, velocity) + part_speed(part, part->settled_velocity);
    return part_is_free_polygon(part) &&
           (without_round_off(velocity.angular * part->shape.reach, speed) != 0 || acceleration_of(part).angular != 0);
}

static Course course_of(const Rigid *rigid, uint32_t index)
{
    const Pose *pose = &rigid->poses[index];
    return (Course){.id = id_of_part(rigid, index),
                    .position = vec2_in_space(pose->position),
                    .velocity = vec2_in_space(pose->velocity.linear),
                    .acceleration = vec2_in_space(acceleration_of(&rigid->parts[index]).linear)};
}

/* ---- The forces behind it ---- */

/* What a contact or a row of a tie gave that side before the event: along its normal, and its friction. */
typedef struct {
    Vec3 normal, tangent, whole;
    double load, friction;
} Force;

static Force force_on(Contact *contact, int side)
{
    const double sign = side == 0 ? 1 : -1, load = contact->previous.load;
    const double friction = contact->kind == CONTACT_TOUCH ? without_round_off(contact->previous.friction, load) : 0;
    const Vec3 normal = vec3_scale(vec2_in_space(row_direction((Row){contact, 0}, side)), sign);
    const Vec3 tangent = vec3_scale(vec2_in_space(contact->frame[0].tangent.direction), friction < 0 ? -sign : sign);
    return (Force){normal, tangent, vec3_add_scaled(vec3_scale(normal, load), tangent, fabs(friction)), load,
                   fabs(friction)};
}

static void say_force(const Rigid *rigid, const Contact *contact, int side, const Force *force)
{
    const Working working = rigid_working(rigid);
    const char *whole = VECTOR_TEXT(working, force->whole);
    if (contact->kind == CONTACT_TABLE) {
        text_say(working.text, "  The table's friction: F = %s N\n", whole);
    } else if (contact->kind != CONTACT_TOUCH && tie_is_link(rigid, tie_of(rigid, contact))) {
        text_say(working.text, "  From link '%s': F = %s N\n", tie_of(rigid, contact)->link.name, whole);
    } else {
        text_say(working.text, "  From %s: ", PARTY_NAME(working, contact_id(rigid, contact, 1 - side)));
        if (force->friction == 0 || contact->previous.sliding == 0) {
            text_format(working.text, "F = %s N\n", whole);
            return;
        }
        const double mu = contact_law(rigid, contact)->friction;
        text_format(working.text, "N = %.6g N; n = %s; mu = %.6g; t = %s\n", force->load,
                    VECTOR_TEXT(working, force->normal), mu, VECTOR_TEXT(working, force->tangent));
        derive(working, "As it slides", "F = N n + mu N t", "N", "# x @ + # x # x @", force->load, force->normal, mu,
               force->load, force->tangent);
    }
}

/* The acceleration and the angular acceleration that a body's lasting contacts and ties gave it. */
static void sum_forces(const Rigid *rigid, Island island, uint32_t index, Arithmetic sums[2], bool aloud)
{
    const Part *part = &rigid->parts[index];
    size_t count = 0;
    Arithmetic forces = {0}, moments = {0};
    for (size_t i = 0; i < island.count && count < MOST_TERMS; i++) {
        Contact *contact = island.contacts[i];
        const int side = contact->part[1] == index;
        if (contact->part[side] != index || !contact->previous.lasting) continue;
        const Force force = force_on(contact, side);
        if (without_round_off(vec3_length(force.whole) * part->inverse_mass, vec2_length(part->pull)) == 0) continue;
        if (aloud) say_force(rigid, contact, side, &force);
        count++;
        arithmetic_add(&forces, " + @", force.whole);
        if (contact->kind != CONTACT_TABLE)
            arithmetic_add(&moments, " + @ x @", lever_of(rigid, contact, 0, side), force.whole);
    }
    if (forces.length == 0) arithmetic_add(&forces, "@", vec3(0, 0, 0));
    if (moments.length == 0) arithmetic_add(&moments, "0");
    arithmetic_add(&sums[0], "@ + ", vec2_in_space(part->pull));
    arithmetic_add_sum(&sums[0], &forces);
    arithmetic_add(&sums[0], " / #", part->body.mass);
    arithmetic_add_sum(&sums[1], &moments);
    arithmetic_add(&sums[1], " / #", part->inertia);
}

/* It says nothing if they are not all that accelerates the body. */
static void say_steady_forces(const Rigid *rigid, Island island, uint32_t index)
{
    const Working working = rigid_working(rigid);
    const Part *part = &rigid->parts[index];
    const Twist rate = acceleration_of(part);
    if (!part_is_free_body(part) || part->motion != MOTION_INTEGRATED || part_speed(part, rate) == 0) return;
    Arithmetic sums[2] = {0}, unused[2] = {0};
    sum_forces(rigid, island, index, sums, false);
    const Vec2 error = vec2_sub(vec2_of(work_out(working, &sums[0]).vector), rate.linear);
    if (vec2_length(error) > STEADY_WITHIN * part_speed(part, rate)) return;
    const bool has_torque = rate.angular != 0 && agrees(work_out(working, &sums[1]).number, rate.angular);
    text_say(working.text, "The forces on %s have been steady. Gravity and any force of its own give it g:\n",
             PARTY_NAME(working, part->body.id));
    text_format(working.text, "  m = %.6g kg; g = %s m/s^2", part->body.mass,
                VECTOR_TEXT(working, vec2_in_space(part->pull)));
    text_format(working.text, has_torque ? "; I = %.6g kg m^2\n" : "\n", part->inertia);
    sum_forces(rigid, island, index, unused, true);
    derive_from(working, NULL, "a = g + sum(F) / m", "m/s^2", &sums[0]);
    if (has_torque) derive_from(working, NULL, "alpha = sum(r x F) / I", "rad/s^2", &sums[1]);
}

static void say_forces_on_pair(const Rigid *rigid, Island island, const Contact *contact)
{
    if (!(rigid->tally.time > last_change_of_pair(rigid, contact))) return;
    for (int side = 0; side < 2; side++) say_steady_forces(rigid, island, contact->part[side]);
}

static bool are_steady(const Rigid *rigid, const Contact *contact)
{
    return is_steady(rigid, contact->part[0]) && is_steady(rigid, contact->part[1]);
}

/* ---- When they touch ---- */

/* Whether a point lies against a face that has kept its direction. */
static bool meets_face(const Rigid *rigid, const Contact *contact, int point)
{
    for (int side = 0; side < 2; side++)
        if (rigid->parts[contact->part[side]].shape.arc != NULL || turns(rigid, contact->part[side])) return false;
    return rigid->setup->dimension == 1 || !contact->manifold.features[point].round;
}

static Meeting meeting_of(const Rigid *rigid, const Contact *contact)
{
    const double start = last_change_of_pair(rigid, contact);
    return (Meeting){.courses = {course_of(rigid, contact->part[0]), course_of(rigid, contact->part[1])},
                     .is_flat = rigid->setup->dimension == 1,
                     .normal = vec2_in_space(contact->frame[0].normal.direction),
                     .start = start,
                     .delay = rigid->tally.time - start};
}

/* The second is taken as the image that the first meets. A wall is given by a point of the face that is met. */
static void say_time_of_flight(const Rigid *rigid, const Contact *contact, int point, bool is_flat)
{
    const Part *first = &rigid->parts[contact->part[0]], *second = &rigid->parts[contact->part[1]];
    const Vec3 own = lever_of(rigid, contact, point, 0);
    Vec3 other = lever_of(rigid, contact, point, 1);
    Meeting meeting = meeting_of(rigid, contact);
    if (second->wall != NULL) {
        other = vec3_sub(other,
                         vec2_in_space(vec2_rotate(second->shape.vertices[0], rigid->poses[contact->part[1]].heading)));
        if (without_round_off(vec3_dot(other, meeting.normal), vec3_length(other) + rigid->length) != 0)
            other = vec3(0, 0, 0);
    }
    meeting.is_flat = is_flat;
    meeting.has_corners = !part_is_round(first) || (second->wall == NULL && !part_is_round(second));
    meeting.courses[1].position = vec3_add(meeting.courses[0].position, vec3_sub(own, other));
    meeting.reach = without_round_off(vec3_dot(vec3_sub(other, own), meeting.normal), rigid->length);
    say_meeting(rigid_working(rigid), &meeting);
}

/* How a body that has flown steadily came to be where it is. */
static void say_arrival(const Rigid *rigid, Island island, uint32_t index)
{
    const Working working = rigid_working(rigid);
    const Part *part = &rigid->parts[index];
    const Pose *pose = &rigid->poses[index];
    const double start = last_change(rigid, index), delay = rigid->tally.time - start;
    if (!part->free || part->motion == MOTION_STILL || !is_steady(rigid, index) || !(delay > 0)) return;
    say_steady_forces(rigid, island, index);
    say_flight(working, course_of(rigid, index), start, delay);
    if (!turns(rigid, index) || acceleration_of(part).angular != 0) return;
    const double spin = pose->velocity.angular;
    const double angle = without_round_off(pose->angle - spin * delay, fabs(pose->angle) + 1);
    text_format(working.text, "  q = %.6g rad; w = %.6g rad/s\n", angle, spin);
    derive(working, "Angle then", "q + w T", "rad", "# + # x #", angle, spin, delay);
}

static void check_place(const Rigid *rigid, uint32_t index, Vec2 point, Vec3 lever)
{
    const Working working = rigid_working(rigid);
    const Part *part = &rigid->parts[index];
    const Pose *pose = &rigid->poses[index];
    const double size = part->shape.reach;
    const Vec3 centre = vector_without_round_off(vec3_sub(vec2_in_space(point), lever), size + vec2_length(point));
    lever = vector_without_round_off(lever, size);
    if (vec3_is_zero(lever)) return;
    begin_line_of(working, part->body.id);
    text_format(working.text, "x = %s m", VECTOR_TEXT(working, centre));
    if (rigid->periodic && vec2_length(vec2_sub(vec2_of(centre), pose->position)) > size)
        text_say(working.text, "; this is its image across a periodic side");
    if (part_is_round(part) || rigid->setup->dimension == 1) {
        text_format(working.text, "\n");
        derive(working, "From its centre to the point", "|r|", "m", "|@ - @|", vec3_add(centre, lever), centre);
        return;
    }
    const Vec3 first = vec2_in_space(pose->heading), second = vec3(-first.y, first.x, 0);
    const Vec3 own = vector_without_round_off(vec3(vec3_dot(lever, first), vec3_dot(lever, second), 0), size);
    text_say(working.text, "; angle q = %.6g rad; in its own axes the point is (a, b) = %s m\n",
             without_round_off(pose->angle, 1), VECTOR_TEXT(working, own));
    const Vec3 turned = derive(working, NULL, "r = a (cos q, sin q) + b (-sin q, cos q)", "m", "# x @ + # x @", own.x,
                               first, own.y, second)
                            .vector;
    derive(working, NULL, "x + r", "m", "@ + @", centre, turned);
}

void explain_time_of_contact(const Rigid *rigid, Island island, const Contact *contact)
{
    const Working working = rigid_working(rigid);
    const int point = fastest_point(rigid, contact);
    const bool are_round =
        part_is_round(&rigid->parts[contact->part[0]]) && part_is_round(&rigid->parts[contact->part[1]]);
    const bool is_flat = meets_face(rigid, contact, point);
    if (are_steady(rigid, contact) && (are_round || is_flat)) {
        say_forces_on_pair(rigid, island, contact);
        say_time_of_flight(rigid, contact, point, is_flat);
        return;
    }
    text_say(working.text, "The time was found by following the motion numerically.\n");
    for (int side = 0; side < 2; side++)
        if (rigid->parts[contact->part[side]].wall == NULL) say_arrival(rigid, island, contact->part[side]);
    text_say(working.text, "To check the time, see that %s and %s both reach the point %s m:\n",
             PARTY_NAME(working, contact_id(rigid, contact, 0)), PARTY_NAME(working, contact_id(rigid, contact, 1)),
             VECTOR_TEXT(working, place_shown(rigid, contact->frame[point].point)));
    for (int side = 0; side < 2; side++)
        if (rigid->parts[contact->part[side]].wall == NULL)
            check_place(rigid, contact->part[side], contact->frame[point].point, lever_of(rigid, contact, point, side));
}

/* ---- When a string snaps taut ---- */

void explain_time_of_snap(const Rigid *rigid, Island island, const Contact *row)
{
    const Tie *tie = tie_of(rigid, row);
    const LinkGeometry geometry = tie_geometry_at(rigid, tie, 0);
    const double length = tie->link.length;
    const bool swings = rigid->parts[row->part[0]].swings || rigid->parts[row->part[1]].swings;
    if (!row->bent && !swings && are_steady(rigid, row)) {
        Meeting meeting = meeting_of(rigid, row);
        for (int side = 0; side < 2; side++) meeting.courses[side].position = geometry.ends[side];
        meeting.at_edge = meeting.from_inside = true;
        meeting.normal = geometry.directions[0];
        meeting.reach = length;
        say_forces_on_pair(rigid, island, row);
        say_meeting(rigid_working(rigid), &meeting);
        return;
    }
    for (int side = 0; side < 2; side++)
        if (rigid->parts[row->part[side]].wall == NULL) say_arrival(rigid, island, row->part[side]);
    if (!agrees(vec3_length(vec3_sub(geometry.ends[0], geometry.ends[1])), length)) return;
    derive(rigid_working(rigid), "To check the time, the distance between its ends", "L", "m", "|@ - @|",
           vector_without_round_off(geometry.ends[0], length), vector_without_round_off(geometry.ends[1], length));
}

/* ---- When a slip ends ---- */

bool explain_time_of_stick(const Rigid *rigid, Island island, const Contact *contact)
{
    const int point = (int)contact->friction_point;
    if (!are_steady(rigid, contact) || !meets_face(rigid, contact, point)) return false;
    const Axis *tangent = &contact->frame[point].tangent;
    const Twist rates[] = {acceleration_of(&rigid->parts[contact->part[0]]),
                           acceleration_of(&rigid->parts[contact->part[1]])};
    const double start = last_change_of_pair(rigid, contact), delay = rigid->tally.time - start;
    const double left =
        axis_apply(tangent, rigid->poses[contact->part[0]].velocity, rigid->poses[contact->part[1]].velocity);
    if (!(fabs(left) < STEADY_WITHIN * fabs(axis_apply(tangent, rates[0], rates[1]) * delay))) return false;
    SteadySlip slip = {.point = contact_point_of(rigid, contact, point), .start = start, .delay = delay};
    for (int side = 0; side < 2; side++) {
        slip.accelerations[side] = vec2_in_space(rates[side].linear);
        slip.spin_rates[side] = vec3(0, 0, rates[side].angular);
    }
    say_forces_on_pair(rigid, island, contact);
    say_end_of_slip(rigid_working(rigid), &slip);
    return true;
}
