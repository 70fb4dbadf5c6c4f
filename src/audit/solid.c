#include "audit/solid.h"

#include "audit/surface.h"
#include "math/elementary.h"
#include "math/scalar.h"

Solid solid_of_body(const BodyKind *kind, Vec3 centre, double angle, double radius)
{
    if (kind->vertex_count == 0) return (Solid){.shape = SOLID_BALL, .centre = centre, .radius = radius};
    Solid polygon = {.shape = SOLID_POLYGON, .centre = centre, .kind = kind};
    portable_sincos(angle, &polygon.direction.y, &polygon.direction.x);
    return polygon;
}

static double phase_of(const Wall *wall, double time)
{
    const double cycles = wall->frequency * time;
    return 2 * PI * (cycles - rint(cycles));
}

Solid solid_of_segment(Vec3 from, Vec3 to)
{
    const Vec3 half = vec3_scale(vec3_sub(to, from), 0.5);
    return (Solid){.shape = SOLID_SEGMENT, .centre = vec3_add(from, half), .direction = half};
}

Solid solid_of_wall(const Wall *wall, double time)
{
    if (wall_is_surface(wall))
        return (Solid){.shape = SOLID_SURFACE, .centre = wall->pivot, .wall = wall, .time = time};
    if (wall->shape == WALL_SEGMENT) return solid_of_segment(wall->from, wall->to);
    return (Solid){.shape = SOLID_HALF_SPACE,
                   .centre = vec3_add(wall->point, travel_of_wall(wall, time)),
                   .direction = wall->normal};
}

Vec3 travel_of_wall(const Wall *wall, double time)
{
    if (wall_is_piston(wall)) return vec3(NAN, NAN, NAN);
    const Vec3 steady = vec3_scale(wall->velocity, time);
    return wall->amplitude == 0 ? steady
                                : vec3_add_scaled(steady, wall_stroke(wall), portable_sin(phase_of(wall, time)));
}

Vec3 velocity_of_wall(const Wall *wall, double time)
{
    if (wall_is_piston(wall)) return vec3(NAN, NAN, NAN);
    if (wall->amplitude == 0) return wall->velocity;
    return vec3_add_scaled(wall->velocity, wall_stroke(wall),
                           2 * PI * wall->frequency * portable_cos(phase_of(wall, time)));
}

bool has_pistons_or_spin(const Setup *setup)
{
    for (size_t w = 0; w < setup->wall_count; w++)
        if (wall_is_piston(&setup->walls[w]) || !vec3_is_zero(setup->walls[w].spin)) return true;
    return false;
}

size_t solid_vertex_count(const Solid *solid)
{
    return solid->shape == SOLID_POLYGON ? solid->kind->vertex_count : solid->shape == SOLID_SEGMENT ? 2 : 1;
}

/* From the centre, so that no digits are lost far from the origin. */
static Vec3 arm_of(const Solid *solid, size_t vertex)
{
    if (solid->shape == SOLID_SEGMENT) return vec3_scale(solid->direction, vertex == 0 ? -1 : 1);
    if (solid->shape != SOLID_POLYGON) return vec3(0, 0, 0);
    const Vec3 drawn = solid->kind->vertices[vertex], turn = solid->direction;
    return vec3(turn.x * drawn.x - turn.y * drawn.y, turn.y * drawn.x + turn.x * drawn.y, 0);
}

Vec3 solid_vertex(const Solid *solid, size_t index)
{
    return vec3_add(solid->centre, arm_of(solid, index));
}

/* How far it reaches from its centre in a direction. */
static double support(const Solid *solid, Vec3 direction)
{
    if (solid->shape == SOLID_BALL || solid->shape == SOLID_HALF_SPACE) return solid->radius;
    if (solid->shape == SOLID_SEGMENT) return fabs(vec3_dot(solid->direction, direction));
    const Vec3 turn = solid->direction, *drawn = solid->kind->vertices;
    const double x = turn.x * direction.x + turn.y * direction.y, y = turn.x * direction.y - turn.y * direction.x;
    double farthest = -INFINITY;
    for (size_t i = 0; i < solid->kind->vertex_count; i++)
        farthest = greater(drawn[i].x * x + drawn[i].y * y, farthest);
    return farthest;
}

