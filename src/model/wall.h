/* The box, and walls with their motion. */
#pragma once

#include "base/fault.h"
#include "math/vec3.h"

typedef enum { BOUNDARY_OPEN, BOUNDARY_WALL, BOUNDARY_PERIODIC, BOUNDARY_COUNT } Boundary;

/* Without a box, and beyond the scene's dimension, every boundary is open.
 * The sides of a walled axis are also in the list of walls. */
typedef struct {
    bool present;
    Vec3 min, max;
    Boundary boundary[3];
} Box;

typedef enum { WALL_HALF_SPACE, WALL_SEGMENT, WALL_SHAPE_COUNT } WallShape;

typedef struct {
    char *name;
    Place place;
    WallShape shape;
    uint32_t material;
    bool of_box;
    Vec3 point, normal; /* A half-space at time 0. The unit normal points to the free side. */
    Vec3 from, to;      /* A segment. */
    Vec3 velocity;      /* A half-space moves by velocity t + normal amplitude sin(2 pi frequency t). */
    double amplitude, frequency;
} Wall;

/* Wall `index` as a party to an event, and back. */
static inline int64_t wall_id(size_t index)
{
    return -1 - (int64_t)index;
}

static inline size_t wall_index(int64_t id)
{
    return (size_t)(-1 - id);
}

static inline bool wall_moves(const Wall *wall)
{
    return !vec3_is_zero(wall->velocity) || wall->amplitude != 0;
}

Vec3 wall_point_at(const Wall *wall, double time);
Vec3 wall_velocity_at(const Wall *wall, double time);
