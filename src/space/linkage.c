#include "space/linkage.h"

#include "math/elementary.h"
#include "math/vec2.h"
#include "model/ledger.h"
#include "space/boundary/pose.h"
#include "space/geometry.h"

/* A string whose length is within this share of its span starts taut. It allows for typed digits. */
static const double TAUT_AS_TYPED = 1e-11;

/* ---- Frames ---- */

LinkFrame link_frame_of_body(const Box *box, const Body *body)
{
    return (LinkFrame){unwrapped_position(box, body), body->velocity, body->spin, body->angle};
}

LinkFrame link_frame_of_wall(const Setup *setup, size_t wall, const WallState *state, double time)
{
    const WallPose pose = wall_pose(&setup->walls[wall], state, time);
    return (LinkFrame){vec3_add(pose.pivot, pose.offset), pose.velocity, pose.spin,
                       setup->dimension == 2 ? pose.spin.z * time : 0};
}

bool link_frames(const Link *link, const LinkScene *scene, LinkFrame frames[2])
{
    frames[0] = frames[1] = (LinkFrame){0};
    if (link_has_wall(link)) {
        const size_t wall = wall_index(link->parties[1]);
        frames[1] = link_frame_of_wall(scene->setup, wall, scene->walls ? &scene->walls[wall] : NULL, scene->time);
    }
    for (int k = 0; k < 2 && link->parties[k] >= 0; k++) {
        const Body *body = body_list_find(scene->bodies, link->parties[k]);
        if (body == NULL) return false;
        frames[k] = link_frame_of_body(&scene->setup->box, body);
    }
    return true;
}

static Vec3 turned_by(Vec3 vector, double angle)
{
    if (angle == 0 || vec3_is_zero(vector)) return vector;
    Vec2 heading;
    portable_sincos(angle, &heading.y, &heading.x);
    return vec2_in_space(vec2_rotate(vec2_of(vector), heading));
}

static Vec3 origin_of_party(const Link *link, const LinkFrame frames[2], int k)
{
    return k == 0 ? frames[0].origin : vec3_add(frames[1].origin, link->shift);
}

/* ---- Geometry ---- */

static Vec3 direction_from(Vec3 start, Vec3 end)
{
    const Vec3 along = vec3_sub(end, start);
    return vec3_length(along) > 0 ? vec3_unit(along) : vec3(0, 0, 0);
}

static void trace_path(const Link *link, LinkGeometry *geometry)
{
    const Vec3 *ends = geometry->ends;
    Vec3 last = ends[0];
    for (size_t i = 0; i < link->over_count; i++) {
        geometry->length += vec3_length(vec3_sub(link->over[i], last));
        last = link->over[i];
    }
    geometry->length += vec3_length(vec3_sub(ends[1], last));
    Vec3 *directions = geometry->directions;
    directions[1] = direction_from(last, ends[1]);
    directions[0] = link->over_count > 0 ? direction_from(link->over[0], ends[0]) : vec3_scale(directions[1], -1);
    geometry->rate =
        vec3_dot(directions[0], geometry->velocities[0]) + vec3_dot(directions[1], geometry->velocities[1]);
}

LinkGeometry link_geometry(const Link *link, const LinkState *state, int dimension, const LinkFrame frames[2])
{
    LinkGeometry geometry = {.axis = turned_by(link->axis, frames[1].angle)};
    for (int k = 0; k < 2; k++) {
        geometry.arms[k] = dimension == 3 ? state->arms[k] : turned_by(link->anchors[k], frames[k].angle);
        geometry.ends[k] = vec3_add(origin_of_party(link, frames, k), geometry.arms[k]);
        geometry.velocities[k] = vec3_add(frames[k].velocity, vec3_cross(frames[k].spin, geometry.arms[k]));
    }
    trace_path(link, &geometry);
    if (dimension != 2) return geometry;
    geometry.turn = frames[0].angle - frames[1].angle - link->angle;
    geometry.turn_rate = frames[0].spin.z - frames[1].spin.z;
    return geometry;
}

void link_turn_arms(LinkState *state, const LinkFrame frames[2], double duration)
{
    for (int k = 0; k < 2; k++) {
        const double rate = vec3_length(frames[k].spin);
        if (rate == 0 || vec3_is_zero(state->arms[k])) continue;
        double sine, cosine;
        portable_sincos(rate * duration, &sine, &cosine);
        state->arms[k] = turn_about(state->arms[k], vec3_unit(frames[k].spin), sine, cosine);
    }
}

double link_gap(const Link *link, const LinkGeometry *geometry)
{
    switch (link->kind) {
    case LINK_ROD: return fabs(geometry->length - link->length);
    case LINK_STRING: return greater(geometry->length - link->length, 0);
    case LINK_SPRING: return 0;
    default: return vec3_length(vec3_across(vec3_sub(geometry->ends[0], geometry->ends[1]), geometry->axis));
    }
}

double link_turn_error(const Link *link, const LinkGeometry *geometry, double time)
{
    if (link->has_motor) return geometry->turn - link->spin * (time - link->time);
    return link->kind == LINK_SLIDER || link->kind == LINK_WELD ? geometry->turn : 0;
}

/* ---- Pulleys ---- */

carom_status link_fail_overrun(const Link *link, double time, Fault *fault)
{
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.12g an end of the string '%s' reaches the point that it runs over; lengthen that part, or "
                "end the run sooner",
                time, link->name);
}

