#include "working/meeting.h"

#include "math/scalar.h"
#include "space/geometry.h"

static Course course_at_start(Course course, double delay, double length)
{
    const double gained = taxicab_length(course.acceleration) * delay, speed = taxicab_length(course.velocity) + gained;
    if (!course.is_irregular) {
        const Vec3 mean = vec3_add_scaled(course.velocity, course.acceleration, -delay / 2);
        course.position = vec3_add_scaled(course.position, mean, -delay);
        course.velocity =
            vector_without_round_off(vec3_add_scaled(course.velocity, course.acceleration, -delay), speed);
    }
    course.position = vector_without_round_off(course.position, length + speed * delay);
    return course;
}

/* The same meeting, with its courses and its reach as they were at the start. */
static Meeting rewound(const Meeting *end)
{
    Meeting start = *end;
    const double length = taxicab_length(end->courses[0].position) + end->reach;
    for (int k = 0; k < 2; k++) start.courses[k] = course_at_start(end->courses[k], end->delay, length);
    start.reach = without_round_off(end->reach - end->growth * end->delay, end->reach);
    return start;
}

static bool is_still(const Course *course)
{
    return vec3_is_zero(course->velocity) && vec3_is_zero(course->acceleration);
}

static bool is_beyond_box(Working working, const Course *course)
{
    Body body = {.position = course->position};
    wrap_into_box(&working.setup->box, &body);
    return course->id >= 0 && !vec3_is_zero(vec3_sub(body.position, course->position));
}

static void say_course(Working working, const Course *course)
{
    Text *text = working.text;
    begin_line_of(working, course->id);
    text_format(text, "x = %s m", VECTOR_TEXT(working, course->position));
    if (course->id >= 0 || !is_still(course)) text_format(text, "; v = %s m/s", VECTOR_TEXT(working, course->velocity));
    if (!vec3_is_zero(course->acceleration))
        text_format(text, "; a = %s m/s^2", VECTOR_TEXT(working, course->acceleration));
    if (is_beyond_box(working, course)) text_say(text, "; this is its image across a periodic side");
    text_format(text, "\n");
}

static void say_start(Working working, const Meeting *start)
{
    Text *text = working.text;
    const char *a = PARTY_NAME(working, start->courses[0].id), *b = PARTY_NAME(working, start->courses[1].id);
    if (start->at_edge)
        text_say(text, "The time T from t = %.6g s until %s and %s are at the distance D:\n", start->start, a, b);
    else
        text_say(text, "The time T from t = %.6g s until %s and %s touch, at the distance D:\n", start->start, a, b);
    for (const Course *course = start->courses; course < start->courses + 2; course++) {
        if (!course->is_irregular) say_course(working, course);
    }
    text_format(text, "  D = %.6g m", start->reach);
    if (start->has_corners)
        text_say(text, ", as far as they reach from x towards each other");
    else if (!start->at_edge && start->courses[0].id >= 0 && start->courses[1].id >= 0)
        text_say(text, ", the sum of their radii");
    if (start->growth != 0) text_say(text, "; it grows at D' = %.6g m/s", start->growth);
    if (start->is_flat && working.setup->dimension > 1)
        text_say(text, "; along the normal n = %s", VECTOR_TEXT(working, start->normal));
    text_format(text, "\n");
}

/* ---- Along one direction ---- */

