/* The walls' side of a run: where they are, how pistons move, and what the grains exert on them. */
#pragma once

#include "base/archive.h"
#include "engines/spring/contacts.h"
#include "engines/spring/team.h"

/* What the engine needs of a wall beside its pose. */
typedef struct {
    Vec3 point;          /* The wall's own `point`, moved with it but not turned. */
    Vec3 step_velocity;  /* Of its pivot half a step ago, like the grains'. */
    Vec3 anchored_point; /* When the lists were last built. */
    double inverse_mass; /* Of a piston. 0 for any other wall. */
    double piston_load;  /* The normal force from the grains of all ranks. */
    bool is_flat;        /* A half-space whose normal stays as it is. */
    bool runs_round[3];  /* It goes on without end along that periodic axis, and so has no copies there. */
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
    Aabb grain_bounds; /* When the lists were last built, if a half-space turns. */
} Walls;

/* Returns false when out of memory. Release them either way. */
bool walls_init(Walls *walls, const Setup *setup);
void walls_release(Walls *walls);

/* The highest speed of a driven wall's surface, within `lever` of the axis of its spin. */
double wall_top_speed(const Wall *wall, double lever);

/* Pistons are taken where their states have them. */
void pose_walls(Spring *spring, double time);

/* For building a saved run's lists again. Only a piston's point is put back. */
void pose_walls_at_anchors(Spring *spring);

/* A step of velocity Verlet for the pistons comes in two parts. The first moves them on exactly under their last
 * loads. The second follows the forces, and makes up for the change of load. */
void move_pistons(Spring *spring, double duration);
void press_pistons(Spring *spring);

void clear_wall_loads(Walls *walls);
void book_wall_loads(Walls *walls, double duration);

static inline void load_wall(Walls *walls, uint32_t wall, const Reaction *load)
{
    if (!walls->motions[wall].is_loaded) walls->loaded.items[walls->loaded.count++] = wall;
    walls->motions[wall].is_loaded = true;
    reaction_add(&walls->loads[wall], load, 1);
}

/* Of all that the same bits need beyond the state. */
void transfer_walls(Archive *archive, Spring *spring);
