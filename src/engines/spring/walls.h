/* The walls' side of a run: where they are, how pistons move, and what the grains exert on them. */
#pragma once

#include "base/archive.h"
#include "engines/spring/contacts.h"
#include "engines/spring/team.h"

/* What the engine needs of a wall beside its pose. */
typedef struct {
    Vec3 point;              /* The wall's own `point`, moved with it but not turned. */
    Vec3 step_velocity;      /* Of its pivot half a step ago, like the grains'. */
    Vec3 anchored_point;     /* When the lists were last built. */
    double inverse_mass;     /* Of a piston. 0 for any other wall. */
    double piston_load;      /* The normal force from the grains of all ranks. */
    Vec3 period, per_period; /* The box's, and its inverse, on each axis along which the wall has no end. Else 0. */
    bool is_flat;            /* A half-space whose normal stays as it is. */
    bool spins, is_loaded;
} WallMotion;

typedef struct {
    uint32_t *items;
    size_t count;
} WallIndices;

typedef struct {
    double time; /* Of the present step. In a leap that is the step where it began. */

    /* One of each for every wall, at that time. */
    WallPose *poses;
    WallMotion *motions;
    WallState *states;          /* Only the pistons' offsets and speeds are kept here. */
    Reaction *loads, *impulses; /* This rank's share. The impulses lag with the velocities. */

    WallIndices half_spaces, moving, pistons;
    WallIndices loaded; /* All whose load is not 0. */
    size_t piece_count; /* Of all but the half-spaces. */
    double piece_speed; /* The highest at which the shape of any of those moves. */
    bool has_thin_walls;
    bool repeat;       /* The box is periodic along some axis. */
    Vec3 box_middle;   /* If so. */
    Aabb grain_bounds; /* When the lists were last built, if a half-space turns. */
} Walls;

/* Returns false when out of memory. Release them either way. */
bool walls_init(Walls *walls, const Setup *setup);
void walls_release(Walls *walls);

/* Pistons are taken where their states have them. */
void pose_walls(Spring *spring, double time);

/* For building a saved run's lists again. Only a piston's point is put back. */
void pose_walls_at_anchors(Spring *spring);

/* A step of velocity Verlet for the pistons comes in two parts. The first moves them on exactly under their last
 * loads. The second follows the forces, and makes up for the change of load. */
void move_pistons(Spring *spring, double duration);
void press_pistons(Spring *spring);

static inline void clear_wall_loads(Walls *walls)
{
    while (walls->loaded.count > 0) {
        const uint32_t wall = walls->loaded.items[--walls->loaded.count];
        walls->loads[wall] = (Reaction){0};
        walls->motions[wall].is_loaded = false;
    }
}

static inline void book_wall_loads(Walls *walls, double duration)
{
    for (size_t k = 0; k < walls->loaded.count; k++)
        reaction_add(&walls->impulses[walls->loaded.items[k]], &walls->loads[walls->loaded.items[k]], duration);
}

/* For adding to. */
static inline Reaction *load_of_wall(Walls *walls, uint32_t wall)
{
    if (!walls->motions[wall].is_loaded) walls->loaded.items[walls->loaded.count++] = wall;
    walls->motions[wall].is_loaded = true;
    return &walls->loads[wall];
}

/* Of all that the same bits need beyond the state. */
void transfer_walls(Archive *archive, Spring *spring);
