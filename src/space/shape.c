#include "space/shape.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "math/scalar.h"

/* Sides that meet at a smaller angle than this, in radians, are one. With less, round-off makes corners of none. */
static const double STRAIGHT_SINE = 1e-13;

/* The length of an arc's stubs, relative to its coordinates. Much less is lost in the touching distance; with more,
 * the arc's normal is wrong there by as much. */
static const double STUB_LENGTH = 1e-10;

static bool allocate_shape(Shape *shape, size_t vertex_count, size_t edge_count)
{
    *shape = (Shape){.vertex_count = (uint32_t)vertex_count, .edge_count = (uint32_t)edge_count};
    shape->vertices = allocate(vertex_count, sizeof *shape->vertices);
    shape->edges = allocate(edge_count, sizeof *shape->edges);
    return shape->vertices != NULL && shape->edges != NULL;
}

void shape_release(Shape *shape)
{
    release(shape->vertices);
    release(shape->edges);
    for (int end = 0; shape->arc != NULL && end < 2; end++) {
        shape_release(&shape->arc->tips[end]);
        shape_release(&shape->arc->stubs[end]);
    }
    release(shape->arc);
}

bool shape_make_disk(Shape *shape, double radius, int dimension)
{
    const bool capped = radius == 0 && dimension == 1;
    if (!allocate_shape(shape, 1, capped ? 2 : 0)) return false;
    shape->radius = shape->reach = radius;
    for (uint32_t i = 0; i < shape->edge_count; i++) shape->edges[i].normal = vec2(i == 0 ? -1 : 1, 0);
    return true;
}

bool shape_make_half_space(Shape *shape, Vec2 normal)
{
    if (!allocate_shape(shape, 1, 1)) return false;
    shape->half_space = true;
    shape->edges[0] = (Edge){.normal = normal, .length = INFINITY};
    return true;
}

/* A vertex in the middle of a straight side would only split one face into two. */
static bool is_corner(const Vec3 *vertices, size_t count, size_t i)
{
    const Vec2 in = vec2_of(vec3_sub(vertices[i], vertices[(i + count - 1) % count]));
    const Vec2 out = vec2_of(vec3_sub(vertices[(i + 1) % count], vertices[i]));
    return vec2_dot(in, out) < 0 || vec2_cross(in, out) > STRAIGHT_SINE * vec2_length(in) * vec2_length(out);
}

bool shape_make_polygon(Shape *shape, const Vec3 *vertices, size_t count)
{
    if (!allocate_shape(shape, count, count + 2)) return false;
    shape->vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_corner(vertices, count, i)) shape->vertices[shape->vertex_count++] = vec2_of(vertices[i]);
    }
    shape->edge_count = shape->vertex_count;
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        const Vec2 along = vec2_sub(shape->vertices[shape_next(shape, i)], shape->vertices[i]);
        const double length = vec2_length(along);
        shape->edges[i] = (Edge){i, shape_next(shape, i), vec2(along.y / length, -along.x / length), length};
        shape->reach = greater(shape->reach, vec2_length(shape->vertices[i]));
    }
    for (uint32_t end = 0; shape->vertex_count == 2 && end < 2; end++) {
        shape->edges[shape->edge_count++] = (Edge){end, end, vec2_perpendicular(shape->edges[1 - end].normal), 0};
    }
    return true;
}

bool shape_make_circle(Shape *shape, double radius)
{
    if (!shape_make_disk(shape, radius, 2)) return false;
    shape->arc = allocate(1, sizeof *shape->arc);
    if (shape->arc != NULL) shape->arc->closed = true;
    return shape->arc != NULL;
}

/* The stub is made at the origin and then moved, which keeps its normals exact. */
static bool make_end(Shape *shape, int end, Vec2 direction, double stub_length)
{
    Arc *arc = shape->arc;
    Shape *tip = &arc->tips[end], *stub = &arc->stubs[end];
    arc->inward[end] = vec2_scale(vec2_perpendicular(direction), end == 0 ? 1 : -1);
    const Vec3 corners[] = {vec3(0, 0, 0), vec2_in_space(vec2_scale(arc->inward[end], stub_length))};
    if (!shape_make_disk(tip, 0, 2) || !shape_make_polygon(stub, corners, 2)) return false;
    tip->vertices[0] = vec2_scale(direction, shape->radius);
    for (uint32_t i = 0; i < stub->vertex_count; i++) stub->vertices[i] = vec2_add(stub->vertices[i], tip->vertices[0]);
    tip->reach = stub->reach = shape->radius;
    return true;
}

bool shape_make_arc(Shape *shape, double radius, const Vec2 ends[2], bool major, double distance)
{
    if (!shape_make_circle(shape, radius)) return false;
    *shape->arc = (Arc){.major = major};
    const double stub_length = STUB_LENGTH * (radius + distance);
    return make_end(shape, 0, ends[0], stub_length) && make_end(shape, 1, ends[1], stub_length);
}