/* It looks two steps ahead, since the end may gain speed. */
carom_status link_check_overrun(const Link *link, const LinkGeometry *geometry, double step, double time, Fault *fault)
{
    for (int end = 0; end < 2 && link->over_count > 0; end++) {
        const double closing = -vec3_dot(geometry->directions[end], geometry->velocities[end]);
        if (vec3_length(link_leg(link, geometry, end)) < 2 * step * closing)
            return link_fail_overrun(link, time, fault);
    }
    return CAROM_OK;
}

/* ---- Springs ---- */

double link_spring_tension(const Link *link, const LinkGeometry *geometry)
{
    if (link->kind != LINK_SPRING) return 0;
    return link->stiffness * (geometry->length - link->length) + link->damping * geometry->rate;
}

double link_spring_torque(const Link *link, const LinkGeometry *geometry)
{
    return link->kind == LINK_HINGE ? -(link->stiffness * geometry->turn + link->damping * geometry->turn_rate) : 0;
}

double link_spring_energy(const Link *link, const LinkGeometry *geometry)
{
    return link->stiffness * square(link->kind == LINK_HINGE ? geometry->turn : geometry->length - link->length) / 2;
}

double link_damping_power(const Link *link, const LinkGeometry *geometry)
{
    return link->damping * square(link->kind == LINK_HINGE ? geometry->turn_rate : geometry->rate);
}

/* ---- Making links ---- */

static void tie(Link *link, const Vec3 points[2], const LinkFrame frames[2], double time)
{
    for (int k = 0; k < 2; k++)
        link->anchors[k] = turned_by(vec3_sub(points[k], origin_of_party(link, frames, k)), -frames[k].angle);
    link->axis = turned_by(link->axis, -frames[1].angle);
    link->angle = frames[0].angle - frames[1].angle;
    link->time = time;
    link->attached = true;
}

Weld weld_as_they_lie(const Setup *setup, int64_t a, int64_t b, const LinkFrame frames[2], double time)
{
    const Vec3 apart = vec3_sub(frames[1].origin, frames[0].origin);
    Link link = {.kind = LINK_WELD, .parties = {a, b}, .breaks_at = INFINITY};
    link.shift = vec3_sub(nearest_image(&setup->box, apart), apart);
    tie(&link, (Vec3[]){frames[0].origin, frames[0].origin}, frames, time);
    return (Weld){link, link_first_state(&link, setup->dimension)};
}

void link_replace_frame(Link *link, LinkState *state, int dimension, const LinkFrame *old, const LinkFrame *next)
{
    const Vec3 moved = vec3_sub(old->origin, next->origin);
    const double turned = old->angle - next->angle;
    if (dimension == 3) state->arms[1] = vec3_add(state->arms[1], moved);
    link->anchors[1] = vec3_add(turned_by(link->anchors[1], turned), turned_by(moved, -next->angle));
    link->axis = turned_by(link->axis, turned);
    link->angle += turned;
}

static bool is_free_party(const LinkScene *scene, int64_t id)
{
    return id >= 0 && !setup_kind(scene->setup, body_list_find(scene->bodies, id))->fixed;
}

/* A wall that stands for one fixed body has that body's centre. */
static Vec3 centre_of_party(const Link *link, const LinkScene *scene, const LinkFrame frames[2], int k)
{
    const Wall *wall = k == 1 && link_has_wall(link) ? &scene->setup->walls[wall_index(link->parties[1])] : NULL;
    if (wall == NULL || wall->ball_count != 1) return origin_of_party(link, frames, k);
    const WallPose pose = wall_pose(wall, NULL, scene->time);
    return vec3_add(pose_point_to_world(&pose, wall->balls[0].centre), link->shift);
}

carom_status link_settle_length(Link *link, const LinkGeometry *geometry, Fault *fault)
{
    const double span = link->span = geometry->length;
    if (isnan(link->length) || (link->kind == LINK_STRING && fabs(link->length - span) <= TAUT_AS_TYPED * span))
        link->length = span;
    if (link->kind == LINK_STRING && link->length < span)
        return refuse(fault, link->place,
                      "link '%s' is a string of %.12g m, but its span is %.12g m; lengthen it, or leave out 'length'",
                      link->name, link->length, span);
    if (link->kind != LINK_SPRING && link->length == 0)
        return refuse(fault, link->place,
                      "link '%s' has no length, as its ends are at one point; move one, or use a hinge or a weld",
                      link->name);
    const bool must_pull = link->kind == LINK_SPRING ? link->length > 0 : span == link->length;
    if (must_pull && (vec3_is_zero(geometry->directions[0]) || vec3_is_zero(geometry->directions[1])))
        return refuse(fault, link->place,
                      "link '%s' has no direction, as an end is at the next point of its path; move one of them",
                      link->name);
    return CAROM_OK;
}

carom_status link_attach(Link *link, const LinkScene *scene, Fault *fault)
{
    LinkFrame frames[2];
    if (!link_frames(link, scene, frames))
        return refuse(fault, link->place, "link '%s' names a body that is no longer there", link->name);
    if (!is_free_party(scene, link->parties[0]) && !is_free_party(scene, link->parties[1]))
        return refuse(fault, link->place, "link '%s' joins two things that are fixed; tie it to a free body",
                      link->name);
    Vec3 points[2];
    for (int k = 0; k < 2; k++)
        points[k] = link->has_anchor[k] ? link->anchors[k] : centre_of_party(link, scene, frames, k);
    if (link_is_joint(link)) points[1] = points[0];
    tie(link, points, frames, scene->time);
    if (link_is_joint(link)) return CAROM_OK;
    const int dimension = scene->setup->dimension;
    const LinkState state = link_first_state(link, dimension);
    const LinkGeometry geometry = link_geometry(link, &state, dimension, frames);
    return link_settle_length(link, &geometry, fault);
}