double solid_gap_along(const Solid *a, const Solid *b, Vec3 normal)
{
    return vec3_dot(vec3_sub(a->centre, b->centre), normal) - support(a, vec3_scale(normal, -1)) - support(b, normal);
}

static Separation from_offset(Vec3 offset, double radii)
{
    const double distance = vec3_length(offset);
    return (Separation){distance - radii, distance > 0 ? vec3_scale(offset, 1 / distance) : vec3(1, 0, 0)};
}

static Separation reversed(Separation separation)
{
    return (Separation){separation.gap, vec3_scale(separation.normal, -1)};
}

static Vec3 outward_normal(Vec3 edge)
{
    return vec3_scale(vec3(edge.y, -edge.x, 0), 1 / vec3_length(edge));
}

static Separation ball_from_outline(const Solid *ball, const Solid *outline)
{
    const size_t count = solid_vertex_count(outline);
    const Vec3 centre = vec3_sub(ball->centre, outline->centre);
    Separation outside = {.gap = INFINITY}, inside = {.gap = -INFINITY};
    for (size_t i = 0; i < (count == 2 ? 1 : count); i++) {
        const Vec3 corner = arm_of(outline, i), edge = vec3_sub(arm_of(outline, (i + 1) % count), corner);
        const Vec3 offset = vec3_sub(centre, corner), normal = outward_normal(edge);
        const double along = vec3_dot(offset, edge) / vec3_dot(edge, edge), height = vec3_dot(offset, normal);
        const Separation from_face = {fabs(height) - ball->radius, vec3_scale(normal, height < 0 ? -1 : 1)};
        const Separation from_edge = along > 0 && along < 1
                                         ? from_face
                                         : from_offset(vec3_add_scaled(offset, edge, along > 0 ? -1 : 0), ball->radius);
        if (from_edge.gap < outside.gap) outside = from_edge;
        if (height - ball->radius > inside.gap) inside = (Separation){height - ball->radius, normal};
    }
    return count > 2 && inside.gap < -ball->radius ? inside : outside;
}

/* The widest gap across the edges of `b`. The ends of a thin one count as edges too. */
static Separation across_edges(const Solid *a, const Solid *b)
{
    const size_t count = solid_vertex_count(b);
    Separation widest = {.gap = -INFINITY};
    const Vec3 offset = vec3_sub(a->centre, b->centre);
    Vec3 start = arm_of(b, count - 1);
    for (size_t i = 0; i < count; i++) {
        const Vec3 end = arm_of(b, i), normal = outward_normal(vec3_sub(end, start));
        const Vec3 axes[] = {normal, vec3(-normal.y, normal.x, 0)};
        for (size_t k = 0; k < (count == 2 ? 2 : 1); k++) {
            const double gap = vec3_dot(vec3_sub(offset, end), axes[k]) - support(a, vec3_scale(axes[k], -1));
            if (gap > widest.gap) widest = (Separation){gap, axes[k]};
        }
        start = end;
    }
    return widest;
}

Separation solid_separation(const Solid *a, const Solid *b)
{
    if (b->shape == SOLID_HALF_SPACE) return (Separation){solid_gap_along(a, b, b->direction), b->direction};
    if (a->shape == SOLID_BALL && b->shape == SOLID_BALL)
        return from_offset(vec3_sub(a->centre, b->centre), a->radius + b->radius);
    if (a->shape == SOLID_BALL) return ball_from_outline(a, b);
    if (b->shape == SOLID_BALL) return reversed(ball_from_outline(b, a));
    const Separation across_b = across_edges(a, b), across_a = reversed(across_edges(b, a));
    return across_a.gap > across_b.gap ? across_a : across_b;
}

Vec3 shortest_image(const Box *box, Vec3 separation)
{
    for (int k = 0; k < 3; k++) {
        if (box->boundary[k] != BOUNDARY_PERIODIC) continue;
        const double period = box->max.axis[k] - box->min.axis[k];
        separation.axis[k] -= period * rint(separation.axis[k] / period);
    }
    return separation;
}
