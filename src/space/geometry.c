#include "space/geometry.h"

#include "math/scalar.h"

void wrap_into_box(const Box *box, Body *body)
{
    for (int k = 0; k < 3; k++) {
        const double min = box->min.axis[k], max = box->max.axis[k];
        double *x = &body->position.axis[k];
        if (box->boundary[k] != BOUNDARY_PERIODIC || (*x >= min && *x < max) || !isfinite(*x)) continue;
        double laps = floor((*x - min) / (max - min));
        *x -= laps * (max - min);
        /* Round-off can leave it just outside either end. */
        if (*x >= max) laps++;
        if (*x >= max || *x < min) *x = min;
        body->image[k] = (int32_t)clamp(body->image[k] + laps, INT32_MIN, INT32_MAX);
    }
}

static WallDistance segment_distance(const Wall *wall, Vec3 point)
{
    const Vec3 span = vec3_sub(wall->to, wall->from), offset = vec3_sub(point, wall->from);
    const double along = clamp(vec3_dot(offset, span) / vec3_dot(span, span), 0, 1);
    const Vec3 left = vec3_scale(vec3(-span.y, span.x, 0), 1 / vec3_length(span));
    if (along > 0 && along < 1) {
        const double side = vec3_dot(offset, left);
        return (WallDistance){fabs(side), side < 0 ? vec3_sub(vec3(0, 0, 0), left) : left, along};
    }
    const Vec3 from_end = along > 0 ? vec3_sub(point, wall->to) : offset;
    const double distance = vec3_length(from_end);
    return (WallDistance){distance, distance > 0 ? vec3_scale(from_end, 1 / distance) : left, along};
}

/* A slanted segment's nearest copy need not be the one whose middle is nearest, so its neighbours are tried. */
static WallDistance periodic_segment_distance(const Box *box, const Wall *wall, Vec3 point)
{
    const Vec3 from_middle = vec3_sub(point, vec3_scale(vec3_add(wall->from, wall->to), 0.5));
    point = vec3_add(point, vec3_sub(nearest_image(box, from_middle), from_middle));
    WallDistance nearest = segment_distance(wall, point);
    if (wall->from.x == wall->to.x || wall->from.y == wall->to.y) return nearest;

    const int copies_x = box->boundary[0] == BOUNDARY_PERIODIC, copies_y = box->boundary[1] == BOUNDARY_PERIODIC;
    for (int i = -copies_x; i <= copies_x; i++) {
        for (int j = -copies_y; j <= copies_y; j++) {
            if (i == 0 && j == 0) continue;
            const Vec3 shift = vec3(i ? i * (box->max.x - box->min.x) : 0, j ? j * (box->max.y - box->min.y) : 0, 0);
            const WallDistance copy = segment_distance(wall, vec3_add(point, shift));
            if (copy.distance < nearest.distance) nearest = copy;
        }
    }
    return nearest;
}

WallDistance wall_distance(const Box *box, const Wall *wall, Vec3 point, double time)
{
    if (wall->shape == WALL_HALF_SPACE) {
        return (WallDistance){vec3_dot(vec3_sub(point, wall_point_at(wall, time)), wall->normal), wall->normal, 0};
    }
    if (box->boundary[0] == BOUNDARY_PERIODIC || box->boundary[1] == BOUNDARY_PERIODIC) {
        return periodic_segment_distance(box, wall, point);
    }
    return segment_distance(wall, point);
}
