#include "model/wall.h"

#include "math/elementary.h"
#include "math/scalar.h"

/* Whole cycles are dropped before the product with pi, which would blur them. */
static double phase(const Wall *wall, double time)
{
    const double cycles = wall->frequency * time;
    return 2 * PI * (cycles - floor(cycles + 0.5));
}

Vec3 wall_point_at(const Wall *wall, double time)
{
    const Vec3 point = vec3_add_scaled(wall->point, wall->velocity, time);
    if (wall->amplitude == 0) return point;
    return vec3_add_scaled(point, wall->normal, wall->amplitude * portable_sin(phase(wall, time)));
}

Vec3 wall_velocity_at(const Wall *wall, double time)
{
    if (wall->amplitude == 0) return wall->velocity;
    const double peak_speed = 2 * PI * wall->frequency * wall->amplitude;
    return vec3_add_scaled(wall->velocity, wall->normal, peak_speed * portable_cos(phase(wall, time)));
}
