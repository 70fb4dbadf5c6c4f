#include "scene/clearance.h"

#include "math/elementary.h"

static Vec3 turned(Vec3 vector, double sine, double cosine)
{
    return vec3(cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y, 0);
}

static WallDistance polygon_distance(const BodyKind *kind, double angle, Vec3 offset)
{
    double sine, cosine;
    portable_sincos(angle, &sine, &cosine);
    const Vec3 point = turned(offset, -sine, cosine);
    WallDistance nearest = {.distance = INFINITY};
    bool inside = kind->vertex_count > 2;
    for (size_t i = 0; i < kind->vertex_count; i++) {
        const Wall edge = {
            .shape = WALL_SEGMENT, .from = kind->vertices[i], .to = kind->vertices[(i + 1) % kind->vertex_count]};
        const WallDistance gap = wall_distance(&(Box){0}, &edge, point, 0);
        if (gap.distance < nearest.distance) nearest = gap;
        inside &= vec3_cross(vec3_sub(edge.to, edge.from), vec3_sub(point, edge.from)).z >= 0;
    }
    const double side = inside ? -1 : 1;
    return (WallDistance){side * nearest.distance, vec3_scale(turned(nearest.normal, sine, cosine), side), 0};
}

WallDistance body_distance(const Setup *setup, const Body *body, Vec3 point)
{
    const Vec3 offset = nearest_image(&setup->box, vec3_sub(point, body->position));
    const BodyKind *kind = setup_kind(setup, body);
    if (kind->vertex_count > 0) return polygon_distance(kind, body->angle, offset);
    const double length = vec3_length(offset);
    return (WallDistance){length - body->radius, length > 0 ? vec3_scale(offset, 1 / length) : vec3(1, 0, 0), 0};
}

bool clears_walls(const Setup *setup, Vec3 centre, double radius)
{
    for (size_t i = 0; i < setup->wall_count && !setup->walls[i].of_box; i++)
        if (wall_distance(&setup->box, &setup->walls[i], centre, 0).distance < radius) return false;
    return true;
}