static void derive_flat_time(Working working, const Meeting *start)
{
    const Course *a = &start->courses[0], *b = &start->courses[1];
    const double side = start->from_inside ? -1 : 1;
    const Vec3 normal = vec3_scale(start->normal, side);
    Arithmetic sum = difference_along(working, a->position, b->position, normal);
    if (start->reach != 0) arithmetic_add(&sum, start->from_inside ? " + #" : " - #", start->reach);
    const double gap =
        derive_from(working, start->from_inside ? PHRASE("Room that is left") : PHRASE("Gap"), "d", "m", &sum).number;

    const bool closes = side * start->growth >= vec3_dot(vec3_sub(a->velocity, b->velocity), normal);
    sum = difference_along(working, closes ? b->velocity : a->velocity, closes ? a->velocity : b->velocity, normal);
    if (start->growth != 0) arithmetic_add(&sum, " + #", (closes ? side : -side) * start->growth);
    const char *label = closes != start->from_inside ? PHRASE("Closing speed") : PHRASE("Parting speed");
    const double speed = derive_from(working, label, "u", "m/s", &sum).number;

    const Vec3 bend = vec3_sub(b->acceleration, a->acceleration);
    if (without_round_off(vec3_dot(bend, normal), vec3_length(a->acceleration) + vec3_length(b->acceleration)) == 0) {
        derive(working, NULL, "T = d / u", "s", "# / #", gap, speed);
        return;
    }
    sum = difference_along(working, b->acceleration, a->acceleration, normal);
    const double pull =
        derive_from(working,
                    start->from_inside ? PHRASE("Acceleration apart") : PHRASE("Acceleration towards each other"), "a",
                    "m/s^2", &sum)
            .number;
    text_say(working.text, "  The gap closes when %s, so\n", closes ? "u T + a T^2 / 2 = d" : "-u T + a T^2 / 2 = d");
    derive(working, NULL, closes ? "T = (sqrt(u^2 + 2 a d) - u) / a" : "T = (sqrt(u^2 + 2 a d) + u) / a", "s",
           closes ? "(sqrt(#^2 + 2 x # x #) - #) / #" : "(sqrt(#^2 + 2 x # x #) + #) / #", speed, pull, gap, speed,
           pull);
}

/* ---- Between centres ---- */

static void derive_round_time(Working working, const Meeting *start)
{
    const Course *first = &start->courses[0], *second = &start->courses[1];
    const double reach = start->reach, growth = start->growth;
    const bool grows = growth != 0;
    const Vec3 r = derive(working, "Relative position", "r", "m", "@ - @", first->position, second->position).vector;
    const Vec3 v = derive(working, "Relative velocity", "v", "m/s", "@ - @", first->velocity, second->velocity).vector;
    text_say(working.text, "  That is when %s, which is the quadratic %s:\n",
             grows ? "|r + v T| = D + D' T" : "|r + v T| = D", "a T^2 + 2 b T + c = 0");
    const double a = derive(working, NULL, grows ? "a = |v|^2 - D'^2" : "a = |v|^2", "m^2/s^2",
                            grows ? "@^2 - #^2" : "@^2", v, growth)
                         .number;
    const double b = derive(working, NULL, grows ? "b = r · v - D D'" : "b = r · v", "m^2/s",
                            grows ? "@ · @ - # x #" : "@ · @", r, v, reach, growth)
                         .number;
    const double c = derive(working, NULL, "c = |r|^2 - D^2", "m^2", "@^2 - #^2", r, reach).number;
    const double delay =
        derive(working, NULL, start->from_inside ? "T = (-b + sqrt(b^2 - a c)) / a" : "T = (-b - sqrt(b^2 - a c)) / a",
               "s", start->from_inside ? "(# + sqrt(#^2 - # x #)) / #" : "(# - sqrt(#^2 - # x #)) / #", -b, b, a, c, a)
            .number;
    if (reach > 0 && !grows)
        derive(working, "Line of centres", "(r + v T) / D", "", "(@ + @ x #) / #", r, v, delay, reach);
}

/* ---- Checking a time that no formula gives ---- */

static Vec3 derive_position(Working working, const Course *course, double delay)
{
    if (!course->is_irregular && is_still(course)) return course->position;
    begin_line_of(working, course->id);
    if (course->is_irregular) return derive(working, NULL, "x(T)", "m", "@", course->position).vector;
    if (vec3_is_zero(course->acceleration))
        return derive(working, NULL, "x + v T", "m", "@ + @ x #", course->position, course->velocity, delay).vector;
    return derive(working, NULL, "x + v T + a T^2 / 2", "m", "@ + @ x # + @ x #^2 / 2", course->position,
                  course->velocity, delay, course->acceleration, delay)
        .vector;
}

static void check_time(Working working, const Meeting *start, bool is_quartic)
{
    if (is_quartic)
        text_say(working.text, "  T is the root of a quartic, and was found numerically: T = %.6g s. To check it:\n",
                 start->delay);
    else if (!start->courses[0].is_irregular && !start->courses[1].is_irregular)
        text_say(working.text, "  Round-off would spoil the formula here. The run found T = %.6g s. To check it:\n",
                 start->delay);
    else
        text_say(working.text, "  T was found by a numerical search: T = %.6g s. To check it:\n", start->delay);
    const Vec3 a = derive_position(working, &start->courses[0], start->delay);
    const Vec3 b = derive_position(working, &start->courses[1], start->delay);
    Arithmetic distance = {0};
    if (start->is_flat)
        distance = difference_along(working, a, b, start->normal);
    else
        arithmetic_add(&distance, "|@ - @|", a, b);
    derive_from(working, PHRASE("Distance then"), start->growth != 0 ? "D + D' T" : "D", "m", &distance);
}

