/* A site on the face has a feature on the whole circle, and bounds within which that is a part of both shapes. Beyond
 * them it is dormant, and only the bounds are watched. */
#include "space/arc_sites.h"

#include "math/scalar.h"

enum { END_COUNT = 2 };

/* Of a polygon's reach. Nearer to the circle than this, a point may be there by overlap, so its distance does not tell
 * its side. It must exceed the overlap that a run may have. */
static const double SIDE_BLUR = 1e-7;

/* Of the radius: the play of a disk in an arc of its own size. With none, their contact would have no normal. */
static const double LEAST_PLAY = 1e-9;

/* Of a stub's length: how far a point stays on an arc beyond its end. Less is lost in round-off; with more, the point
 * leaves at a noticeable angle. */
static const double POINT_OVERRUN = 1e-4;

uint32_t arc_site_count(const Shape *shape)
{
    return END_COUNT + shape->vertex_count * (shape_has_corners(shape) ? 2 : 1);
}

bool arc_has_site(const Shape *arc, const Shape *shape, uint32_t site)
{
    return site < END_COUNT ? !arc->arc->closed && shape->reach > 0 : site < arc_site_count(shape);
}

const Shape *arc_shape_at(const Shape *arc, const Shape *shape, uint32_t site)
{
    if (site >= END_COUNT) return arc;
    return shape_has_corners(shape) ? &arc->arc->stubs[site] : &arc->arc->tips[site];
}

double arc_inner_radius(const Shape *arc, double disk_radius)
{
    const double play = LEAST_PLAY * arc->radius;
    return fabs(arc->radius - disk_radius) < play ? disk_radius + play : arc->radius;
}

/* ---- Bounds: two for the ends of the arc, and two for those of an edge ---- */

/* A polygon leaves the face halfway along a stub, which decides what happens at the very end. A point meets no end, so
 * it stays on a little beyond, and cannot slip through a joint. */
static double end_margin(const Shape *const shape[2])
{
    if (shape_is_disk(shape[0])) return 0;
    return shape[1]->arc->stubs[0].edges[0].length * (shape_has_corners(shape[0]) ? 0.5 : -POINT_OVERRUN);
}

static bool find_bound(const Feature *feature, const Shape *const shape[2], size_t index, Gauge *gauge)
{
    const Arc *arc = shape[1]->arc;
    const Edge *edge = feature->round ? NULL : &shape[0]->edges[feature->against];
    if (index < END_COUNT) {
        if (arc->closed) return false;
        *gauge = (Gauge){.point = edge == NULL ? shape[0]->vertices[feature->vertex]
                                               : vec2_scale(edge->normal, -shape[1]->radius),
                         .normal = arc->inward[index],
                         .point_radius = end_margin(shape),
                         .of_direction = edge != NULL};
        return true;
    }
    if (edge == NULL) return false;
    const bool far_end = index > END_COUNT;
    *gauge = (Gauge){.side = 1,
                     .anchor = shape[0]->vertices[far_end ? edge->to : edge->from],
                     .normal = vec2_scale(vec2_perpendicular(edge->normal), far_end ? -1 : 1)};
    return true;
}

static uint32_t passed_bounds(const Feature *feature, const ShapePair *pair)
{
    uint32_t passed = 0;
    for (size_t i = 0; i < ARC_LIMIT_COUNT; i++) {
        Gauge gauge;
        double rate;
        if (find_bound(feature, pair->shape, i, &gauge) && gauge_read(&gauge, pair->pose, &rate) < 0) passed |= 1u << i;
    }
    return passed;
}

/* More than half a circle lies within either of its ends, and less than half within both. */
static bool is_out_of_bounds(const Arc *arc, uint32_t passed)
{
    const uint32_t both_ends = (1u << END_COUNT) - 1;
    return passed >= (arc->major ? both_ends : 1);
}