void pose_turn(Pose *pose, const Shape *shape)
{
    pose->heading = vec2(1, 0);
    if (shape_has_corners(shape)) portable_sincos(pose->angle, &pose->heading.y, &pose->heading.x);
}

/* A gauge placed in the world. */
typedef struct {
    Vec2 point_arm, anchor_arm; /* From each shape's origin. */
    Vec2 separation;            /* From the anchor to the point. */
    Vec2 velocity;              /* Of the point, less that of the other shape at `anchor_arm`. */
    Vec2 normal;                /* Of the line. */
    bool round;
} Placement;

/* For a line, `anchor_arm` ends at the point, since that is where the two shapes meet. */
static inline Placement place(const Gauge *gauge, const Pose *holder, const Pose *other)
{
    Placement at = {.round = gauge->normal.x == 0 && gauge->normal.y == 0};
    at.point_arm = vec2_rotate(gauge->point, holder->heading);
    at.anchor_arm = vec2_rotate(gauge->anchor, other->heading);
    at.normal = vec2_rotate(gauge->normal, other->heading);
    const Vec2 from_other = vec2_add(vec2_sub(holder->position, other->position), at.point_arm);
    at.separation = vec2_sub(from_other, at.anchor_arm);
    if (!at.round) at.anchor_arm = from_other;
    at.velocity = vec2_sub(holder->velocity.linear, other->velocity.linear);
    at.velocity = vec2_add_scaled(at.velocity, vec2_perpendicular(at.point_arm), holder->velocity.angular);
    at.velocity = vec2_add_scaled(at.velocity, vec2_perpendicular(at.anchor_arm), -other->velocity.angular);
    return at;
}

double gauge_read(const Gauge *gauge, const Pose *pose, double *rate)
{
    const Placement at = place(gauge, &pose[gauge->side], &pose[1 - gauge->side]);
    const double radius = gauge->point_radius + gauge->anchor_radius;
    if (at.round) {
        *rate = vec2_dot(at.separation, at.velocity) / radius;
        return (vec2_dot(at.separation, at.separation) - square(radius)) / (2 * radius);
    }
    if (gauge->of_direction) {
        const double spin = pose[gauge->side].velocity.angular - pose[1 - gauge->side].velocity.angular;
        *rate = spin * vec2_cross(at.point_arm, at.normal);
        return vec2_dot(at.normal, at.point_arm) - radius;
    }
    *rate = vec2_dot(at.normal, at.velocity);
    return vec2_dot(at.normal, at.separation) - radius;
}

static Axis make_axis(int side, Vec2 direction, double point_arm, double anchor_arm, double speed, double bias)
{
    if (side == 0) return (Axis){direction, {point_arm, anchor_arm}, speed, bias};
    return (Axis){vec2_scale(direction, -1), {anchor_arm, point_arm}, speed, bias};
}

ContactFrame gauge_frame(const Gauge *gauge, const Pose *pose)
{
    const Pose *holder = &pose[gauge->side], *other = &pose[1 - gauge->side];
    const Placement at = place(gauge, holder, other);
    const double distance =
        at.round ? copysign(vec2_length(at.separation), gauge->anchor_radius) : vec2_dot(at.normal, at.separation);
    Vec2 normal = at.normal;
    if (at.round)
        normal = fabs(distance) > 0 ? vec2(at.separation.x / distance, at.separation.y / distance) : vec2(1, 0);
    const Vec2 tangent = vec2_perpendicular(normal);
    const double parting = vec2_dot(normal, at.velocity), passing = vec2_dot(tangent, at.velocity);

    /* The bias has a centripetal part, and one from the turning of the normal (for a line, Coriolis's). */
    const double holder_spin = holder->velocity.angular, other_spin = other->velocity.angular;
    const Vec2 centripetal =
        vec2_add_scaled(vec2_scale(at.anchor_arm, square(other_spin)), at.point_arm, -square(holder_spin));
    const double turning = at.round ? passing / distance : 2 * other_spin;
    const double holder_rim = gauge->point_radius, other_rim = at.round ? gauge->anchor_radius : -holder_rim;

    return (ContactFrame){
        .gap = distance - gauge->point_radius - gauge->anchor_radius,
        .point = vec2_add_scaled(vec2_add(holder->position, at.point_arm), normal, -holder_rim),
        .normal = make_axis(gauge->side, normal, vec2_cross(at.point_arm, normal), -vec2_cross(at.anchor_arm, normal),
                            parting, vec2_dot(normal, centripetal) + turning * passing),
        .tangent = make_axis(gauge->side, tangent, vec2_dot(at.point_arm, normal) - holder_rim,
                             -vec2_dot(at.anchor_arm, normal) - other_rim,
                             passing - holder_rim * holder_spin - other_rim * other_spin,
                             vec2_dot(tangent, centripetal) - turning * parting),
    };
}