/* ---- Choosing among those ---- */

/* Round-off can spoil a formula, as for a graze or the last bounces of a ball. So each is tried before it is shown. */
static bool has_formula(const Meeting *start, Vec3 bend)
{
    const Course *a = &start->courses[0], *b = &start->courses[1];
    const Vec3 r = vec3_sub(a->position, b->position), v = vec3_sub(a->velocity, b->velocity);
    const double side = start->from_inside ? -1 : 1, reach = start->reach, growth = start->growth;
    if (start->is_flat) {
        const double length = taxicab_length(a->position) + taxicab_length(b->position) + reach;
        const double gap = side * without_round_off(vec3_dot(r, start->normal) - reach, length);
        const double speed = side * (growth - vec3_dot(v, start->normal)), pull = -side * vec3_dot(bend, start->normal);
        const double arrival = sqrt(square(speed) + 2 * pull * gap);
        return agrees(speed > 0 ? 2 * gap / (arrival + speed) : (arrival - speed) / pull, start->delay);
    }
    const double outrun = vec3_dot(v, v) - square(growth), half = vec3_dot(r, v) - reach * growth;
    const double excess = without_round_off(vec3_dot(r, r) - square(reach), square(reach));
    const double root = sqrt(without_round_off(square(half) - outrun * excess, square(half)));
    return vec3_is_zero(bend) && agrees(without_round_off(-half - side * root, root) / outrun, start->delay);
}

/* Round bodies that move and accelerate along their line of centres meet as on a line. */
static bool is_head_on(const Meeting *start, Vec3 bend)
{
    const Course *a = &start->courses[0], *b = &start->courses[1];
    const Vec3 line = vec3_unit(vec3_sub(a->position, b->position)), velocity = vec3_sub(a->velocity, b->velocity);
    return !vec3_is_zero(bend) && without_round_off(vec3_length(vec3_cross(line, bend)), vec3_length(bend)) == 0 &&
           without_round_off(vec3_length(vec3_cross(line, velocity)), vec3_length(velocity)) == 0;
}

static void derive_velocity(Working working, const Course *course, double delay)
{
    if (course->is_irregular || vec3_is_zero(course->acceleration)) return;
    begin_line_of(working, course->id);
    derive(working, "velocity then", "v + a T", "m/s", "@ + @ x #", course->velocity, course->acceleration, delay);
}

void say_flight(Working working, Course course, double start, double delay)
{
    course = course_at_start(course, delay, taxicab_length(course.position));
    text_say(working.text, "The motion of %s from t = %.6g s, for T = %.6g s:\n", PARTY_NAME(working, course.id), start,
             delay);
    say_course(working, &course);
    derive_position(working, &course, delay);
    derive_velocity(working, &course, delay);
}

void say_meeting(Working working, const Meeting *meeting)
{
    if (!(meeting->delay > PRINTED_AS_ZERO * fabs(meeting->start))) {
        text_say(working.text, "No time passes: it is still t = %.6g s.\n", meeting->start);
        return;
    }
    Meeting start = rewound(meeting);
    const Course *a = &start.courses[0], *b = &start.courses[1];
    const Vec3 bend =
        vector_without_round_off(vec3_sub(a->acceleration, b->acceleration), vec3_length(a->acceleration));
    const bool are_parabolas = !a->is_irregular && !b->is_irregular;
    if (are_parabolas && !start.is_flat && is_head_on(&start, bend)) {
        start.is_flat = true;
        start.normal = vec3_unit(vec3_sub(meeting->courses[0].position, meeting->courses[1].position));
    }
    say_start(working, &start);
    if (are_parabolas && has_formula(&start, bend))
        (start.is_flat ? derive_flat_time : derive_round_time)(working, &start);
    else
        check_time(working, &start, are_parabolas && !start.is_flat && !vec3_is_zero(bend));
    derive_end(working, start.start, start.delay);
    for (int k = 0; k < 2; k++) derive_velocity(working, &start.courses[k], start.delay);
}