bool arc_limit(const Manifold *manifold, const Shape *const shape[2], bool pinned, size_t index, Gauge *gauge)
{
    if (!(pinned || manifold->dormant) || !find_bound(&manifold->features[0], shape, index, gauge)) return false;
    if (manifold->passed & 1u << index) {
        gauge->normal = vec2_scale(gauge->normal, -1);
        gauge->point_radius = -gauge->point_radius;
    }
    return true;
}

/* ---- Manifolds ---- */

static Vec2 from_centre(const ShapePair *pair, uint32_t vertex)
{
    return vec2_add(vec2_sub(pair->pose[0].position, pair->pose[1].position),
                    vec2_rotate(pair->shape[0]->vertices[vertex], pair->pose[0].heading));
}

static double side_blur(const ShapePair *pair, const ManifoldHints *hints)
{
    return SIDE_BLUR * pair->shape[0]->reach + hints->touching;
}

/* For a vertex on the circle: -1 if an edge from it runs inside, 1 if one runs outside, and 0 for neither or both. */
static int side_of_edges(const ShapePair *pair, uint32_t vertex, Vec2 outward, double blur)
{
    const Shape *shape = pair->shape[0];
    const Vec2 own_outward = vec2_unrotate(outward, pair->pose[0].heading);
    const double least_slope = sqrt(4 * blur / pair->shape[1]->radius);
    const double ahead = vec2_cross(shape->edges[vertex].normal, own_outward);
    const double behind = -vec2_cross(shape->edges[shape_previous(shape, vertex)].normal, own_outward);
    return (greater(ahead, behind) > least_slope) - (lesser(ahead, behind) < -least_slope);
}

/* A point, or a rod along the tangent, fits on either side. It keeps the side that it came from. One that
 * arrives along the tangent is on the side that presses on it. */
static bool came_from_inside(const ShapePair *pair, const ManifoldHints *hints, Feature outside)
{
    const Gauge gauge = feature_gauge(&outside, pair->shape);
    const Axis outward = gauge_frame(&gauge, pair->pose).normal;
    const double memory = vec2_dot(outward.direction, hints->last_normal);
    if (fabs(memory) > 0.5) return memory < 0;
    if (supports_have(hints->supports, outward.direction)) return false;
    if (supports_have(hints->supports, vec2_scale(outward.direction, -1))) return true;
    const double pressing = vec2_dot(outward.direction, hints->pull) + outward.bias;
    const double least_speed = greater(hints->least_speed, sqrt(fabs(pressing) * hints->touching));
    return fabs(outward.speed) > least_speed ? outward.speed > 0 : pressing >= 0;
}

static bool is_inside(const ShapePair *pair, const ManifoldHints *hints, Feature outside)
{
    const Vec2 offset = from_centre(pair, outside.vertex);
    const double distance = vec2_length(offset), height = distance - pair->shape[1]->radius;
    const double blur = side_blur(pair, hints);
    if (fabs(height) > blur || shape_is_disk(pair->shape[0])) return height < 0;
    const int side = shape_has_corners(pair->shape[0])
                         ? side_of_edges(pair, outside.vertex, vec2_scale(offset, 1 / distance), blur)
                         : 0;
    if (side != 0) return side < 0;
    return fabs(height) > hints->touching ? height < 0 : came_from_inside(pair, hints, outside);
}

static Manifold bounded_manifold(const ShapePair *pair, Feature feature)
{
    Manifold manifold = manifold_of_feature(pair, feature);
    manifold.passed = passed_bounds(&feature, pair);
    manifold.dormant = is_out_of_bounds(pair->shape[1]->arc, manifold.passed);
    return manifold;
}

static Manifold vertex_manifold(const ShapePair *pair, const ManifoldHints *hints, uint32_t vertex)
{
    Feature feature = {.vertex = vertex, .round = true};
    feature.hollow = is_inside(pair, hints, feature);
    Manifold manifold = bounded_manifold(pair, feature);
    if (manifold.dormant) manifold.gap = greater(manifold.gap, 0);
    return manifold;
}

/* A rod that has only just run onto the inside is all but tangent. Its line passes the arc's end on the inside. */
static bool passes_inside_an_end(const ShapePair *pair, const ManifoldHints *hints, Feature feature)
{
    const Arc *arc = pair->shape[1]->arc;
    for (int end = 0; !arc->closed && end < END_COUNT; end++) {
        const Gauge gauge = feature_gauge(&feature, (const Shape *[]){pair->shape[0], &arc->tips[end]});
        double rate;
        if (gauge_read(&gauge, pair->pose, &rate) < -hints->touching) return true;
    }
    return false;
}

/* An edge whose line cuts the circle cannot touch its outside, and one that a whole circle encloses never will. */
static Manifold edge_manifold(const ShapePair *pair, const ManifoldHints *hints, uint32_t edge)
{
    const Feature feature = {.side = 1, .against = edge};
    const double blur = side_blur(pair, hints);
    if (pair->shape[1]->arc->closed && vec2_length(from_centre(pair, 0)) < pair->shape[1]->radius - blur)
        return (Manifold){.count = 1, .features = {feature}, .gap = INFINITY, .dormant = true};
    Manifold manifold = bounded_manifold(pair, feature);
    manifold.dormant |=
        manifold.gap < -blur || (shape_is_thin(pair->shape[0]) && passes_inside_an_end(pair, hints, feature));
    if (manifold.dormant) manifold.gap = greater(manifold.gap, 0);
    return manifold;
}

Manifold arc_manifold(const ShapePair *pair, const ManifoldHints *hints)
{
    const uint32_t index = pair->site - END_COUNT, vertex_count = pair->shape[0]->vertex_count;
    return index < vertex_count ? vertex_manifold(pair, hints, index)
                                : edge_manifold(pair, hints, index - vertex_count);
}

/* ---- Overlaps ---- */

/* How far a point of the circle is from the arc's ends. It is negative if it is not on the arc. */
static double within_ends(const Arc *arc, Vec2 point)
{
    const double first = vec2_dot(arc->inward[0], point), last = vec2_dot(arc->inward[1], point);
    return arc->closed ? INFINITY : arc->major ? greater(first, last) : lesser(first, last);
}

/* An edge is freed from where it crosses the circle by moving past its own end or the arc's, or out of the circle. */
static double edge_crossing_depth(const Shape *arc, Vec2 from, Vec2 to)
{
    const double length = vec2_length(vec2_sub(to, from));
    const Vec2 direction = vec2_scale(vec2_sub(to, from), 1 / length);
    const double foot = -vec2_dot(from, direction), height = fabs(vec2_cross(from, direction));
    if (height >= arc->radius) return 0;
    const double half_chord = sqrt((arc->radius - height) * (arc->radius + height));
    const double to_ends = lesser(fabs(vec2_length(from) - arc->radius), fabs(vec2_length(to) - arc->radius));
    double depth = 0;
    for (int way = -1; way <= 1; way += 2) {
        const double along = foot + way * half_chord;
        if (along > 0 && along < length)
            depth = greater(depth, within_ends(arc->arc, vec2_add_scaled(from, direction, along)));
    }
    return lesser(depth, lesser(to_ends, arc->radius - height));
}

double arc_crossing_depth(const ShapePair *pair)
{
    const Shape *shape = pair->shape[0], *arc = pair->shape[1];
    const Vec2 heading = pair->pose[1].heading;
    double deepest = 0, enclosure = shape->vertex_count > 2 ? INFINITY : 0;
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        const Vec2 from = from_centre(pair, i), to = from_centre(pair, shape_next(shape, i));
        deepest = greater(deepest, edge_crossing_depth(arc, vec2_unrotate(from, heading), vec2_unrotate(to, heading)));
        enclosure = lesser(enclosure, vec2_dot(from, vec2_rotate(shape->edges[i].normal, pair->pose[0].heading)));
    }
    return enclosure >= arc->radius ? enclosure + arc->radius : deepest;
}
